/* Nothing passes through anything, however it comes by its speed. */
#include "props.h"

/* The origin is within the body's hull, so it is above the floor for as long as the body is. */
static void stays_above_the_floor(const rig_t *rig, p2_body_id body, double seconds) {
    for (int steps = steps_in(rig, seconds); steps > 0; steps--) {
        tick(rig);
        assert_above(position_of(rig, body).y, 0);
    }
    assert_above(bottom_of(rig, body), -MAX_SINKING);
}

static void a_thrown_body_stays_above_a_thin_floor(rig_t *rig, int variant) {
    static const double speeds[] = {15, 70, 250};
    take_t take = take_of(variant);
    missile_t kind = choose(&take, MISSILE_KINDS);
    floor_t floor = choose(&take, FLOOR_KINDS);
    double speed = speeds[variant % 3];
    rig->material.restitution = variant % 5 < 3 ? 0 : 0.8f;
    if (!take.is_reversed) thin_floor(rig, floor);
    p2_body_id body = missile(rig, kind, take.phase, 1.1 + take.phase * speed * rig->dt, variant);
    if (take.is_reversed) thin_floor(rig, floor);
    shoot(rig, body, take, 0.3 * speed * sin(variant), -speed);
    set_spin(rig, body, (variant % 7 - 3) * 15);
    stays_above_the_floor(rig, body, 0.3);
}

/* It is at rest when the step begins, and a force gives it 60 or 280 m/s by the end. */
static void a_body_flung_by_a_force_stays_above_a_thin_floor(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    missile_t kind = choose(&take, MISSILE_KINDS);
    double speed = take.is_reversed ? 60 : 280;
    thin_floor(rig, variant % 5);
    p2_body_id body = missile(rig, kind, 0, 0, variant);
    teleport(rig->world, body, 0, (0.01 + 0.4 * take.phase * speed * rig->dt - bottom_of(rig, body)) * rig->metre);
    shoot(rig, body, take, 0, 0);
    push(rig, body, 0, -speed / rig->dt);
    tick(rig);
    push(rig, NO_BODY, 0, 0);
    stays_above_the_floor(rig, body, 0.2);
}

/* Equal masses that meet dead centre and do not bounce share the force's impulse equally. */
static void a_ball_flung_by_a_force_carries_another_along(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    double speed = take.kind ? 280 : 60, side = take.is_reversed ? -1 : 1;
    in_smooth_space(rig, 0);
    p2_body_id balls[] = {disc(rig, 0, 0, 0.05, 1), disc(rig, 0.11 + take.phase * speed * rig->dt, 0, 0.05, 1)};
    shoot(rig, balls[take.is_reversed], take, 0, 0);
    push(rig, balls[take.is_reversed], side * speed / rig->dt, 0);
    tick(rig);
    push(rig, NO_BODY, 0, 0);
    run_for(rig, 0.1);
    assert_above(position_of(rig, balls[1]).x - position_of(rig, balls[0]).x, 0.1 - MAX_SINKING);
    for (int i = 0; i < 2; i++) assert_point(velocity_of(rig, balls[i]), side * speed / 2, 0, 0.01 * speed);
}

/* From rest, 5 kN would take it 0.7 m in a sixtieth of a second. */
static void a_ram_driven_by_a_motor_stalls_on_a_thin_floor(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    thin_floor(rig, take.kind);
    p2_body_id ram = block(rig, 0.3, 0.1 + 0.5 * take.phase, 0.1, 0.1, 1);
    shoot(rig, ram, take, 0, 0);
    p2_joint_def_t slide = joint_at_body(rig->world, P2_JOINT_PRISMATIC, NO_BODY, ram);
    slide.axis = p2_vec2(0, -1);
    use_motor(&slide, 100 * rig->metre, 5000 * rig->metre);
    add_joint(rig->world, slide);
    stays_above_the_floor(rig, ram, 0.3);
    assert_near(bottom_of(rig, ram), 0, MAX_SINKING);
}

#define FLIPPER_SPIN 30.0
#define FLIPPER_RADIUS 0.007
#define PINBALL_RADIUS 0.0135

