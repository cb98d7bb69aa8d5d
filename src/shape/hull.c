#include "shape/hull.h"

void p2_hull_set_box(p2_hull_t *hull, p2_vec2_t lower, p2_vec2_t upper) {
    hull->count = 4;
    hull->radius = 0;
    hull->points[0] = lower;
    hull->points[1] = p2_vec2(upper.x, lower.y);
    hull->points[2] = upper;
    hull->points[3] = p2_vec2(lower.x, upper.y);
}

void p2_hull_place(p2_hull_t *to, const p2_hull_t *from, p2_frame_t frame) {
    to->count = from->count;
    to->radius = from->radius;
    for (uint32_t i = 0; i < from->count; i++) to->points[i] = p2_frame_apply(frame, from->points[i]);
}

p2_bounds_t p2_hull_bounds(const p2_hull_t *hull, p2_point_t origin) {
    p2_vec2_t lower = hull->points[0], upper = lower, radius = {hull->radius, hull->radius};
    for (uint32_t i = 1; i < hull->count; i++) {
        lower = p2_lower(lower, hull->points[i]);
        upper = p2_upper(upper, hull->points[i]);
    }
    return (p2_bounds_t){p2_point_add(origin, p2_sub(lower, radius)), p2_point_add(origin, p2_add(upper, radius))};
}

float p2_hull_support(const p2_hull_t *hull, p2_vec2_t direction) {
    float extent = -P2_HUGE;
    for (uint32_t i = 0; i < hull->count; i++) extent = p2_max(extent, p2_dot(hull->points[i], direction));
    return extent + hull->radius;
}

float p2_hull_max_extent(const p2_hull_t *hull, p2_vec2_t center) {
    float square = 0;
    for (uint32_t i = 0; i < hull->count; i++) {
        p2_vec2_t r = p2_sub(hull->points[i], center);
        square = p2_max(square, p2_dot(r, r));
    }
    return sqrtf(square);
}

float p2_hull_thickness(const p2_hull_t *hull) {
    float thinnest = hull->count < 3 ? 0 : P2_HUGE;
    for (uint32_t i = 0; hull->count >= 3 && i < hull->count; i++) {
        p2_vec2_t normal = p2_outward(hull->points[i], hull->points[p2_after(i, hull->count)]);
        float width = 0;
        for (uint32_t j = 0; j < hull->count; j++)
            width = p2_max(width, p2_dot(p2_sub(hull->points[i], hull->points[j]), normal));
        thinnest = p2_min(thinnest, width);
    }
    return thinnest + 2 * hull->radius;
}

bool p2_has_face(const p2_hull_t *hull, p2_vec2_t normal) {
    for (uint32_t i = 0; hull->count > 1 && i < hull->count; i++)
        if (p2_dot(p2_face_normal(hull, i), normal) > 0.99999f) return true;
    return false;
}
