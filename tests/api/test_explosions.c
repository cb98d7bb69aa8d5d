/* A blast gives impulse by the width that a body shows, however the body is cut up. */
#include "random_geometry.h"
#include "scene.h"

#define RADIUS 100.0f

typedef struct {
    p2_vec2_t linear;
    double angular; /* about the body's origin */
} impulse_t;

/* From a blast of 1 N s a metre. */
static impulse_t impulse_on(p2_world_t *world, p2_body_id body, p2_point_t center) {
    EDIT_BODY(world, body, edited.velocity = p2_vec2(0, 0), edited.angular_velocity = 0);
    assert_ok(p2_world_explode(world, center, RADIUS, 1, NULL));
    p2_mass_t mass = mass_of(world, body);
    p2_vec2_t linear = p2_scale(p2_body_velocity(world, body), mass.mass);
    p2_vec2_t arm = p2_rotate(p2_body_transform(world, body).rotation, mass.center);
    return (impulse_t){linear, mass.inertia * p2_body_angular_velocity(world, body) + p2_cross(arm, linear)};
}

static void assert_impulse(impulse_t impulse, double x, double y, double angular) {
    assert_vec(impulse.linear, x, y, 2e-3);
    assert_near(impulse.angular, angular, 5e-3);
}

static p2_body_id body_of(p2_world_t *world, p2_geometry_t geometry) {
    p2_body_id body = add_body(world, P2_BODY_DYNAMIC, 0, 0);
    add_shape(world, body, geometry);
    return body;
}

static p2_geometry_t box_at(float x, float y, float width, float height) {
    p2_geometry_t box = p2_box(width, height);
    box.center = p2_vec2(x, y);
    return box;
}

/* An ellipse as an outline; a plank as flush boxes; the plank as boxes that overlap, with a disc buried in it. */
static void a_solid_in_pieces_is_pushed_as_in_one(p2_world_t *world, int variant) {
    p2_vec2_t points[40];
    for (int i = 0; i < 40; i++) points[i] = p2_vec2(3 * cos(i * PI / 20), sin(i * PI / 20));
    p2_body_id whole = body_of(world, variant ? p2_box(6, 2) : p2_polygon(points, 40));
    p2_body_id cut = body_of(world, variant ? box_at(-2, 0, 2, 2) : p2_outline(points, 40));
    if (variant)
        add_shape(world, cut, box_at(0, 0, variant == 1 ? 2 : 3, 2)), add_shape(world, cut, box_at(2, 0, 2, 2));
    if (variant == 2) add_shape(world, cut, p2_circle(p2_vec2(1, 0), 0.01f));
    EDIT_BODY(world, whole, edited.angle = 0.4f);
    EDIT_BODY(world, cut, edited.angle = 0.4f);
    random_t random = {variant};
    for (int round = 0; round < 1000; round++) {
        p2_point_t center = p2_point_add(ORIGIN, random_vec2(&random, round % 2 ? 4 : 90));
        impulse_t expected = impulse_on(world, whole, center), actual = impulse_on(world, cut, center);
        assert_vec(actual.linear, expected.linear.x, expected.linear.y, 5e-3);
        assert_near(actual.angular, expected.angular, 0.05);
    }
}

static const p2_vec2_t CUP[] = {{-2, 0}, {2, 0}, {2, 3}, {1, 3}, {1, 1}, {-1, 1}, {-1, 3}, {-2, 3}};

static void a_cup_is_pushed_evenly_from_before_it_and_within_it(p2_world_t *world) {
    p2_body_id cup = body_of(world, p2_outline(CUP, COUNT_OF(CUP)));
    assert_impulse(impulse_on(world, cup, p2_point(0, 13)), 0, -4 * (1 - hypot(1, 10) / RADIUS), 0);
    assert_impulse(impulse_on(world, cup, p2_point(-12, 2)), 3 * 0.9, 0, -2 * 3 * 0.9);
    impulse_t recoil = impulse_on(world, cup, p2_point(0, 2.5));
    assert_impulse(recoil, 0, recoil.linear.y, 0);
    assert_between(recoil.linear.y, -4, -1);
}

