/* Edges that are meant to coincide seldom do once they are turned and rounded, and would leave a sliver or a crack. So
 * a corner moves onto a near corner of an earlier ring, and an edge bends through a near corner of any other ring.
 * Whatever this makes cross is dealt with later, like any other crossing. */
#include "shape/clip_parts.h"

enum { NEAR_SQUARED = P2_GRID_ROUNDING * P2_GRID_ROUNDING };

typedef struct {
    /* Keyed by the segment, and by how far along it. The value is the segment that starts at the corner. */
    P2_ARRAY(p2_keyed_t) bends;
    bool has_moved;
} welds_t;

static bool is_beside(const p2_segment_t *segment, p2_grid_point_t at) {
    return p2_grid_dot(at, segment->from.at, segment->from.at) > NEAR_SQUARED &&
           p2_grid_dot(at, segment->to.at, segment->to.at) > NEAR_SQUARED &&
           p2_grid_distance2(segment->from.at, segment->to.at, at) <= NEAR_SQUARED;
}

static bool weld_corner(p2_clipper_t *clipper, uint32_t index, welds_t *welds) {
    p2_segment_t *own = &clipper->segments.at[index];
    p2_grid_point_t at = own->from.at;
    int64_t nearest = NEAR_SQUARED + 1;
    p2_grid_search_t search = p2_grid_search(clipper, at, at, P2_GRID_ROUNDING);
    for (uint32_t found; p2_grid_search_next(&search, &found);) {
        const p2_segment_t *other = &clipper->segments.at[found];
        if (other->ring == own->ring) continue;
        int64_t distance2 = p2_grid_dot(at, other->from.at, other->from.at);
        if (other->ring < own->ring && distance2 < nearest)
            own->from = other->from, nearest = distance2, welds->has_moved = true;
        if (!is_beside(other, at)) continue;
        uint64_t along = (uint64_t)p2_grid_dot(other->from.at, other->to.at, at);
        p2_keyed_t bend = {found, (uint32_t)(along >> 32), (uint32_t)along, index};
        if (!P2_PUSH(clipper->arena, &welds->bends, bend)) return false;
    }
    return p2_clip_within_limits(clipper, clipper->segments.count + welds->bends.count);
}

static bool bend_segments(p2_clipper_t *clipper, p2_keyed_t *bends, uint32_t bend_count) {
    const p2_segment_t *straight = clipper->segments.at;
    p2_segment_t *bent = P2_TAKE(clipper->arena, p2_segment_t, clipper->segments.count + bend_count);
    bends = p2_sort_in(clipper->arena, bends, bend_count);
    if (!bent || !bends) return false;
    uint32_t count = 0;
    for (uint32_t i = 0, bend = 0; i < clipper->segments.count; i++) {
        bent[count++] = straight[i];
        for (; bend < bend_count && bends[bend].first == i; bend++) {
            bent[count] = straight[i];
            bent[count++].from = straight[bends[bend].value].from;
        }
    }
    clipper->segments.any = (p2_array_t){bent, count, count};
    p2_close_rings(clipper);
    return true;
}

bool p2_weld_rings(p2_clipper_t *clipper, bool *has_changed) {
    welds_t welds = {.has_moved = false};
    for (uint32_t i = 0; i < clipper->segments.count; i++)
        if (!weld_corner(clipper, i, &welds)) return false;
    *has_changed = welds.has_moved || welds.bends.count;
    return !*has_changed || bend_segments(clipper, welds.bends.at, welds.bends.count);
}