/* It is 8 cm long, and sweeps one radian about the origin. The motor has it up to speed, ball and all, in a tenth. */
static void fire_flipper(rig_t *rig, bool has_motor) {
    p2_body_id flipper = empty_body(rig, has_motor ? P2_BODY_DYNAMIC : P2_BODY_KINEMATIC, 0, 0, 0.06);
    attach(rig, flipper, p2_capsule(p2_vec2(0, 0), p2_vec2(0.08f, 0), FLIPPER_RADIUS));
    if (!has_motor) {
        assert_ok(p2_body_set_target(rig->world, flipper, ORIGIN, 1, 1 / FLIPPER_SPIN));
        return;
    }
    p2_joint_def_t pivot = joint_at_body(rig->world, P2_JOINT_REVOLUTE, NO_BODY, flipper);
    use_limit(&pivot, 0, 1);
    use_motor(&pivot, FLIPPER_SPIN, 3 * rig->metre * rig->metre);
    add_joint(rig->world, pivot);
}

/* A dead ball is carried at the speed of the place that it touches, and gains more as it slides outward. */
static void a_flipper_strikes_every_ball_in_its_arc(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    bool has_motor = choose(&take, 2);
    double along = 0.03 + 0.015 * take.kind, bearing = 0.5 * take.phase, above = FLIPPER_RADIUS + PINBALL_RADIUS;
    p2_vec2_t place = p2_rotate(p2_rot(bearing), p2_vec2(along, above));
    in_smooth_space(rig, 0);
    if (!take.is_reversed) fire_flipper(rig, has_motor);
    p2_body_id ball = disc(rig, place.x, place.y, PINBALL_RADIUS, 0.08);
    if (take.is_reversed) fire_flipper(rig, has_motor);
    shoot(rig, ball, take, 0, 0);
    run_for(rig, 0.1);
    assert_above(speed_of(rig, ball), 0.99 * FLIPPER_SPIN * along);
    assert_above(velocity_of(rig, ball).y, 0);
}

/* A metre square inside, with walls of 4 cm. */
static p2_body_id jar(rig_t *rig) {
    p2_body_id body = empty_body(rig, P2_BODY_KINEMATIC, 0, 0, FIXED);
    for (int side = -1; side <= 1; side += 2) {
        attach_box(rig, body, side * 0.52, 0, 0.04, 1.08);
        attach_box(rig, body, 0, side * 0.52, 1, 0.04);
    }
    return body;
}

static void assert_all_within(const rig_t *rig, p2_point_t center, double reach) {
    for (int i = 0; i < rig->body_count; i++) {
        assert_near(position_of(rig, rig->bodies[i]).x, center.x, reach);
        assert_near(position_of(rig, rig->bodies[i]).y, center.y, reach);
    }
}

/* At up to 6 m/s, a wall moves by two beads in a sixtieth of a second. */
static void beads_stay_in_a_shaken_jar(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    rig->material.restitution = 0.5f * (float)take.kind;
    p2_body_id walls = jar(rig);
    for (int row = 0; row < 8; row++)
        for (int column = 0; column < 15; column++) {
            p2_body_id bead = disc(rig, 0.06 * (column - 7) + 0.02 * take.phase, 0.06 * row - 0.45,
                                   0.022 + 0.002 * (column % 3), 0.01);
            shoot(rig, bead, take, 0, 0);
        }
    for (int i = 0; i < steps_in(rig, 1.5); i++) {
        set_velocity(rig, walls, 6 * cos(16 * i * rig->dt), 5 * sin(13 * i * rig->dt));
        tick(rig);
        assert_all_within(rig, position_of(rig, walls), 0.5);
    }
}

/* Up to 40% of the way from its lowest point to its origin is under the surface, but not a disc's centre. */
static void a_body_sunk_in_a_thin_floor_comes_out_on_top(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    missile_t kind = choose(&take, MISSILE_KINDS);
    if (!take.is_reversed) thin_floor(rig, take.kind);
    p2_body_id body = missile(rig, kind, 0, 0, variant);
    if (take.is_reversed) thin_floor(rig, take.kind);
    double height = -bottom_of(rig, body), depth = (0.4 - 0.3 * take.phase) * height;
    if (kind == TWO_DISCS) depth = fmin(depth, 0.035);
    teleport(rig->world, body, take.phase * rig->metre, (height - depth) * rig->metre);
    shoot(rig, body, take, 0, 0);
    run_for(rig, 1);
    assert_above(bottom_of(rig, body), -MAX_SINKING);
}

