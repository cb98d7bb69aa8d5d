/* The order of a cut's stages. */
#include "shape/cut.h"
#include "math/bounds.h"
#include "shape/outline_parts.h"

#include <p2d/body.h>

/* The sag of the chords that replace a curve: this share of the radius, or so many metres if that is less. Finer makes
 * more pieces, and coarser changes the shape where it was not cut. */
#define CURVE_ERROR 0.001

bool p2_can_be_cut(const p2_shapes_t *shapes, uint32_t shape) {
    const p2_collider_t *first = p2_first_collider(shapes, shape);
    return !(first->traits & (P2_COLLIDER_SENSOR | P2_COLLIDER_MAP)) && (first->count > 2 || first->radius > 0);
}

/* With n to a turn, a chord sags by r (1 - cos(pi / n)), which is under r (pi / n)^2 / 2. */
static uint32_t chords_for(float radius, float metre) {
    double sag = CURVE_ERROR * (radius > metre ? (double)(metre / radius) : 1);
    return (uint32_t)(P2_TURN / 2 / sqrt(2 * sag)) + 1;
}

static bool add_oriented(p2_rings_t *rings, p2_ring_t ring, p2_arena_t *arena) {
    double area = p2_ring_area(&ring);
    if ((area < 0) != (ring.role == P2_RING_HOLE)) {
        p2_vec2_t *reversed = P2_TAKE(arena, p2_vec2_t, ring.count);
        for (uint32_t i = 0; reversed && i < ring.count; i++) reversed[i] = ring.points[ring.count - 1 - i];
        ring.points = reversed;
    }
    return !arena->failed && (area == 0 || P2_PUSH(arena, rings, ring));
}

static bool list_rings(const p2_cutter_t *cutter, uint32_t shape, p2_rings_t *rings) {
    const p2_shapes_t *shapes = cutter->shapes;
    p2_geometry_t geometry = p2_shapes_get_geometry(shapes, shape);
    if (p2_is_convex(geometry.type)) {
        p2_hull_t hull;
        p2_collider_hull(shapes, p2_first_collider(shapes, shape), &hull);
        return add_oriented(rings, p2_hull_ring(&hull, chords_for(hull.radius, cutter->metre), cutter->arena),
                            cutter->arena);
    }
    for (uint32_t i = 0; i <= (uint32_t)geometry.hole_count; i++)
        if (!add_oriented(rings, p2_outline_ring(&geometry, i), cutter->arena)) return false;
    return true;
}

bool p2_begin_cut(const p2_cutter_t *cutter, uint32_t shape, p2_cut_t *cut) {
    *cut = (p2_cut_t){shape, .bounds = P2_NO_BOUNDS};
    cut->sag = (float)CURVE_ERROR * p2_min(p2_first_collider(cutter->shapes, shape)->radius, cutter->metre);
    if (p2_can_be_cut(cutter->shapes, shape) && !list_rings(cutter, shape, &cut->rings)) return false;
    for (uint32_t i = 0; i < cut->rings.count; i++)
        cut->bounds =
            p2_bounds_enclosing(cut->bounds, p2_points_bounds(cut->rings.at[i].points, cut->rings.at[i].count));
    return true;
}

/* The intersection of the cutter's and the shape's bounds, with margins. Its borders are on the grid. */
static p2_bounds_t window_for(const p2_cutter_t *cutter, p2_bounds_t shape, double margin) {
    double step = (double)cutter->cell, least = P2_WINDOW_MARGIN * step;
    const double ends[][2] = {{-cutter->bounds.lower.x, -shape.lower.x},
                              {-cutter->bounds.lower.y, -shape.lower.y},
                              {cutter->bounds.upper.x, shape.upper.x},
                              {cutter->bounds.upper.y, shape.upper.y}};
    double at[4];
    for (int i = 0; i < 4; i++) at[i] = step * floor(p2_min_d(ends[i][0] + margin, ends[i][1] + least) / step);
    return (p2_bounds_t){{-at[0], -at[1]}, {at[2], at[3]}};
}

static bool is_dust(const p2_region_t *region, float metre) {
    return region->area < P2_DUST_AREA * (double)metre * (double)metre ||
           2 * region->area < P2_DUST_WIDTH * (double)metre * region->perimeter;
}

