/* The shortest move that takes a probe clear of a concave solid. No move is shorter than the way out of the deepest
 * part, or for a circle than the way to the nearest face, so where that one is clear it is the answer. Otherwise the
 * exact answer needs the whole Minkowski sum. In its place the probe is slid out in several directions, and the best
 * is turned until it is a local minimum. */
#include "query/solid.h"

#include <float.h>

enum { FAN = 8, MAX_TURNS = 24 }; /* 12 halvings reach MIN_TURN, and each may take a second try */
#define EIGHTH_TURN ((p2_rot_t){0.70710678f, 0.70710678f})
#define MAX_TURN 0.41f /* the tangent of half the fan's spacing */
#define MIN_TURN 1e-4f /* a turn changes the depth by about this share at most */

typedef struct {
    p2_separation_t separation;
    p2_vec2_t slope; /* the normal of the surface that the probe leaves last */
    p2_part_t part;
} way_t;

typedef struct {
    p2_solid_t solid;
    p2_hull_t probe, moved;
    float travelled;
    way_t way, best;
} escape_t;

static bool keep_deeper(way_t *way, way_t other) {
    float a = other.separation.distance, b = way->separation.distance;
    bool is_deeper = a != b ? a < b : p2_part_before(other.part, way->part);
    if (is_deeper) *way = other;
    return is_deeper;
}

static bool keep_deepest(void *context, p2_part_t part) {
    escape_t *escape = context;
    const p2_query_t *query = escape->solid.query;
    p2_hull_t hull;
    p2_hull_of(&query->world->scene, part, query->origin, &hull);
    keep_deeper(&escape->way, (way_t){.separation = p2_separation(&query->probe, &hull), .part = part});
    return true;
}

/* Where the probe leaves a part that it is in is where it would meet it, coming back. */
static bool slide_past(void *context, p2_part_t part) {
    escape_t *escape = context;
    p2_hull_t hull, beyond;
    float gap = p2_place_part(escape->solid.query, part, &hull) +
                2 * FLT_EPSILON * (p2_hull_max_extent(&escape->moved, p2_vec2(0, 0)) + escape->moved.radius);
    if (p2_separation(&escape->moved, &hull).distance >= -gap) return true;
    p2_vec2_t direction = escape->way.separation.normal;
    float far = p2_hull_support(&hull, direction) + p2_hull_support(&escape->moved, p2_neg(direction)) + 2 * gap;
    p2_hull_place(&beyond, &escape->moved, (p2_frame_t){p2_scale(direction, far), {1, 0}});
    p2_impact_t impact;
    if (!p2_cast(&beyond, p2_scale(direction, -far), 1, &hull, &impact)) impact.fraction = 0;
    float distance = -escape->travelled - p2_max(far * (1 - impact.fraction), gap);
    keep_deeper(&escape->way, (way_t){{distance, direction, impact.separation.point}, impact.separation.normal, part});
    return distance > escape->best.separation.distance;
}

/* Slides on from the end of `start` until the probe is clear, and keeps the way if it is the shortest yet. A convex
 * part is left only once, so the work is linear in the parts that are passed. */
static bool slide_out(escape_t *escape, p2_separation_t start) {
    escape->way = (way_t){start, start.normal, {P2_NONE, P2_NONE}};
    while (escape->way.separation.distance > escape->best.separation.distance) {
        escape->travelled = -escape->way.separation.distance;
        p2_hull_place(&escape->moved, &escape->probe, (p2_frame_t){p2_scale(start.normal, escape->travelled), {1, 0}});
        p2_search_solid(&escape->solid, &escape->moved, 0, slide_past, escape);
        if (escape->way.separation.distance == -escape->travelled) return escape->best = escape->way, true;
    }
    return false;
}

static bool slide_along(escape_t *escape, p2_vec2_t direction) {
    return slide_out(escape, (p2_separation_t){0, direction, escape->best.separation.point});
}

