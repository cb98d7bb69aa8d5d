/* The nearest exposed face of a solid, from inside. */
#include "body/solid.h"

#define FIRST_RANGE 0.125f /* metres: a shallow point takes one search, and only speed depends on it */

typedef struct {
    float distance;
    p2_part_t part;
    p2_vec2_t point, direction; /* on the face, and toward it */
    /* For the test of whether it is hidden. */
    p2_vec2_t sample, normal;
    float length, tolerance;
} candidate_t;

typedef struct {
    const p2_solid_t *solid;
    const candidate_t *candidate;
    p2_hull_t point_hull;
    bool is_hidden;
} cover_t;

/* Whether a face of the hull lies against the candidate's, at the sample. Each end of the shorter of the two may be a
 * tolerance off the line of the longer, so however narrow a crack is, it is open if its mouth is wider than rounding.
 */
static bool lies_against(const p2_hull_t *hull, const candidate_t *face, float tolerance) {
    if (!p2_is_sharp_polygon(hull) ||
        p2_hull_support(hull, face->normal) <= p2_dot(face->sample, face->normal) + tolerance)
        return false;
    for (uint32_t i = 0; i < hull->count; i++) {
        p2_vec2_t edge = p2_sub(hull->points[p2_after(i, hull->count)], hull->points[i]);
        float length = p2_norm(edge);
        if (p2_cross(face->normal, edge) < 0 &&
            fabsf(p2_dot(face->normal, edge)) <= 2 * tolerance * p2_max(1, length / face->length) &&
            fabsf(p2_cross(edge, p2_sub(face->sample, hull->points[i]))) <= tolerance * length)
            return true;
    }
    return false;
}

static bool test_cover(void *context, p2_part_t part) {
    cover_t *cover = context;
    p2_hull_t hull;
    float tolerance = p2_max(p2_place_part(cover->solid, part, &hull), cover->candidate->tolerance);
    float distance = p2_separation(&cover->point_hull, &hull).distance;
    cover->is_hidden =
        distance < -tolerance || (distance <= tolerance && lies_against(&hull, cover->candidate, tolerance));
    return !cover->is_hidden;
}

/* A face is marked internal only if all of it is, and then only within its shape. */
static bool is_hidden(const p2_solid_t *solid, const candidate_t *candidate) {
    cover_t cover;
    cover.solid = solid, cover.candidate = candidate, cover.is_hidden = false;
    p2_hull_set_circle(&cover.point_hull, candidate->sample, 0);
    p2_search_solid(solid, &cover.point_hull, candidate->tolerance, test_cover, &cover);
    return cover.is_hidden;
}

typedef struct {
    const p2_solid_t *solid;
    const p2_hull_t *probe;
    bool tests_each; /* for being hidden */
    candidate_t best;
} finder_t;

static void offer(finder_t *finder, const candidate_t *candidate) {
    const candidate_t *best = &finder->best;
    bool is_nearer = candidate->distance != best->distance ? candidate->distance < best->distance
                                                           : p2_part_before(candidate->part, best->part);
    if (is_nearer && !(finder->tests_each && is_hidden(finder->solid, candidate))) finder->best = *candidate;
}

/* The foot of the perpendicular, and the ends. Where a stretch of the face is hidden, the nearest exposed point is at
 * a corner of what hides it, and so is the end of another face. */
