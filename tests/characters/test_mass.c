/* A character with a mass weighs, and trades momentum, as a body of that mass would. */
#include "player.h"

#define GRIP (FRICTION * GRAVITY + PUSH_FORCE / HERO_MASS) /* how fast its feet brake a knock */

static double pan_mass(int variant) { return variant / FIGURES == 0 ? 1 : variant / FIGURES == 1 ? 20 : 400; }

/* On a well damped spring of 8,000 N/m. */
static p2_joint_id add_scale(rig_t *rig, double mass) {
    p2_joint_def_t def = joint_def(rig, P2_JOINT_PRISMATIC, NO_BODY, block(rig, 0, -0.1, 3, 0.2, mass),
                                   p2_point(0, -0.1), p2_point(0, -0.1));
    def.axis = p2_vec2(0, 1);
    use_spring(&def, sqrt(8000 / mass) / (2 * PI), 0.7 * sqrt(1 + 2 * HERO_MASS / mass));
    return add_joint(rig->world, def);
}

static void a_scale_reads_its_weight_and_that_of_a_rider(rig_t *rig, int variant) {
    p2_joint_id scale = add_scale(rig, pan_mass(variant));
    player_t players[2] = {add_player(rig, 0.5, 0.3, variant | MASSIVE)};
    play(rig, players, 4);
    assert_percent(force_in(rig, scale).y, (pan_mass(variant) + HERO_MASS) * GRAVITY, 1);
    players[1] = add_player(rig, 0.5, position_of(rig, players[0].body).y + HEIGHT + 0.1, MASSIVE);
    play_together(rig, players, 2, 4);
    assert_percent(force_in(rig, scale).y, (pan_mass(variant) + 2 * HERO_MASS) * GRAVITY, 1);
}

static void with_no_mass_it_weighs_nothing(rig_t *rig, int variant) {
    p2_joint_id scale = add_scale(rig, 20);
    player_t player = add_player(rig, 0.5, 1, variant);
    play(rig, &player, 4);
    assert_percent(force_in(rig, scale).y, 20 * GRAVITY, 1);
}

static void a_seesaw_turns_by_the_difference_of_the_moments(rig_t *rig, int variant) {
    double arm = 1.5 + 0.5 * (variant >> 1), inertia = 10 * 64.0 / 12 + HERO_MASS * (4.16 + arm * arm);
    p2_body_id plank = block(rig, 0, 0, 8, 0.2, 10);
    hinge(rig, NO_BODY, plank, ORIGIN);
    block(rig, -2, 0.35, 0.5, 0.5, HERO_MASS);
    player_t player = add_player(rig, arm, 0.1, variant | MASSIVE);
    play(rig, &player, 0.5);
    assert_near(p2_body_angular_velocity(rig->world, plank), HERO_MASS * GRAVITY * (2 - arm) / inertia * 0.5, 0.03);
}

/* The planks of 1 kg are slack by 1%. A rope of half-span s under one load in the middle sags by s sqrt(1.01^2 - 1). */
static void it_crosses_a_rope_bridge_that_sags_under_it(rig_t *rig, int variant) {
    double sag = 4 * sqrt(1.01 * 1.01 - 1);
    block(rig, -9.1, -1, 10, 2.1, FIXED), block(rig, 14.1, -1, 20, 2.1, FIXED);
    p2_body_id last = chain(rig, p2_point(-4, 0), p2_point(0, -sag), 8);
    for (int i = 0; i < 8; i++) {
        p2_point_t from = {0.5 * i, sag * (i - 8) / 8};
        p2_body_id plank = bar(rig, from, p2_point(from.x + 0.5, from.y + sag / 8), 0.05, 1);
        hinge(rig, last, plank, from), last = plank;
    }
    hinge(rig, NO_BODY, last, p2_point(4, 0));
    player_t player = add_player(rig, -6, 0.05, variant | MASSIVE);
    play(rig, &player, 2);
    player.stick.x = 2;
    play(rig, &player, 3);
    assert_below(player.steps_in_air, 0.1 * steps_in(rig, 3));
    player.stick.x = 0;
    play(rig, &player, 4), play(rig, &player, 1);
    assert_int_equal(player.steps_in_air, 0);
    assert_near(position_of(rig, player.body).y, 0.05 + SKIN - sag, 0.06);
    player.stick.x = 2;
    play(rig, &player, 3);
    assert_above(position_of(rig, player.body).x, 5);
    assert_below(widest_gap(rig), 0.005);
}

