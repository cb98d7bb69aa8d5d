#define P2_LANES_SCALAR /* to share the kernels' sine and cosine */
#include "math/vector.h"

#include "math/lanes.h"

p2_angle_t p2_angle_split(double angle) {
    double turns = fabs(angle) <= (double)P2_PI ? 0 : floor(angle / P2_TURN + 0.5);
    return (p2_angle_t){(float)(angle - P2_TURN * turns), (float)turns};
}

p2_rot_t p2_rotation_by(float angle) {
    vec rotation = rotation_by(p2_clamp(p2_angle_split((double)angle).rest, -4, 4));
    return (p2_rot_t){rotation.x, rotation.y};
}

/* Two halvings, by tan(a/2) = t / (1 + sqrt(1 + t^2)), bring t under 0.2, where five terms leave 2e-9. */
static double arctangent_to_one(double t) {
    for (int i = 0; i < 2; i++) t /= 1 + sqrt(1 + t * t);
    double tt = t * t;
    return 4 * t * (1 - tt * (1.0 / 3 - tt * (1.0 / 5 - tt * (1.0 / 7 - tt / 9))));
}

float p2_arctangent(float y, float x) {
    double across = fabs((double)x), up = fabs((double)y);
    if (!(across + up > 0) || !isfinite(across + up)) return 0;
    double angle = up <= across ? arctangent_to_one(up / across) : P2_TURN / 4 - arctangent_to_one(across / up);
    if (x < 0) angle = P2_TURN / 2 - angle;
    return (float)(y < 0 ? -angle : angle);
}

static p2_vec2_t divided(float x, float y, double by) {
    return by != 0 ? p2_vec2((float)((double)x / by), (float)((double)y / by)) : p2_vec2(0, 0);
}

p2_mat22_t p2_inverse(p2_mat22_t m) {
    double determinant = (double)m.x.x * (double)m.y.y - (double)m.y.x * (double)m.x.y;
    return (p2_mat22_t){divided(m.y.y, -m.x.y, determinant), divided(-m.y.x, m.x.x, determinant)};
}

p2_vec2_t p2_unit_or_zero(p2_vec2_t v) { return divided(v.x, v.y, p2_wide_norm(v)); }
