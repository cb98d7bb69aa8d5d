/* Ray, circle and shape casts against one hull. */
#include "narrowphase/distance.h"

/* Newton's method needs a few, unless the cast grazes a curve. One that runs out reports a hit where it stands. */
enum { MAX_ITERATIONS = 24 };
/* About 16 FLT_EPSILON of the coordinates. Less is lost in the distance's rounding, and more stops short. */
#define RELATIVE_TOLERANCE 2e-6f
/* A sine, of about 8 FLT_EPSILON. With less a slide along a face can hit it; with more a shallow cast misses. */
#define MIN_APPROACH 1e-6f

static p2_impact_t impact_at(float fraction, p2_vec2_t normal, p2_vec2_t point) {
    return (p2_impact_t){fraction, {0, normal, point}};
}

static bool starts_inside(p2_vec2_t origin, const p2_hull_t *target, p2_impact_t *impact) {
    p2_hull_t point;
    p2_hull_set_circle(&point, origin, 0);
    *impact = (p2_impact_t){0, p2_separation(&point, target)};
    impact->separation.distance = p2_min(impact->separation.distance, P2_BARELY_INSIDE);
    return true;
}

/* A ray meets a face that looks toward it, and whose ends lie on either side of its line, give or take the tolerance.
 * Where two do, it is at a corner, and comes a little late, so that a face which continues the surface comes first. */
bool p2_cast_ray(p2_vec2_t origin, p2_vec2_t translation, float limit, float tolerance, const p2_hull_t *target,
                 p2_impact_t *impact) {
    float length = p2_norm(translation), slack = tolerance * length, enter = -1, best_closing = 0;
    uint32_t face = 0, face_count = 0;
    bool inside = target->count > 2;
    for (uint32_t i = 0; i < target->count; i++) {
        p2_vec2_t from = p2_sub(target->points[i], origin),
                  to = p2_sub(target->points[p2_after(i, target->count)], origin);
        p2_vec2_t edge = p2_sub(target->points[p2_after(i, target->count)], target->points[i]);
        float distance = p2_cross(edge, from), closing = p2_cross(edge, translation);
        float left = p2_cross(translation, from), right = p2_cross(translation, to);
        inside &= distance < 0;
        if (!(closing > 0) || left < -slack || right > slack) continue;
        float fraction = left < 0    ? p2_dot(from, translation) / (length * length)
                         : right > 0 ? p2_dot(to, translation) / (length * length)
                                     : distance / closing;
        if (fraction < 0) continue;
        closing /= p2_norm(edge), face_count++;
        if (closing > best_closing) enter = fraction, face = i, best_closing = closing;
    }
    if (inside) return starts_inside(origin, target, impact);
    if (enter < 0 || enter > limit) return false;
    p2_vec2_t point = p2_mul_add(origin, translation, enter);
    if (face_count > 1) enter += 2 * tolerance / length;
    *impact = impact_at(p2_min(enter, 1), p2_face_normal(target, face), point);
    return true;
}

/* Measured from the closest approach, which stays exact for a long ray at a small circle. */
static void cast_at_corner(p2_vec2_t origin, p2_vec2_t translation, p2_vec2_t corner, float radius, p2_impact_t *best) {
    p2_vec2_t r = p2_sub(origin, corner);
    float square = p2_dot(translation, translation), closest = -p2_dot(r, translation) / square;
    p2_vec2_t miss = p2_mul_add(r, translation, closest);
    float room = radius * radius - p2_dot(miss, miss);
    if (!(closest > 0) || !(room > 0)) return;
    float back = sqrtf(room / square), fraction = p2_max(closest - back, 0);
    if (fraction >= best->fraction) return;
    p2_vec2_t normal = p2_direction(p2_mul_add(miss, translation, -back), p2_vec2(0, 1));
    *best = impact_at(fraction, normal, corner);
}

/* A circle meets a hull where its centre meets the hull's faces moved out, or circles about its corners. */
static bool cast_circle(const p2_hull_t *probe, p2_vec2_t translation, float limit, const p2_hull_t *target,
                        p2_impact_t *impact) {
    p2_vec2_t origin = probe->points[0];
    float radius = probe->radius + target->radius;
    impact->fraction = P2_HUGE;
    for (uint32_t i = 0; i < target->count; i++) {
        p2_vec2_t from = target->points[i], to = target->points[p2_after(i, target->count)];
        if (radius > 0) cast_at_corner(origin, translation, from, radius, impact);
        if (target->count == 1) break;
        p2_vec2_t normal = p2_outward(from, to), edge = p2_sub(to, from);
        float distance = p2_dot(p2_sub(origin, from), normal), closing = -p2_dot(translation, normal);
        if (closing <= 0 || distance < 0) continue;
        float fraction = p2_max(distance - radius, 0) / closing;
        if (fraction > p2_min(impact->fraction, limit)) continue;
        p2_vec2_t center = p2_mul_add(origin, translation, fraction);
        if (p2_dot(p2_sub(center, from), edge) >= 0 && p2_dot(p2_sub(center, to), edge) <= 0)
            *impact = impact_at(fraction, normal, p2_mul_add(center, normal, -radius));
    }
    if (impact->fraction > limit) return false;
    impact->separation.point = p2_mul_add(impact->separation.point, impact->separation.normal, target->radius);
    return true;
}

/* Distance is convex in time, so Newton's method closes in from before the impact, and proves a miss. */
static bool cast_hull(const p2_hull_t *probe, p2_vec2_t translation, float limit, const p2_hull_t *target,
                      p2_impact_t *impact) {
    p2_separation_t separation = impact->separation;
    float fraction = 0, tolerance = RELATIVE_TOLERANCE *
                                    (p2_hull_max_extent(probe, p2_vec2(0, 0)) + probe->radius + separation.distance);
    p2_hull_t moved;
    for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
        float closing = -p2_dot(translation, separation.normal);
        if (closing <= MIN_APPROACH * p2_norm(translation)) return false;
        fraction += separation.distance / closing;
        if (fraction > limit) return false;
        p2_hull_place(&moved, probe, (p2_frame_t){p2_scale(translation, fraction), {1, 0}});
        p2_vec2_t normal = separation.normal;
        separation = p2_separation(&moved, target);
        if (separation.distance > tolerance) continue;
        separation.normal = normal; /* at touching distance the last normal is the better known */
        break;
    }
    *impact = impact_at(fraction, separation.normal, separation.point);
    return true;
}

bool p2_cast(const p2_hull_t *probe, p2_vec2_t translation, float limit, const p2_hull_t *target, p2_impact_t *impact) {
    bool round = probe->count == 1;
    if (p2_is_ray_at_edges(probe, target)) return p2_cast_ray(probe->points[0], translation, limit, 0, target, impact);
    *impact = (p2_impact_t){0, p2_separation(probe, target)};
    if (impact->separation.distance < 0) return true;
    if (!(p2_dot(translation, translation) > 1e-30f)) return false;
    return (round ? cast_circle : cast_hull)(probe, translation, limit, target, impact);
}
