/* From points as users give them to the corners of their convex hull. */
#include "math/wide.h"
#include "shape/hull.h"

/* About 2.5 FLT_EPSILON of the largest coordinate: room for five roundings to float. */
static double rounding_error(const p2_vec2_t *points, uint32_t count) {
    float largest = 0;
    for (uint32_t i = 0; i < count; i++) largest = p2_max(largest, p2_max(fabsf(points[i].x), fabsf(points[i].y)));
    return 3e-7 * (double)largest;
}

static p2_point_t offset(p2_vec2_t from, p2_vec2_t to) {
    return p2_point((double)to.x - (double)from.x, (double)to.y - (double)from.y);
}

/* How far the point is to the left of the line. */
static double signed_distance(p2_vec2_t from, p2_vec2_t to, p2_vec2_t point) {
    p2_point_t line = offset(from, to);
    double size = sqrt(p2_wide_dot(line, line));
    return size > 0 ? p2_wide_cross(line, offset(from, point)) / size : 0;
}

static p2_vec2_t farthest_from(p2_vec2_t from, const p2_vec2_t *points, uint32_t count) {
    p2_vec2_t best = from;
    for (uint32_t i = 0; i < count; i++) {
        p2_point_t ours = offset(from, points[i]), theirs = offset(from, best);
        if (p2_wide_dot(ours, ours) > p2_wide_dot(theirs, theirs)) best = points[i];
    }
    return best;
}

/* Quickhull, with no list of the points that are left. It walks from `start` to `end` and back. */
typedef struct {
    const p2_vec2_t *points;
    uint32_t count;
    double tolerance;
    p2_vec2_t start, end;
    bool returning;
    p2_vec2_t ahead[32]; /* a ring of corners still to come, the nearest last; one that is lost is found again */
    uint32_t top, ahead_count;
} quickhull_t;

/* The point that is furthest to the right of the line, by more than the tolerance; or else `to`. */
static p2_vec2_t outermost(const quickhull_t *walk, p2_vec2_t from, p2_vec2_t to) {
    p2_point_t line = offset(from, to);
    double lowest = -walk->tolerance * sqrt(p2_wide_dot(line, line));
    for (const p2_vec2_t *point = walk->points; point < walk->points + walk->count; point++) {
        double side = p2_wide_cross(line, offset(from, *point));
        if (side < lowest) lowest = side, to = *point;
    }
    return to;
}

static p2_vec2_t next_corner(quickhull_t *walk, p2_vec2_t corner) {
    const uint32_t room = P2_LENGTH(walk->ahead);
    walk->returning |= p2_same(corner, walk->end);
    p2_vec2_t next = walk->returning ? walk->start : walk->end;
    if (walk->ahead_count) walk->ahead_count--, next = walk->ahead[--walk->top % room];
    for (p2_vec2_t nearer; nearer = outermost(walk, corner, next), !p2_same(nearer, next); next = nearer)
        walk->ahead[walk->top++ % room] = next, walk->ahead_count = p2_min_u(walk->ahead_count + 1, room);
    return next;
}

/* It starts at a sure corner, and drops those that are within rounding of flat. */
uint32_t p2_quickhull(const p2_vec2_t *points, uint32_t count, p2_vec2_t *corners, uint32_t capacity,
                      uint32_t max_count) {
    if (count < 3) return count;
    double tolerance = rounding_error(points, count);
    p2_vec2_t kept = farthest_from(farthest_from(points[0], points, count), points, count);
    quickhull_t walk = {points, count, tolerance, kept, .end = farthest_from(kept, points, count)};
    uint32_t found = 1;
    if (capacity) corners[0] = kept;
    for (p2_vec2_t corner = next_corner(&walk, kept), next; !p2_same(corner, walk.start) && found <= max_count;
         corner = next) {
        next = next_corner(&walk, corner);
        if (signed_distance(kept, next, corner) >= -tolerance) continue;
        if (found < capacity) corners[found] = corner;
        found++;
        kept = corner;
    }
    return found;
}

