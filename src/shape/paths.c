/* The kinds of geometry that are a list of points, cut into many convex pieces: chains and outlines. */
#include "shape/paths.h"
#include "shape/edge_tree.h"

/* The points follow it. Then a chain has its prototype and its links, and an outline its holes' starts and edge tree.
 */
typedef struct {
    uint32_t flags;
    int32_t point_count, hole_count;
    uint32_t link_count;
} stored_path_t;

static uint32_t describe_piece(const p2_prepared_t *prepared, uint32_t number, p2_hull_t *hull) {
    const p2_piece_t *piece = &prepared->pieces[number];
    hull->count = piece->count;
    hull->radius = prepared->source.radius;
    memcpy(hull->points, piece->points, piece->count * sizeof *hull->points);
    return P2_COLLIDER_PIECE | p2_flag_if(prepared->source.flags & P2_CHAIN_ONE_SIDED, P2_COLLIDER_ONE_SIDED) |
           piece->internal_edges << P2_INTERNAL_EDGE_SHIFT;
}

static uint32_t points_size(const p2_geometry_t *path) {
    return (uint32_t)path->point_count * (uint32_t)sizeof *path->points;
}
static uint32_t holes_size(const p2_geometry_t *path) {
    return (uint32_t)path->hole_count * (uint32_t)sizeof *path->hole_starts;
}

static void fetch_path(const void *block, const p2_vec2_t *points, uint32_t count, p2_geometry_t *path) {
    const stored_path_t *stored = block;
    (void)points, (void)count;
    path->flags = stored->flags, path->point_count = stored->point_count, path->hole_count = stored->hole_count;
    path->points = (const p2_vec2_t *)(stored + 1);
    path->hole_starts = stored->hole_count ? (const int32_t *)(path->points + path->point_count) : NULL;
}

static bool split_chain(p2_prepared_t *chain, float metre, p2_arena_t *arena, p2_error_t *error) {
    const p2_geometry_t *source = &chain->source;
    if (!p2_check_path(source, metre, error)) return false;
    uint32_t count = (uint32_t)source->point_count;
    chain->pieces = P2_TAKE(arena, p2_piece_t, count);
    if (!chain->pieces) return p2_refuse_memory(error);
    p2_vec2_t from = source->points[0];
    for (uint32_t i = 1; i < count + (source->flags & P2_CHAIN_LOOP); i++) {
        p2_vec2_t to = source->points[i % count];
        if ((double)p2_norm(p2_sub(to, from)) < p2_min_extent(metre)) continue;
        chain->pieces[chain->collider_count++] = (p2_piece_t){{from, to}, 2, .edge = i - 1};
        from = to;
    }
    return chain->collider_count || p2_refuse(error, P2_ERROR_COLLINEAR, "points are all in one place");
}

static uint32_t path_size(const p2_geometry_t *path) { return (uint32_t)sizeof(stored_path_t) + points_size(path); }

static uint32_t chain_size(const p2_geometry_t *chain) {
    return path_size(chain) + (uint32_t)sizeof(p2_collider_t) +
           (uint32_t)chain->point_count * (uint32_t)sizeof(p2_link_t);
}

static void store_chain(const p2_geometry_t *chain, void *block) {
    stored_path_t *stored = block;
    *stored = (stored_path_t){chain->flags, chain->point_count, 0, 0};
    memcpy(stored + 1, chain->points, points_size(chain));
}

const p2_geometry_kind_t p2_chain_kind = {.flags = P2_CHAIN_LOOP | P2_CHAIN_ONE_SIDED,
                                          .split = split_chain,
                                          .describe = describe_piece,
                                          .stored_size = chain_size,
                                          .store = store_chain,
                                          .fetch = fetch_path};

bool p2_check_path(const p2_geometry_t *source, float metre, p2_error_t *error) {
    if (!p2_checked_kind(source, metre, error)) return false;
    if (source->type == P2_GEOMETRY_CHAIN) return p2_check_points(source->points, source->point_count, 2, metre, error);
    if (!p2_check_points(source->points, source->point_count, 3, metre, error)) return false;
    if (!p2_check_range(error, "hole_count", source->hole_count, 0, source->point_count)) return false;
    if (source->hole_count && !p2_check_pointer(error, "hole_starts", source->hole_starts)) return false;
    for (int32_t i = 0, start = 3; i < source->hole_count; start = source->hole_starts[i++])
        if (source->hole_starts[i] < start || source->hole_starts[i] > source->point_count)
            return p2_refuse(error, P2_ERROR_OUT_OF_RANGE, "hole_starts[%d] is %d, but must be from %d to %d", (int)i,
                             (int)source->hole_starts[i], (int)start, (int)source->point_count);
    return true;
}

static bool split_outline(p2_prepared_t *outline, float metre, p2_arena_t *arena, p2_error_t *error) {
    return p2_check_path(&outline->source, metre, error) &&
           p2_outline_split(&outline->source, arena, &outline->pieces, &outline->collider_count, error);
}

