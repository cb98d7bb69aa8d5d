/* Snap rounding, after Greene and Hobby. The pixel of a grid point is the unit square about it, without its top and
 * right sides. One that holds an end or a crossing is hot, and each segment is led through the middle of every hot
 * pixel that it meets. The fragments then never cross, and none passes through a vertex. */
#include "shape/clip_parts.h"

#include <stdlib.h>

/* floor(run * part / whole + 1/2), for 0 < part < whole. The product can need 77 bits. But a double gives the quotient
 * to within one, so the remainder is small, and arithmetic modulo 2^64 gives it exactly. */
static int32_t rounded_share(int32_t run, int64_t part, int64_t whole) {
    int32_t share = (int32_t)floor(run * (double)part / (double)whole + 0.5);
    uint64_t divisor = 2 * (uint64_t)whole;
    uint64_t remainder = 2 * (uint64_t)run * (uint64_t)part + (uint64_t)whole - (uint64_t)share * divisor;
    return remainder >> 63 ? share - 1 : share + (remainder >= divisor);
}

static bool add_hot_pixel(p2_clipper_t *clipper, p2_grid_point_t at) {
    return P2_PUSH(clipper->arena, &clipper->hot, (p2_keyed_t){p2_grid_key(at.x), p2_grid_key(at.y), 0, 0});
}

static bool are_opposite(int64_t a, int64_t b) { return (a < 0 && b > 0) || (a > 0 && b < 0); }

/* Segments that only touch or overlap do so at an end, which is hot anyway. */
static bool add_crossing(p2_clipper_t *clipper, p2_grid_point_t a, p2_grid_point_t b, const p2_segment_t *other) {
    p2_grid_point_t c = other->from.at, d = other->to.at;
    int64_t start = p2_grid_turn(c, d, a), end = p2_grid_turn(c, d, b);
    if (!are_opposite(start, end) || !are_opposite(p2_grid_turn(a, b, c), p2_grid_turn(a, b, d))) return true;
    int64_t part = llabs(start), whole = part + llabs(end);
    return add_hot_pixel(clipper, (p2_grid_point_t){a.x + rounded_share(b.x - a.x, part, whole),
                                                    a.y + rounded_share(b.y - a.y, part, whole)});
}

bool p2_find_crossings(p2_clipper_t *clipper) {
    clipper->hot.count = 0;
    if (!p2_index_segments(clipper)) return false;
    for (uint32_t leaf = 0; leaf < clipper->segments.count; leaf++) {
        const p2_segment_t *own = &clipper->segments.at[clipper->tree.items[leaf].value];
        p2_grid_search_t search = p2_grid_search(clipper, own->from.at, own->to.at, 0);
        p2_grid_search_after(&search, leaf);
        for (uint32_t found; p2_grid_search_next(&search, &found);)
            if (!add_crossing(clipper, own->from.at, own->to.at, &clipper->segments.at[found])) return false;
        /* A crossing cuts two edges. */
        if (!p2_clip_within_limits(clipper, clipper->segments.count + 2 * clipper->hot.count)) return false;
    }
    return true;
}

/* The segments form loops, so their starts are all their ends. */
static bool list_vertices(p2_clipper_t *clipper) {
    for (uint32_t i = 0; i < clipper->segments.count; i++)
        if (!add_hot_pixel(clipper, clipper->segments.at[i].from.at)) return false;
    const p2_keyed_t *hot = p2_sort_in(clipper->arena, clipper->hot.at, clipper->hot.count);
    clipper->vertices = P2_TAKE(clipper->arena, p2_vertex_t, clipper->hot.count);
    if (!hot || !clipper->vertices) return false;
    for (uint32_t i = 0; i < clipper->hot.count; i++) {
        if (i && p2_keyed_equal(&hot[i - 1], &hot[i])) continue;
        int32_t x = (int32_t)hot[i].first - P2_GRID_REACH, y = (int32_t)hot[i].second - P2_GRID_REACH;
        clipper->vertices[clipper->vertex_count++] = (p2_vertex_t){.corner = p2_grid_corner(clipper, x, y)};
    }
    return true;
}

