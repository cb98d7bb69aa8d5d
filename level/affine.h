/* Maps of the plane: (x, y) goes to x * across + y * down + shift. */
#ifndef P2L_AFFINE_H
#define P2L_AFFINE_H

#include <math.h>
#include <p2d/math.h>

typedef struct affine_t {
    p2_point_t across, down, shift;
} affine_t;

static inline affine_t affine_shift(double x, double y) { return (affine_t){{1, 0}, {0, 1}, {x, y}}; }
static inline affine_t affine_scale(double x, double y) { return (affine_t){{x, 0}, {0, y}, {0, 0}}; }

/* Clockwise where y runs down, as in the editors. Whole quarter turns are exact. */
static inline affine_t affine_turn(double degrees) {
    degrees = fmod(degrees, 360);
    double quarters = floor(degrees / 90 + 0.5);
    p2_rot_t rest = p2_rot((float)((degrees - 90 * quarters) / 180) * P2_PI);
    p2_point_t across = {rest.c, rest.s};
    for (int i = ((int)quarters + 4) % 4; i > 0; i--) across = p2_point(-across.y, across.x);
    return (affine_t){across, {-across.y, across.x}, {0, 0}};
}

static inline p2_point_t affine_vector(affine_t map, p2_point_t v) {
    return p2_point(v.x * map.across.x + v.y * map.down.x, v.x * map.across.y + v.y * map.down.y);
}

static inline p2_point_t affine_point(affine_t map, double x, double y) {
    p2_point_t v = affine_vector(map, p2_point(x, y));
    return p2_point(v.x + map.shift.x, v.y + map.shift.y);
}

static inline affine_t affine_then(affine_t first, affine_t second) {
    return (affine_t){affine_vector(second, first.across), affine_vector(second, first.down),
                      affine_point(second, first.shift.x, first.shift.y)};
}

#endif
