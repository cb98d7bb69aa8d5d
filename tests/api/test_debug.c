/* Statistics and debug drawing. */
#include "scene.h"

static void statistics_count_what_the_world_holds_and_did(p2_world_t *world) {
    add_ground(world);
    p2_body_id crate = add_crate(world, 0, 0.5);
    add_shape(world, crate, p2_circle(p2_vec2(0, 1), 0.2f));
    add_joint(world, joint_at_body(world, P2_JOINT_REVOLUTE, NO_BODY, add_ball(world, 9, 9, 1)));
    launch(world, add_ball(world, 0, 50, 0.1), 100, 0);
    step(world, 10);
    p2_stats_t stats = stats_of(world);
    assert_int_equal(stats.step_count, 10);
    assert_int_equal(stats.bodies, 4);
    assert_int_equal(stats.awake_bodies, 3);
    assert_int_equal(stats.shapes, 5);
    assert_int_equal(stats.joints, 1);
    assert_int_equal(stats.pairs, 1);
    assert_int_equal(stats.contacts, 1);
    assert_int_equal(stats.max_substeps, world_def_of(world).substeps);
    assert_true(stats.simd != P2_SIMD_AUTO && p2_simd_is_supported(stats.simd));
    float phases = stats.pairs_ms + stats.collide_ms + stats.plan_ms + stats.solve_ms + stats.sweep_ms +
                   stats.events_ms + stats.bounds_ms;
    assert_between(phases, 0, stats.step_ms * 1.001);
}

static void a_contact_at_rest_is_not_collided_again(p2_world_t *world) {
    add_ground(world);
    add_crate(world, 0, 0.5);
    launch(world, add_crate(world, 5, 0.5), 20, 0);
    step(world, 10);
    assert_int_equal(stats_of(world).contacts, 2);
    assert_int_equal(stats_of(world).reused_contacts, 1);
}

static void only_fast_bodies_get_continuous_collision(p2_world_t *world) {
    add_ground(world);
    launch(world, add_ball(world, 0, 1, 0.1), 0, -100);
    launch(world, add_ball(world, 5, 0.11, 0.1), 0, -1);
    step(world, 1);
    assert_int_equal(stats_of(world).swept_bodies, 1);
}

enum { MAX_MARKS = 512 };

/* A dot, a line, or a piece's origin and first point. */
typedef struct mark_t {
    uint32_t color;
    p2_point_t from;
    p2_point_t to;
    int32_t count;
    float radius;
    p2_shape_id shape;
} mark_t;

typedef struct canvas_t {
    mark_t marks[MAX_MARKS];
    int count;
} canvas_t;

static void put(canvas_t *canvas, mark_t mark) {
    assert_true(canvas->count < MAX_MARKS);
    canvas->marks[canvas->count++] = mark;
}

static void draw_piece(void *canvas, p2_shape_id shape, p2_transform_t transform, const p2_vec2_t *points,
                       int32_t count, float radius, uint32_t color) {
    if (count > 2) assert_true(p2_cross(p2_sub(points[1], points[0]), p2_sub(points[2], points[0])) > 0);
    put(canvas, (mark_t){color, transform.position, p2_transform_to_world(transform, points[0]), count, radius, shape});
}

static void draw_line(void *canvas, p2_point_t from, p2_point_t to, uint32_t color) {
    put(canvas, (mark_t){color, from, to, 2, 0, {0}});
}

static void draw_point(void *canvas, p2_point_t point, uint32_t color) {
    put(canvas, (mark_t){color, point, point, 1, 0, {0}});
}

static canvas_t paint_view(const p2_world_t *world, uint32_t flags, p2_bounds_t view) {
    canvas_t canvas = {0};
    p2_draw_t draw = p2_draw();
    draw.flags = flags;
    draw.view = view;
    draw.piece = draw_piece;
    draw.line = draw_line;
    draw.point = draw_point;
    draw.context = &canvas;
    assert_ok(p2_world_draw(world, &draw));
    return canvas;
}

static canvas_t paint(const p2_world_t *world, uint32_t flags) { return paint_view(world, flags, p2_draw().view); }

static int count_color(const canvas_t *canvas, uint32_t color) {
    int count = 0;
    for (int i = 0; i < canvas->count; i++) count += canvas->marks[i].color == color;
    return count;
}

static mark_t only_mark(const p2_world_t *world, uint32_t flags, uint32_t color) {
    canvas_t canvas = paint(world, flags);
    assert_int_equal(count_color(&canvas, color), 1);
    int index = 0;
    while (canvas.marks[index].color != color) index++;
    return canvas.marks[index];
}

