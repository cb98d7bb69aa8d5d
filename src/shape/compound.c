#include "shape/compound.h"

#include "math/position.h"

static void add_piece(p2_compound_t *compound, const p2_vec2_t *points, uint32_t count, p2_arena_t *arena) {
    p2_bounds_t bounds = p2_bounds_grown(p2_points_bounds(points, count), compound->radius);
    compound->bounds = p2_bounds_enclosing(compound->bounds, bounds);
    (void)P2_PUSH(arena, &compound->pieces, (p2_convex_t){points, count, bounds});
}

p2_compound_t p2_compound_of(const p2_shapes_t *shapes, const p2_cut_t *cut, const p2_fragment_t *fragment,
                             p2_arena_t *arena) {
    p2_compound_t compound = {.radius = fragment ? 0 : p2_first_collider(shapes, cut->shape)->radius,
                              .bounds = P2_NO_BOUNDS};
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
        if (collider->traits & P2_COLLIDER_MAP) break;
        if (!removed.at || !p2_bits_has(&removed, index))
            add_piece(&compound, p2_collider_points(shapes, collider), collider->count, arena);
    }
    return compound;
}

void p2_compound_hull(const p2_compound_t *compound, uint32_t piece, p2_hull_t *hull) {
    hull->count = compound->pieces.at[piece].count, hull->radius = compound->radius;
    memcpy(hull->points, compound->pieces.at[piece].points, hull->count * sizeof *hull->points);
}