static uint32_t outline_size(const p2_geometry_t *outline) {
    return path_size(outline) + holes_size(outline) + p2_edge_node_count(outline) * (uint32_t)sizeof(p2_edge_node_t);
}

static void store_outline(const p2_geometry_t *outline, void *block) {
    store_chain(outline, block);
    ((stored_path_t *)block)->hole_count = outline->hole_count;
    p2_copy_bytes((char *)block + path_size(outline), outline->hole_starts, holes_size(outline));
    p2_build_edge_tree(outline, (void *)((char *)block + path_size(outline) + holes_size(outline)));
}

const p2_geometry_kind_t p2_outline_kind = {.split = split_outline,
                                            .describe = describe_piece,
                                            .stored_size = outline_size,
                                            .store = store_outline,
                                            .fetch = fetch_path};

static const stored_path_t *stored_path(const p2_shapes_t *shapes, uint32_t shape) {
    return p2_pool_read(&shapes->pool, shapes->all.at[shape].data);
}

static uint32_t prototype_offset(const p2_shapes_t *shapes, uint32_t chain) {
    return path_size(&(p2_geometry_t){.point_count = stored_path(shapes, chain)->point_count});
}

const p2_collider_t *p2_chain_prototype(const p2_shapes_t *shapes, uint32_t chain) {
    return (const void *)((const char *)stored_path(shapes, chain) + prototype_offset(shapes, chain));
}

p2_collider_t *p2_edit_chain_prototype(p2_shapes_t *shapes, uint32_t chain) {
    return p2_pool_edit(&shapes->pool, shapes->all.at[chain].data, prototype_offset(shapes, chain),
                        sizeof(p2_collider_t));
}

p2_links_t p2_chain_links(const p2_shapes_t *shapes, uint32_t chain) {
    return (p2_links_t){(const void *)(p2_chain_prototype(shapes, chain) + 1), stored_path(shapes, chain)->link_count};
}

void p2_chain_add_link(p2_shapes_t *shapes, uint32_t chain, p2_link_t link) {
    uint32_t block = shapes->all.at[chain].data;
    stored_path_t *stored = p2_pool_edit(&shapes->pool, block, 0, sizeof *stored);
    uint32_t offset =
        prototype_offset(shapes, chain) + (uint32_t)(sizeof(p2_collider_t) + stored->link_count++ * sizeof link);
    p2_pool_write(&shapes->pool, block, offset, &link, sizeof link);
}

static uint32_t count_before(p2_links_t links, p2_link_t key) {
    uint32_t low = 0;
    for (uint32_t high = links.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (links.at[middle].edge < key.edge || links.at[middle].collider < key.collider) low = middle + 1;
        else high = middle;
    }
    return low;
}

uint32_t p2_links_before(p2_links_t links, uint32_t edge) { return count_before(links, (p2_link_t){edge, 0}); }

void p2_set_segment_material(p2_shapes_t *shapes, uint32_t collider, const p2_shape_def_t *def) {
    p2_collider_t *segment = p2_shapes_edit_collider(shapes, collider);
    p2_shape_def_t own = def ? *def : p2_shapes_get_def(shapes, segment->shape);
    p2_collider_set_material(segment, &own);
    segment->traits = p2_with_flag(segment->traits, P2_COLLIDER_OWN_MATERIAL, def != NULL);
}

/* A contact's point may be off the surface, and nearer to another edge than to the face that it is on. */
static p2_vec2_t onto_face(const p2_shapes_t *shapes, const p2_collider_t *piece, p2_vec2_t point, p2_vec2_t outward) {
    const p2_vec2_t *points = p2_collider_points(shapes, piece);
    for (uint32_t i = 0; !p2_is_zero(outward) && i < piece->count; i++) {
        p2_vec2_t from = points[i], to = points[p2_after(i, piece->count)];
        if (p2_dot(p2_outward(from, to), outward) < P2_ALIGNED || (piece->traits >> (P2_INTERNAL_EDGE_SHIFT + i) & 1))
            continue;
        /* Clear of the face's ends, which the next edges share. */
        p2_vec2_t inset = p2_scale(p2_sub(to, from), 1e-3f);
        return p2_nearest_on_segment(p2_add(from, inset), p2_sub(to, inset), point);
    }
    return point;
}

int32_t p2_edge_of_piece(const p2_shapes_t *shapes, uint32_t collider, p2_vec2_t point, p2_vec2_t outward) {
    const p2_collider_t *piece = &shapes->colliders.at[collider];
    if (piece->count == 2) {
        p2_links_t links = p2_chain_links(shapes, piece->shape);
        return (int32_t)links.at[p2_min_u(count_before(links, (p2_link_t){0, collider}), links.count - 1)].edge;
    }
    p2_geometry_t outline = p2_shapes_get_geometry(shapes, piece->shape);
    const void *nodes = (const char *)stored_path(shapes, piece->shape) + path_size(&outline) + holes_size(&outline);
    return (int32_t)p2_nearest_edge(&outline, nodes, onto_face(shapes, piece, point, outward));
}
