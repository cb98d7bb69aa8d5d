#include "shape/part.h"

bool p2_part_exists(const p2_shapes_t *shapes, p2_part_t part) {
    if (!p2_slots_has(&shapes->collider_slots, part.collider)) return false;
    uint32_t traits = shapes->colliders.at[part.collider].traits;
    if (!(traits & P2_COLLIDER_MAP)) return part.cell == P2_NONE && !(traits & P2_COLLIDER_KIND);
    const p2_map_t *map = p2_map_of(shapes, part.collider);
    return part.cell < map->columns * map->rows && p2_tile_kind(map, part.cell);
}

void p2_part_hull(const p2_shapes_t *shapes, p2_part_t part, p2_frame_t frame, p2_hull_t *hull) {
    const p2_collider_t *collider = &shapes->colliders.at[p2_part_collider(shapes, part)];
    const p2_vec2_t *points = p2_collider_points(shapes, collider);
    if (part.cell != P2_NONE)
        frame.offset = p2_frame_apply(frame, p2_cell_corner(p2_map_of(shapes, part.collider), part.cell));
    hull->count = collider->count;
    hull->radius = collider->radius;
    for (uint32_t i = 0; i < hull->count; i++) hull->points[i] = p2_frame_apply(frame, points[i]);
}

static bool neighbour_covers_face(const p2_shapes_t *shapes, p2_part_t part, p2_vec2_t normal) {
    int32_t right = (normal.x > P2_ALIGNED) - (normal.x < -P2_ALIGNED),
            up = (normal.y > P2_ALIGNED) - (normal.y < -P2_ALIGNED);
    int32_t column, row;
    p2_part_locate(shapes, part, &column, &row);
    const p2_map_t *map = p2_map_of(shapes, part.collider);
    if ((!right && !up) || (uint32_t)(column + right) >= map->columns || (uint32_t)(row + up) >= map->rows)
        return false;
    uint32_t kind = p2_tile_kind(map, (uint32_t)(row + up) * map->columns + (uint32_t)(column + right));
    uint32_t traits = kind ? shapes->colliders.at[p2_kind_collider(map, kind)].traits : 0;
    if ((traits & (P2_COLLIDER_FULL | P2_COLLIDER_ONE_WAY)) != P2_COLLIDER_FULL) return false;

    /* The face is covered only if it lies on the cell's edge. */
    p2_hull_t hull;
    p2_collider_hull(shapes, &shapes->colliders.at[p2_part_collider(shapes, part)], &hull);
    float side = right ? map->cell_size.x : map->cell_size.y, edge = right + up > 0 ? side : 0;
    return p2_hull_support(&hull, p2_vec2((float)right, (float)up)) > edge - P2_CELL_SLACK * side;
}

bool p2_part_edge_is_internal(const p2_shapes_t *shapes, p2_part_t part, p2_vec2_t normal) {
    if (part.cell != P2_NONE) return neighbour_covers_face(shapes, part, normal);
    const p2_collider_t *collider = &shapes->colliders.at[part.collider];
    const p2_vec2_t *points = p2_collider_points(shapes, collider);
    uint32_t inner = collider->traits >> P2_INTERNAL_EDGE_SHIFT, best = P2_NONE;
    float best_cosine = P2_ALIGNED;
    for (uint32_t i = 0; inner && i < collider->count; i++) {
        float cosine = p2_dot(p2_outward(points[i], points[p2_after(i, collider->count)]), normal);
        if (cosine > best_cosine || (cosine == best_cosine && !(inner >> i & 1))) best_cosine = cosine, best = i;
    }
    return best != P2_NONE && (inner >> best & 1);
}

p2_sidedness_t p2_part_sidedness(const p2_shapes_t *shapes, p2_part_t part, p2_rot_t rotation) {
    const p2_collider_t *collider = &shapes->colliders.at[p2_part_collider(shapes, part)];
    p2_sidedness_t sidedness = {{0, 0}, {0, 0}};
    if (collider->traits & P2_COLLIDER_ONE_SIDED) {
        const p2_vec2_t *ends = p2_collider_points(shapes, collider);
        sidedness.front = p2_rotate(rotation, p2_outward(ends[1], ends[0]));
    }
    if (collider->traits & P2_COLLIDER_ONE_WAY)
        sidedness.one_way = p2_rotate(rotation, p2_direction(collider->one_way, p2_vec2(0, 0)));
    return sidedness;
}

void p2_part_locate(const p2_shapes_t *shapes, p2_part_t part, int32_t *column, int32_t *row) {
    *column = *row = -1;
    if (part.cell == P2_NONE) return;
    uint32_t columns = p2_map_of(shapes, part.collider)->columns;
    *column = (int32_t)(part.cell % columns);
    *row = (int32_t)(part.cell / columns);
}
