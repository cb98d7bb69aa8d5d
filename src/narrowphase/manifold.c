#define P2_LANES_SCALAR
#include "narrowphase/manifold.h"

#include "narrowphase/distance.h"
#include "narrowphase/manifold_lanes.h"

static void to_lanes(const p2_hull_t *hull, hull_lanes *lanes) {
    lanes->points[1] = (vec){0, 0}; /* a hull has a point, but GCC cannot know that */
    for (uint32_t i = 0; i < hull->count; i++) lanes->points[i] = (vec){hull->points[i].x, hull->points[i].y};
    lanes->points[hull->count] = (vec){hull->points[0].x, hull->points[0].y};
    lanes->count = (float)hull->count;
    lanes->radius = hull->radius;
    lanes->max_count = hull->count;
}

static manifold_lanes collide(hull_pair_lanes *hulls, float face_bias) {
    const hull_lanes *a = &hulls->a, *b = &hulls->b;
    if (a->max_count == 1 && b->max_count == 1)
        return collide_circles(a->points[0], a->radius, b->points[0], b->radius);
    if (b->max_count == 1) return collide_hull_circle(a, hulls->normals_a, b->points[0], b->radius);
    if (a->max_count == 1) return flipped(collide_hull_circle(b, hulls->normals_b, a->points[0], a->radius));
    return collide_hulls(hulls, face_bias);
}

p2_hull_manifold_t p2_collide_hulls(const p2_hull_t *a, const p2_hull_t *b, float face_bias) {
    hull_pair_lanes hulls;
    to_lanes(a, &hulls.a);
    to_lanes(b, &hulls.b);
    manifold_lanes m = collide(&hulls, face_bias);
    return (p2_hull_manifold_t){
        {m.normal.x, m.normal.y}, {m.point.x, m.point.y}, m.span, m.separation, m.second_separation};
}

p2_manifold_t p2_manifold(const p2_hull_t *a, const p2_hull_t *b, p2_point_t origin) {
    p2_separation_t separation = p2_separation(b, a);
    p2_manifold_t plain = {
        .point = p2_point_add(origin, p2_mul_add(separation.point, separation.normal, separation.distance / 2)),
        .normal = separation.normal,
        .penetration = -separation.distance,
        .point_count = separation.distance <= 0};
    /* A circle has one point, and the separation's normal is right even with its centre a rounding from a corner. */
    if (separation.distance > 0 || (a->count == 1) != (b->count == 1)) return plain;
    p2_hull_manifold_t m = p2_collide_hulls(a, b, 0);
    p2_vec2_t normal = m.normal, first = m.point;
    if (p2_dot(normal, normal) < 0.99f) return plain; /* rounding has shrunk a far edge to nothing */
    p2_manifold_t result = {.point = p2_point_add(origin, p2_mul_add(first, normal, m.separation / 2)),
                            .normal = normal,
                            .penetration = p2_max(-m.separation, 0),
                            .point_count = m.second_separation <= 0 ? 2 : 1};
    if (result.point_count == 1) return result;
    result.second_point =
        p2_point_add(origin, p2_mul_add(p2_mul_add(first, p2_perp(normal), m.span), normal, m.second_separation / 2));
    result.second_penetration = -m.second_separation;
    return result;
}
