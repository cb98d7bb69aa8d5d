/* A cutter as rings. A blade is a thin strip, so that a slice is a difference like any other. */
#include "math/wide.h"
#include "shape/cut.h"
#include "shape/outline_parts.h"

/* A round cutter is a polygon of tangents, whose corners stand out by 1 / cos(pi / 32) - 1, or 0.48% of the radius. The
 * inset halves that. The lattice's step is a power of two, of up to 1/256 of the radius, and so adds 0.2%. A core that
 * reaches c from its middle adds c tan(pi / 32), or 0.5%. The sum is under 1%. */
enum { DIRECTIONS = 32, STEPS = 256 };
#define INSET 0.0024
#define MAX_CORE 0.05f /* of the radius */

static p2_wide_t place(const p2_cutter_t *cutter, p2_vec2_t point) {
    return p2_wide_to_world(cutter->placed, p2_widened(point));
}

static void enclose(p2_cutter_t *cutter, p2_transform_t transform, const p2_vec2_t *points, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        p2_wide_t point = p2_wide_to_world(transform, p2_widened(points[i]));
        cutter->bounds = p2_bounds_enclosing(cutter->bounds, (p2_bounds_t){point, point});
    }
}

static const p2_vec2_t *blade_segment(const p2_cutter_t *cutter, uint32_t index) {
    return cutter->blade.pieces ? cutter->blade.pieces[index].points : cutter->blade.hull.points;
}

static float power_of_two_below(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    bits &= 0x7F800000; /* the exponent */
    memcpy(&x, &bits, sizeof bits);
    return x;
}

/* The line n . x = h that stands for the hull's tangent. It is measured from the cutter's origin. */
static double snapped_support(const p2_cutter_t *cutter, const p2_hull_t *hull, p2_wide_t n) {
    double radius = (double)hull->radius, along = p2_wide_dot(n, cutter->placed.position);
    double step = (double)power_of_two_below(hull->radius) / STEPS;
    double support =
        (double)p2_hull_support(hull, p2_unrotate(cutter->placed.rotation, p2_narrowed(n))) - INSET * radius;
    return step * floor((along + support) / step + 0.5) - along;
}

/* A drill cuts in every frame, a little further on or turned. Each cut would leave new corners, without end. So a round
 * cutter's edges lie on a lattice of lines that is fixed in the body, and a cut lengthens the edges of the last. */
static bool add_round_cutter(p2_cutter_t *cutter, const p2_hull_t *hull) {
    p2_vec2_t *corners = P2_TAKE(cutter->arena, p2_vec2_t, DIRECTIONS);
    if (!corners) return false;
    p2_wide_t last = p2_wide_rotation(-P2_TURN / DIRECTIONS);
    double last_support = snapped_support(cutter, hull, last);
    for (uint32_t i = 0; i < DIRECTIONS; i++) {
        p2_wide_t n = p2_wide_rotation(P2_TURN * i / DIRECTIONS);
        double support = snapped_support(cutter, hull, n);
        double past = (support - last_support * p2_wide_dot(last, n)) / p2_wide_cross(last, n);
        corners[i] = p2_narrowed(p2_wide_mul_add(p2_wide_scale(last, last_support), p2_wide_perp(last), past));
        last = n, last_support = support;
    }
    cutter->area.transform.rotation = (p2_rot_t){1, 0};
    return P2_PUSH(cutter->arena, &cutter->area.rings, (p2_ring_t){corners, DIRECTIONS, P2_RING_SECOND});
}

static bool add_area(p2_cutter_t *cutter, const p2_geometry_t *geometry) {
    p2_hull_t hull;
    cutter->area.transform = cutter->placed;
    if (geometry->type != P2_GEOMETRY_OUTLINE && geometry->radius > 0) {
        if (!p2_geometry_to_hull(geometry, cutter->metre, &hull, cutter->error)) return false;
        if (p2_hull_max_extent(&hull, p2_hull_middle(&hull)) <= MAX_CORE * hull.radius)
            return add_round_cutter(cutter, &hull) || p2_refuse_memory(cutter->error);
    }
    return p2_clip_add_operand(&cutter->area, geometry, P2_RING_SECOND, cutter->metre, cutter->arena, cutter->error);
}

