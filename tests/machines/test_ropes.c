/* Chains, ropes, pulleys and springs. */
#include "rig.h"

/* It is let go from the horizontal, and comes up as high on the other side. */
static void a_chain_keeps_its_length_under_any_load(rig_t *rig, int variant) {
    const double length = 10;
    rig->material.group = -1;
    p2_body_id last = chain(rig, ORIGIN, p2_point(length, 0), 20);
    p2_body_id load = disc(rig, length, 0, 0.5, pow(100, 1 + variant));
    hinge(rig, last, load, p2_point(length, 0));
    double height = -length;
    for (int steps = steps_in(rig, 4.5); steps > 0; steps--) {
        tick(rig);
        double stretch = 0;
        for (int i = 0; i < rig->hinge_count; i++) stretch += gap_in(rig, rig->hinges[i]);
        assert_below(stretch, 0.001 * length);
        if (position_of(rig, load).x < 0) height = max_or_nan(height, position_of(rig, load).y);
    }
    assert_near(height, 0, 0.03 * length);
}

static const double counterweights[] = {1.5, 10, 1000};

/* 1 kg and a counterweight hang 3 m under pulleys at x = -2 and 2, the former `aside` from straight down. */
static void add_atwood_machine(rig_t *rig, double counterweight, double aside) {
    rig->material.group = -1;
    p2_joint_def_t def = p2_joint_def();
    def.type = P2_JOINT_PULLEY;
    def.body_a = disc(rig, aside - 2, -3, 0.2, 1);
    def.body_b = disc(rig, 2, -3, 0.2, counterweight);
    def.pulley_a = in_units(rig, p2_point(-2, 0));
    def.pulley_b = in_units(rig, p2_point(2, 0));
    assert_ok(p2_joint_def_anchor_at(&def, rig->world, p2_body_position(rig->world, def.body_a),
                                     p2_body_position(rig->world, def.body_b)));
    add_joint(rig->world, def);
}

static double rope_length(const rig_t *rig) {
    return distance_between(position_of(rig, rig->bodies[0]), p2_point(-2, 0)) +
           distance_between(position_of(rig, rig->bodies[1]), p2_point(2, 0));
}

static void a_pulley_accelerates_as_atwood_says(rig_t *rig, int variant) {
    double heavy = counterweights[variant];
    add_atwood_machine(rig, heavy, 0);
    run_for(rig, 0.5);
    assert_percent(velocity_of(rig, rig->bodies[0]).y, 0.5 * GRAVITY * (heavy - 1) / (heavy + 1), 0.5);
}

/* Nothing stops the light body, which reaches its pulley and whips round it. */
static void a_pulley_that_runs_out_keeps_its_length_and_gains_nothing(rig_t *rig, int variant) {
    static const double asides[] = {0, 0.05, 0.2, 0.5};
    double heavy = counterweights[variant % 3];
    add_atwood_machine(rig, heavy, asides[variant / 3]);
    double length = rope_length(rig), energy = total_energy(rig);
    for (int steps = steps_in(rig, 8); steps > 0; steps--) {
        tick(rig);
        assert_below(rope_length(rig), length + 0.1);
        assert_below(total_energy(rig), energy + 0.02 * heavy * GRAVITY * 3);
    }
}

static p2_joint_id tie(const rig_t *rig, p2_body_id a, p2_body_id b, p2_point_t on_a, double length) {
    p2_joint_def_t def = joint_def(rig, P2_JOINT_DISTANCE, a, b, on_a, position_of(rig, b));
    use_limit(&def, 0, length * rig->metre);
    return add_joint(rig->world, def);
}

static void reel_step(const rig_t *rig, p2_joint_id rope, double speed) {
    EDIT_JOINT(rig->world, rope, edited.upper -= (float)(speed * rig->dt * rig->metre));
    tick(rig);
}

static void reel_for(const rig_t *rig, p2_joint_id rope, double speed, double seconds) {
    for (int steps = steps_in(rig, seconds); steps > 0; steps--) reel_step(rig, rope, speed);
}

/* Its limit is lowered before each step. It may lag by one step's worth. */
static void a_rope_is_reeled_in_without_lag(rig_t *rig, int variant) {
    double speed = variant % 2 ? 5 : 1, length = 20;
    p2_body_id climber = disc(rig, 0, -length, 0.3, variant / 2 ? 7000 : 70);
    p2_joint_id rope = tie(rig, NO_BODY, climber, ORIGIN, length);
    reel_for(rig, rope, speed, 1);
    assert_near(-position_of(rig, climber).y, length - speed, speed * rig->dt + 0.01);
}

