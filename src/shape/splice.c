/* The difference of long rings and a small cutter. Only what is in a window is clipped. That gives paths from border to
 * border, which are spliced to the old edges outside, as in Weiler and Atherton's method. */
#include "shape/cut.h"
#include "shape/outline_parts.h"

/* An old edge that meets the window. */
typedef struct {
    const p2_ring_t *ring;
    uint32_t start;
    uint32_t next; /* of its ring, among these */
    /* The path that enters along it, if there is one: its points within the window, and the edge that it leaves by. */
    uint32_t first, count, exit;
} near_edge_t;

typedef struct {
    const p2_cutter_t *cutter;
    p2_bounds_t window;
    P2_ARRAY(near_edge_t) edges;
    uint32_t entry_count;        /* of those, the ones that start outside */
    p2_rings_t thinned;          /* the rings, without the far corners that do not change the windings in the window */
    P2_ARRAY(uint32_t) edge_of;  /* for each of their edges */
    P2_ARRAY(p2_vec2_t) inner;   /* the paths' points */
    P2_ARRAY(p2_vec2_t) spliced; /* it has room for all, and so never moves */
    p2_rings_t *left;
} splicer_t;

/* Cohen and Sutherland's: a bit for each border that the point is on or past. */
static uint32_t outcode(const p2_bounds_t *window, p2_vec2_t point) {
    p2_point_t at = p2_widened(point);
    return p2_flag_if(at.x <= window->lower.x, 1) | p2_flag_if(at.x >= window->upper.x, 2) |
           p2_flag_if(at.y <= window->lower.y, 4) | p2_flag_if(at.y >= window->upper.y, 8);
}

bool p2_meets_window(const p2_vec2_t *points, uint32_t count, const p2_bounds_t *window) {
    uint32_t shared = UINT32_MAX;
    for (uint32_t i = 0; i < count; i++) shared &= outcode(window, points[i]);
    p2_vec2_t lower = p2_narrowed(window->lower), upper = p2_narrowed(window->upper);
    for (uint32_t i = 0; !shared && i < count; i++) {
        p2_vec2_t a = points[i], b = points[p2_after(i, count)];
        p2_vec2_t leftmost = {b.y > a.y ? lower.x : upper.x, b.x > a.x ? upper.y : lower.y};
        if (p2_outline_turn(a, b, leftmost) < 0) return false;
    }
    return !shared;
}

/* A corner can go if it and both its neighbours are past one border. A ring that never meets the window is left as it
 * is. */
static bool thin_ring(splicer_t *splicer, const p2_ring_t *ring) {
    p2_arena_t *arena = splicer->cutter->arena;
    P2_ARRAY(p2_vec2_t) kept = {0};
    uint32_t first_edge = splicer->edges.count, before = 0, here = outcode(&splicer->window, ring->points[0]);
    for (uint32_t i = 0, after; i < ring->count; i++, here = after) {
        const p2_vec2_t ends[] = {ring->points[i], ring->points[p2_after(i, ring->count)]};
        after = outcode(&splicer->window, ends[1]);
        if (before & here & after) continue;
        before = here;
        uint32_t edge = p2_meets_window(ends, 2, &splicer->window) ? splicer->edges.count : P2_NONE;
        if (!P2_PUSH(arena, &kept, ends[0]) || !P2_PUSH(arena, &splicer->edge_of, edge)) return false;
        if (edge == P2_NONE) continue;
        if (!P2_PUSH(arena, &splicer->edges, (near_edge_t){ring, i, edge + 1, .exit = P2_NONE})) return false;
        splicer->entry_count += here != 0;
    }
    if (splicer->edges.count > first_edge) splicer->edges.at[splicer->edges.count - 1].next = first_edge;
    else if (!P2_PUSH(arena, splicer->left, *ring)) return false;
    return P2_PUSH(arena, &splicer->thinned, (p2_ring_t){kept.at, kept.count, ring->role});
}

static uint32_t edge_of(const splicer_t *splicer, uint32_t source) {
    return source < splicer->edge_of.count ? splicer->edge_of.at[source] : P2_NONE;
}

/* Reads the path that leaves the border at the ring's point `start`. */
static bool read_path(splicer_t *splicer, p2_ring_t ring, const uint32_t *sources, uint32_t start) {
    uint32_t entry = edge_of(splicer, sources[start]), first = splicer->inner.count, last = start;
    for (uint32_t i; i = p2_after(last, ring.count), !outcode(&splicer->window, ring.points[i]); last = i)
        splicer->inner.at[splicer->inner.count++] = ring.points[i];
    if (entry == P2_NONE || splicer->edges.at[entry].exit != P2_NONE || !splicer->entry_count) return false;
    near_edge_t *edge = &splicer->edges.at[entry];
    edge->first = first, edge->count = splicer->inner.count - first, edge->exit = edge_of(splicer, sources[last]);
    splicer->entry_count--;
    return edge->exit != P2_NONE;
}

