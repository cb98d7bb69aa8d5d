/* The exact orientation predicate for points of floats. */
#include "shape/outline_parts.h"

#include <float.h>

/* A product of two floats is exact in a double. Six of them are summed without loss, as parts that do not
 * overlap and rise in size (Shewchuk's expansions), so the largest part has the sign of the whole. */
static int exact_turn(p2_vec2_t a, p2_vec2_t b, p2_vec2_t c) {
    double parts[] = {(double)a.x * b.y,  -(double)a.y * b.x, (double)b.x * c.y,
                      -(double)b.y * c.x, (double)c.x * a.y,  -(double)c.y * a.x};
    for (size_t i = 1; i < P2_LENGTH(parts); i++) {
        for (size_t j = 0; j < i; j++) {
            double sum = parts[i] + parts[j], taken = sum - parts[i];
            parts[j] = (parts[i] - (sum - taken)) + (parts[j] - taken);
            parts[i] = sum;
        }
    }
    for (size_t i = P2_LENGTH(parts); i-- > 0;)
        if (parts[i] != 0) return parts[i] > 0 ? 1 : -1;
    return 0;
}

int p2_outline_turn(p2_vec2_t a, p2_vec2_t b, p2_vec2_t c) {
    double left = ((double)b.x - a.x) * ((double)c.y - a.y), right = ((double)b.y - a.y) * ((double)c.x - a.x);
    double error_bound = 4 * DBL_EPSILON * (fabs(left) + fabs(right));
    if (left - right > error_bound) return 1;
    if (right - left > error_bound) return -1;
    return error_bound == 0 ? 0 : exact_turn(a, b, c);
}
