/* Which ring holds what: points, and the holes among other rings. */
#include "shape/cut.h"
#include "shape/outline_parts.h"

static p2_keyed_t key_at(float x, uint32_t value) { return (p2_keyed_t){p2_float_key(x), 0, 0, value}; }

bool p2_make_probes(const p2_vec2_t *points, uint32_t count, p2_arena_t *arena, p2_probes_t *probes) {
    p2_keyed_t *keys = P2_TAKE(arena, p2_keyed_t, count);
    for (uint32_t i = 0; keys && i < count; i++) keys[i] = key_at(points[i].x, i);
    *probes = (p2_probes_t){points, p2_sort_in(arena, keys, count), NULL, count};
    probes->windings = P2_TAKE_ZEROED(arena, int32_t, count);
    return !arena->failed;
}

/* Each edge counts for the probes that are under it. */
void p2_wind_about_probes(const p2_ring_t *ring, const p2_probes_t *probes) {
    if (!probes->count) return;
    float least = probes->points[probes->by_x[0].value].x,
          most = probes->points[probes->by_x[probes->count - 1].value].x;
    for (uint32_t i = 0; i < ring->count; i++) {
        p2_vec2_t from = ring->points[i], to = ring->points[p2_after(i, ring->count)];
        float left = p2_min(from.x, to.x), right = p2_max(from.x, to.x);
        if (right < least || left > most) continue;
        int sign = to.x < from.x ? 1 : -1;
        for (uint32_t k = p2_lower_bound(probes->by_x, probes->count, key_at(left, 0)); k < probes->count; k++) {
            uint32_t probe = probes->by_x[k].value;
            if (probes->points[probe].x >= right) break;
            if (p2_outline_turn(from, to, probes->points[probe]) == sign) probes->windings[probe] += sign;
        }
    }
}

typedef struct {
    double area;
    uint32_t next_hole; /* from a boundary, through its holes */
} nested_t;

static p2_keyed_t by_falling_area(double area, uint32_t index) { return key_at((float)-area, index); }

/* Each hole goes to the smallest boundary about the middle of its first edge. The largest needs no test. */
static bool link_holes(p2_rings_t rings, nested_t *nested, const p2_keyed_t *order, uint32_t boundary_count,
                       p2_arena_t *arena) {
    const p2_keyed_t *holes = order + boundary_count;
    uint32_t hole_count = rings.count - boundary_count;
    p2_vec2_t *middles = P2_TAKE(arena, p2_vec2_t, hole_count);
    bool *is_linked = P2_TAKE_ZEROED(arena, bool, hole_count);
    for (uint32_t i = 0; middles && i < hole_count; i++) {
        const p2_ring_t *hole = &rings.at[holes[i].value];
        middles[i] = p2_scale(p2_add(hole->points[0], hole->points[p2_after(0, hole->count)]), 0.5f);
    }
    p2_probes_t probes;
    if (!middles || !is_linked || !p2_make_probes(middles, hole_count, arena, &probes)) return false;
    for (uint32_t rank = boundary_count; rank-- > 0;) {
        nested_t *boundary = &nested[order[rank].value];
        if (rank) p2_wind_about_probes(&rings.at[order[rank].value], &probes);
        for (uint32_t i = 0; i < hole_count; i++) {
            if (is_linked[i] || (rank && !probes.windings[i]) || nested[holes[i].value].area == 0) continue;
            is_linked[i] = true;
            nested[holes[i].value].next_hole = boundary->next_hole, boundary->next_hole = holes[i].value;
        }
    }
    return true;
}

static bool write_region(p2_rings_t rings, const nested_t *nested, uint32_t boundary, p2_arena_t *arena,
                         p2_region_t *region) {
    uint32_t point_count = 0, ring_count = 0;
    for (uint32_t i = boundary; i != P2_NONE; i = nested[i].next_hole) point_count += rings.at[i].count, ring_count++;
    p2_vec2_t *points = P2_TAKE(arena, p2_vec2_t, point_count);
    int32_t *hole_starts = P2_TAKE(arena, int32_t, ring_count);
    if (!points || !hole_starts) return false;
    *region = (p2_region_t){p2_geometry_defaults, 0, 0};
    p2_geometry_t *outline = &region->outline;
    outline->type = P2_GEOMETRY_OUTLINE, outline->points = points, outline->hole_starts = hole_starts;
    for (uint32_t i = boundary; i != P2_NONE; i = nested[i].next_hole) {
        const p2_ring_t *ring = &rings.at[i];
        if (i != boundary) hole_starts[outline->hole_count++] = outline->point_count;
        region->area += nested[i].area;
        for (uint32_t k = 0; k < ring->count; k++) {
            *points++ = ring->points[k];
            region->perimeter += (double)p2_norm(p2_sub(ring->points[p2_after(k, ring->count)], ring->points[k]));
        }
        outline->point_count += (int32_t)ring->count;
    }
    return true;
}

/* By what the holes leave, which need not be the order of the boundaries. */
static bool sort_regions(p2_regions_t *regions, p2_keyed_t *order, p2_arena_t *arena) {
    const p2_region_t *unsorted = regions->at;
    for (uint32_t i = 0; i < regions->count; i++) order[i] = by_falling_area(unsorted[i].area, i);
    regions->at = P2_TAKE(arena, p2_region_t, regions->count);
    order = p2_sort_in(arena, order, regions->count);
    for (uint32_t i = 0; order && i < regions->count; i++) regions->at[i] = unsorted[order[i].value];
    return order != NULL;
}

bool p2_nest_rings(p2_rings_t rings, p2_arena_t *arena, p2_regions_t *regions) {
    nested_t *nested = P2_TAKE(arena, nested_t, rings.count);
    p2_keyed_t *order = P2_TAKE(arena, p2_keyed_t, rings.count);
    *regions = (p2_regions_t){P2_TAKE(arena, p2_region_t, rings.count), 0};
    if (arena->failed) return false;
    for (uint32_t i = 0; i < rings.count; i++) {
        nested[i] = (nested_t){p2_ring_area(&rings.at[i]), P2_NONE};
        order[i] = by_falling_area(nested[i].area, i);
        regions->count += nested[i].area > 0;
    }
    order = p2_sort_in(arena, order, rings.count);
    if (!order || !link_holes(rings, nested, order, regions->count, arena)) return false;
    for (uint32_t i = 0; i < regions->count; i++)
        if (!write_region(rings, nested, order[i].value, arena, &regions->at[i])) return false;
    return sort_regions(regions, order, arena);
}