/* Two jaws, which slide or are hinged 0.4 m above a 1 kg toy, press it with 2 mu N of three times its weight, or of a
 * third. */
static void a_claw_that_is_reeled_in_lifts_what_it_can_grip(rig_t *rig, int variant) {
    bool is_firm = variant % 2, is_hinged = variant / 2;
    double force = (is_firm ? 3 : 1 / 3.0) * GRAVITY / (2 * 0.6) * rig->metre;
    block(rig, 0, -0.5, 0.1, 1, FIXED);
    p2_body_id toy = disc(rig, 0, 0.1, 0.1, 1), hub = block(rig, 0, 0.5, 0.4, 0.1, 2);
    for (int side = -1; side < 2; side += 2) {
        p2_point_t pin = {0.11 * side, 0.5};
        p2_body_id jaw = block(rig, pin.x, 0.25, 0.02, 0.5, 0.3);
        p2_joint_def_t def = joint_def(rig, is_hinged ? P2_JOINT_REVOLUTE : P2_JOINT_PRISMATIC, hub, jaw, pin, pin);
        def.flags |= P2_JOINT_MOTOR, def.motor_speed = (float)(-side * (is_hinged ? 1 : 0.2 * rig->metre));
        def.max_motor_force = (float)force, def.max_motor_torque = (float)(force * 0.4 * rig->metre);
        add_joint(rig->world, def);
    }
    p2_joint_id rope = tie(rig, NO_BODY, hub, p2_point(0, 5), 4.5);
    run_for(rig, 0.5);
    reel_for(rig, rope, 0.5, 1);
    assert_near(position_of(rig, hub).y, 1, 0.02);
    assert_near(position_of(rig, toy).y, is_firm ? 0.6 : 0.1, 0.02);
}

/* Of two 1 kg slabs, the top one is hauled. It drags the other with 0.6 of its weight, and the ground holds that back
 * with twice the weight times sqrt(0.6 mu): 1.2 of it, or 0.15. */
static void a_slab_that_is_hauled_slips_where_friction_is_least(rig_t *rig, int is_icy) {
    set_material(rig->world, ground(rig), is_icy ? 0.01 : 0.6, 0);
    p2_body_id lower = block(rig, 0, 0.1, 4, 0.2, 1), upper = block(rig, 0, 0.3, 1, 0.2, 1);
    p2_joint_id rope = tie(rig, NO_BODY, upper, p2_point(10, 0.3), 10);
    reel_for(rig, rope, 1, 1);
    assert_point(position_of(rig, upper), 1, 0.3, 0.03);
    assert_point(position_of(rig, lower), is_icy, 0.1, 0.03);
}

/* It meets the wall after 0.4 m, and 2 m more are wound in. */
static void a_rope_that_snags_stays_long(rig_t *rig, int variant) {
    ground(rig), block(rig, 1, 5, 0.2, 10, FIXED);
    p2_body_id crate = block(rig, 0, 0.3, 1, 0.6, variant ? 1000 : 10);
    p2_joint_id rope = tie(rig, NO_BODY, crate, p2_point(14, 0.3), 14);
    reel_for(rig, rope, 1, 2.4);
    assert_point(position_of(rig, crate), 0.4, 0.3, 0.005);
}

/* The frame passes through the post, so that only its wheel is caught. */
static void a_wheel_that_snags_stays_on_its_axle(rig_t *rig, int variant) {
    ground(rig);
    p2_body_id wheel = disc(rig, 0, 0.4, 0.4, 10);
    rig->material.group = -1;
    block(rig, 1, 1, 0.2, 2, FIXED);
    p2_body_id frame = block(rig, 0, 0.4, 3, 0.3, variant ? 300 : 30);
    hinge(rig, frame, wheel, p2_point(0, 0.4));
    p2_joint_id rope = tie(rig, NO_BODY, frame, p2_point(14, 0.4), 14);
    for (int steps = steps_in(rig, 3); steps > 0; steps--) {
        reel_step(rig, rope, 2);
        assert_below(widest_gap(rig), 0.005);
    }
    assert_point(position_of(rig, frame), 0.5, 0.4, 0.01);
}

/* It is drawn along the underside of a block, until its centre passes the corner and the rope has a long lever. No
 * corner may move further than twice the rope's lag, which is two steps of 6 cm: 0.24 m on an arm of 0.46 m. */