/* Under a limit that grows, so that a slide along a terrain ends as soon as one across it would. */
static void slide_all_ways(escape_t *escape, p2_separation_t guess, float limit) {
    for (bool is_out = false; !is_out; limit *= 4) {
        escape->best.separation = (p2_separation_t){-limit, guess.normal, guess.point};
        is_out = slide_out(escape, guess);
        for (uint32_t i = 0; escape->probe.count > 1 && i < escape->probe.count; i++)
            is_out |= slide_along(escape, p2_neg(p2_face_normal(&escape->probe, i)));
        p2_vec2_t direction = guess.normal;
        for (int i = 1; i < FAN; i++) is_out |= slide_along(escape, direction = p2_rotate(EIGHTH_TURN, direction));
    }
}

/* The way shortens as it turns toward the normal of the surface that it ends on, until it meets another. */
static void descend(escape_t *escape) {
    float limit = MAX_TURN;
    for (int i = 0; i < MAX_TURNS; i++) {
        p2_vec2_t direction = escape->best.separation.normal, slope = escape->best.slope;
        float turn = p2_clamp(p2_cross(direction, slope) / p2_max(p2_dot(direction, slope), MIN_TURN), -limit, limit);
        if (fabsf(turn) < MIN_TURN) return;
        if (!slide_along(escape, p2_direction(p2_mul_add(direction, p2_perp(direction), turn), direction)))
            limit = fabsf(turn) / 2;
    }
}

/* The way out of the deepest part. A wide probe's corner may be past the end of the face, so the point is put back. */
static p2_separation_t leave_deepest(escape_t *escape, p2_part_t part, p2_separation_t separation) {
    const p2_query_t *query = escape->solid.query;
    escape->way = (way_t){.separation = separation, .part = part};
    p2_search_solid(&escape->solid, &query->probe, 0, keep_deepest, escape);
    p2_hull_t spot, hull;
    p2_hull_set_circle(&spot, escape->way.separation.point, 0);
    p2_place_part(query, escape->way.part, &hull);
    escape->way.separation.point = p2_separation(&spot, &hull).point;
    return escape->way.separation;
}

static p2_separation_t escape_with_size(escape_t *escape, p2_part_t part, p2_separation_t separation, float gap) {
    const p2_hull_t *probe = &escape->solid.query->probe;
    p2_separation_t guess = leave_deepest(escape, part, separation);
    bool is_core_inside = guess.distance < gap - probe->radius;
    if (is_core_inside && probe->count == 1) p2_find_exit(&escape->solid, P2_HUGE, &guess);
    /* A probe with no width would be clear along a cut. Overlaps of up to 2 gaps or so pass for touching. */
    p2_hull_copy(&escape->probe, probe);
    if (probe->count < 3) escape->probe.radius = p2_max(probe->radius, 4 * gap);
    escape->best.separation.distance = guess.distance - gap;
    if (slide_out(escape, guess)) return escape->best.separation;

    float limit = 2 * (gap + fabsf(guess.distance));
    if (is_core_inside && probe->count > 1) p2_find_exit(&escape->solid, P2_HUGE, &guess);
    slide_all_ways(escape, guess, limit);
    descend(escape);
    return escape->best.separation;
}

p2_separation_t p2_way_out(const p2_query_t *query, p2_part_t part, p2_separation_t separation) {
    escape_t escape;
    p2_hull_t hull;
    escape.solid = p2_solid_of(query, part);
    float gap = p2_place_part(query, part, &hull);
    if (separation.distance > gap) return separation;
    p2_separation_t way = separation;
    if (query->probe.count > 1 || query->probe.radius > 0) way = escape_with_size(&escape, part, separation, gap);
    else if (p2_is_sharp_polygon(&hull)) p2_find_exit(&escape.solid, P2_HUGE, &way);
    if (separation.distance < 0) way.distance = p2_min(way.distance, P2_BARELY_INSIDE);
    else if (way.distance >= -2 * gap) way.distance = separation.distance;
    return way;
}