/* A round shape may reach past the limit on points by its radius. */
static bool check_fragment(const p2_cutter_t *cutter, const p2_geometry_t *outline) {
    return p2_check_count(cutter->error, "a carved outline's point_count", outline->point_count, 3,
                          P2_MAX_PATH_POINTS) &&
           p2_check_points(outline->points, outline->point_count, 3, cutter->metre, cutter->error);
}

static bool list_fragments(const p2_cutter_t *cutter, p2_rings_t rings, p2_cut_t *cut) {
    p2_regions_t regions;
    if (!p2_nest_rings(rings, cutter->arena, &regions)) return false;
    for (const p2_region_t *region = regions.at; region < regions.at + regions.count; region++) {
        const p2_geometry_t *outline = &region->outline;
        bool is_kept = !is_dust(region, cutter->metre);
        if (cut->fragments.count || !is_kept) {
            p2_bounds_t bounds = p2_points_bounds(outline->points, (uint32_t)outline->point_count);
            cut->changed = p2_bounds_enclosing(cut->changed, p2_bounds_grown(bounds, P2_WINDOW_MARGIN * cutter->cell));
        }
        if (!is_kept) continue;
        if (!check_fragment(cutter, outline) ||
            !P2_PUSH(cutter->arena, &cut->fragments, (p2_fragment_t){{.source = *outline}, .area = region->area}))
            return false;
    }
    return true;
}

static bool remove_all_pieces(const p2_cutter_t *cutter, p2_cut_t *cut) {
    p2_bits_t all = p2_bits_empty_like(&cutter->shapes->collider_slots.used, cutter->arena);
    if (cutter->arena->failed) return false;
    P2_EACH_COLLIDER(collider, cutter->shapes, cut->shape) p2_bits_add(&all, collider);
    cut->removed = p2_bits_list(&all, cutter->arena);
    return !cutter->arena->failed;
}

/* If it is convex, and has few enough corners: one collider is cheaper than many. A polygon's own check would
 * pass over a slit. */
static bool make_polygon(const p2_cutter_t *cutter, p2_prepared_t *geometry) {
    p2_geometry_t polygon = geometry->source;
    polygon.type = P2_GEOMETRY_POLYGON;
    uint32_t count = (uint32_t)polygon.point_count;
    if (polygon.hole_count || count > P2_MAX_POLYGON_POINTS) return false;
    for (uint32_t i = 0; i < count; i++)
        if (p2_outline_turn(polygon.points[p2_before(i, count)], polygon.points[i],
                            polygon.points[p2_after(i, count)]) < 0)
            return false;
    if (!p2_geometry_to_hull(&polygon, cutter->metre, &geometry->hull, &(p2_error_t){.status = P2_OK})) return false;
    geometry->source = polygon, geometry->pieces = NULL, geometry->collider_count = 1;
    return true;
}

static bool make_fragments(const p2_cutter_t *cutter, p2_rings_t rings, p2_bounds_t window, p2_cut_t *cut) {
    cut->is_cut = true, cut->changed = window;
    if (!list_fragments(cutter, rings, cut)) return false;
    if (!cut->fragments.count) return true;
    if (!p2_patch_pieces(cutter, window, cut)) return false;
    bool is_patched = cut->fragments.at[0].geometry.has_own_pieces;
    for (uint32_t i = is_patched; i < cut->fragments.count; i++) {
        p2_prepared_t *geometry = &cut->fragments.at[i].geometry;
        if (make_polygon(cutter, geometry)) continue;
        if (!p2_outline_split(&geometry->source, cutter->arena, &geometry->pieces, &geometry->collider_count,
                              cutter->error))
            return false;
    }
    return is_patched || remove_all_pieces(cutter, cut);
}

/* An ambiguous window is widened, at the last until it holds the whole shape. */
bool p2_finish_cut(const p2_cutter_t *cutter, p2_cut_t *cut) {
    if (!p2_bounds_intersect(p2_bounds_grown(cutter->bounds, P2_KERF * cutter->cell), cut->bounds)) return true;
    p2_splice_t result = P2_SPLICE_AMBIGUOUS;
    p2_bounds_t window;
    p2_rings_t left;
    for (int64_t margin = P2_WINDOW_MARGIN; result == P2_SPLICE_AMBIGUOUS; margin *= 4) {
        window = window_for(cutter, cut->bounds, (double)margin * (double)cutter->cell);
        result = p2_splice(cutter, cut->rings, window, &left);
    }
    return result == P2_SPLICE_DONE ? make_fragments(cutter, left, window, cut) : result == P2_SPLICE_MISSED;
}
