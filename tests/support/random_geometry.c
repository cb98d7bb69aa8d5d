#include "random_geometry.h"

p2_transform_t random_transform(random_t *random, p2_point_t around, double reach) {
    p2_point_t position = p2_point_add(around, random_vec2(random, reach));
    return p2_transform(position, random_between(random, -P2_PI, P2_PI));
}

/* Corners spread around a circle are convex whatever their angles. */
static p2_geometry_t random_polygon(random_t *random, p2_vec2_t center, p2_vec2_t *points) {
    int count = 3 + random_below(random, RANDOM_POLYGON_POINTS - 2);
    float radius = random_between(random, 0.3, 1);
    for (int i = 0; i < count; i++) {
        float turns = random_between(random, i, i + 0.6) / (float)count;
        points[i] = p2_add(center, p2_rotate(p2_rot(2 * P2_PI * turns), p2_vec2(radius, 0)));
    }
    return p2_polygon(points, count);
}

static p2_geometry_t random_box(random_t *random, p2_vec2_t center) {
    p2_geometry_t box = p2_box(0, 0);
    box.size = p2_add(p2_vec2(1, 1), random_vec2(random, 0.8));
    box.center = center;
    box.angle = random_between(random, -3, 3);
    return box;
}

p2_geometry_t random_geometry(random_t *random, p2_vec2_t points[RANDOM_POLYGON_POINTS]) {
    p2_vec2_t center = random_vec2(random, 0.4);
    p2_vec2_t end = p2_add(center, p2_add(p2_vec2(1, 0), random_vec2(random, 0.7)));
    float radius = random_between(random, 0.1, 0.6);
    int type = random_below(random, P2_GEOMETRY_POLYGON + 1);
    if (type == P2_GEOMETRY_CIRCLE) return p2_circle(center, radius);
    if (type == P2_GEOMETRY_CAPSULE) return p2_capsule(center, end, radius);
    if (type == P2_GEOMETRY_SEGMENT) return p2_segment(center, end);
    p2_geometry_t geometry =
        type == P2_GEOMETRY_BOX ? random_box(random, center) : random_polygon(random, center, points);
    if (random_below(random, 3) == 0) geometry.radius = radius / 2;
    return geometry;
}
