/* Categories, masks and groups, and the filter and pre-solve callbacks. */
#include "tally.h"

#define TOP_BIT (1ULL << 63)

typedef struct filter_case_t {
    uint64_t category[2];
    uint64_t mask[2];
    int32_t group[2];
    bool collides;
} filter_case_t;

static const filter_case_t filter_cases[] = {
    {{TOP_BIT, 1ULL << 32}, {1ULL << 32, TOP_BIT}, {0, 0}, true},
    {{TOP_BIT, 1}, {1, ~TOP_BIT}, {0, 0}, false},
    {{1, 2}, {1, 1}, {0, 0}, false},
    {{1, 1}, {1, 1}, {-3, -3}, false},
    {{1, 1}, {1, 1}, {-3, -4}, true},
    {{1, 1}, {0, 0}, {3, 3}, true},
    {{0, 0}, {0, 0}, {3, 3}, true},
    {{1, 1}, {0, 0}, {3, 4}, false},
};

static bool lands(p2_world_t *world, p2_body_id body) {
    step(world, 60);
    return p2_body_position(world, body).y > 0;
}

static void masks_and_groups_decide_what_collides(p2_world_t *world, int variant) {
    const filter_case_t *pair = &filter_cases[variant];
    const p2_body_id bodies[] = {add_ground(world), add_crate(world, 0, 1)};
    for (int i = 0; i < 2; i++)
        EDIT_SHAPE(world, shape_of(world, bodies[i]), edited.category = pair->category[i], edited.mask = pair->mask[i],
                   edited.group = pair->group[i]);
    assert_int_equal(lands(world, bodies[1]), pair->collides);
}

typedef struct gate_t {
    bool open;
    int calls;
    uint64_t asked_about;
} gate_t;

static bool ask_gate(void *context, p2_shape_id a, p2_shape_id b) {
    gate_t *gate = context;
    gate->calls++;
    gate->asked_about = a.bits ^ b.bits;
    return gate->open;
}

static void the_filter_callback_is_asked_only_about_flagged_pairs_that_pass(p2_world_t *world) {
    gate_t gate = {.open = false};
    EDIT_WORLD(world, edited.filter = ask_gate, edited.filter_context = &gate);
    p2_body_id ground = add_ground(world);
    p2_body_id plain = add_crate(world, 0, 1);
    p2_shape_id masked = shape_of(world, add_crate(world, 3, 1));
    EDIT_SHAPE(world, masked, edited.flags = P2_SHAPE_FILTER_CALLBACK, edited.mask = 0);
    assert_true(lands(world, plain));
    assert_int_equal(gate.calls, 0);

    p2_body_id flagged = add_crate(world, 6, 1);
    add_shape_flags(world, flagged, P2_SHAPE_FILTER_CALLBACK);
    assert_false(lands(world, flagged));
    assert_int_equal(gate.asked_about, shape_of(world, ground).bits ^ shape_of(world, flagged).bits);
}

static void changing_a_shape_asks_the_filter_callback_again(p2_world_t *world) {
    gate_t gate = {.open = true};
    EDIT_WORLD(world, edited.filter = ask_gate, edited.filter_context = &gate);
    p2_body_id ground = add_ground(world);
    add_shape_flags(world, ground, P2_SHAPE_FILTER_CALLBACK);
    p2_body_id crate = add_crate(world, 0, 1);
    assert_true(lands(world, crate));
    gate.open = false;
    EDIT_SHAPE(world, shape_of(world, ground), edited.user_data = 1);
    assert_false(lands(world, crate));
}

static void the_filter_callback_also_lets_a_fast_body_through(p2_world_t *world, int open) {
    gate_t gate = {.open = open};
    EDIT_WORLD(world, edited.filter = ask_gate, edited.filter_context = &gate);
    add_shape_flags(world, add_ground(world), P2_SHAPE_FILTER_CALLBACK);
    p2_body_id ball = add_ball(world, 0, 10, 0.1);
    launch(world, ball, 0, -400);
    assert_int_equal(lands(world, ball), open);
    if (!open) assert_percent(p2_body_velocity(world, ball).y, -410, 0.1);
}

typedef struct meddler_t {
    int calls;
    p2_contact_t seen;
    p2_contact_t wanted;
} meddler_t;

static void meddle(void *context, p2_contact_t *contact) {
    meddler_t *meddler = context;
    meddler->calls++;
    meddler->seen = *contact;
    contact->flags |= meddler->wanted.flags;
    contact->friction = meddler->wanted.friction;
    contact->restitution = meddler->wanted.restitution;
    contact->surface_speed = meddler->wanted.surface_speed;
}

static p2_body_id add_meddled_crate(p2_world_t *world, meddler_t *meddler, double y) {
    EDIT_WORLD(world, edited.pre_solve = meddle, edited.pre_solve_context = meddler);
    add_ground(world);
    p2_body_id crate = add_crate(world, 0, y);
    add_shape_flags(world, crate, P2_SHAPE_PRE_SOLVE);
    return crate;
}

static void pre_solve_runs_in_every_step_for_each_awake_contact_that_asked(p2_world_t *world) {
    meddler_t meddler = {.wanted.friction = 0.1f};
    add_meddled_crate(world, &meddler, 0.5);
    add_crate(world, 5, 0.5);
    step(world, 20);
    assert_int_equal(meddler.calls, 20);
    assert_near(meddler.seen.friction, 0.6, 1e-6);
    assert_near(fabsf(meddler.seen.normal.y), 1, 1e-5);
    assert_int_equal(meddler.seen.point_count, 2);
    step_until_asleep(world);
    meddler.calls = 0;
    step(world, 5);
    assert_int_equal(meddler.calls, 0);
}

