/* Sutherland-Hodgman clipping, of a polygon whose edges may be arcs, by each half-plane of the zone. */
#include "field/submerged.h"

#include "narrowphase/distance.h"

/* Tangents at steps of d stand in for a zone's arc of radius r. They are out by r d^2 / 8 at most, which is 0.5% of r
 * with this many each way round a circle. */
enum { HALF_FAN = 16 };
/* A half-plane adds a corner, and splits an arc at its nearest and farthest points. */
enum { STRAIGHT = 0xFF, MAX_CORNERS = 2 * P2_MAX_POLYGON_POINTS + 3 * (P2_MAX_POLYGON_POINTS + 2 * HALF_FAN + 1) };

typedef struct {
    p2_vec2_t points[MAX_CORNERS];
    uint8_t centers[MAX_CORNERS]; /* the hull's point about which the edge from here runs, or STRAIGHT */
    uint32_t count;
} boundary_t;

typedef struct {
    const p2_hull_t *hull;
    boundary_t *now, *spare;
} clipper_t;

typedef struct {
    p2_vec2_t normal;
    float offset;
} plane_t;

static float signed_distance(plane_t plane, p2_vec2_t point) { return p2_dot(plane.normal, point) - plane.offset; }

/* MAX_CORNERS is enough, unless rounding adds corners; those are dropped. */
static void add_corner(boundary_t *to, p2_vec2_t point, uint32_t center) {
    if (to->count < MAX_CORNERS) to->points[to->count] = point, to->centers[to->count++] = (uint8_t)center;
}

/* No arc is over half a turn. */
static void trace(const p2_hull_t *hull, boundary_t *to) {
    to->count = 0;
    if (hull->count == 1) {
        add_corner(to, p2_add(hull->points[0], p2_vec2(hull->radius, 0)), 0);
        add_corner(to, p2_sub(hull->points[0], p2_vec2(hull->radius, 0)), 0);
        return;
    }
    for (uint32_t i = 0; i < hull->count; i++) {
        p2_vec2_t out = hull->radius > 0 ? p2_scale(p2_face_normal(hull, i), hull->radius) : p2_vec2(0, 0);
        uint32_t next = p2_after(i, hull->count);
        add_corner(to, p2_add(hull->points[i], out), STRAIGHT);
        if (hull->radius > 0) add_corner(to, p2_add(hull->points[next], out), next);
    }
}

/* The edge's distance from the plane must only rise or only fall. */
static p2_vec2_t intersection(const p2_hull_t *hull, plane_t plane, p2_vec2_t from, p2_vec2_t to, uint32_t center) {
    float a = signed_distance(plane, from), b = signed_distance(plane, to), r = hull->radius;
    if (center == STRAIGHT) return p2_mul_add(from, p2_sub(to, from), a / (a - b));
    float depth = p2_clamp(-signed_distance(plane, hull->points[center]), -r, r),
          half_chord = sqrtf((r - depth) * (r + depth));
    return p2_mul_add(p2_mul_add(hull->points[center], plane.normal, depth), p2_perp(plane.normal),
                      b > a ? -half_chord : half_chord);
}

static void clip_edge(const clipper_t *clipper, plane_t plane, p2_vec2_t from, p2_vec2_t to, uint32_t center) {
    bool starts_inside = signed_distance(plane, from) <= 0;
    if (starts_inside) add_corner(clipper->spare, from, center);
    if (starts_inside != (signed_distance(plane, to) <= 0))
        add_corner(clipper->spare, intersection(clipper->hull, plane, from, to, center),
                   starts_inside ? STRAIGHT : center);
}

/* Clips an arc as far as its highest or lowest point, if it has that, and returns where the rest begins. */
static p2_vec2_t clip_to_extreme(const clipper_t *clipper, plane_t plane, p2_vec2_t from, p2_vec2_t to,
                                 uint32_t center) {
    p2_vec2_t middle = clipper->hull->points[center];
    float before = p2_cross(p2_sub(from, middle), plane.normal), after = p2_cross(plane.normal, p2_sub(to, middle));
    if (!(before * after > 0)) return from;
    p2_vec2_t extreme = p2_mul_add(middle, plane.normal, copysignf(clipper->hull->radius, before));
    clip_edge(clipper, plane, from, extreme, center);
    return extreme;
}

