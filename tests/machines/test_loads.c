/* Heavy bodies on light ones, and what friction holds. */
#include "rig.h"

/* Each of four contacts may keep the allowed penetration of 2 mm. */
static void crates_at_its_foot_do_not_soften_a_loaded_stack(rig_t *rig, int variant) {
    static const int crates[] = {0, 20, 200};
    no_sleep(rig->world);
    ground(rig);
    stack(rig, 3);
    p2_body_id load = block(rig, 0, 3.5, 1, 1, variant % 2 ? 1e5 : 1e3);
    for (int i = 0; i < crates[variant / 2]; i++) block(rig, 1 + i, 0.25, 1, 0.5, 1);
    run_for(rig, 1);
    assert_point(position_of(rig, load), 0, 3.5, 0.008);
}

/* A 2 kg plank hangs level from four rods. A load that is set on it at once at most doubles their force. */
static void a_light_deck_bears_a_heavy_block(rig_t *rig, int variant) {
    static const double loads[] = {50, 5000, 5e5};
    p2_body_id deck = block(rig, 0, 0, 6, 0.2, 2);
    p2_joint_id rods[4];
    for (int i = 0; i < 4; i++) {
        double x = i < 2 ? -2.9 : 2.9;
        rods[i] = rod(rig, NO_BODY, deck, p2_point(x + (i % 2 ? 1 : -1), 5), p2_point(x, 0));
    }
    p2_body_id load = block(rig, 1, 0.6, 1, 1, loads[variant]);
    double weight = (loads[variant] + 2) * GRAVITY, left = 0, right = 0;
    for (int steps = steps_in(rig, 2); steps > 0; steps--) {
        tick(rig);
        left = force_in(rig, rods[0]).y + force_in(rig, rods[1]).y;
        right = force_in(rig, rods[2]).y + force_in(rig, rods[3]).y;
        assert_below(left + right, 2.1 * weight);
        assert_near(position_of(rig, load).y, 0.6, 0.005);
    }
    assert_percent(left + right, weight, 1);
    assert_percent(2.9 * (right - left), loads[variant] * GRAVITY, 1); /* moments about the middle */
}

static void a_loaded_plank_sleeps(rig_t *rig, int variant) {
    double load = 300 * pow(8, variant);
    ground(rig);
    p2_body_id plank = block(rig, 0, 0.05, 12, 0.1, 1);
    for (int i = 0; i < 10; i++) block(rig, 1.1 * i - 5, 0.6, 1, 1, load / 10);
    run_for(rig, 2);
    assert_int_equal(stats_of(rig->world).awake_bodies, 0);
    assert_point(position_of(rig, plank), 0, 0.05, 0.002);
}

static void rock(const rig_t *rig, p2_body_id deck, double angle, bool by_target) {
    p2_world_t *world = rig->world;
    float dt = (float)rig->dt;
    if (by_target) assert_ok(p2_body_set_target(world, deck, p2_body_position(world, deck), (float)angle, dt));
    else assert_ok(p2_body_set_angular_velocity(world, deck, ((float)angle - p2_body_angle(world, deck)) / dt));
    tick(rig);
}

/* A tilt of 0.1 is under the friction of 0.6, and under the 0.25 at which four boxes topple. The bound is a creep of
 * 5 cm a minute, and 1 cm for the give. */
static void stacks_ride_a_rocking_platform(rig_t *rig, int variant) {
    enum { STACKS = 3, SECONDS = 13 };
    int count = STACKS << variant / 2;
    p2_body_id deck = block(rig, 0, -0.2, 12, 0.4, FIXED);
    EDIT_BODY(rig->world, deck, edited.type = P2_BODY_KINEMATIC);
    p2_vec2_t places[4 * STACKS];
    for (int i = 0; i < count; i++) {
        int row = i / STACKS;
        places[i] = p2_vec2(3.9f * (float)(i % STACKS - 1), 0.7f + (float)row);
        block(rig, places[i].x, places[i].y - 0.2, 1, 1, 1);
    }
    for (int i = 1; i <= steps_in(rig, SECONDS); i++)
        rock(rig, deck, 0.1 * sin(i * rig->dt) * fmin(1, i * rig->dt / 3), variant % 2);
    for (int i = 0; i < count; i++) {
        p2_transform_t frame = p2_body_transform(rig->world, deck);
        p2_vec2_t place = p2_transform_to_local(frame, p2_body_position(rig->world, rig->bodies[i]));
        assert_vec(p2_scale(place, 1 / (float)rig->metre), places[i].x, places[i].y, 0.01 + 0.05 * SECONDS / 60);
    }
}

