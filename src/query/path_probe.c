#include "query/path_probe.h"

#include "body/solid.h"
#include "shape/edge_tree.h"

static p2_vec2_t point_of(const p2_query_t *query, uint32_t index) {
    return p2_rotate(query->path_rotation, query->path->points[index]);
}

bool p2_set_path_probe(p2_query_t *query, const p2_geometry_t *path, p2_rot_t rotation, p2_error_t *error) {
    if (!p2_check_path(path, query->world->units.metre, error)) return false;
    query->path = path, query->path_rotation = rotation;
    p2_vec2_t lower = point_of(query, 0), upper = lower;
    for (uint32_t i = 1; i < (uint32_t)path->point_count; i++)
        lower = p2_lower(lower, point_of(query, i)), upper = p2_upper(upper, point_of(query, i));
    p2_hull_set_box(&query->probe, lower, upper);
    return !p2_same(lower, upper) || p2_refuse(error, P2_ERROR_COLLINEAR, "points are all in one place");
}

bool p2_next_probe_edge(const p2_query_t *query, p2_bounds_t bounds, uint32_t *edge, p2_hull_t *probe) {
    const p2_geometry_t *path = query->path;
    bool is_chain = path->type == P2_GEOMETRY_CHAIN;
    uint32_t count = (uint32_t)path->point_count, end = count - (is_chain && !(path->flags & P2_CHAIN_LOOP));
    probe->count = 2, probe->radius = 0;
    while (*edge < end) {
        uint32_t from = (*edge)++;
        probe->points[0] = point_of(query, from);
        probe->points[1] = point_of(query, is_chain ? p2_after(from, count) : p2_edge_end(path, from));
        if (!p2_same(probe->points[0], probe->points[1]) &&
            p2_bounds_intersect(p2_points_bounds(probe->points, 2), bounds))
            return true;
    }
    return false;
}

/* By the parity of the edges above it. */
static bool outline_holds(const p2_query_t *query, p2_vec2_t point) {
    const p2_bounds_t above = {p2_widened(point), {(double)point.x, DBL_MAX}};
    p2_hull_t side;
    bool is_inside = false;
    for (uint32_t edge = 0;
         query->path->type == P2_GEOMETRY_OUTLINE && p2_next_probe_edge(query, above, &edge, &side);) {
        p2_vec2_t from = p2_sub(side.points[0], point), to = p2_sub(side.points[1], point);
        is_inside ^= (from.x > 0) != (to.x > 0) && (p2_cross(from, to) > 0) == (from.x > 0);
    }
    return is_inside;
}

/* By the parity of the other edges that lie ahead of its middle. */
bool p2_probe_edge_leads(const p2_query_t *query, uint32_t next_edge, const p2_hull_t *probe) {
    const p2_bounds_t all = {{-DBL_MAX, -DBL_MAX}, {DBL_MAX, DBL_MAX}};
    p2_vec2_t middle = p2_hull_middle(probe);
    p2_hull_t side;
    bool leads = true;
    for (uint32_t edge = 0; query->path->type == P2_GEOMETRY_OUTLINE && p2_next_probe_edge(query, all, &edge, &side);) {
        p2_vec2_t from = p2_sub(side.points[0], middle), to = p2_sub(side.points[1], middle);
        bool from_left = p2_cross(query->translation, from) > 0, to_left = p2_cross(query->translation, to) > 0;
        leads ^= edge != next_edge && from_left != to_left && (p2_cross(from, to) > 0) == to_left;
    }
    return leads;
}

/* A hull that no edge enters is wholly inside or outside. */
p2_separation_t p2_path_separation(const p2_query_t *query, const p2_hull_t *hull) {
    p2_separation_t deepest = {.distance = P2_HUGE};
    p2_hull_t side;
    for (uint32_t edge = 0; p2_next_probe_edge(query, p2_hull_bounds(hull, p2_point(0, 0)), &edge, &side);) {
        p2_separation_t own = p2_separation(&side, hull);
        if (own.distance < deepest.distance) deepest = own;
    }
    if (deepest.distance < 0 || !outline_holds(query, p2_hull_middle(hull))) return deepest;
    p2_hull_set_circle(&side, p2_hull_middle(hull), 0);
    deepest = p2_separation(&side, hull);
    deepest.distance = p2_min(deepest.distance, P2_BARELY_INSIDE);
    return deepest;
}