/* It may push for a step or two while its skin closes. */
static void a_collision_shares_momentum(rig_t *rig, int variant) {
    static const double masses[] = {0.02, 30, 1000};
    double mass = masses[variant >> 2], own = variant & 2 ? 3 : 0, other = variant & 2 ? 0 : -6;
    no_gravity(rig->world);
    p2_body_id crate = block(rig, 2, 0.8, 0.8, 0.8, mass);
    set_velocity(rig, crate, other, 0);
    player_t player = add_top_down_player(rig, 0, 0, variant | MASSIVE);
    player.stick.x = own;
    play(rig, &player, rig->dt);
    player.coasts = true;
    play(rig, &player, 1.5);
    double momentum = HERO_MASS * own + mass * other, speed = velocity_of(rig, player.body).x;
    assert_near(HERO_MASS * speed + mass * velocity_of(rig, crate).x, momentum, 2 * PUSH_FORCE * rig->dt + 0.05);
    assert_near(speed, momentum / (HERO_MASS + mass), 0.05);
    assert_near(player_state(rig, &player).velocity.x / rig->metre, speed, 1e-3);
}

static void a_knock_outlasts_the_stick_until_its_feet_have_braked_it(rig_t *rig, int variant) {
    ground(rig);
    player_t player = add_player(rig, 0, 0, variant | MASSIVE);
    play(rig, &player, 0.2);
    assert_ok(p2_body_apply_impulse(rig->world, player.body, p2_vec2((float)(-5 * HERO_MASS * rig->metre), 0)));
    play(rig, &player, 2);
    assert_percent(position_of(rig, player.body).x, -25 / (2 * GRIP), 2);
    assert_int_equal(player.steps_in_air, 0);
    assert_ok(p2_body_apply_impulse(rig->world, player.body, p2_vec2(0, (float)(5 * HERO_MASS * rig->metre))));
    play(rig, &player, 2);
    assert_near(player.highest - SKIN, 25 / (2 * GRAVITY), 5 * rig->dt);
}

static void a_truck_does_not_press_it_into_a_wall(rig_t *rig, int variant) {
    ground(rig), block(rig, 2, 2, 1, 4, FIXED);
    p2_body_id truck = block(rig, -3, 1, 2, 2, 2000);
    player_t player = add_player(rig, 0, 0, variant | MASSIVE);
    set_velocity(rig, truck, 10, 0);
    play(rig, &player, 3);
    assert_between(position_of(rig, player.body).x, 1, 1.5 - HALF_WIDTH);
    assert_below(position_of(rig, truck).x + 1, position_of(rig, player.body).x - HALF_WIDTH + 0.01);
}

static void a_pebble_under_its_feet_does_not_carry_it_off(rig_t *rig, int variant) {
    ground(rig);
    p2_body_id pebble = disc(rig, 0, 0.1, 0.1, 0.05);
    player_t player = add_player(rig, 0, 0.2, variant | MASSIVE);
    play(rig, &player, 0.2);
    set_velocity(rig, pebble, 20, 0);
    assert_ok(p2_body_set_angular_velocity(rig->world, pebble, -200));
    play(rig, &player, 0.3);
    assert_near(position_of(rig, player.body).x, 0, 0.1);
    assert_below(player.highest, 0.25);
}

static void gravel_does_not_speed_it_up(rig_t *rig, int variant) {
    ground(rig);
    for (int i = 0; i < 30; i++)
        i % 2 ? disc(rig, 1 + 0.3 * i, 0.1, 0.1, 0.05) : block(rig, 1 + 0.3 * i, 0.075, 0.15, 0.15, 0.05);
    player_t player = add_player(rig, 0, 0, variant | MASSIVE);
    player.stick.x = 3;
    play(rig, &player, 4);
    assert_percent(position_of(rig, player.body).x, 12, 5);
}

static void it_lands_on_a_crate_without_a_bounce(rig_t *rig, int variant) {
    ground(rig), block(rig, 0, 0.5, 1, 1, pan_mass(variant));
    player_t player = add_player(rig, 0.1, 3, variant | MASSIVE);
    play(rig, &player, sqrt(2 * 2 / GRAVITY) + 2 * rig->dt), play(rig, &player, 1);
    assert_int_equal(player.steps_in_air, 0);
    assert_below(player.highest, 1 + 2 * SKIN);
}

