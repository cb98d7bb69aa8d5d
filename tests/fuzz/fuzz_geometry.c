/* The calls that need no world. Any input must be refused or give finite answers, and input of an ordinary
 * size must give right ones. */
#include "input.h"

#include <math.h>
#include <string.h>

static double turn(p2_vec2_t a, p2_vec2_t b, p2_vec2_t c) {
    return ((double)b.x - a.x) * ((double)c.y - a.y) - ((double)b.y - a.y) * ((double)c.x - a.x);
}

static double ring_area(const p2_vec2_t *points, int32_t count) {
    double twice = 0;
    for (int32_t i = 2; i < count; i++) twice += turn(points[0], points[i - 1], points[i]);
    return fabs(twice) / 2;
}

static double enclosed_area(const p2_geometry_t *geometry) {
    double area = 0;
    for (int32_t ring = 0, start = 0; ring <= geometry->hole_count; ring++) {
        int32_t end = ring < geometry->hole_count ? geometry->hole_starts[ring] : geometry->point_count;
        area += (ring == 0 ? 1 : -1) * ring_area(geometry->points + start, end - start);
        start = end;
    }
    return area;
}

static void check_mass(const p2_geometry_t *geometry, bool is_ordinary) {
    p2_mass_t mass;
    if (geometry->type == P2_GEOMETRY_TILES) return;
    REQUIRE(p2_geometry_mass(geometry, 1, &mass, sizeof mass) == P2_OK);
    REQUIRE(isfinite(mass.mass + mass.inertia + mass.center.x + mass.center.y));
    REQUIRE(mass.mass >= 0 && mass.inertia >= 0);
    bool has_corners = geometry->type == P2_GEOMETRY_POLYGON || geometry->type == P2_GEOMETRY_OUTLINE;
    if (is_ordinary && has_corners && geometry->radius == 0) REQUIRE(fabs(mass.mass - enclosed_area(geometry)) < 0.01);
}

static void check_bounds(const p2_geometry_t *geometry, p2_transform_t transform, bool is_ordinary) {
    p2_bounds_t bounds;
    if (p2_geometry_bounds(geometry, transform, &bounds) != P2_OK) {
        REQUIRE(!is_ordinary);
        return;
    }
    REQUIRE(bounds.lower.x <= bounds.upper.x && bounds.lower.y <= bounds.upper.y);
    /* An outline loses spikes that have no area. */
    if (!is_ordinary || geometry->type == P2_GEOMETRY_OUTLINE) return;
    for (int32_t i = 0; i < geometry->point_count; i++) {
        p2_point_t point = p2_transform_to_world(transform, geometry->points[i]);
        p2_bounds_t around = {{point.x - 1e-3, point.y - 1e-3}, {point.x + 1e-3, point.y + 1e-3}};
        REQUIRE(p2_bounds_overlap(bounds, around));
    }
}

/* A world agrees with p2_geometry_check(), and takes back the geometry that it hands out. */
static void check_in_world(const p2_geometry_t *geometry, p2_status_t verdict) {
    static double buffer[1024];
    p2_world_def_t def = p2_world_def();
    def.error = fuzz_hear_error;
    p2_world_t *world = NULL;
    p2_body_id body;
    p2_shape_id shape;
    REQUIRE(p2_world_create(&def, &world) == P2_OK && p2_body_create(world, NULL, &body) == P2_OK);
    REQUIRE(p2_shape_create(world, body, NULL, geometry, &shape) == verdict);
    if (verdict == P2_OK) {
        p2_geometry_t kept;
        REQUIRE(p2_shape_get_geometry(world, shape, &kept, sizeof kept, buffer, sizeof buffer, NULL) == P2_OK);
        REQUIRE(p2_shape_set_geometry(world, shape, &kept) == P2_OK);
        REQUIRE(p2_world_validate(world) == P2_OK);
    }
    p2_world_destroy(world);
}

static void fuzz_one_geometry(input_t *input) {
    geometry_arrays_t arrays;
    p2_geometry_t geometry = take_geometry(input, P2_GEOMETRY_TILES + 2, &arrays);
    p2_transform_t transform = take_transform(input);
    char message[40] = "";
    p2_status_t verdict = p2_geometry_check(&geometry, message, sizeof message);
    REQUIRE((verdict == P2_OK) == (strlen(message) == 0));
    check_in_world(&geometry, verdict);
    if (verdict != P2_OK) return;
    check_mass(&geometry, !input->was_wild);
    check_bounds(&geometry, transform, !input->was_wild);
}

static void fuzz_collision(input_t *input) {
    geometry_arrays_t arrays[2];
    p2_geometry_t a = take_geometry(input, P2_GEOMETRY_CHAIN, &arrays[0]);
    p2_geometry_t b = take_geometry(input, P2_GEOMETRY_CHAIN, &arrays[1]);
    p2_transform_t at_a = take_transform(input);
    p2_transform_t at_b = take_transform(input);
    p2_manifold_t forward;
    p2_manifold_t backward;
    if (p2_collide(&a, at_a, &b, at_b, &forward, sizeof forward) != P2_OK) return;
    REQUIRE(p2_collide(&b, at_b, &a, at_a, &backward, sizeof backward) == P2_OK);
    REQUIRE(isfinite(forward.point.x + forward.point.y + forward.penetration + forward.second_penetration));
    REQUIRE(fabsf(p2_length(forward.normal) - 1) < 1e-3f);
    REQUIRE(forward.point_count >= 0 && forward.point_count <= 2);
    if (input->was_wild) return;
    REQUIRE(fabsf(forward.penetration - backward.penetration) < 0.01f);

    /* Moving b out along the normal parts the two. */
    at_b.position = p2_point_add(at_b.position, p2_scale(forward.normal, forward.penetration + 0.02f));
    REQUIRE(p2_collide(&a, at_a, &b, at_b, &forward, sizeof forward) == P2_OK);
    REQUIRE(forward.point_count == 0);
}

static void fuzz_hull(input_t *input) {
    p2_vec2_t points[MAX_TAKEN_POINTS];
    p2_vec2_t hull[MAX_TAKEN_POINTS];
    int32_t count = take_below(input, take_chance(input, 4) ? MAX_TAKEN_POINTS : 8);
    for (int32_t i = 0; i < count; i++) points[i] = take_vec2(input, 2);
    int32_t corners = 0;
    if (p2_convex_hull(points, count, hull, MAX_TAKEN_POINTS, &corners) != P2_OK) return;
    REQUIRE(corners >= 3 && corners <= count);
    for (int32_t i = 0; !input->was_wild && i < corners; i++) {
        p2_vec2_t next = hull[(i + 1) % corners];
        REQUIRE(turn(hull[i], next, hull[(i + 2) % corners]) > 0);
        for (int32_t j = 0; j < count; j++) REQUIRE(turn(hull[i], next, points[j]) > -1e-3);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static void (*const checks[])(input_t *) = {fuzz_one_geometry, fuzz_collision, fuzz_hull};
    input_t input = {data, size, false};
    checks[take_below(&input, COUNT_OF(checks))](&input);
    return 0;
}