static void shapes_are_drawn_in_place_and_coloured_by_kind(p2_world_t *world) {
    no_gravity(world);
    p2_body_id block = add_box(world, P2_BODY_STATIC, 0, 0, 6, 8);
    add_shape(world, add_body(world, P2_BODY_KINEMATIC, 10, 0), p2_capsule(p2_vec2(0, 0), p2_vec2(1, 0), 0.25f));
    add_ball(world, 1e7, 0.125, 0.5);
    add_sensor(world, 30, 0, 1, 1);
    add_body_flags(world, add_crate(world, 40, 0), P2_BODY_DISABLED);
    mark_t box = only_mark(world, P2_DRAW_SHAPES, P2_COLOR_STATIC);
    assert_int_equal(box.count, 4);
    assert_int_equal(p2_shape_body(world, box.shape).bits, block.bits);
    assert_near(distance_between(box.to, ORIGIN), 5, 1e-5);
    assert_int_equal(only_mark(world, P2_DRAW_SHAPES, P2_COLOR_KINEMATIC).count, 2);
    assert_int_equal(only_mark(world, P2_DRAW_SHAPES, P2_COLOR_SENSOR).count, 4);
    step_until_asleep(world);
    mark_t ball = only_mark(world, P2_DRAW_SHAPES, P2_COLOR_DYNAMIC);
    assert_point(ball.to, 1e7, 0.125, 1e-6);
    assert_near(ball.radius, 0.5, 0);
    canvas_t dimmed = paint(world, P2_DRAW_SHAPES | P2_DRAW_SLEEP);
    assert_int_equal(count_color(&dimmed, P2_COLOR_DYNAMIC), 0);
    assert_above(count_color(&dimmed, P2_COLOR_ASLEEP), 1);
    assert_int_equal(paint_view(world, P2_DRAW_SHAPES, (p2_bounds_t){{2, 3}, {5, 5}}).count, 1);
}

static double length_of(mark_t line) { return distance_between(line.from, line.to); }

static void a_contact_is_drawn_with_its_normal_depth_and_load(p2_world_t *world) {
    EDIT_WORLD(world, edited.correction_rate = 0);
    add_ground(world);
    set_mass(world, add_ball(world, 3, 0.4, 0.5), 5);
    step(world, 20);
    assert_point(only_mark(world, P2_DRAW_CONTACTS, P2_COLOR_CONTACT).from, 3, -0.05, 0.01);
    mark_t normal = only_mark(world, P2_DRAW_NORMALS, P2_COLOR_NORMAL);
    assert_near(fabs(normal.to.y - normal.from.y), 0.3, 1e-5);
    assert_near(length_of(only_mark(world, P2_DRAW_PENETRATION, P2_COLOR_PENETRATION)), 0.1, 0.005);
    assert_near(length_of(only_mark(world, P2_DRAW_IMPULSES, P2_COLOR_IMPULSE)), 0.5, 0.01);
    assert_point(only_mark(world, P2_DRAW_CENTERS, P2_COLOR_CENTER).from, 3, 0.4, 0.005);
}

static void each_flag_draws_its_own_layer_and_no_other(p2_world_t *world, int broadphase) {
    const uint32_t layers[][2] = {
        {P2_DRAW_JOINTS, P2_COLOR_JOINT}, {P2_DRAW_BOUNDS, P2_COLOR_BOUNDS}, {P2_DRAW_CELLS, P2_COLOR_CELL}};
    EDIT_WORLD(world, edited.broadphase = broadphase);
    add_joint(world, joint_between(world, P2_JOINT_DISTANCE, NO_BODY, add_crate(world, 2, 0), ORIGIN, p2_point(2, 0)));
    for (int i = 0; i < 20; i++) add_crate(world, 2 * i, 5);
    step(world, 2);
    for (int i = 0; i < COUNT_OF(layers); i++) {
        canvas_t canvas = paint(world, layers[i][0]);
        assert_above(canvas.count, 1);
        assert_int_equal(count_color(&canvas, layers[i][1]), canvas.count);
    }
    assert_int_equal(paint(world, 0).count, 0);
    p2_draw_t without_callbacks = p2_draw();
    without_callbacks.flags = 2 * P2_DRAW_ISLANDS - 1;
    assert_ok(p2_world_draw(world, &without_callbacks));
}

static void islands_are_drawn_by_the_solver_that_has_them(p2_world_t *world) {
    add_ground(world);
    add_crate(world, -9, 0.5);
    add_crate(world, 0, 0.5), add_crate(world, 0, 1.5);
    add_crate(world, 9, 0.5);
    set_mass(world, add_crate(world, 9, 1.5), 1000); /* The iterative solver would let it sink into the light one. */
    step(world, 20);
    assert_near(only_mark(world, P2_DRAW_ISLANDS, P2_COLOR_DYNAMIC).from.x, 0, 0.01);
    assert_near(only_mark(world, P2_DRAW_ISLANDS, P2_COLOR_DIRECT).from.x, 9, 0.01);
    canvas_t canvas = paint(world, P2_DRAW_ISLANDS | P2_DRAW_SHAPES);
    assert_int_equal(count_color(&canvas, P2_COLOR_DIRECT), 2 + 1);
    assert_int_equal(count_color(&canvas, P2_COLOR_DYNAMIC), 3 + 1);
    step(world, 120);
    canvas = paint(world, P2_DRAW_ISLANDS);
    assert_int_equal(count_color(&canvas, P2_COLOR_ASLEEP), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(statistics_count_what_the_world_holds_and_did),
        WORLD_TEST(a_contact_at_rest_is_not_collided_again),
        WORLD_TEST(only_fast_bodies_get_continuous_collision),
        WORLD_TEST(shapes_are_drawn_in_place_and_coloured_by_kind),
        WORLD_TEST(a_contact_is_drawn_with_its_normal_depth_and_load),
        WORLD_TEST(islands_are_drawn_by_the_solver_that_has_them),
        VARIANT_TEST(each_flag_draws_its_own_layer_and_no_other, 2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