static void a_crate_that_it_leans_on_does_not_slow_a_jump(rig_t *rig, int variant) {
    ground(rig), block(rig, 3, 3, 2, 6, FIXED), block(rig, 1.5, 2, 1, 4, 5);
    player_t player = add_player(rig, 0, 0, variant | MASSIVE);
    player.stick.x = 5;
    play(rig, &player, 1);
    player.jump = 5;
    play(rig, &player, 1);
    assert_near(player.highest - SKIN, 25 / (2 * GRAVITY), 5 * rig->dt);
}

static void a_load_on_a_joint_stops_it_at_a_wall(rig_t *rig, int variant) {
    ground(rig), block(rig, 3, 3, 1, 6, FIXED);
    player_t player = add_player(rig, 0, 0, variant | MASSIVE);
    hinge(rig, player.body, block(rig, 0.7, 1, 0.5, 0.5, 10), p2_point(0.7, 1.3));
    player.stick.x = 3;
    play(rig, &player, 8), play(rig, &player, 1);
    assert_below(player.longest_move, 1e-3);
    assert_between(position_of(rig, player.body).x, 1.4, 1.9);
}

static void a_teleport_ends_a_knock(rig_t *rig, int variant) {
    ground(rig);
    player_t player = add_player(rig, 0, 0, variant | MASSIVE);
    assert_ok(p2_body_apply_impulse(rig->world, player.body, p2_vec2((float)(9 * HERO_MASS * rig->metre), 0)));
    play(rig, &player, 0.1);
    teleport(rig->world, player.body, -20 * rig->metre, SKIN * rig->metre);
    play(rig, &player, 1);
    assert_near(position_of(rig, player.body).x, -20, 1e-4);
}

static p2_body_id add_raft(rig_t *rig, double mass) {
    rig->material.friction = 0;
    ground(rig);
    return block(rig, 0, 0.1, 30, 0.2, mass);
}

static void walking_pushes_a_raft_back_and_stopping_stops_it(rig_t *rig, int variant) {
    p2_body_id raft = add_raft(rig, 2 * HERO_MASS);
    player_t player = add_player(rig, 0, 0.2, variant | MASSIVE);
    play(rig, &player, 0.2);
    player.stick.x = 1.5;
    play(rig, &player, 2);
    assert_percent(velocity_of(rig, raft).x, -0.5, 2);
    player.stick.x = 0;
    play(rig, &player, 2);
    assert_near(velocity_of(rig, raft).x, 0, 0.01);
}

static void it_is_carried_and_its_hops_cost_a_wagon_nothing(rig_t *rig, int variant) {
    p2_body_id wagon = add_raft(rig, 3 * HERO_MASS);
    player_t player = add_player(rig, 0, 0.2, variant | MASSIVE);
    play(rig, &player, 0.2);
    set_velocity(rig, wagon, 8, 0);
    play(rig, &player, 0.5);
    assert_percent(velocity_of(rig, wagon).x, 6, 1);
    double seat = position_of(rig, player.body).x - position_of(rig, wagon).x;
    for (int hop = 0; hop < 5; hop++) player.jump = 4, play(rig, &player, 1);
    assert_percent(velocity_of(rig, wagon).x, 6, 1);
    assert_near(position_of(rig, player.body).x - position_of(rig, wagon).x, seat, 0.05);
}

/* In the air it goes at the wagon's speed plus its own, however slowly the wagon drifts. */
static void it_steers_against_a_wagon_that_it_has_hopped_off(rig_t *rig, int variant) {
    p2_body_id wagon = add_raft(rig, 3 * HERO_MASS);
    player_t player = add_player(rig, 0, 0.2, (variant & CAPSULE) | MASSIVE);
    play(rig, &player, 0.2);
    set_velocity(rig, wagon, variant / FIGURES ? 4 : 0.01, 0);
    play(rig, &player, 0.5);
    double speed = velocity_of(rig, wagon).x;
    player.jump = 4, play(rig, &player, 0.1);
    player.stick.x = -2, play(rig, &player, 0.5);
    assert_near(player.slowest, speed - 2, 0.05);
    assert_near(player.fastest, speed - 2, 0.05);
}

