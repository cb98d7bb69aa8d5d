/* From rings as editors and tracers give them to edges that each turn a real corner. */
#include "shape/outline_parts.h"

#include <float.h>

typedef struct {
    const p2_vec2_t *points;
    uint32_t *at;
    uint32_t count;
    float spike_width; /* under which a spike has none */
} ring_t;

static p2_vec2_t ring_point(const ring_t *ring, uint32_t i) { return ring->points[ring->at[i % ring->count]]; }

/* How far arithmetic in floats may have moved points of this size. Never enough to hide a feature. */
static double rounding_near(p2_vec2_t a, p2_vec2_t b) {
    float size = p2_max(p2_max(fabsf(a.x), fabsf(a.y)), p2_max(fabsf(b.x), fabsf(b.y)));
    return p2_min(2 * FLT_EPSILON * size, (float)P2_MIN_EXTENT / 2);
}

static bool nearly_same(p2_vec2_t a, p2_vec2_t b) {
    return p2_max(fabsf(a.x - b.x), fabsf(a.y - b.y)) <= rounding_near(a, b);
}

static void drop_near_repeats(ring_t *ring) {
    uint32_t kept = 1;
    for (uint32_t i = 1; i < ring->count; i++)
        if (!nearly_same(ring_point(ring, kept - 1), ring_point(ring, i))) ring->at[kept++] = ring->at[i];
    while (kept > 1 && nearly_same(ring_point(ring, kept - 1), ring_point(ring, 0))) kept--;
    ring->count = kept;
}

static bool is_flat(const ring_t *ring, uint32_t a, uint32_t b, uint32_t c) {
    p2_vec2_t before = ring_point(ring, a), tip = ring_point(ring, b), after = ring_point(ring, c);
    p2_vec2_t out = p2_sub(tip, before), back = p2_sub(after, tip);
    bool is_spike = ring->spike_width > 0 && p2_dot(out, back) < 0 &&
                    fabsf(p2_cross(out, back)) < ring->spike_width * p2_max(p2_norm(out), p2_norm(back));
    return is_spike || !p2_outline_turn(before, tip, after);
}

/* Repeated points, points along an edge, and the tips of spikes that have no width. */
static void drop_flat_corners(ring_t *ring) {
    uint32_t first = 0, end = 0;
    for (uint32_t i = 0; i < ring->count; i++) {
        while (end >= 2 && is_flat(ring, end - 2, end - 1, i)) end--;
        if (!end || !p2_same(ring_point(ring, end - 1), ring_point(ring, i))) ring->at[end++] = ring->at[i];
    }
    while (end - first >= 3) {
        if (is_flat(ring, end - 2, end - 1, first)) end--;
        else if (is_flat(ring, end - 1, first, first + 1)) first++;
        else break;
    }
    ring->at += first;
    ring->count = end - first;
}

/* The furthest point, up to `limit`, that one edge from `start` can reach within rounding of all that it passes.
 * Each point passed narrows the slopes that are left, so the error cannot build up along a gentle curve. */
static uint32_t straight_run_end(const ring_t *ring, uint32_t start, uint32_t limit) {
    p2_vec2_t origin = ring_point(ring, start);
    p2_vec2_t axis = p2_direction(p2_sub(ring_point(ring, start + 1), origin), p2_vec2(0, 0));
    double low = -DBL_MAX, high = DBL_MAX, reached = 0;
    for (uint32_t i = start + 1; i <= limit; i++) {
        p2_vec2_t point = ring_point(ring, i);
        double x = (double)point.x - origin.x, y = (double)point.y - origin.y;
        double along = x * axis.x + y * axis.y, across = y * axis.x - x * axis.y;
        if (along <= reached || across < low * along || across > high * along) return p2_max_u(i - 1, start + 1);
        double slack = rounding_near(origin, point), min_slope = (across - slack) / along,
               max_slope = (across + slack) / along;
        low = min_slope > low ? min_slope : low;
        high = max_slope < high ? max_slope : high;
        reached = along;
    }
    return limit;
}

/* The point furthest from the first is a true corner, wherever the caller began. */
static uint32_t far_corner(const ring_t *ring) {
    uint32_t best = 0;
    float best_distance = 0;
    for (uint32_t i = 1; i < ring->count; i++) {
        float distance = p2_norm(p2_sub(ring_point(ring, i), ring_point(ring, 0)));
        if (distance <= best_distance) continue;
        best = i;
        best_distance = distance;
    }
    return best;
}

/* Points along a sloping edge are on it only to within rounding, and each would cost a piece. */
static void straighten(ring_t *ring, uint32_t *spare) {
    uint32_t first = far_corner(ring), limit = first + ring->count, kept = 0;
    for (uint32_t i = first; i < limit; i = straight_run_end(ring, i, limit)) spare[kept++] = ring->at[i % ring->count];
    ring->at = spare;
    ring->count = kept;
}

static bool is_anticlockwise(const ring_t *ring) {
    p2_vec2_t origin = ring_point(ring, 0);
    double area = 0;
    for (uint32_t i = 2; i < ring->count; i++) {
        p2_vec2_t a = ring_point(ring, i - 1), b = ring_point(ring, i);
        area += ((double)a.x - origin.x) * ((double)b.y - origin.y);
        area -= ((double)a.y - origin.y) * ((double)b.x - origin.x);
    }
    return area > 0;
}

static void add_edges(const ring_t *ring, bool is_hole, p2_outline_edges_t *edges) {
    bool forward = is_anticlockwise(ring) != is_hole;
    for (uint32_t i = 0; i < ring->count; i++) {
        uint32_t a = ring->at[i], b = ring->at[(i + 1) % ring->count];
        edges->at[edges->count++] =
            (p2_outline_edge_t){forward ? a : b, forward ? b : a, p2_min_u(a, b), p2_max_u(a, b)};
    }
}

bool p2_outline_clean(const p2_geometry_t *outline, bool smooth, float spike_width, p2_arena_t *arena,
                      p2_outline_edges_t *edges, p2_error_t *error) {
    uint32_t total = (uint32_t)outline->point_count;
    uint32_t *indices = P2_TAKE(arena, uint32_t, total), *spare = P2_TAKE(arena, uint32_t, total);
    *edges = (p2_outline_edges_t){outline->points, P2_TAKE(arena, p2_outline_edge_t, total), 0};
    if (!indices || !spare || !edges->at) return p2_refuse_memory(error);

    for (int32_t hole = -1; hole < outline->hole_count; hole++) {
        int32_t begin = hole < 0 ? 0 : outline->hole_starts[hole];
        int32_t end = hole + 1 < outline->hole_count ? outline->hole_starts[hole + 1] : outline->point_count;
        ring_t ring = {outline->points, indices, 0, spike_width};
        for (int32_t i = begin; i < end; i++) ring.at[ring.count++] = (uint32_t)i;
        if (smooth && ring.count >= 3) drop_near_repeats(&ring);
        drop_flat_corners(&ring);
        if (smooth && ring.count >= 3) straighten(&ring, spare);
        if (ring.count >= 3) add_edges(&ring, hole >= 0, edges);
        else if (hole < 0)
            return p2_refuse(error, P2_ERROR_COLLINEAR, "the %d points from points[0] enclose nothing", (int)end);
    }
    return true;
}