static void offer_face(finder_t *finder, p2_part_t part, p2_vec2_t from, p2_vec2_t to, float tolerance) {
    const p2_hull_t *probe = finder->probe;
    p2_vec2_t normal = p2_outward(from, to), corner = probe->points[p2_support_vertex(probe, p2_neg(normal))];
    float height = p2_dot(p2_sub(corner, from), normal), length = p2_cross(normal, p2_sub(to, from));
    if (fabsf(height) > finder->best.distance + tolerance || (probe->count > 1 && height > tolerance)) return;
    /* Samples stay clear of a neighbour that only touches an end: a tolerance for each of the two, and a spare. */
    float places[] = {p2_cross(normal, p2_sub(corner, from)), 0, length}, inset = p2_min(3 * tolerance, length / 2);
    for (size_t i = places[0] <= 0 || places[0] >= length; i < P2_LENGTH(places); i++) {
        p2_vec2_t point = i == 0 ? p2_mul_add(corner, normal, -height) : i == 1 ? from : to;
        float distance = i == 0 ? fabsf(height) : p2_norm(p2_sub(point, corner));
        p2_vec2_t direction = i == 0 || distance <= tolerance ? normal : p2_direction(p2_sub(point, corner), normal);
        p2_vec2_t sample = p2_mul_add(point, p2_perp(normal), p2_clamp(places[i], inset, length - inset) - places[i]);
        offer(finder, &(candidate_t){distance, part, point, direction, sample, normal, length, tolerance});
    }
}

/* Most cells of a deep mass have only their own kind about them, and are passed over without being placed. */
static bool is_interior_cell(const p2_shapes_t *shapes, p2_part_t part) {
    const p2_map_t *map = p2_map_of(shapes, part.collider);
    uint32_t columns = map->columns, column = part.cell % columns, row = part.cell / columns;
    if (!column || !row || column + 1 == columns || row + 1 == map->rows) return false;
    const uint32_t cells[] = {part.cell, part.cell - 1, part.cell + 1, part.cell - columns, part.cell + columns};
    for (size_t i = 0; i < P2_LENGTH(cells); i++) {
        uint32_t kind = p2_tile_kind(map, cells[i]);
        if (!kind || (shapes->colliders.at[p2_kind_collider(map, kind)].traits &
                      (P2_COLLIDER_FULL | P2_COLLIDER_ONE_WAY)) != P2_COLLIDER_FULL)
            return false;
    }
    return true;
}

static bool offer_part(void *context, p2_part_t part) {
    finder_t *finder = context;
    const p2_shapes_t *shapes = finder->solid->scene->shapes;
    if (part.cell != P2_NONE && is_interior_cell(shapes, part)) return true;
    p2_hull_t hull;
    float tolerance = p2_place_part(finder->solid, part, &hull);
    uint32_t internal =
        (shapes->colliders.at[part.collider].traits & P2_COLLIDER_INTERNAL_EDGES) >> P2_INTERNAL_EDGE_SHIFT;
    for (uint32_t i = 0; hull.radius == 0 && i < hull.count; i++, internal >>= 1)
        if (!(internal & 1)) offer_face(finder, part, hull.points[i], hull.points[p2_after(i, hull.count)], tolerance);
    return true;
}

/* Searches ever wider, until the best so far is within what has been searched. */
static bool search_outward(finder_t *finder, float range) {
    float margin = p2_metres(finder->solid->scene, FIRST_RANGE);
    finder->best = (candidate_t){.distance = range, .part = {P2_NONE, P2_NONE}};
    for (bool is_last = false; !is_last; margin *= 2) {
        p2_search_solid(finder->solid, finder->probe, p2_min(margin, finder->best.distance), offer_part, finder);
        is_last = finder->best.distance <= margin;
    }
    return finder->best.part.collider != P2_NONE;
}

/* The test for being hidden is a search of its own, so it is made of each face only if the nearest fails it. */
bool p2_find_exit(const p2_solid_t *solid, const p2_hull_t *probe, float range, p2_separation_t *exit) {
    finder_t finder = {.solid = solid, .probe = probe};
    range = p2_min(range, p2_metres(solid->scene, 3 * (float)P2_MAX_EXTENT)); /* over any diagonal */
    if (!search_outward(&finder, range)) return false;
    finder.tests_each = is_hidden(solid, &finder.best);
    if (finder.tests_each && !search_outward(&finder, range)) return false;
    *exit = (p2_separation_t){-finder.best.distance - probe->radius, finder.best.direction, finder.best.point};
    return true;
}