static void it_swings_on_a_rope(rig_t *rig, int variant) {
    player_t player = add_player(rig, 3, -SKIN, variant | MASSIVE);
    rod(rig, NO_BODY, player.body, ORIGIN, p2_point(3, 0));
    player.coasts = true;
    play(rig, &player, 1.6);
    assert_percent(player.slowest, -sqrt(2 * GRAVITY * 3), 4);
    assert_percent(distance_between(position_of(rig, player.body), ORIGIN), 3, 0.5);
}

static void it_is_still_kinematic_and_can_lose_its_mass(rig_t *rig, int variant) {
    player_t player = add_player(rig, 0, 0, variant | MASSIVE);
    assert_int_equal(p2_body_type(rig->world, player.body), P2_BODY_KINEMATIC);
    assert_near(mass_of(rig->world, player.body).mass, HERO_MASS, 0);
    p2_query_filter_t filter = p2_query_filter();
    filter.flags = P2_QUERY_SKIP_DYNAMIC;
    int32_t count;
    assert_ok(p2_world_overlap_point(rig->world, in_units(rig, p2_point(0, 1)), &filter, NULL, 0, 0, &count));
    assert_int_equal(count, 1);
    assert_ok(p2_character_set_def(rig->world, player.body, NULL));
    assert_ok(p2_body_apply_impulse(rig->world, player.body, p2_vec2(500, 0)));
    play(rig, &player, 0.5);
    assert_near(position_of(rig, player.body).x, 0, 0);
    assert_near(mass_of(rig->world, player.body).mass, 0, 0);
}

/* It comes down on the last centimetres of a low crate, and the rest of that step's run takes it over the edge and down
 * to the floor. Nothing here is elastic, so it never rises. */
static void landing_on_the_edge_of_a_crate_does_not_throw_it(rig_t *rig, int variant) {
    double fall = 0.05 + variant / FIGURES % 3, run = 4, share = variant / FIGURES / 3 % 16 / 16.0;
    ground(rig);
    int crates = variant / FIGURES / 48 ? 2 : 1; /* the second is narrow, and is crossed within the step */
    block(rig, -1 - 0.02 * (crates - 1), 0.125, 2, 0.25, 20);
    if (crates > 1) block(rig, -0.01, 0.125, 0.02, 0.25, 20);
    double edge = variant % FIGURES == CAPSULE ? 0.15 : HALF_WIDTH, flight = sqrt(2 * fall / GRAVITY);
    player_t player = add_player(rig, edge - run * (flight + 2 * (share - 0.5) * rig->dt), 0.25 + SKIN + fall,
                                 MASSIVE | variant % FIGURES);
    player.stick.x = run;
    for (int i = steps_in(rig, flight + 0.2); i > 0; i--) {
        play(rig, &player, rig->dt);
        assert_below(player_state(rig, &player).velocity.y / rig->metre, 0.1);
    }
}

/* A block leans away from it, with one corner on a slope that it can walk on. It falls beside the block, holding the
 * stick toward it, and so ends in the V between the two. */
static void it_stands_at_the_foot_of_a_leaning_block(rig_t *rig, int variant) {
    double slope = (16 + 6 * (variant % 3)) * DEGREE, lean = (variant < 3 ? 8 : 12) * DEGREE;
    p2_point_t heel = {-2 * cos(lean), -2 * sin(lean)};
    block(rig, -3, heel.y - 1, 3, 2, FIXED);
    add_path(rig, (p2_point_t[]){{-0.5, -0.5 * tan(slope)}, {3, 3 * tan(slope)}}, 2);
    p2_point_t center = {heel.x / 2 - 0.9 * sin(lean), heel.y / 2 + 0.9 * cos(lean)};
    p2_body_id crate = block(rig, center.x, center.y, 2, 1.8, 720);
    EDIT_BODY(rig->world, crate, edited.angle = (float)lean);
    player_t player = add_player(rig, 0.32, 0.9, MASSIVE | CAPSULE);
    player.stick.x = -3;
    play(rig, &player, 2);
    play(rig, &player, 1);
    assert_int_equal(player.steps_in_air, 0);
}

/* It walks up a step onto a slope of 40 degrees, on which a heavy block hangs just ahead. A walk climbs at
 * 3 tan 40 = 2.5 m/s at most, and the block can only take from that. */
