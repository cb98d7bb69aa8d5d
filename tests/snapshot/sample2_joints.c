#include "sample2_checks.h"
#include "sample_file.h"

void weld_defs(void **state) {
    stage_t *stage = *state;
    for (uint64_t name = SAMPLE_SPRUNG; name <= SAMPLE_BRACKET; name++) {
        p2_body_id body = find_body(stage, name);
        p2_joint_def_t def, expected = sample_weld(name, body);
        assert_ok(p2_joint_get_def(stage->world, only_joint(stage, body), &def, sizeof def));
        assert_memory_equal(&def, &expected, sizeof def);
    }
}

void linear_spring(void **state) {
    stage_t *stage = *state;
    p2_joint_def_t def = sample_weld(SAMPLE_SPRUNG, find_body(stage, SAMPLE_SPRUNG));
    double rate = 2 * PI * (double)def.linear_hertz;
    for (int32_t i = 0; i < 2; i++) {
        assert_percent(def.target.y - position_of(stage, SAMPLE_SPRUNG).y, SAMPLE_GRAVITY / (rate * rate), 5);
        run_sample(stage, 25);
    }
}

/* Tries ratings, as shares of the load, on a copy. In so short a step, a mean that began from zero would stay far
 * below them. */
static bool bracket_breaks(const stage_t *original, float force, float torque) {
    host_t *host = host_open(NULL);
    assert_ok(p2_world_copy(host->world, original->world));
    p2_body_id body = find_body(&host->stage, SAMPLE_BRACKET);
    p2_joint_def_t def = sample_weld(SAMPLE_BRACKET, body);
    def.break_force = force * SAMPLE_WEIGHT, def.break_torque = torque * SAMPLE_WEIGHT;
    assert_ok(p2_joint_set_def(host->world, only_joint(&host->stage, body), &def));
    assert_ok(p2_world_step(host->world, 0.001f));
    bool is_broken = joint_state_of(&host->stage, SAMPLE_BRACKET).flags & P2_JOINT_BROKEN;
    host_close(host);
    return is_broken;
}

void mean_load(void **state) {
    assert_false(bracket_breaks(*state, 1.2f, 1.2f));
    assert_true(bracket_breaks(*state, 0.8f, 1.2f));
    assert_true(bracket_breaks(*state, 1.2f, 0.8f));
}

/* One went before the save, and one goes after it. */
void lost_joints(void **state) {
    stage_t *stage = *state;
    p2_event_t event = {0};
    run_sample(stage, 1);
    assert_int_equal(count_events(stage->world, P2_EVENT_JOINT_LOST, &event), 1);
    assert_int_equal(event.joint.bits, p2_shape_user_data(stage->world, shape_of(stage, SAMPLE_KEEPER)));
    assert_false(p2_joint_is_valid(stage->world, event.joint));
    assert_int_equal(event.joint_data, SAMPLE_LOST_JOINT_DATA);
    assert_same_id(event.body_a, find_body(stage, SAMPLE_KEEPER));
    assert_int_equal(event.body_b.bits, event.body_a.bits + 1);
    assert_int_equal(event.body_data_a, SAMPLE_KEEPER);
    assert_int_equal(event.body_data_b, SAMPLE_LOST);

    assert_ok(p2_body_destroy(stage->world, find_body(stage, SAMPLE_SPRUNG)));
    run_sample(stage, 1);
    assert_int_equal(count_events(stage->world, P2_EVENT_JOINT_LOST, &event), 1);
    assert_int_equal(event.joint_data, SAMPLE_SPRUNG);
}

typedef struct tint_t {
    p2_shape_id shape;
    uint32_t color;
} tint_t;

static void note_color(void *context, p2_shape_id shape, p2_transform_t transform, const p2_vec2_t *points,
                       int32_t count, float radius, uint32_t color) {
    (void)transform, (void)points, (void)count, (void)radius;
    tint_t *tint = context;
    if (shape.bits == tint->shape.bits) tint->color = color;
}

static bool has_direct_solver(stage_t *stage, uint64_t name) {
    tint_t tint = {.shape = shape_of(stage, name)};
    p2_draw_t draw = p2_draw();
    draw.flags |= P2_DRAW_ISLANDS, draw.piece = note_color, draw.context = &tint;
    assert_ok(p2_world_draw(stage->world, &draw));
    return tint.color == P2_COLOR_DIRECT;
}

void a_rigid_island(void **state) {
    stage_t *stage = *state;
    for (int32_t i = 0; i < 5; i++) {
        assert_percent(joint_state_of(stage, SAMPLE_ANVIL).force.y, SAMPLE_ANVIL_MASS * SAMPLE_GRAVITY, 2);
        assert_near(position_of(stage, SAMPLE_ANVIL).y, sample_bay(SAMPLE_LINK, 0, -3).y, 0.01);
        run_sample(stage, 1);
        assert_true(has_direct_solver(stage, SAMPLE_ANVIL));
    }
}

/* It is known before any step. */
void the_choice_of_solver(void **state) {
    require_caches();
    assert_true(has_direct_solver(*state, SAMPLE_LINK));
    assert_true(has_direct_solver(*state, SAMPLE_ANVIL));
    assert_false(has_direct_solver(*state, SAMPLE_BALL));
}