/* Of the clipped rings, one that is clear of the border is whole. */
static bool read_ring(splicer_t *splicer, p2_ring_t ring, const uint32_t *sources) {
    bool is_whole = true;
    for (uint32_t i = 0; i < ring.count; i++) {
        uint32_t code = outcode(&splicer->window, ring.points[i]);
        is_whole &= !code;
        if (code && !(code & outcode(&splicer->window, ring.points[p2_after(i, ring.count)])) &&
            !read_path(splicer, ring, sources, i))
            return false;
    }
    return !is_whole || P2_PUSH(splicer->cutter->arena, splicer->left, ring);
}

static bool read_outline(splicer_t *splicer, const p2_clipped_t *outline) {
    const p2_geometry_t *geometry = &outline->geometry;
    if (!P2_GROW(splicer->cutter->arena, &splicer->inner, splicer->inner.count + (uint32_t)geometry->point_count))
        return false;
    for (uint32_t i = 0; i <= (uint32_t)geometry->hole_count; i++) {
        p2_ring_t ring = p2_outline_ring(geometry, i);
        if (!read_ring(splicer, ring, outline->sources + (ring.points - geometry->points))) return false;
    }
    return true;
}

/* Round the end if need be, and all the way round if they are equal. Returns how many. */
static uint32_t copy_between(const p2_ring_t *ring, uint32_t begin, uint32_t end, p2_vec2_t *to) {
    uint32_t first = (begin < end ? end : ring->count) - begin, second = begin < end ? 0 : end;
    memcpy(to, ring->points + begin, first * sizeof *to);
    memcpy(to + first, ring->points, second * sizeof *to);
    return first + second;
}

/* Follows paths and old edges by turns, and marks each path as used. */
static bool close_ring(splicer_t *splicer, uint32_t first_edge) {
    p2_vec2_t *points = splicer->spliced.at + splicer->spliced.count;
    uint32_t count = 0, edge = first_edge;
    do {
        near_edge_t *entry = &splicer->edges.at[edge];
        if (entry->exit == P2_NONE) return false;
        const near_edge_t *exit = &splicer->edges.at[entry->exit];
        entry->exit = P2_NONE, edge = exit->next;
        for (uint32_t i = 0; i < entry->count; i++) points[count++] = splicer->inner.at[entry->first + i];
        count += copy_between(exit->ring, exit->start + 1, splicer->edges.at[edge].start + 1, points + count);
    } while (edge != first_edge);
    splicer->spliced.count += count;
    return P2_PUSH(splicer->cutter->arena, splicer->left, (p2_ring_t){points, count, 0});
}

static bool join_paths(splicer_t *splicer, p2_outlines_t clipped, uint32_t old_count) {
    for (uint32_t i = 0; i < clipped.count; i++)
        if (!read_outline(splicer, &clipped.at[i])) return false;
    /* Two paths that leave by one edge are found out only after that edge's points have been copied twice. */
    if (splicer->entry_count ||
        !P2_GROW(splicer->cutter->arena, &splicer->spliced, 2 * old_count + splicer->inner.count))
        return false;
    for (uint32_t i = 0; i < splicer->edges.count; i++)
        if (splicer->edges.at[i].exit != P2_NONE && !close_ring(splicer, i)) return false;
    return true;
}

/* If it has none, the cutter missed, or took whole parts along their own edges. */
static bool has_cutter_edge(const splicer_t *splicer, p2_outlines_t clipped) {
    for (uint32_t i = 0; i < clipped.count; i++)
        for (int32_t k = 0; k < clipped.at[i].geometry.point_count; k++)
            if (clipped.at[i].sources[k] >= splicer->edge_of.count &&
                !outcode(&splicer->window, clipped.at[i].geometry.points[k]))
                return true;
    return false;
}

p2_splice_t p2_splice(const p2_cutter_t *cutter, p2_rings_t rings, p2_bounds_t window, p2_rings_t *left) {
    splicer_t splicer = {cutter, window, .left = left};
    uint32_t old_count = 0;
    *left = (p2_rings_t){0};
    for (uint32_t i = 0; i < rings.count; old_count += rings.at[i++].count)
        if (!thin_ring(&splicer, &rings.at[i])) return P2_SPLICE_FAILED;
    p2_outlines_t clipped, taken;
    if (!p2_clip_by_cutter(cutter, P2_CLIP_DIFFERENCE, splicer.thinned, &window, &clipped)) return P2_SPLICE_FAILED;
    if (!has_cutter_edge(&splicer, clipped)) {
        if (!p2_clip_by_cutter(cutter, P2_CLIP_INTERSECTION, splicer.thinned, &window, &taken)) return P2_SPLICE_FAILED;
        if (!taken.count) return P2_SPLICE_MISSED;
    }
    if (join_paths(&splicer, clipped, old_count)) return P2_SPLICE_DONE;
    return cutter->arena->failed ? P2_SPLICE_FAILED : P2_SPLICE_AMBIGUOUS;
}