/* It starts with its centre of mass level with its hub. Rolling does no work, so it rocks through half a turn for
 * ever, and x + R angle stays 0. */
static void a_lopsided_wheel_rocks_without_loss_or_creep(rig_t *rig, int variant) {
    double radius = variant % 2 ? 0.5 : 2, offset = (variant < 2 ? 0.2 : 0.6) * radius * rig->metre;
    rig->material.friction = 5;
    ground(rig);
    p2_body_id wheel = disc(rig, 0, radius, radius, 1);
    EDIT_BODY(rig->world, wheel, edited.flags |= P2_BODY_CUSTOM_CENTER, edited.center = p2_vec2((float)offset, 0),
              edited.inertia = (float)(0.4 * pow(radius * rig->metre, 2)));
    run_for(rig, 20);
    double low = HUGE_VAL, high = -HUGE_VAL;
    for (int steps = steps_in(rig, 10); steps > 0; steps--) {
        tick(rig);
        double angle = p2_body_angle(rig->world, wheel);
        low = min_or_nan(low, angle), high = max_or_nan(high, angle);
        assert_near(position_of(rig, wheel).x + radius * angle, 0, 0.02 * radius);
    }
    assert_near((high - low) / DEGREE, 180, 5);
}

/* Forty times a block's weight, from a force or from a spring of 10 Hz that is stretched by 0.1 m. Each of three
 * contacts may keep the allowed penetration of 2 mm. */
static void a_row_that_is_pressed_on_a_wall_is_rigid(rig_t *rig, int by_spring) {
    no_gravity(rig->world);
    p2_body_id last = block(rig, 0, 0, 0.3, 0.3, FIXED);
    for (int i = 1; i <= 3; i++) last = block(rig, 0.3 * i, 0, 0.3, 0.3, 1);
    if (by_spring) {
        p2_joint_def_t drag = joint_at_body(rig->world, P2_JOINT_TARGET, NO_BODY, last);
        drag.spring_hertz = 10, drag.target = in_units(rig, p2_point(0.8, 0));
        add_joint(rig->world, drag);
    } else push(rig, last, -40 * GRAVITY, 0);
    run_for(rig, 2);
    assert_point(position_of(rig, last), 0.9, 0, 0.006);
}

/* It falls 5 m off the middle of the first ball in a row, and is from 2 to 9 times as heavy. Nothing has restitution,
 * so the energy never rises, and no ball is driven into the floor. */
static void a_dead_blow_on_loose_balls_gives_nothing_back(rig_t *rig, int variant) {
    double mass = variant % 2 ? 9 : 2, least = INFINITY;
    ground(rig);
    for (int i = 0; i < (variant / 2 ? 6 : 2); i++) disc(rig, 0.32 * i, 0.16, 0.16, 1);
    run_for(rig, 0.1);
    disc(rig, -0.1, 5.6, 0.3, mass);
    for (int steps = steps_in(rig, 1.5); steps > 0; steps--) {
        tick(rig);
        least = fmin(least, total_energy(rig));
        assert_below(total_energy(rig) - least, 0.01 * mass * GRAVITY * 5);
        assert_above(position_of(rig, rig->bodies[0]).y, 0.16 - 0.01);
    }
}

int main(void) {
    const rig_test_t tests[] = {
        RIG_TEST(crates_at_its_foot_do_not_soften_a_loaded_stack, 6, FEW_SETTINGS | WITH_VERLET),
        RIG_TEST(a_light_deck_bears_a_heavy_block, 3, EVERY_SETTING),
        RIG_TEST(a_loaded_plank_sleeps, 4, EVERY_SETTING),
        RIG_TEST(stacks_ride_a_rocking_platform, 6, FEW_SETTINGS),
        RIG_TEST(a_lopsided_wheel_rocks_without_loss_or_creep, 4, STANDARD | IN_PIXELS | WITH_VERLET),
        RIG_TEST(a_lopsided_wheel_rocks_without_loss_or_creep, 3, AT_30_HZ),
        RIG_TEST(a_row_that_is_pressed_on_a_wall_is_rigid, 2, EVERY_SETTING),
        RIG_TEST(a_dead_blow_on_loose_balls_gives_nothing_back, 4, EVERY_SETTING),
    };
    return run_rig_tests(tests, COUNT_OF(tests));
}
