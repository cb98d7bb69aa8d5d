/* The convex pieces of a large outline that a cut has changed a little. Those that meet the window are united, cut and
 * split again, which adds no corner but the cutter's. The others stay. */
#include "core/sets.h"
#include "math/bounds.h"
#include "shape/cut.h"

/* Patching clips and then splits, which together cost about three times as much for each edge as splitting alone. */
enum { PATCH_COST = 3 };

typedef P2_ARRAY(p2_piece_t) pieces_t;

/* A directed edge of a piece that is to be replaced. */
typedef struct {
    p2_vec2_t from, to;
    uint32_t next, previous, piece;
    bool is_internal, is_used;
} edge_t;

typedef struct {
    P2_ARRAY(edge_t) all;
    const p2_keyed_t *sorted;
    uint32_t piece_count;
} edges_t;

static p2_keyed_t edge_key(p2_vec2_t from, p2_vec2_t to, uint32_t value) {
    return (p2_keyed_t){p2_float_key(from.x), p2_float_key(from.y), p2_float_key(to.x), value};
}

static edge_t *find_edge(const edges_t *edges, p2_vec2_t from, p2_vec2_t to) {
    p2_keyed_t key = edge_key(from, to, 0);
    for (uint32_t i = p2_lower_bound(edges->sorted, edges->all.count, key);
         i < edges->all.count && p2_keyed_equal(&edges->sorted[i], &key); i++)
        if (edges->all.at[edges->sorted[i].value].to.y == to.y) return &edges->all.at[edges->sorted[i].value];
    return NULL;
}

/* One that a search of the changed region found. */
typedef struct {
    const p2_vec2_t *points;
    uint32_t count, collider;
    bool meets_window;
} old_piece_t;

typedef P2_ARRAY(old_piece_t) old_pieces_t;

/* Those that meet the window, and those that may have left with another fragment. */
static bool find_old(const p2_cutter_t *cutter, const p2_cut_t *cut, p2_bounds_t window, old_pieces_t *old) {
    p2_indices_t found = cutter->find_pieces(cutter->context, cut->shape, cut->changed);
    for (uint32_t i = 0; !cutter->arena->failed && i < found.count; i++) {
        const p2_collider_t *collider = &cutter->shapes->colliders.at[found.at[i]];
        old_piece_t piece = {p2_collider_points(cutter->shapes, collider), collider->count, found.at[i], false};
        piece.meets_window = p2_meets_window(piece.points, piece.count, &window);
        if (piece.meets_window || p2_bounds_contain(cut->changed, p2_points_bounds(piece.points, piece.count)))
            (void)P2_PUSH(cutter->arena, old, piece);
    }
    return !cutter->arena->failed;
}

static bool list_edges(const p2_cutter_t *cutter, old_pieces_t old, edges_t *edges) {
    for (uint32_t i = 0; i < old.count; i++) {
        const old_piece_t *piece = &old.at[i];
        uint32_t first = edges->all.count, count = piece->count;
        uint32_t internal = cutter->shapes->colliders.at[piece->collider].traits >> P2_INTERNAL_EDGE_SHIFT;
        for (uint32_t k = 0; piece->meets_window && k < count; k++)
            (void)P2_PUSH(cutter->arena, &edges->all,
                          (edge_t){piece->points[k], piece->points[p2_after(k, count)], first + p2_after(k, count),
                                   first + p2_before(k, count), edges->piece_count, internal >> k & 1, false});
        edges->piece_count += piece->meets_window;
    }
    p2_keyed_t *keys = P2_TAKE(cutter->arena, p2_keyed_t, edges->all.count);
    for (uint32_t i = 0; keys && i < edges->all.count; i++)
        keys[i] = edge_key(edges->all.at[i].from, edges->all.at[i].to, i);
    edges->sorted = p2_sort_in(cutter->arena, keys, edges->all.count);
    return edges->sorted != NULL;
}

static void link_edges(edge_t *all, uint32_t edge, uint32_t next) { all[edge].next = next, all[next].previous = edge; }

/* Long edges side by side are slow to clip, so those that pieces share are taken out first. Only separate rings are
 * joined, so that none becomes a hole. */