static void a_step_up_into_a_block_does_not_throw_it(rig_t *rig, int variant) {
    ground(rig);
    add_path(rig, (p2_point_t[]){{0.85, 0}, {1, 0.2}, {3, 0.2 + 2 * tan(40 * DEGREE)}}, 3);
    int place = variant / FIGURES;
    p2_body_id crate = block(rig, 1.5 + 0.025 * place, 1.6, 1, 1, 5000);
    EDIT_BODY(rig->world, crate, edited.gravity_scale = 0);
    player_t player = add_player(rig, 0, SKIN, MASSIVE | variant % FIGURES);
    player.stick.x = 3;
    for (int i = steps_in(rig, 1); i > 0; i--) {
        play(rig, &player, rig->dt);
        assert_below(player_state(rig, &player).velocity.y / rig->metre, 2.6);
    }
}

/* A chip of 20 g is shot down past its shins, and the floor stops it. That has 2 N s at most, or 2.5 cm/s for it. */
static void a_chip_that_is_shot_at_its_feet_does_not_throw_it(rig_t *rig, int variant) {
    int level = variant / FIGURES / 2;
    double speed = 50 + 50 * (variant / FIGURES % 2), below = 0.03 + 0.02 * level;
    block(rig, 0, -0.5, 0.2, 1, FIXED);
    block(rig, 0, -0.55 - below, 10, 1, FIXED);
    player_t player = add_player(rig, 0, SKIN, MASSIVE | variant % FIGURES);
    play(rig, &player, 0.2);
    double travel = speed * rig->dt / sqrt(2);
    set_velocity(rig, block(rig, 0.17 + travel, travel - below, 0.06, 0.04, 0.02), -speed / sqrt(2), -speed / sqrt(2));
    play(rig, &player, 0.5);
    assert_below(player.highest, 2 * SKIN);
}

int main(void) {
    static const rig_test_t tests[] = {
        RIG_TEST(it_lands_on_a_crate_without_a_bounce, 3 * FIGURES, EVERY_SETTING),
        RIG_TEST(landing_on_the_edge_of_a_crate_does_not_throw_it, 96 * FIGURES, FEW_SETTINGS),
        RIG_TEST(it_stands_at_the_foot_of_a_leaning_block, 6, FEW_SETTINGS),
        RIG_TEST(a_step_up_into_a_block_does_not_throw_it, 16 * FIGURES, FEW_SETTINGS),
        RIG_TEST(a_chip_that_is_shot_at_its_feet_does_not_throw_it, 8 * FIGURES, STANDARD | IN_PIXELS),
        RIG_TEST(a_crate_that_it_leans_on_does_not_slow_a_jump, FIGURES, EVERY_SETTING),
        RIG_TEST(a_load_on_a_joint_stops_it_at_a_wall, FIGURES, EVERY_SETTING),
        RIG_TEST(a_teleport_ends_a_knock, FIGURES, EVERY_SETTING),
        RIG_TEST(a_scale_reads_its_weight_and_that_of_a_rider, 3 * FIGURES, EVERY_SETTING),
        RIG_TEST(with_no_mass_it_weighs_nothing, FIGURES, EVERY_SETTING),
        RIG_TEST(it_crosses_a_rope_bridge_that_sags_under_it, FIGURES, EVERY_SETTING),
        RIG_TEST(a_knock_outlasts_the_stick_until_its_feet_have_braked_it, FIGURES, EVERY_SETTING),
        RIG_TEST(a_truck_does_not_press_it_into_a_wall, FIGURES, EVERY_SETTING),
        RIG_TEST(a_pebble_under_its_feet_does_not_carry_it_off, FIGURES, EVERY_SETTING),
        RIG_TEST(gravel_does_not_speed_it_up, FIGURES, EVERY_SETTING),
        RIG_TEST(walking_pushes_a_raft_back_and_stopping_stops_it, FIGURES, EVERY_SETTING),
        RIG_TEST(it_is_carried_and_its_hops_cost_a_wagon_nothing, FIGURES, EVERY_SETTING),
        RIG_TEST(it_steers_against_a_wagon_that_it_has_hopped_off, 2 * FIGURES, EVERY_SETTING),
        RIG_TEST(it_swings_on_a_rope, FIGURES, EVERY_SETTING),
        RIG_TEST(it_is_still_kinematic_and_can_lose_its_mass, FIGURES, EVERY_SETTING),
        RIG_TEST(a_seesaw_turns_by_the_difference_of_the_moments, 3 * FIGURES, EVERY_SETTING),
        RIG_TEST(a_collision_shares_momentum, 12, EVERY_SETTING),
    };
    return run_rig_tests(tests, COUNT_OF(tests));
}