static void a_load_that_snags_is_not_spun(rig_t *rig, int variant) {
    block(rig, 0.5, 0.5, 1, 1, FIXED);
    p2_body_id load = block(rig, 0.1 + 0.1 * variant, -0.3, 1.4, 0.6, 1);
    p2_joint_id rope = tie(rig, NO_BODY, load, p2_point(0, 0.3), hypot(0.1 + 0.1 * variant, 0.6));
    for (int i = 0; i < 30; i++) {
        double length = state_of(rig->world, rope).coordinate / rig->metre, angle = p2_body_angle(rig->world, load);
        EDIT_JOINT(rig->world, rope, edited.upper = (float)(fmax(length - 0.12, 0.1) * rig->metre));
        tick(rig);
        assert_near(p2_body_angle(rig->world, load), angle,
                    0.24 / 0.46 + fabsf(p2_body_angular_velocity(rig->world, load)) * rig->dt);
    }
}

/* The stones stand up to 18 cm high. A step's travel is the most that it can go into one unseen. */
static void a_log_that_is_hauled_rides_over_stones(rig_t *rig, int variant) {
    ground(rig);
    for (int i = 0; i < 6; i++) {
        p2_body_id stone = block(rig, 2 + i, 0, 0.25, 0.25, FIXED);
        assert_ok(
            p2_body_set_pose(rig->world, stone, in_units(rig, p2_point(2 + i, 0)), (float)(0.37 * variant + 0.61 * i)));
    }
    p2_body_id log = bar(rig, p2_point(-0.5, 0.3), p2_point(0.5, 0.3), 0.3, 10);
    p2_joint_def_t def = joint_def(rig, P2_JOINT_DISTANCE, NO_BODY, log, p2_point(14, 2), p2_point(0.5, 0.3));
    use_limit(&def, 0, def.length);
    p2_joint_id rope = add_joint(rig->world, def);
    for (int steps = steps_in(rig, 3); steps > 0; steps--) {
        reel_step(rig, rope, 2);
        assert_below(deepest_among(rig, 8), 2 * rig->dt);
    }
    assert_above(position_of(rig, log).x, 5.9);
}

/* The fingers are so thin that their swing is a fast one, and each step winds in over half their thickness. */
static void a_swinging_claw_is_reeled_in_without_lag(rig_t *rig, int variant) {
    p2_body_id hub = block(rig, 0, 0, 0.2, 0.1, 2);
    for (int side = -1; side < 2; side += 2) {
        p2_point_t pin = {0.09 * side, -0.05};
        hinge(rig, hub, bar(rig, pin, p2_point(0.19 * side, -0.35), 0.012, 0.25), pin);
    }
    p2_joint_id rope = tie(rig, NO_BODY, hub, p2_point(0, 3), 3);
    set_velocity(rig, hub, 1 + variant, 0);
    for (int step = 1; step <= steps_in(rig, 2); step++) {
        reel_step(rig, rope, 0.8);
        assert_below(state_of(rig->world, rope).coordinate / rig->metre, 3 - 0.8 * rig->dt * step + 0.005);
    }
}

/* A bag of 14 hinged bars hangs from a hook. Its 32 balls are too many for the direct solver, and all rise with it. */
static void a_heap_in_a_bag_is_reeled_in_whole(rig_t *rig, int variant) {
    enum { LINKS = 14, BALLS = 32 };
    double speed = variant ? 2 : 0.5, length = 10;
    p2_point_t at_hook = {0, 2}, end = {-1.2, 0};
    p2_body_id hook = disc(rig, at_hook.x, at_hook.y, 0.15, 30), last = NO_BODY;
    p2_joint_id rope = tie(rig, NO_BODY, hook, p2_point(0, at_hook.y + length), length);
    for (int i = 1; i <= LINKS; i++) {
        p2_point_t start = end;
        end = p2_point(-1.2 * cos(PI * i / LINKS), -1.2 * sin(PI * i / LINKS));
        p2_body_id link = bar(rig, start, end, 0.03, 1);
        if (i > 1) hinge(rig, last, link, start);
        if (i == 1 || i == LINKS) rod(rig, hook, link, at_hook, i == 1 ? start : end);
        last = link;
    }
    const p2_body_id *balls = rig->bodies + rig->body_count;
    for (int i = 0; i < BALLS; i++) disc(rig, 0.2 * (i % 8) - 0.7, 0.2 * floor(i / 8.0) - 0.7, 0.09, 4);
    run_for(rig, 3);
    reel_for(rig, rope, speed, 2);
    assert_near(position_of(rig, hook).y, at_hook.y + 2 * speed, 0.1);
    for (int i = 0; i < BALLS; i++)
        for (int j = 0; j < i; j++)
            assert_above(p2_length(p2_point_sub(position_of(rig, balls[i]), position_of(rig, balls[j]))), 0.18 - 0.02);
}

