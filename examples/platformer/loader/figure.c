#include "figure.h"

#include <math.h>

enum { ELLIPSE_CORNERS = 32 };

static figure_t new_figure(loader_t *loader, p2_geometry_type_t type, int count) {
    return (figure_t){type, loader_allocate(loader, (size_t)count, sizeof(p2_vec2_t)), count, 0};
}

figure_t figure_rectangle(loader_t *loader, p2_vec2_t size) {
    figure_t figure = new_figure(loader, P2_GEOMETRY_POLYGON, 4);
    figure.points[1].x = figure.points[2].x = size.x;
    figure.points[2].y = figure.points[3].y = size.y;
    return figure;
}

static figure_t capsule(loader_t *loader, p2_vec2_t size) {
    figure_t figure = new_figure(loader, size.x == size.y ? P2_GEOMETRY_CIRCLE : P2_GEOMETRY_CAPSULE, 2);
    figure.radius = fminf(size.x, size.y) / 2;
    figure.points[0] = p2_vec2(figure.radius, figure.radius);
    figure.points[1] = p2_sub(size, figure.points[0]);
    return figure;
}

static figure_t ellipse(loader_t *loader, p2_vec2_t size) {
    if (size.x == size.y) return capsule(loader, size);
    figure_t figure = new_figure(loader, P2_GEOMETRY_POLYGON, ELLIPSE_CORNERS);
    for (int i = 0; i < ELLIPSE_CORNERS; i++) {
        p2_rot_t around = p2_rot(2 * P2_PI * (float)i / ELLIPSE_CORNERS);
        figure.points[i] = p2_vec2(size.x * (1 + around.c) / 2, size.y * (1 + around.s) / 2);
    }
    return figure;
}

static figure_t path(loader_t *loader, const cJSON *object, const char *key, p2_geometry_type_t type) {
    const cJSON *points = json_list(loader, object, key);
    figure_t figure = new_figure(loader, type, cJSON_GetArraySize(points));
    p2_vec2_t *next = figure.points;
    const cJSON *point = NULL;
    cJSON_ArrayForEach(point, points) { *next++ = p2_point_sub(json_point(loader, point), p2_point(0, 0)); }
    return figure;
}

static figure_t unturned_figure(loader_t *loader, const cJSON *object) {
    if (json_has(object, "polygon")) return path(loader, object, "polygon", P2_GEOMETRY_POLYGON);
    if (json_has(object, "polyline")) return path(loader, object, "polyline", P2_GEOMETRY_CHAIN);
    p2_vec2_t size = {(float)json_number(loader, object, "width", 0), (float)json_number(loader, object, "height", 0)};
    if (json_bool(loader, object, "point") || (size.x == 0 && size.y == 0)) return (figure_t){0};
    if (size.x <= 0 || size.y <= 0)
        loader_refuse(loader, "its size is %g x %g; draw a line as a polyline", (double)size.x, (double)size.y);
    if (json_bool(loader, object, "ellipse")) return ellipse(loader, size);
    if (json_bool(loader, object, "capsule")) return capsule(loader, size);
    return figure_rectangle(loader, size);
}

bool figure_read(loader_t *loader, const cJSON *object, figure_t *figure) {
    if (json_has(object, "template"))
        loader_refuse(loader, "it uses the template \"%s\"; export the map with templates detached",
                      json_string(loader, object, "template"));
    if (json_has(object, "text") || json_has(object, "gid")) {
        loader_skip(loader, "a %s object", json_has(object, "text") ? "text" : "tile");
        return false;
    }
    *figure = unturned_figure(loader, object);
    /* With y down, a positive rotation looks clockwise, as Tiled means it. */
    p2_rot_t rotation = p2_rot((float)fmod(json_number(loader, object, "rotation", 0), 360) * P2_PI / 180);
    for (int i = 0; i < figure->count; i++) figure->points[i] = p2_rotate(rotation, figure->points[i]);
    return true;
}

static p2_geometry_t typed_geometry(const figure_t *figure, const p2_vec2_t *points, float radius) {
    if (figure->type == P2_GEOMETRY_CIRCLE) return p2_circle(points[0], radius);
    if (figure->type == P2_GEOMETRY_CAPSULE) return p2_capsule(points[0], points[1], radius);
    if (figure->type == P2_GEOMETRY_CHAIN) return p2_chain(points, figure->count, 0);
    p2_geometry_t convex = p2_polygon(points, figure->count);
    return p2_geometry_check(&convex, NULL, 0) == P2_OK ? convex : p2_outline(points, figure->count);
}

p2_geometry_t figure_geometry(loader_t *loader, const figure_t *figure, placement_t placement) {
    float metre = (float)loader->tile_height;
    p2_vec2_t *points = loader_allocate(loader, (size_t)figure->count, sizeof *points);
    for (int i = 0; i < figure->count; i++) {
        p2_vec2_t pixels = p2_add(p2_mat22_apply(placement.axes, figure->points[i]), placement.shift);
        points[i] = p2_vec2(pixels.x / metre, pixels.y / metre);
    }
    p2_geometry_t geometry = typed_geometry(figure, points, figure->radius / metre);
    char reason[256];
    if (p2_geometry_check(&geometry, reason, sizeof reason) != P2_OK) loader_refuse(loader, "%s", reason);
    return geometry;
}
