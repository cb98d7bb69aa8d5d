/* Dropping corners one at a time, the flattest first. A corner goes only if the triangle that it makes with its
 * neighbours holds no other, so no edge ever sweeps over a vertex, and the loops keep their topology. */
#include "math/wide.h"
#include "shape/clip_parts.h"

enum {
    /* The tolerance starts at an eighth and doubles, so that steps are smoothed before true corners are tried. */
    STAGES = 4,
    /* A pass can halve a run of corners, and no loop has more than 2^19 of them. */
    MAX_PASSES = 20
};

/* In cells. A bitmap's corners are rounded to floats by up to 2^14 * 2^-24 on each axis, and reading an outline smooths
 * it by four times that. A new edge passes no corner more closely than twice their sum. */
#define CLEARANCE (1.0 / 64)

static bool is_on_border(const p2_clipper_t *clipper, p2_grid_point_t at) {
    const p2_bounds_t *window = clipper->window;
    p2_point_t point = {at.x * (double)clipper->cell, at.y * (double)clipper->cell};
    return window && (point.x <= window->lower.x || point.x >= window->upper.x || point.y <= window->lower.y ||
                      point.y >= window->upper.y);
}

/* Whether the chord across the corner is near to all the corners that it would stand for. An end on the window's border
 * stands for a longer edge, from which a corner strays by up to the chord's length over its own distance from that
 * end times as much, and which the crop has rounded by a cell. */
static bool is_within(const p2_clipper_t *clipper, const p2_clip_side_t *corner, double tolerance) {
    p2_grid_point_t a = p2_side_start(clipper, corner->before), c = p2_side_start(clipper, corner->after);
    bool a_is_cropped = is_on_border(clipper, a), c_is_cropped = is_on_border(clipper, c);
    for (uint32_t side = clipper->sides[corner->before].next; side != corner->after; side = clipper->sides[side].next) {
        p2_grid_point_t b = p2_side_start(clipper, side);
        double room = tolerance;
        if (a_is_cropped || c_is_cropped) {
            double share = (double)p2_grid_dot(a, c, b) / p2_max_d((double)p2_grid_dot(a, c, c), 1);
            room = tolerance * (a_is_cropped ? share : 1) * (c_is_cropped ? 1 - share : 1) - 1;
        }
        if (room < 0 || p2_grid_distance2(a, c, b) > room * room) return false;
    }
    return true;
}

/* Whether the chord may be an edge already. If loops touch at both its ends, it is assumed to be. */
static bool may_repeat_edge(const p2_clipper_t *clipper, const p2_clip_side_t *corner) {
    const p2_clip_side_t *sides = clipper->sides, *before = &sides[corner->before], *after = &sides[corner->after];
    return sides[before->before].vertex == after->vertex || sides[after->after].vertex == before->vertex ||
           (clipper->vertices[before->vertex].uses > 1 && clipper->vertices[after->vertex].uses > 1);
}

static bool is_clear(p2_clipper_t *clipper, const p2_clip_side_t *corner) {
    p2_grid_point_t a = p2_side_start(clipper, corner->before), c = p2_side_start(clipper, corner->after);
    p2_grid_point_t b = clipper->vertices[corner->vertex].corner.at;
    int64_t turn = p2_grid_turn(a, b, c), sign = turn < 0 ? -1 : 1;
    if (!turn) return true;
    p2_grid_search_t search = p2_grid_search(clipper, a, c, (int32_t)sqrt(p2_grid_distance2(a, c, b)) + 1);
    for (uint32_t found; p2_grid_search_next(&search, &found);) {
        p2_grid_point_t at = clipper->vertices[found].corner.at;
        if (!clipper->vertices[found].uses || found == corner->vertex || p2_grid_same(at, a) || p2_grid_same(at, c))
            continue;
        if (sign * p2_grid_turn(a, b, at) >= 0 && sign * p2_grid_turn(b, c, at) >= 0 &&
            sign * p2_grid_turn(c, a, at) >= 0)
            return false;
        if (p2_grid_distance2(a, c, at) < CLEARANCE * CLEARANCE) return false;
    }
    return true;
}

/* Never drops two neighbours, so that chords grow evenly and a pass takes linear time. Returns whether it dropped any.
 */
static bool thin_out(p2_clipper_t *clipper, p2_loop_t *loop, double tolerance, uint32_t min_degree) {
    p2_clip_side_t *sides = clipper->sides;
    uint32_t count = loop->count;
    for (uint32_t visited = 0, side = loop->first; visited < count; visited++, side = sides[side].after) {
        const p2_clip_side_t *corner = &sides[side];
        p2_vertex_t *vertex = &clipper->vertices[corner->vertex];
        if (vertex->degree < min_degree || vertex->uses > 1 || may_repeat_edge(clipper, corner) ||
            !is_within(clipper, corner, tolerance) || !is_clear(clipper, corner))
            continue;
        sides[corner->before].after = corner->after;
        sides[corner->after].before = corner->before;
        if (loop->first == side) loop->first = corner->after;
        vertex->uses = 0, loop->count--;
        visited++, side = corner->after;
    }
    return loop->count < count;
}

void p2_simplify_loops(p2_clipper_t *clipper, double tolerance, uint32_t min_degree) {
    for (uint32_t stage = STAGES; stage-- > 0;)
        for (uint32_t i = 0; i < clipper->loops.count; i++)
            for (uint32_t pass = 0; pass < MAX_PASSES; pass++)
                if (!thin_out(clipper, &clipper->loops.at[i], tolerance / (1 << stage), min_degree)) break;
}