/* A skip of 48 stones hangs on two ropes, and one is wound in until it tilts by about 30 degrees. */
static void a_heap_in_a_skip_is_tipped_with_it(rig_t *rig, int variant) {
    enum { STONES = 48 };
    double length = 13.6;
    (void)variant;
    p2_body_id skip = block(rig, 0, 0, 2, 0.1, 200);
    p2_joint_id ropes[2];
    for (int i = 0; i < 2; i++) {
        double x = 2 * i - 1;
        p2_geometry_t wall = p2_box((float)(0.1 * rig->metre), (float)(1.4 * rig->metre));
        wall.center = p2_scale(p2_vec2((float)x, 0.7f), (float)rig->metre);
        add_shape(rig->world, skip, wall);
        p2_joint_def_t def = joint_def(rig, P2_JOINT_DISTANCE, NO_BODY, skip, p2_point(x, 15), p2_point(x, 1.4));
        use_limit(&def, 0, length * rig->metre);
        ropes[i] = add_joint(rig->world, def);
    }
    for (int i = 0; i < STONES; i++) {
        double size = 0.12 + 0.035 * (i * 7 % 5);
        block(rig, 0.28 * (i % 6) - 0.75 + 0.1 * (i / 6 % 2), 0.25 + 0.28 * floor(i / 6.0), size, size,
              500 * size * size);
    }
    run_for(rig, 5);
    for (int steps = steps_in(rig, 1.5); steps > 0; steps--) {
        reel_step(rig, ropes[0], 0.7);
        p2_contact_t contacts[STONES];
        int32_t count;
        assert_ok(p2_body_contacts(rig->world, skip, contacts, sizeof *contacts, STONES, &count));
        while (count--) assert_below(contacts[count].penetration / rig->metre, 0.03);
    }
    assert_percent(p2_body_angle(rig->world, skip), -asin(0.7 * 1.5 / 2), 5);
}

/* The balls are drawn in about their centre of mass, and that gives them no speed. */
static void a_rope_that_is_made_too_short_throws_nothing(rig_t *rig, int variant) {
    static const double distances[] = {1.2, 5, 20};
    double apart = distances[variant % 3], mass = variant < 3 ? 1 : 100, center = apart * mass / (1 + mass);
    no_gravity(rig->world);
    p2_body_id a = disc(rig, 0, 0, 0.1, 1), b = disc(rig, apart, 0, 0.1, mass);
    p2_joint_id rope = tie(rig, a, b, ORIGIN, 1);
    if (variant % 2) EDIT_JOINT(rig->world, rope, edited.flags |= P2_JOINT_COLLIDE);
    assert_below(peak_over(rig, 10, top_speed), 0.05);
    assert_point(position_of(rig, a), center - mass / (1 + mass), 0, 0.01);
    assert_point(position_of(rig, b), center + 1 / (1 + mass), 0, 0.01);
}

static void an_undamped_spring_keeps_its_amplitude(rig_t *rig, int variant) {
    static const double frequencies[] = {0.5, 2, 5, 10};
    double hertz = frequencies[variant];
    no_gravity(rig->world);
    p2_body_id bob = disc(rig, 2.5, 0, 0.2, 1);
    p2_joint_def_t def = joint_def(rig, P2_JOINT_DISTANCE, NO_BODY, bob, ORIGIN, p2_point(2.5, 0));
    def.length = (float)(2 * rig->metre);
    use_spring(&def, hertz, 0);
    add_joint(rig->world, def);
    run_for(rig, 10 / hertz);
    assert_percent(hypot(position_of(rig, bob).x - 2, velocity_of(rig, bob).x / (2 * PI * hertz)), 0.5, 10);
}