/* Across the line, in the units of a doubled turn, a pixel reaches |dx| + |dy| from its middle. At just that distance
 * the line meets a corner, and the pixel has only its lower left one: the line falls, and the middle is above it. */
static bool meets_pixel(p2_grid_point_t a, p2_grid_point_t b, p2_grid_point_t middle) {
    if (middle.x < p2_min_i(a.x, b.x) || middle.x > p2_max_i(a.x, b.x)) return false;
    if (middle.y < p2_min_i(a.y, b.y) || middle.y > p2_max_i(a.y, b.y)) return false;
    int64_t dx = b.x - a.x, dy = b.y - a.y, across = 2 * p2_grid_turn(a, b, middle), reach = llabs(dx) + llabs(dy);
    return llabs(across) < reach || (dx * dy < 0 && across == (dx > 0 ? reach : -reach));
}

/* Lists the vertices of the hot pixels that the segment meets, in order. The hot list's memory is long enough. */
static const p2_keyed_t *find_route(p2_clipper_t *clipper, const p2_segment_t *segment, p2_keyed_t *spare,
                                    uint32_t *count) {
    p2_grid_point_t from = segment->from.at, to = segment->to.at;
    p2_grid_search_t search = p2_grid_search(clipper, from, to, 1);
    for (uint32_t found; p2_grid_search_next(&search, &found);) {
        p2_grid_point_t at = clipper->vertices[found].corner.at;
        if (!meets_pixel(from, to, at)) continue;
        clipper->hot.at[(*count)++] = (p2_keyed_t){(uint32_t)(abs(at.x - from.x) + abs(at.y - from.y)), 0, 0, found};
    }
    return p2_sort(clipper->hot.at, spare, *count);
}

/* A corner keeps its exact coordinates, and a cut in an axis-aligned edge stays in line with that edge. */
static void keep_exact_coordinates(p2_corner_t *corner, const p2_segment_t *segment) {
    if (segment->from.exact.x == segment->to.exact.x) corner->exact.x = segment->from.exact.x;
    if (segment->from.exact.y == segment->to.exact.y) corner->exact.y = segment->from.exact.y;
    if (p2_grid_same(corner->at, segment->from.at)) corner->exact = segment->from.exact;
}

static bool cut_segment(p2_clipper_t *clipper, const p2_segment_t *segment, p2_keyed_t *spare) {
    uint32_t count = 0;
    const p2_keyed_t *route = find_route(clipper, segment, spare, &count);
    for (uint32_t i = 1; i < count; i++) {
        uint32_t from = route[i - 1].value, to = route[i].value;
        keep_exact_coordinates(&clipper->vertices[from].corner, segment);
        clipper->vertices[from].degree++, clipper->vertices[to].degree++;
        p2_keyed_t fragment = {p2_min_u(from, to), p2_max_u(from, to), segment->source,
                               2u * segment->role + ((from > to) != segment->is_reversed)};
        if (!P2_PUSH(clipper->arena, &clipper->fragments, fragment)) return false;
    }
    return p2_clip_within_limits(clipper, clipper->fragments.count);
}

bool p2_snap_round(p2_clipper_t *clipper) {
    if (!list_vertices(clipper) || !p2_index_vertices(clipper)) return false;
    p2_keyed_t *spare = P2_TAKE(clipper->arena, p2_keyed_t, clipper->vertex_count);
    if (!spare) return false;
    /* Backwards, so that the earliest ring decides a vertex's exact coordinates. */
    for (uint32_t i = clipper->segments.count; i-- > 0;)
        if (!cut_segment(clipper, &clipper->segments.at[i], spare)) return false;
    clipper->fragments.at = p2_sort_in(clipper->arena, clipper->fragments.at, clipper->fragments.count);
    return clipper->fragments.at != NULL;
}