bool p2_place_cutter(p2_cutter_t *cutter, const p2_geometry_t *geometry) {
    cutter->bounds = P2_NO_BOUNDS;
    if (geometry->type == P2_GEOMETRY_TILES)
        return p2_refuse(cutter->error, P2_ERROR_WRONG_TYPE, "cutter is a tile map");
    if (geometry->type == P2_GEOMETRY_SEGMENT || geometry->type == P2_GEOMETRY_CHAIN) {
        cutter->blade.source = *geometry;
        if (!p2_prepare_geometry(&cutter->blade, cutter->metre, cutter->arena, cutter->error)) return false;
        for (uint32_t i = 0; i < cutter->blade.collider_count; i++)
            enclose(cutter, cutter->placed, blade_segment(cutter, i), 2);
        return true;
    }
    if (!add_area(cutter, geometry)) return false;
    enclose(cutter, cutter->area.transform, cutter->area.rings.at[0].points, cutter->area.rings.at[0].count);
    return true;
}

/* Narrows the range of t to where |start + t run| <= limit. */
static void keep_within(double start, double run, double limit, double range[2]) {
    if (run == 0) {
        if (fabs(start) > limit) range[1] = -1;
        return;
    }
    double first = (-limit - start) / run, second = (limit - start) / run;
    range[0] = p2_max_d(range[0], p2_min_d(first, second)), range[1] = p2_min_d(range[1], p2_max_d(first, second));
}

/* It is cropped first, since far from the body floats could not hold its width. It overshoots its ends by half that. */
static bool add_strip(p2_cutter_t *cutter, const p2_vec2_t ends[2], double reach) {
    p2_wide_t start = place(cutter, ends[0]), run = p2_wide_sub(place(cutter, ends[1]), start);
    double half = P2_KERF / 2.0 * (double)cutter->cell, range[] = {0, 1};
    keep_within(start.x, run.x, reach + 2 * half, range), keep_within(start.y, run.y, reach + 2 * half, range);
    if (range[0] > range[1]) return true;
    p2_vec2_t *corners = P2_TAKE(cutter->arena, p2_vec2_t, 4);
    if (!corners) return false;
    p2_wide_t along = p2_wide_scale(run, half / p2_wide_length(run)), out = p2_wide_add(along, p2_wide_perp(along));
    for (uint32_t i = 0; i < 4; i++) {
        out = p2_wide_perp(out);
        corners[i] = p2_narrowed(p2_wide_add(p2_wide_mul_add(start, run, range[i / 2]), out));
    }
    return P2_PUSH(cutter->arena, &cutter->area.rings, (p2_ring_t){corners, 4, P2_RING_SECOND});
}

bool p2_set_cutter_grid(p2_cutter_t *cutter, double reach) {
    cutter->cell = p2_clip_cell(reach + P2_WINDOW_MARGIN * (double)p2_clip_cell(reach));
    if (cutter->blade.collider_count) cutter->area.transform = (p2_transform_t){{0, 0}, {1, 0}};
    for (uint32_t i = 0; i < cutter->blade.collider_count; i++)
        if (!add_strip(cutter, blade_segment(cutter, i), reach)) return p2_refuse_memory(cutter->error);
    return true;
}

static bool is_left(p2_vec2_t a, p2_vec2_t b, p2_vec2_t point) { return p2_outline_turn(a, b, point) > 0; }

/* By the middle line of each strip. */
bool p2_crosses_blade(const p2_cutter_t *cutter, p2_vec2_t from, p2_vec2_t to) {
    for (uint32_t i = 0; cutter->blade.collider_count && i < cutter->area.rings.count; i++) {
        const p2_vec2_t *corners = cutter->area.rings.at[i].points;
        p2_vec2_t a = p2_scale(p2_add(corners[0], corners[1]), 0.5f),
                  b = p2_scale(p2_add(corners[2], corners[3]), 0.5f);
        if (is_left(a, b, from) != is_left(a, b, to) && is_left(from, to, a) != is_left(from, to, b)) return true;
    }
    return false;
}

bool p2_clip_by_cutter(const p2_cutter_t *cutter, p2_clip_operation_t operation, p2_rings_t rings,
                       const p2_bounds_t *window, p2_outlines_t *outlines) {
    p2_clip_input_t input = {.transform = cutter->area.transform, .operation = operation, .window = window};
    uint32_t count = rings.count + cutter->area.rings.count;
    if (!P2_GROW(cutter->arena, &input.rings, count)) return p2_refuse_memory(cutter->error);
    for (uint32_t i = 0; i < count; i++)
        input.rings.at[input.rings.count++] = i < rings.count ? rings.at[i] : cutter->area.rings.at[i - rings.count];
    return p2_clip(&input, cutter->metre, cutter->arena, outlines, cutter->error);
}