static bool join_pieces(const edges_t *edges, p2_arena_t *arena, p2_rings_t *rings) {
    edge_t *all = edges->all.at;
    uint32_t *parents = P2_TAKE(arena, uint32_t, edges->piece_count);
    p2_vec2_t *points = P2_TAKE(arena, p2_vec2_t, edges->all.count);
    if (!parents || !points) return false;
    for (uint32_t i = 0; i < edges->piece_count; i++) parents[i] = i;
    for (uint32_t i = 0; i < edges->all.count; i++) {
        edge_t *own = &all[i], *twin = own->is_used ? NULL : find_edge(edges, own->to, own->from);
        if (!twin || twin->is_used || !p2_unite(parents, own->piece, twin->piece)) continue;
        link_edges(all, own->previous, twin->next), link_edges(all, twin->previous, own->next);
        own->is_used = twin->is_used = true;
    }
    for (uint32_t i = 0; i < edges->all.count; i++) {
        uint32_t count = 0;
        for (edge_t *edge = &all[i]; !edge->is_used; edge = &all[edge->next])
            edge->is_used = true, points[count++] = edge->from;
        if (count && !P2_PUSH(arena, rings, (p2_ring_t){points, count, 0})) return false;
        points += count;
    }
    return true;
}

/* An edge that was internal, and is still whole, lies against a piece that stays. */
static bool split_anew(const p2_cutter_t *cutter, const edges_t *edges, pieces_t *pieces) {
    p2_rings_t rings = {0};
    p2_outlines_t outlines;
    if (!join_pieces(edges, cutter->arena, &rings) ||
        !p2_clip_by_cutter(cutter, P2_CLIP_DIFFERENCE, rings, NULL, &outlines))
        return false;
    for (uint32_t i = 0; i < outlines.count; i++) {
        p2_piece_t *own;
        uint32_t count;
        if (!p2_outline_split(&outlines.at[i].geometry, cutter->arena, &own, &count, cutter->error)) return false;
        for (p2_piece_t *piece = own; piece < own + count; piece++) {
            for (uint32_t k = 0; k < piece->count; k++) {
                const edge_t *old = find_edge(edges, piece->points[k], piece->points[p2_after(k, piece->count)]);
                piece->internal_edges |= p2_flag_if(old && old->is_internal, 1u << k);
            }
            if (!P2_PUSH(cutter->arena, pieces, *piece)) return false;
        }
    }
    return true;
}

static p2_vec2_t middle_of(const p2_vec2_t *points, uint32_t count) {
    p2_point_t sum = {0, 0};
    for (uint32_t i = 0; i < count; i++) sum = p2_point_add(sum, points[i]);
    return p2_vec2((float)(sum.x / count), (float)(sum.y / count));
}

/* For the old pieces and then the new ones, whether the outline holds them. */
static const int32_t *find_members(const p2_geometry_t *outline, old_pieces_t old, pieces_t pieces, p2_arena_t *arena) {
    p2_vec2_t *middles = P2_TAKE(arena, p2_vec2_t, old.count + pieces.count);
    if (!middles) return NULL;
    for (uint32_t i = 0; i < old.count; i++) middles[i] = middle_of(old.at[i].points, old.at[i].count);
    for (uint32_t i = 0; i < pieces.count; i++)
        middles[old.count + i] = middle_of(pieces.at[i].points, pieces.at[i].count);
    p2_probes_t probes;
    if (!p2_make_probes(middles, old.count + pieces.count, arena, &probes)) return NULL;
    for (uint32_t i = 0; i <= (uint32_t)outline->hole_count; i++) {
        p2_ring_t ring = p2_outline_ring(outline, i);
        p2_wind_about_probes(&ring, &probes);
    }
    return probes.windings;
}

bool p2_patch_pieces(const p2_cutter_t *cutter, p2_bounds_t window, p2_cut_t *cut) {
    p2_prepared_t *geometry = &cut->fragments.at[0].geometry;
    old_pieces_t old = {0};
    edges_t edges = {0};
    pieces_t pieces = {0};
    if (cutter->shapes->all.at[cut->shape].type != P2_GEOMETRY_OUTLINE) return true;
    if (!find_old(cutter, cut, window, &old) || !list_edges(cutter, old, &edges)) return false;
    if (PATCH_COST * edges.all.count > (uint32_t)geometry->source.point_count) return true;
    if (!split_anew(cutter, &edges, &pieces)) return false;
    const int32_t *is_member = find_members(&geometry->source, old, pieces, cutter->arena);
    cut->removed.at = P2_TAKE(cutter->arena, uint32_t, old.count);
    if (cutter->arena->failed) return false;
    for (uint32_t i = 0; i < old.count; i++)
        if (old.at[i].meets_window || !is_member[i]) cut->removed.at[cut->removed.count++] = old.at[i].collider;
    geometry->pieces = pieces.at;
    for (uint32_t i = 0; i < pieces.count; i++)
        if (is_member[old.count + i]) pieces.at[geometry->collider_count++] = pieces.at[i];
    /* A shape never has no collider. */
    geometry->has_own_pieces =
        geometry->collider_count || cut->removed.count < p2_count_colliders(cutter->shapes, cut->shape);
    return true;
}