/* Three courses of blocks, on one body or on one each. The centre is under the surface, on or beside a join. */
static void a_body_sunk_in_flush_blocks_comes_out_on_top(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    bool is_round = choose(&take, 2);
    p2_body_id wall = empty_body(rig, take.is_reversed ? P2_BODY_KINEMATIC : P2_BODY_STATIC, 0, 0, FIXED);
    for (int row = 0; row < 3; row++)
        for (int column = -4; column < 4; column++) {
            if (take.is_bullet) attach_box(rig, wall, 0.8 * column + 0.4, -0.8 * row - 0.4, 0.8, 0.8);
            else block(rig, 0.8 * column + 0.4, -0.8 * row - 0.4, 0.8, 0.8, FIXED);
        }
    double x = 0.09 * take.kind, y = -0.2 * take.phase;
    p2_body_id body = is_round ? disc(rig, x, y, 0.2, 1) : block(rig, x, y, 0.4, 0.4, 1);
    run_for(rig, 1.5);
    assert_near(bottom_of(rig, body), 0, MAX_SINKING);
}

/* A hammer and four plates on a line, with a wall at each end. */
static void fast_bodies_keep_their_order(rig_t *rig, int variant) {
    enum { COUNT = 5 };
    take_t take = take_of(variant);
    in_smooth_space(rig, 0.5 * choose(&take, 3));
    double speed = choose(&take, 2) ? 150 : 25, hammer_mass = take.kind ? 20 : 1;
    pen(rig, 12, 4);
    p2_body_id row[COUNT];
    for (int made = 0; made < COUNT; made++) {
        int i = take.is_reversed ? COUNT - 1 - made : made;
        row[i] = i ? block(rig, 0.15 * i, 0, 0.06, 1, 1) : block(rig, -1 - 3 * take.phase, 0, 0.2, 0.5, hammer_mass);
        add_body_flags(rig->world, row[i], P2_BODY_LOCK_ROTATION);
    }
    shoot(rig, row[0], take, speed, 0);
    for (int steps = steps_in(rig, 0.6); steps > 0; steps--) {
        tick(rig);
        assert_all_within(rig, ORIGIN, 6);
        for (int i = 1; i < COUNT; i++) assert_above(position_of(rig, row[i]).x - position_of(rig, row[i - 1]).x, 0);
    }
}

/* 1 kg on 3 kg: the plate leaves at (1 + e) v / 4, and the pellet at (1 - 3 e) v / 4. */
static void a_sleeping_body_takes_the_whole_blow(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    double restitution = 0.5 * choose(&take, 3), speed = take.kind ? 280 : 30;
    in_smooth_space(rig, restitution);
    p2_body_id plate = block(rig, 0, 0, 0.04, 1, 3);
    run_for(rig, 1);
    assert_false(p2_body_is_awake(rig->world, plate));
    p2_body_id pellet = missile(rig, PELLET, -0.05 - take.phase * speed * rig->dt, 0, 0);
    shoot(rig, pellet, take, speed, 0);
    run_for(rig, 0.1);
    assert_point(velocity_of(rig, plate), (1 + restitution) * speed / 4, 0, 0.01 * speed);
    assert_point(velocity_of(rig, pellet), (1 - 3 * restitution) * speed / 4, 0, 0.01 * speed);
    assert_below(position_of(rig, pellet).x, position_of(rig, plate).x);
}

