#include "body/search.h"

static const p2_cell_range_t NO_CELLS = {0, 0, -1, -1};

static p2_cell_range_t cells_under(const p2_scene_t *scene, uint32_t collider, p2_bounds_t bounds) {
    const p2_map_t *map = p2_map_of(scene->shapes, collider);
    return p2_cells_under(map, p2_transform_of(scene, p2_collider_at(scene, collider)->body), bounds);
}

static bool visit_cells(const p2_scene_t *scene, uint32_t collider, p2_cell_range_t range, p2_cell_range_t except,
                        p2_part_fn *visit, void *context) {
    const p2_map_t *map = p2_map_of(scene->shapes, collider);
    for (int32_t row = range.first_row; row <= range.last_row; row++)
        for (int32_t column = range.first_column; column <= range.last_column; column++) {
            uint32_t cell = (uint32_t)row * map->columns + (uint32_t)column;
            if (row >= except.first_row && row <= except.last_row && column >= except.first_column &&
                column <= except.last_column)
                column = except.last_column;
            else if (p2_tile_kind(map, cell) && !visit(context, (p2_part_t){collider, cell})) return false;
        }
    return true;
}

bool p2_search_cells(const p2_scene_t *scene, uint32_t map_collider, p2_bounds_t bounds, p2_part_fn *visit,
                     void *context) {
    return visit_cells(scene, map_collider, cells_under(scene, map_collider, bounds), NO_CELLS, visit, context);
}

typedef struct {
    p2_search_t *search;
    p2_bounds_t bounds;
    p2_vec2_t translation;
    p2_aabb_cast_t cast;
} walk_t;

P2_INLINE bool is_map(const p2_search_t *search, uint32_t collider) {
    return p2_collider_at(search->scene, collider)->traits & P2_COLLIDER_MAP;
}

static bool visit_in_bounds(void *context, uint32_t collider) {
    const walk_t *walk = context;
    const p2_search_t *search = walk->search;
    if (search->accept && !search->accept(search->context, collider)) return true;
    if (is_map(search, collider))
        return p2_search_cells(search->scene, collider, walk->bounds, search->visit, search->context);
    return search->visit(search->context, (p2_part_t){collider, P2_NONE});
}

void p2_search_bounds(p2_search_t *search, p2_bounds_t bounds) {
    walk_t walk = {.search = search, .bounds = bounds};
    p2_broad_query(search->scene->broad, search->where, p2_aabb_around(search->scene->units, bounds), search->ignored,
                   visit_in_bounds, &walk);
}

static p2_bounds_t bounds_at(const walk_t *walk, double fraction) {
    double x = (double)walk->translation.x * fraction, y = (double)walk->translation.y * fraction;
    return (p2_bounds_t){{walk->bounds.lower.x + x, walk->bounds.lower.y + y},
                         {walk->bounds.upper.x + x, walk->bounds.upper.y + y}};
}

/* A stretch at a time: two cells long, unless that would take over 65,536 stretches. Longer ones take in cells far from
 * a slanting path. Each is grown by a thousandth of a cell, for rounding. The path is straight, so a cell that was
 * under an earlier stretch was under the last. */
static bool walk_through_map(const walk_t *walk, uint32_t collider) {
    const p2_search_t *search = walk->search;
    const p2_scene_t *scene = search->scene;
    p2_vec2_t cell = p2_map_of(scene->shapes, collider)->cell_size;
    float enter, leave, span = p2_norm(walk->translation);
    p2_aabb_cast_clip(&walk->cast, scene->broad->proxies.at[collider].aabb, &enter, &leave);
    enter /= P2_CAST_SLACK;
    double stride = (double)p2_max(2 * p2_min(cell.x, cell.y) / p2_max(span, 1e-20f), (leave - enter) / 65536 + 1e-12f);
    p2_cell_range_t last = NO_CELLS;
    for (double from = (double)enter; from <= (double)p2_min(leave, search->limit);) {
        double to = from + stride;
        p2_bounds_t stretch =
            p2_bounds_swept(bounds_at(walk, from), p2_scale(walk->translation, (float)(fmin(to, 1) - from)));
        p2_cell_range_t range = cells_under(scene, collider, p2_bounds_grown(stretch, 1e-3f * cell.x));
        if (!visit_cells(scene, collider, range, last, search->visit, search->context)) return false;
        last = range, from = to;
    }
    return true;
}

static bool visit_on_path(void *context, uint32_t collider) {
    walk_t *walk = context;
    const p2_search_t *search = walk->search;
    if (search->accept && !search->accept(search->context, collider)) return true;
    bool go_on = is_map(search, collider) ? walk_through_map(walk, collider)
                                          : search->visit(search->context, (p2_part_t){collider, P2_NONE});
    walk->cast.limit = search->limit;
    return go_on;
}

void p2_search_path(p2_search_t *search, p2_bounds_t start, p2_vec2_t translation) {
    walk_t walk = {search, start, translation,
                   p2_aabb_cast(search->scene->units, start, translation, visit_on_path, &walk)};
    walk.cast.limit = search->limit;
    p2_broad_cast(search->scene->broad, search->where, &walk.cast, search->ignored);
}

void p2_search_sweep(p2_search_t *search, p2_bounds_t start, p2_vec2_t translation, uint32_t mobile) {
    search->where = P2_IN_STATIC;
    p2_search_path(search, start, translation);
    search->where = mobile;
    p2_search_bounds(search, p2_bounds_swept(start, translation));
}
