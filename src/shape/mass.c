#include "shape/mass.h"

/* The integrals of 1, of position and of squared distance, measured from a hull's first point. */
typedef struct {
    double area, x, y, square;
} moments_t;

/* Adds a part whose own moments are measured from `at`. */
P2_INLINE void add_part(moments_t *sum, p2_point_t at, moments_t part) {
    sum->area += part.area;
    sum->x += part.x + at.x * part.area;
    sum->y += part.y + at.y * part.area;
    sum->square += part.square + 2 * (at.x * part.x + at.y * part.y) + (at.x * at.x + at.y * at.y) * part.area;
}

/* With its third corner at the origin. */
P2_INLINE moments_t triangle(p2_point_t a, p2_point_t b) {
    double area = (a.x * b.y - a.y * b.x) / 2;
    double square = (a.x * a.x + a.y * a.y + a.x * b.x + a.y * b.y + b.x * b.x + b.y * b.y) / 6;
    return (moments_t){area, area * (a.x + b.x) / 3, area * (a.y + b.y) / 3, area * square};
}

/* The rectangle that a radius adds to an edge, from the edge's middle. */
static moments_t strip(double side, double radius, p2_vec2_t normal) {
    double area = side * radius, lever = area * radius / 2;
    return (moments_t){area, lever * (double)normal.x, lever * (double)normal.y,
                       area * (side * side / 12 + radius * radius / 3)};
}

/* The sector that a radius adds to a corner, between two normals. */
static moments_t sector(double radius, double angle, p2_vec2_t from, p2_vec2_t to) {
    double area = angle * radius * radius / 2, cube = radius * radius * radius / 3;
    return (moments_t){area, cube * (double)(to.y - from.y), cube * (double)(from.x - to.x),
                       area * radius * radius / 2};
}

P2_INLINE p2_point_t corner(const p2_hull_t *hull, uint32_t index) {
    return p2_point((double)hull->points[index].x - (double)hull->points[0].x,
                    (double)hull->points[index].y - (double)hull->points[0].y);
}

static moments_t moments_of(const p2_hull_t *hull) {
    double radius = (double)hull->radius;
    if (hull->count == 1) return sector(radius, P2_TURN, p2_vec2(0, 0), p2_vec2(0, 0));
    moments_t sum = {0};
    p2_vec2_t before = radius > 0 ? p2_outward(hull->points[hull->count - 1], hull->points[0]) : p2_vec2(0, 0);
    for (uint32_t i = 0; i < hull->count; i++) {
        uint32_t next = p2_after(i, hull->count);
        p2_point_t a = corner(hull, i), b = corner(hull, next);
        if (i && next) add_part(&sum, p2_point(0, 0), triangle(a, b));
        if (radius == 0) continue;
        p2_vec2_t normal = p2_outward(hull->points[i], hull->points[next]);
        double side = sqrt((b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y));
        double angle = (double)p2_arctangent(fabsf(p2_cross(before, normal)), p2_dot(before, normal));
        add_part(&sum, p2_point((a.x + b.x) / 2, (a.y + b.y) / 2), strip(side, radius, normal));
        add_part(&sum, a, sector(radius, angle, before, normal));
        before = normal;
    }
    return sum;
}

/* The parallel axis theorem, for two parts about their common centre. */
void p2_mass_add(p2_mass_sum_t *sum, p2_mass_sum_t part) {
    double dx = part.center.x - sum->center.x, dy = part.center.y - sum->center.y;
    double share = part.mass / (sum->mass + part.mass);
    sum->inertia += part.inertia + sum->mass * share * (dx * dx + dy * dy);
    sum->center = p2_point(sum->center.x + share * dx, sum->center.y + share * dy);
    sum->mass += part.mass;
}

void p2_mass_add_hull(p2_mass_sum_t *sum, const p2_hull_t *hull, float density) {
    moments_t part = moments_of(hull);
    double mass = part.area * (double)density;
    if (!(mass > 0)) return;
    double x = part.x / part.area, y = part.y / part.area;
    p2_mass_add(sum, (p2_mass_sum_t){mass,
                                     {x + (double)hull->points[0].x, y + (double)hull->points[0].y},
                                     (double)density * part.square - mass * (x * x + y * y)});
}
