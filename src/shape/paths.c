/* The kinds of geometry that are a list of points, cut into many convex pieces: chains and outlines. */
#include "shape/geometry.h"

/* The points follow it, and then the holes' starts. */
typedef struct {
    uint32_t flags;
    int32_t point_count, hole_count;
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
    if (!p2_check_points(source->points, source->point_count, 2, metre, error)) return false;
    uint32_t count = (uint32_t)source->point_count;
    chain->pieces = P2_TAKE(arena, p2_piece_t, count);
    if (!chain->pieces) return p2_refuse_memory(error);
    p2_vec2_t from = source->points[0];
    for (uint32_t i = 1; i < count + (source->flags & P2_CHAIN_LOOP); i++) {
        p2_vec2_t to = source->points[i % count];
        if ((double)p2_norm(p2_sub(to, from)) < p2_min_extent(metre)) continue;
        chain->pieces[chain->collider_count++] = (p2_piece_t){{from, to}, 2, 0};
        from = to;
    }
    return chain->collider_count || p2_refuse(error, P2_ERROR_COLLINEAR, "points are all in one place");
}

static uint32_t chain_size(const p2_geometry_t *chain) { return (uint32_t)sizeof(stored_path_t) + points_size(chain); }

static void store_chain(const p2_geometry_t *chain, void *block) {
    stored_path_t *stored = block;
    *stored = (stored_path_t){chain->flags, chain->point_count, 0};
    memcpy(stored + 1, chain->points, points_size(chain));
}

const p2_geometry_kind_t p2_chain_kind = {.flags = P2_CHAIN_LOOP | P2_CHAIN_ONE_SIDED,
                                          .split = split_chain,
                                          .describe = describe_piece,
                                          .stored_size = chain_size,
                                          .store = store_chain,
                                          .fetch = fetch_path};

bool p2_check_outline(const p2_geometry_t *source, float metre, p2_error_t *error) {
    if (source->flags || source->filler) p2_refuse(error, P2_ERROR_OUT_OF_RANGE, "an outline has flags or a filler");
    p2_check_range(error, "radius", (double)source->radius, 0, 0);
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
    return p2_check_outline(&outline->source, metre, error) &&
           p2_outline_split(&outline->source, arena, &outline->pieces, &outline->collider_count, error);
}

static uint32_t outline_size(const p2_geometry_t *outline) { return chain_size(outline) + holes_size(outline); }

static void store_outline(const p2_geometry_t *outline, void *block) {
    store_chain(outline, block);
    ((stored_path_t *)block)->hole_count = outline->hole_count;
    p2_copy_bytes((char *)block + chain_size(outline), outline->hole_starts, holes_size(outline));
}

const p2_geometry_kind_t p2_outline_kind = {.split = split_outline,
                                            .describe = describe_piece,
                                            .stored_size = outline_size,
                                            .store = store_outline,
                                            .fetch = fetch_path};