/* A plank hangs by one end, and is let go level with its spring. It tumbles, and has no energy to rise above that. */
static void a_spring_off_the_center_of_mass_gains_no_energy(rig_t *rig, int variant) {
    p2_body_id plank = block(rig, 1, 0, 0.6, 0.1, 1);
    p2_joint_def_t def = joint_def(rig, P2_JOINT_DISTANCE, NO_BODY, plank, ORIGIN, p2_point(0.7, 0));
    use_spring(&def, 1 + variant % 2, 0.002 * (variant >> 1));
    add_joint(rig->world, def);
    if (variant == 0) add_joint(rig->world, def); /* a loop, for the direct solver */
    assert_below(peak_over(rig, 60, total_energy), 0.02 * GRAVITY);
}

/* A bar is let go level, and ends by hanging from one end, where the spring pulls through its centre. */
static void a_spring_with_little_damping_sags_as_stated(rig_t *rig, int variant) {
    p2_body_id plank = block(rig, 0.3, -1, 0.6, 0.1, 1);
    EDIT_BODY(rig->world, plank, edited.linear_damping = edited.angular_damping = 2);
    p2_joint_def_t def = joint_def(rig, P2_JOINT_DISTANCE, NO_BODY, plank, ORIGIN, p2_point(0, -1));
    use_spring(&def, 1, 0.01 * variant);
    add_joint(rig->world, def);
    run_for(rig, 10);
    assert_percent(-1.3 - position_of(rig, plank).y, GRAVITY / pow(2 * PI, 2), 3);
}

static void a_body_on_a_slack_rope_passes_its_anchor(rig_t *rig, int variant) {
    no_gravity(rig->world);
    p2_body_id ball = disc(rig, -1.1, 0.005 * (variant >> 1), 0.1, 1);
    p2_joint_def_t def = joint_def(rig, P2_JOINT_DISTANCE, NO_BODY, ball, ORIGIN, position_of(rig, ball));
    use_limit(&def, 0, 5 * rig->metre);
    def.break_force = variant % 2 ? 1e9f : 0; /* for the direct solver */
    add_joint(rig->world, def);
    set_velocity(rig, ball, 20, 0);
    run_for(rig, 0.1);
    assert_percent(velocity_of(rig, ball).x, 20, 0.1);
}

int main(void) {
    const rig_test_t tests[] = {
        RIG_TEST(a_chain_keeps_its_length_under_any_load, 3, EVERY_SETTING),
        RIG_TEST(a_pulley_accelerates_as_atwood_says, 3, EVERY_SETTING),
        RIG_TEST(a_pulley_accelerates_as_atwood_says, 3, EVERY_SETTING | IN_LANES),
        RIG_TEST(a_pulley_that_runs_out_keeps_its_length_and_gains_nothing, 12, EVERY_SETTING),
        RIG_TEST(a_rope_is_reeled_in_without_lag, 4, EVERY_SETTING),
        RIG_TEST(a_claw_that_is_reeled_in_lifts_what_it_can_grip, 4, EVERY_SETTING),
        RIG_TEST(a_slab_that_is_hauled_slips_where_friction_is_least, 2, EVERY_SETTING),
        RIG_TEST(a_rope_that_snags_stays_long, 2, EVERY_SETTING),
        RIG_TEST(a_wheel_that_snags_stays_on_its_axle, 2, EVERY_SETTING),
        RIG_TEST(a_load_that_snags_is_not_spun, 6, STANDARD | IN_PIXELS),
        RIG_TEST(a_log_that_is_hauled_rides_over_stones, 4, STANDARD | IN_PIXELS),
        RIG_TEST(a_swinging_claw_is_reeled_in_without_lag, 3, FEW_SETTINGS),
        RIG_TEST(a_heap_in_a_bag_is_reeled_in_whole, 2, FEW_SETTINGS),
        RIG_TEST(a_heap_in_a_skip_is_tipped_with_it, 1, STANDARD | IN_PIXELS),
        RIG_TEST(a_rope_that_is_made_too_short_throws_nothing, 5, EVERY_SETTING),
        RIG_TEST(an_undamped_spring_keeps_its_amplitude, 4, EVERY_SETTING),
        RIG_TEST(an_undamped_spring_keeps_its_amplitude, 4, EVERY_SETTING | IN_LANES),
        RIG_TEST(a_spring_off_the_center_of_mass_gains_no_energy, 6, EVERY_SETTING),
        RIG_TEST(a_spring_with_little_damping_sags_as_stated, 2, EVERY_SETTING),
        RIG_TEST(a_body_on_a_slack_rope_passes_its_anchor, 4, EVERY_SETTING),
    };
    return run_rig_tests(tests, COUNT_OF(tests));
}