/* Whether the points are their own hull as they stand, as most polygons are: they turn well to the left at
 * each, and go round once. */
static bool is_own_hull(const p2_vec2_t *points, uint32_t count) {
    if (count < 3 || count > P2_MAX_POLYGON_POINTS) return false;
    double tolerance = rounding_error(points, count);
    p2_point_t before = offset(points[count - 1], points[0]);
    uint32_t upturns = 0;
    for (uint32_t i = 0; i < count; i++) {
        p2_point_t after = offset(points[i], points[p2_after(i, count)]);
        double reach = fabs(before.x) + fabs(before.y) + fabs(after.x) + fabs(after.y);
        if (!(p2_wide_cross(before, after) > 2 * tolerance * reach)) return false;
        upturns += before.y < 0 && after.y >= 0;
        before = after;
    }
    return upturns == 1;
}

static double enclosed_area(const p2_vec2_t *points, uint32_t count) {
    double twice = 0;
    for (uint32_t i = 2; i < count; i++)
        twice += p2_wide_cross(offset(points[0], points[i - 1]), offset(points[0], points[i]));
    return fabs(twice) / 2;
}

static bool refuse_concave(const p2_hull_t *hull, const p2_vec2_t *points, uint32_t count, p2_error_t *error) {
    uint32_t deepest = P2_NONE;
    double max_depth = rounding_error(points, count);
    for (uint32_t i = 0; i < count; i++) {
        double depth = (double)P2_HUGE;
        for (uint32_t j = 0; j < hull->count; j++)
            depth = fmin(depth, signed_distance(hull->points[j], hull->points[p2_after(j, hull->count)], points[i]));
        if (depth > max_depth) max_depth = depth, deepest = i;
    }
    if (deepest == P2_NONE)
        return p2_refuse(error, P2_ERROR_CONCAVE, "points are concave or crossed: they do not go once round in order");
    return p2_refuse(error, P2_ERROR_CONCAVE, "points are concave at points[%u], (%g, %g); use an outline for that",
                     (unsigned)deepest, (double)points[deepest].x, (double)points[deepest].y);
}

bool p2_hull_from_polygon(p2_hull_t *hull, const p2_vec2_t *points, uint32_t count, p2_error_t *error) {
    p2_vec2_t found_corners[P2_MAX_POLYGON_POINTS];
    bool is_plain = is_own_hull(points, count);
    const p2_vec2_t *corners = is_plain ? points : found_corners;
    uint32_t found = is_plain
                         ? count
                         : p2_quickhull(points, count, found_corners, P2_MAX_POLYGON_POINTS, P2_MAX_POLYGON_POINTS),
             first = 0;
    if (found < 3) return p2_refuse(error, P2_ERROR_COLLINEAR, "points are collinear, so the polygon is flat");
    if (found > P2_MAX_POLYGON_POINTS)
        return p2_refuse(error, P2_ERROR_LIMIT, "points have more than %d corners; use an outline for that",
                         P2_MAX_POLYGON_POINTS);

    /* Starting at the lower left makes the result the same however the input is ordered. */
    for (uint32_t i = 1; i < found; i++)
        if (corners[i].x < corners[first].x || (corners[i].x == corners[first].x && corners[i].y < corners[first].y))
            first = i;
    hull->count = found;
    hull->radius = 0;
    for (uint32_t i = 0; i < found; i++, first = p2_after(first, found)) hull->points[i] = corners[first];
    if (is_plain) return true;

    /* Only a convex polygon encloses as much as its hull. */
    double allowed = 8 * rounding_error(points, count) * (double)p2_hull_max_extent(hull, hull->points[0]);
    if (fabs(enclosed_area(points, count) - enclosed_area(hull->points, found)) <= allowed) return true;
    return refuse_concave(hull, points, count, error);
}