/* It comes straight down on the middle of a column, whose top box must stay under it. */
static void a_shot_into_a_large_pile_stops_at_its_top(rig_t *rig, int variant) {
    enum { COLUMNS = 25, ROWS = 12 };
    take_t take = take_of(variant);
    double speed = take.kind ? 280 : 60;
    pen(rig, 10, 10);
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++) block(rig, 0.4 * column - 4.8, 0.4 * row - 4.8, 0.4, 0.4, 2);
    p2_body_id top = rig->bodies[(ROWS - 1) * COLUMNS + COLUMNS / 2];
    run_for(rig, take.is_reversed ? 1 : 0.1);
    p2_body_id shot = disc(rig, 0, 0.5 + 4 * take.phase, 0.03, 0.1);
    shoot(rig, shot, take, 0, -speed);
    double shot_energy = 0.1 * speed * speed / 2, energy = total_energy(rig);
    for (int steps = steps_in(rig, 0.3); steps > 0; steps--) {
        tick(rig);
        assert_all_within(rig, ORIGIN, 5);
        assert_above(position_of(rig, shot).y, position_of(rig, top).y);
        assert_below(total_energy(rig), energy + MAX_ENERGY_GAIN * shot_energy);
    }
    assert_above(bottom_of(rig, shot) - position_of(rig, top).y, 0.2 - MAX_SINKING);
}

/* The mallet is drawn back, and then swung at a puck that comes to meet it. */
static void a_mallet_on_a_spring_never_swallows_a_puck(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    in_smooth_space(rig, 0.85);
    p2_body_id puck = disc(rig, 0, 0.4 + 0.2 * take.phase, 0.032, 0.03), mallet = disc(rig, 0, 0, 0.05, 0.2);
    shoot(rig, puck, take, 0, -9);
    p2_joint_def_t hand = joint_at_body(rig->world, P2_JOINT_TARGET, NO_BODY, mallet);
    hand.spring_hertz = 5.0f * (float)(1 + take.kind);
    p2_joint_id joint = add_joint(rig->world, hand);
    for (int i = 0; i < steps_in(rig, 0.2); i++) {
        assert_ok(p2_joint_set_target(rig->world, joint, in_units(rig, p2_point(0, i * rig->dt < 0.03 ? -0.1 : 0.5))));
        tick(rig);
        assert_above(position_of(rig, puck).y - position_of(rig, mallet).y, 0.082 - MAX_SINKING);
    }
}

static void a_paddle_pushes_a_ball_past_its_speed_cap(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    in_smooth_space(rig, 0.9);
    p2_body_id paddle = empty_body(rig, P2_BODY_KINEMATIC, 0, -0.2 - 0.1 * take.phase, 0);
    attach_box(rig, paddle, 0, 0, 0.5, 0.04);
    p2_body_id ball = disc(rig, 0, 0, 0.032, 0.03);
    EDIT_BODY(rig->world, ball, edited.max_speed = (float)(5 * rig->metre));
    set_velocity(rig, paddle, 0, 5.5 + take.kind);
    for (int i = 0; i < steps_in(rig, 0.4); i++) {
        tick(rig);
        assert_above(position_of(rig, ball).y - position_of(rig, paddle).y, 0.02);
    }
}

/* The shots stop at the door, where later ones knock them about. Its limit holds it shut, and they come well within
 * its ends. */
static void a_hail_of_shots_stays_before_a_shut_door(rig_t *rig, int variant) {
    no_gravity(rig->world);
    p2_body_id door = block(rig, 0, 0, variant % 2 ? 0.06 : 0.2, 40, 4000);
    p2_joint_def_t def = joint_def(rig, P2_JOINT_REVOLUTE, NO_BODY, door, p2_point(0, -20), p2_point(0, -20));
    def.flags = P2_JOINT_LIMIT, def.upper = 1.5f;
    add_joint(rig->world, def);
    for (int i = 0; i < 100; i++) {
        double count = i + 100 * variant, speed = 20 + 180 * fmod(0.7549 * count, 1);
        set_velocity(rig, disc(rig, -4 - 0.4 * (i % 5), 1.4 * fmod(0.5698 * count, 1), 0.03, 0.011), speed, 0);
        if (i % 5 == 4) tick(rig);
    }
    run_for(rig, 0.1);
    for (int i = 1; i < rig->body_count; i++)
        if (fabs(position_of(rig, rig->bodies[i]).y) < 20) assert_below(position_of(rig, rig->bodies[i]).x, 0);
}

