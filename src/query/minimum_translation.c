/* The minimum translation that takes a probe clear of a concave solid. None is shorter than that of the deepest part,
 * or for a circle than that to the nearest face, so where that one is clear it is the answer. Otherwise the exact
 * answer needs the whole Minkowski sum. In its place the probe is slid out in several directions, and the best is
 * turned until it is a local minimum. */
#include "query/inside.h"

#include <float.h>

enum { FAN = 8, MAX_TURNS = 24 }; /* 12 halvings reach MIN_TURN, and each may take a second try */
#define EIGHTH_TURN ((p2_rot_t){0.70710678f, 0.70710678f})
#define MAX_TURN 0.41f /* the tangent of half the fan's spacing */
#define MIN_TURN 1e-4f /* a turn changes the depth by about this share at most */

typedef struct {
    p2_separation_t separation;
    p2_vec2_t exit_normal; /* the normal of the surface that the probe leaves last */
    p2_part_t part;
} translation_t;

typedef struct {
    const p2_query_t *query;
    p2_solid_t solid;
    p2_hull_t probe, moved;
    float travelled;
    translation_t current, best;
} search_t;

static bool keep_deeper(translation_t *kept, translation_t other) {
    float a = other.separation.distance, b = kept->separation.distance;
    bool is_deeper = a != b ? a < b : p2_part_before(other.part, kept->part);
    if (is_deeper) *kept = other;
    return is_deeper;
}

static bool keep_deepest(void *context, p2_part_t part) {
    search_t *search = context;
    const p2_query_t *query = search->query;
    p2_hull_t hull;
    p2_hull_of(&query->world->scene, part, query->origin, &hull);
    keep_deeper(&search->current, (translation_t){.separation = p2_separation(&query->probe, &hull), .part = part});
    return true;
}

/* Where the probe leaves a part that it is in is where it would meet it, coming back. */
static bool slide_past(void *context, p2_part_t part) {
    search_t *search = context;
    p2_hull_t hull, beyond;
    float tolerance = p2_place_part(&search->solid, part, &hull) +
                      2 * FLT_EPSILON * (p2_hull_max_extent(&search->moved, p2_vec2(0, 0)) + search->moved.radius);
    if (p2_separation(&search->moved, &hull).distance >= -tolerance) return true;
    p2_vec2_t direction = search->current.separation.normal;
    float far = p2_hull_support(&hull, direction) + p2_hull_support(&search->moved, p2_neg(direction)) + 2 * tolerance;
    p2_hull_place(&beyond, &search->moved, (p2_frame_t){p2_scale(direction, far), {1, 0}});
    p2_impact_t impact;
    if (!p2_cast(&beyond, p2_scale(direction, -far), 1, &hull, &impact)) impact.fraction = 0;
    float distance = -search->travelled - p2_max(far * (1 - impact.fraction), tolerance);
    keep_deeper(&search->current,
                (translation_t){{distance, direction, impact.separation.point}, impact.separation.normal, part});
    return distance > search->best.separation.distance;
}

/* Slides on from the end of `start` until the probe is clear, and keeps the translation if it is the shortest yet. A
 * convex part is left only once, so the work is linear in the parts that are passed. */
static bool slide_out(search_t *search, p2_separation_t start) {
    search->current = (translation_t){start, start.normal, {P2_NONE, P2_NONE}};
    while (search->current.separation.distance > search->best.separation.distance) {
        search->travelled = -search->current.separation.distance;
        p2_hull_place(&search->moved, &search->probe, (p2_frame_t){p2_scale(start.normal, search->travelled), {1, 0}});
        p2_search_solid(&search->solid, &search->moved, 0, slide_past, search);
        if (search->current.separation.distance == -search->travelled) return search->best = search->current, true;
    }
    return false;
}

static bool slide_along(search_t *search, p2_vec2_t direction) {
    return slide_out(search, (p2_separation_t){0, direction, search->best.separation.point});
}