static void separate_shapes_count_unless_one_hides_the_other(p2_world_t *world) {
    p2_body_id dumbbell = body_of(world, p2_circle(p2_vec2(-3, 0), 0.5f));
    add_shape(world, dumbbell, p2_circle(p2_vec2(3, 0), 0.5f));
    assert_impulse(impulse_on(world, dumbbell, p2_point(0, -4)), 0, 2 * 0.8 * (1 - 4.5 / RADIUS), 0);
    assert_impulse(impulse_on(world, dumbbell, p2_point(-13.5, 0)), 0.9, 0, 0);
    assert_impulse(impulse_on(world, dumbbell, ORIGIN), 0, 0, 0);
}

static void a_shape_that_the_filter_misses_neither_shows_nor_hides(p2_world_t *world) {
    p2_body_id body = body_of(world, box_at(0, 0, 1, 8));
    add_shape_flags(world, body, P2_SHAPE_SENSOR);
    add_shape(world, body, box_at(1, 0, 1, 2));
    assert_impulse(impulse_on(world, body, p2_point(-9.5, 0)), 2 * 0.9, 0, 0);
}

/* A plank, a capsule, a cup, and a plank of two boxes. Rays from all round, and from in the cup, place the blasts. */
static void a_blast_on_a_surface_pushes_into_it(p2_world_t *world, int variant) {
    const p2_geometry_t forms[] = {p2_box(8, 0.2f), p2_capsule(p2_vec2(-3, 0), p2_vec2(3, 0), 0.2f),
                                   p2_outline(CUP, COUNT_OF(CUP)), box_at(-2, 0, 4, 0.2f)};
    p2_body_id body = body_of(world, forms[variant]);
    if (variant == 3) add_shape(world, body, box_at(2, 0, 4, 0.2f));
    EDIT_BODY(world, body, edited.angle = 2);
    p2_transform_t transform = p2_body_transform(world, body);
    const float depths[] = {-1e-4f, 0, 1e-6f, 1e-4f, 1e-3f};
    for (int i = 0; i < 400; i++) {
        p2_vec2_t heading = p2_vec2(sin(i * PI / 200), -cos(i * PI / 200));
        p2_point_t from = p2_transform_to_world(transform, i % 2 ? p2_vec2(0, 2.1f)
                                                                 : p2_add(p2_vec2(0, 0.03f), p2_scale(heading, -9)));
        p2_hit_t hit;
        assert_ok(p2_world_cast_ray(world, from, p2_rotate(transform.rotation, p2_scale(heading, 20)), NULL, &hit,
                                    sizeof hit));
        for (int j = 0; hit.shape.bits && j < COUNT_OF(depths); j++) {
            p2_vec2_t linear =
                impulse_on(world, body, p2_point_add(hit.point, p2_scale(hit.normal, -depths[j]))).linear;
            assert_above(p2_length(linear), 0.199);
            assert_above(-p2_dot(linear, hit.normal), 0.99 * p2_length(linear));
        }
    }
}

static void a_blast_on_a_plank_turns_it_as_one_just_over_it_does(p2_world_t *world) {
    p2_body_id plank = body_of(world, p2_box(8, 0.5f));
    for (int i = -1; i <= 1; i++) assert_impulse(impulse_on(world, plank, p2_point(3, 0.25 + i * 1e-3)), 0, -8, -24);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VARIANT_TEST(a_solid_in_pieces_is_pushed_as_in_one, 3),
        WORLD_TEST(a_cup_is_pushed_evenly_from_before_it_and_within_it),
        WORLD_TEST(separate_shapes_count_unless_one_hides_the_other),
        WORLD_TEST(a_shape_that_the_filter_misses_neither_shows_nor_hides),
        VARIANT_TEST(a_blast_on_a_surface_pushes_into_it, 4),
        WORLD_TEST(a_blast_on_a_plank_turns_it_as_one_just_over_it_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