/* A hand shakes a closed cup at 2 and 3 Hz, with walls of 5 cm, and 24 dice or balls of 16 cm. */
static void dice_stay_in_a_cup_that_is_shaken_by_a_joint(rig_t *rig, int variant) {
    double stroke = 0.6 + 0.05 * (variant >> 1);
    p2_body_id cup = empty_body(rig, P2_BODY_DYNAMIC, 0, 0, 0.3);
    for (int side = -1; side < 2; side += 2)
        attach_box(rig, cup, 0.525 * side, 0, 0.05, 1.7), attach_box(rig, cup, 0, 0.825 * side, 1.1, 0.05);
    for (int i = 0; i < 24; i++) {
        double x = -0.33 + 0.22 * (i % 4), y = -0.65 + 0.22 * (i >> 2);
        variant % 2 ? disc(rig, x, y, 0.08, 0.02) : block(rig, x, y, 0.16, 0.16, 0.025);
    }
    p2_joint_def_t hand = joint_def(rig, P2_JOINT_TARGET, NO_BODY, cup, p2_point(0, 0.6), p2_point(0, 0.6));
    hand.max_motor_force = (float)(270 * rig->metre);
    p2_joint_id joint = add_joint(rig->world, hand);
    for (int i = 0; i < steps_in(rig, 3); i++) {
        p2_point_t target = {stroke * sin(12 * i * rig->dt), 0.6 + stroke * sin(6 * PI * i * rig->dt)};
        assert_ok(p2_joint_set_target(rig->world, joint, in_units(rig, target)));
        tick(rig);
    }
    for (int i = 1; i < rig->body_count; i++) {
        p2_vec2_t place =
            p2_transform_to_local(p2_body_transform(rig->world, cup), p2_body_position(rig->world, rig->bodies[i]));
        assert_below(fmax(fabsf(place.x) / rig->metre - 0.5, fabsf(place.y) / rig->metre - 0.8), 0);
    }
}

int main(void) {
    const rig_test_t tests[] = {
        RIG_TEST(a_thrown_body_stays_above_a_thin_floor, TAKES * MISSILE_KINDS * FLOOR_KINDS, FEW_SETTINGS),
        RIG_TEST(a_body_flung_by_a_force_stays_above_a_thin_floor, TAKES * MISSILE_KINDS, STEPPED),
        RIG_TEST(a_ball_flung_by_a_force_carries_another_along, TAKES * 2, STEPPED),
        RIG_TEST(a_ram_driven_by_a_motor_stalls_on_a_thin_floor, TAKES * FLOOR_KINDS, FEW_SETTINGS),
        RIG_TEST(a_flipper_strikes_every_ball_in_its_arc, TAKES * 6, EVERY_SETTING),
        RIG_TEST(beads_stay_in_a_shaken_jar, TAKES * 2, FEW_SETTINGS),
        RIG_TEST(a_body_sunk_in_a_thin_floor_comes_out_on_top, TAKES * MISSILE_KINDS * ONE_WAY_SHEET, FEW_SETTINGS),
        RIG_TEST(a_body_sunk_in_flush_blocks_comes_out_on_top, TAKES * 6, FEW_SETTINGS),
        RIG_TEST(fast_bodies_keep_their_order, TAKES * 12, FEW_SETTINGS),
        RIG_TEST(a_sleeping_body_takes_the_whole_blow, TAKES * 6, EVERY_SETTING),
        RIG_TEST(a_shot_into_a_large_pile_stops_at_its_top, TAKES * 2, FEW_SETTINGS),
        RIG_TEST(a_mallet_on_a_spring_never_swallows_a_puck, TAKES * 4, EVERY_SETTING),
        RIG_TEST(a_paddle_pushes_a_ball_past_its_speed_cap, TAKES * 3, FEW_SETTINGS),
        RIG_TEST(a_hail_of_shots_stays_before_a_shut_door, 6, STANDARD | IN_PIXELS),
        RIG_TEST(dice_stay_in_a_cup_that_is_shaken_by_a_joint, 8, STANDARD | IN_PIXELS),
    };
    return run_rig_tests(tests, COUNT_OF(tests));
}