/* Under a limit that grows, so that a slide along a terrain ends as soon as one across it would. */
static void slide_in_all_directions(search_t *search, p2_separation_t guess, float limit) {
    for (bool is_out = false; !is_out; limit *= 4) {
        search->best.separation = (p2_separation_t){-limit, guess.normal, guess.point};
        is_out = slide_out(search, guess);
        for (uint32_t i = 0; search->probe.count > 1 && i < search->probe.count; i++)
            is_out |= slide_along(search, p2_neg(p2_face_normal(&search->probe, i)));
        p2_vec2_t direction = guess.normal;
        for (int i = 1; i < FAN; i++) is_out |= slide_along(search, direction = p2_rotate(EIGHTH_TURN, direction));
    }
}

/* The translation shortens as it turns toward the normal of the surface that it ends on, until it meets another. */
static void descend(search_t *search) {
    float limit = MAX_TURN;
    for (int i = 0; i < MAX_TURNS; i++) {
        p2_vec2_t direction = search->best.separation.normal, exit_normal = search->best.exit_normal;
        float turn = p2_clamp(p2_cross(direction, exit_normal) / p2_max(p2_dot(direction, exit_normal), MIN_TURN),
                              -limit, limit);
        if (fabsf(turn) < MIN_TURN) return;
        if (!slide_along(search, p2_direction(p2_mul_add(direction, p2_perp(direction), turn), direction)))
            limit = fabsf(turn) / 2;
    }
}

/* The minimum translation out of the deepest part. A wide probe's corner may be past the end of the face, so the point
 * is put back. */
static p2_separation_t deepest_separation(search_t *search, p2_part_t part, p2_separation_t separation) {
    const p2_query_t *query = search->query;
    search->current = (translation_t){.separation = separation, .part = part};
    p2_search_solid(&search->solid, &query->probe, 0, keep_deepest, search);
    p2_hull_t point_hull, hull;
    p2_hull_set_circle(&point_hull, search->current.separation.point, 0);
    p2_place_part(&search->solid, search->current.part, &hull);
    search->current.separation.point = p2_separation(&point_hull, &hull).point;
    return search->current.separation;
}

static p2_separation_t find_for_hull(search_t *search, p2_part_t part, p2_separation_t separation, float tolerance) {
    const p2_hull_t *probe = &search->query->probe;
    p2_separation_t guess = deepest_separation(search, part, separation);
    bool is_core_inside = guess.distance < tolerance - probe->radius;
    if (is_core_inside && probe->count == 1) p2_find_exit(&search->solid, probe, P2_HUGE, &guess);
    /* A probe with no width would be clear along an internal edge. Up to 2 tolerances count as touching. */
    p2_hull_copy(&search->probe, probe);
    if (probe->count < 3) search->probe.radius = p2_max(probe->radius, 4 * tolerance);
    search->best.separation.distance = guess.distance - tolerance;
    if (slide_out(search, guess)) return search->best.separation;

    float limit = 2 * (tolerance + fabsf(guess.distance));
    if (is_core_inside && probe->count > 1) p2_find_exit(&search->solid, probe, P2_HUGE, &guess);
    slide_in_all_directions(search, guess, limit);
    descend(search);
    return search->best.separation;
}

p2_separation_t p2_minimum_translation(const p2_query_t *query, p2_part_t part, p2_separation_t separation) {
    search_t search;
    p2_hull_t hull;
    search.query = query, search.solid = p2_solid_of(query, part);
    float tolerance = p2_place_part(&search.solid, part, &hull);
    if (separation.distance > tolerance) return separation;
    p2_separation_t result = separation;
    if (query->probe.count > 1 || query->probe.radius > 0) result = find_for_hull(&search, part, separation, tolerance);
    else if (p2_is_sharp_polygon(&hull)) p2_find_exit(&search.solid, &query->probe, P2_HUGE, &result);
    if (separation.distance < 0) result.distance = p2_min(result.distance, P2_BARELY_INSIDE);
    else if (result.distance >= -2 * tolerance) result.distance = separation.distance;
    return result;
}