static void clip(clipper_t *clipper, plane_t plane) {
    if (p2_hull_support(clipper->hull, plane.normal) <= plane.offset) return;
    boundary_t *old = clipper->now;
    clipper->spare->count = 0;
    for (uint32_t i = 0; i < old->count; i++) {
        p2_vec2_t from = old->points[i], to = old->points[p2_after(i, old->count)];
        if (old->centers[i] != STRAIGHT) from = clip_to_extreme(clipper, plane, from, to, old->centers[i]);
        clip_edge(clipper, plane, from, to, old->centers[i]);
    }
    clipper->now = clipper->spare, clipper->spare = old;
}

/* The fan of tangents is centred on the hull, so that it is symmetric about a floating disc, and gives it no torque.
 * A hull that reaches e from its middle meets normals within asin(e / (r - e)) of the fan's; that is under 1.05 times
 * its argument while e < r / 3. Fewer tangents serve there. Each is drawn in by the fan's mean error, r d^2 / 24. */
static void clip_by_rounding(clipper_t *clipper, const p2_hull_t *zone) {
    p2_hull_t dot;
    p2_hull_set_circle(&dot, p2_hull_middle(clipper->hull), 0);
    float r = zone->radius, e = p2_hull_max_extent(clipper->hull, dot.points[0]) + clipper->hull->radius;
    float share = 3 * e < r ? 1.05f * e / (r - e) / P2_PI : 1;
    int32_t steps = (int32_t)p2_max(ceilf(HALF_FAN * sqrtf(share)), 1);
    float step = share * P2_PI / (float)steps;
    p2_vec2_t axis = p2_separation(&dot, zone).normal;
    for (int32_t i = -steps; i <= steps; i++) {
        p2_vec2_t normal = p2_rotate(p2_rotation_by((float)i * step), axis);
        clip(clipper, (plane_t){normal, p2_hull_support(zone, normal) - r * step * step / 24});
    }
}

/* Between an arc of angle t and its chord c lies r^2 (t - sin t) / 2, with the moment c^3 / 12 about the centre. */
static p2_area_t circular_segment(p2_vec2_t center, float radius, p2_vec2_t from, p2_vec2_t to) {
    p2_vec2_t a = p2_sub(from, center), b = p2_sub(to, center);
    p2_wide_t chord = p2_widened(p2_sub(to, from));
    float sine = fabsf(p2_cross(a, b));
    double area = (double)(radius * radius * p2_arctangent(sine, p2_dot(a, b)) - sine) / 2;
    return (p2_area_t){area, p2_wide_mul_add(p2_wide_scale(p2_widened(center), area), p2_wide_perp(chord),
                                             -p2_wide_dot(chord, chord) / 12)};
}

static p2_area_t area_within(const p2_hull_t *hull, const boundary_t *boundary) {
    p2_area_t sum = {0, {0, 0}};
    for (uint32_t i = 0; i < boundary->count; i++) {
        p2_vec2_t from = boundary->points[i], to = boundary->points[p2_after(i, boundary->count)];
        p2_wide_t a = p2_widened(from), b = p2_widened(to);
        double area = p2_wide_cross(a, b) / 2;
        sum = p2_area_sum(sum, (p2_area_t){area, p2_wide_scale(p2_wide_add(a, b), area / 3)});
        if (boundary->centers[i] != STRAIGHT)
            sum = p2_area_sum(sum, circular_segment(hull->points[boundary->centers[i]], hull->radius, from, to));
    }
    return sum.area > 0 ? sum : (p2_area_t){0, {0, 0}};
}

p2_area_t p2_hull_area(const p2_hull_t *hull) {
    boundary_t boundary;
    trace(hull, &boundary);
    return area_within(hull, &boundary);
}

static plane_t face_of(const p2_hull_t *zone, uint32_t face) {
    p2_vec2_t normal = p2_face_normal(zone, face);
    return (plane_t){normal, p2_dot(normal, zone->points[face]) + zone->radius};
}

p2_area_t p2_submerged_area(const p2_hull_t *hull, const p2_hull_t *zone) {
    boundary_t first, second;
    clipper_t clipper = {hull, &first, &second};
    trace(hull, &first);
    for (uint32_t i = 0; zone->count > 1 && i < zone->count; i++) clip(&clipper, face_of(zone, i));
    if (zone->radius > 0) clip_by_rounding(&clipper, zone);
    return zone->count > 2 || zone->radius > 0 ? area_within(hull, clipper.now) : (p2_area_t){0, {0, 0}};
}

float p2_depth_in_zone(const p2_hull_t *zone, p2_vec2_t point) {
    if (zone->count == 1) return zone->radius - p2_norm(p2_sub(point, zone->points[0]));
    p2_hull_t dot;
    p2_hull_set_circle(&dot, point, 0);
    return -p2_separation(&dot, zone).distance;
}