static void pre_solve_disables_a_contact_for_one_step(p2_world_t *world) {
    meddler_t meddler = {0};
    p2_body_id crate = add_meddled_crate(world, &meddler, 0.5);
    step(world, 5);
    meddler.wanted.flags = P2_CONTACT_DISABLED;
    step(world, 1);
    assert_percent(p2_body_velocity(world, crate).y, -GRAVITY * DT, 2);
    meddler.wanted.flags = 0;
    assert_true(lands(world, crate));
}

static void pre_solve_can_let_a_fast_body_through(p2_world_t *world) {
    meddler_t meddler = {.wanted.flags = P2_CONTACT_DISABLED};
    p2_body_id crate = add_meddled_crate(world, &meddler, 10);
    launch(world, crate, 0, -200);
    assert_false(lands(world, crate));
    assert_percent(p2_body_velocity(world, crate).y, -210, 0.1);
}

static void pre_solve_can_make_a_belt(p2_world_t *world) {
    meddler_t meddler = {.wanted = {.friction = 0.2f, .surface_speed = 5}};
    p2_body_id crate = add_meddled_crate(world, &meddler, 0.5);
    step(world, 60);
    assert_percent(p2_body_velocity(world, crate).x, 0.2 * GRAVITY, 2);
}

static void pre_solve_can_make_a_trampoline(p2_world_t *world, int fast) {
    double speed = fast ? 200 : 5;
    no_gravity(world);
    meddler_t meddler = {.wanted.restitution = 0.5f};
    p2_body_id crate = add_meddled_crate(world, &meddler, 5);
    launch(world, crate, 0, -speed);
    step(world, 60);
    assert_percent(p2_body_velocity(world, crate).y, speed / 2, 1);
}

static void pre_solve_values_out_of_range_are_ignored(p2_world_t *world) {
    meddler_t meddler = {.wanted = {.friction = -1, .restitution = 7, .surface_speed = NAN}};
    p2_body_id crate = add_meddled_crate(world, &meddler, 0.5);
    launch(world, crate, 6, 0);
    step_until_asleep(world);
    assert_point(p2_body_position(world, crate), 3, 0.5, 0.03);
}

static void disable_ghosts(void *context, p2_contact_t *contact) {
    (void)context;
    if (contact->body_data_a || contact->body_data_b) contact->flags |= P2_CONTACT_DISABLED;
}

static p2_body_id add_watched_slider(p2_world_t *world, double y, double speed) {
    EDIT_WORLD(world, edited.pre_solve = disable_ghosts);
    p2_body_id slider = add_crate(world, 1, y);
    add_body_flags(world, slider, P2_BODY_LOCK_ROTATION);
    add_shape_flags(world, slider, P2_SHAPE_PRE_SOLVE);
    set_material(world, slider, 0, 0);
    launch(world, slider, speed, 0);
    return slider;
}

/* Odd variants are on a chain, and even ones on separate boxes. */
static void pre_solve_leaves_a_floor_seamless(p2_world_t *world, int variant) {
    double speed = 1 + 0.7 * variant;
    p2_vec2_t points[40];
    for (int i = 0; i < COUNT_OF(points); i++) {
        points[i] = p2_vec2(i, 0);
        if (variant % 2 == 0) add_box(world, P2_BODY_STATIC, i, -0.5, 1, 1);
    }
    if (variant % 2) add_shape(world, add_body(world, P2_BODY_STATIC, 0, 0), p2_chain(points, COUNT_OF(points), 0));
    p2_body_id slider = add_watched_slider(world, 0.5, speed);
    step(world, 120);
    assert_vec(p2_body_velocity(world, slider), speed, 0, 0.02);
}

static void a_disabled_tile_does_not_hide_its_neighbours_side(p2_world_t *world) {
    p2_body_id ghost = add_box(world, P2_BODY_STATIC, 0, -1, 6, 2);
    EDIT_BODY(world, ghost, edited.user_data = 1);
    add_box(world, P2_BODY_STATIC, 4, -1, 2, 2);
    p2_body_id slider = add_watched_slider(world, 0.49, 10);
    step(world, 15);
    assert_near(p2_body_position(world, slider).x, 2.5, 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VARIANT_TEST(masks_and_groups_decide_what_collides, COUNT_OF(filter_cases)),
        WORLD_TEST(the_filter_callback_is_asked_only_about_flagged_pairs_that_pass),
        WORLD_TEST(changing_a_shape_asks_the_filter_callback_again),
        VARIANT_TEST(the_filter_callback_also_lets_a_fast_body_through, 2),
        WORLD_TEST(pre_solve_runs_in_every_step_for_each_awake_contact_that_asked),
        WORLD_TEST(pre_solve_disables_a_contact_for_one_step),
        WORLD_TEST(pre_solve_can_let_a_fast_body_through),
        WORLD_TEST(pre_solve_can_make_a_belt),
        VARIANT_TEST(pre_solve_can_make_a_trampoline, 2),
        WORLD_TEST(pre_solve_values_out_of_range_are_ignored),
        VARIANT_TEST(pre_solve_leaves_a_floor_seamless, 20),
        WORLD_TEST(a_disabled_tile_does_not_hide_its_neighbours_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
