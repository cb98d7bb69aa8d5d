#include "shape/compound.h"

#include "math/bounds.h"
#include "shape/part.h"

static void add_piece(p2_compound_t *compound, const p2_vec2_t *points, uint32_t count, p2_arena_t *arena) {
    p2_bounds_t bounds = p2_bounds_grown(p2_points_bounds(points, count), compound->radius);
    compound->bounds = p2_bounds_enclosing(compound->bounds, bounds);
    (void)P2_PUSH(arena, &compound->pieces, (p2_convex_t){points, count, bounds});
}

static p2_compound_t compound_of_map(const p2_shapes_t *shapes, uint32_t shape) {
    uint32_t map = shapes->all.at[shape].first_collider;
    p2_hull_t box;
    p2_collider_hull(shapes, &shapes->colliders.at[map], &box);
    return (p2_compound_t){.map = map, .bounds = p2_hull_bounds(&box, p2_point(0, 0))};
}

p2_compound_t p2_compound_of(const p2_shapes_t *shapes, const p2_cut_t *cut, const p2_fragment_t *fragment,
                             p2_arena_t *arena) {
    if (p2_first_collider(shapes, cut->shape)->traits & P2_COLLIDER_MAP) return compound_of_map(shapes, cut->shape);
    float radius = p2_first_collider(shapes, cut->shape)->radius;
    p2_compound_t compound = {
        .map = P2_NONE, .radius = fragment ? 0 : radius, .sag = fragment ? cut->sag : 0, .bounds = P2_NO_BOUNDS};
    p2_bits_t removed = {0};
    if (fragment) {
        const p2_prepared_t *geometry = &fragment->geometry;
        if (p2_is_convex(geometry->source.type))
            add_piece(&compound, geometry->hull.points, geometry->hull.count, arena);
        for (uint32_t i = 0; geometry->pieces && i < geometry->collider_count; i++)
            add_piece(&compound, geometry->pieces[i].points, geometry->pieces[i].count, arena);
        if (geometry->has_own_pieces) removed = p2_bits_empty_like(&shapes->collider_slots.used, arena);
        if (!removed.at) return compound;
        for (uint32_t i = 0; i < cut->removed.count; i++) p2_bits_add(&removed, cut->removed.at[i]);
    }
    P2_EACH_COLLIDER(index, shapes, cut->shape) {
        const p2_collider_t *collider = &shapes->colliders.at[index];
        if (!removed.at || !p2_bits_has(&removed, index))
            add_piece(&compound, p2_collider_points(shapes, collider), collider->count, arena);
    }
    return compound;
}

static bool next_cell(const p2_shapes_t *shapes, uint32_t collider, p2_bounds_t bounds, uint32_t *next,
                      p2_hull_t *hull) {
    const p2_map_t *map = p2_map_of(shapes, collider);
    p2_cell_range_t range = p2_cells_under(map, (p2_transform_t){{0, 0}, {1, 0}}, bounds);
    for (int32_t row = p2_max_i(range.first_row, (int32_t)(*next / map->columns)); row <= range.last_row; row++) {
        int32_t start = row * (int32_t)map->columns;
        for (int32_t cell = p2_max_i(start + range.first_column, (int32_t)*next); cell <= start + range.last_column;
             cell++) {
            if (!p2_tile_kind(map, (uint32_t)cell)) continue;
            p2_part_hull(shapes, (p2_part_t){collider, (uint32_t)cell}, (p2_frame_t){{0, 0}, {1, 0}}, hull);
            *next = (uint32_t)cell + 1;
            return true;
        }
    }
    return false;
}

bool p2_next_piece(const p2_shapes_t *shapes, const p2_compound_t *compound, p2_bounds_t bounds, uint32_t *next,
                   p2_hull_t *hull) {
    if (!p2_bounds_intersect(bounds, compound->bounds)) return false;
    if (compound->map != P2_NONE) return next_cell(shapes, compound->map, bounds, next, hull);
    while (*next < compound->pieces.count) {
        const p2_convex_t *piece = &compound->pieces.at[(*next)++];
        if (!p2_bounds_intersect(bounds, piece->bounds)) continue;
        hull->count = piece->count, hull->radius = compound->radius;
        memcpy(hull->points, piece->points, hull->count * sizeof *hull->points);
        return true;
    }
    return false;
}
