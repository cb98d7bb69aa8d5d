/* Characters and small, loose bodies that fly at them. Each variant meets at another part of a step. */
#include "player.h"

#define BOUNCE 0.8
#define BALL_MASS 0.45
enum { PHASES = 12 };

static double phase_of(int variant) { return floor(variant / (double)BUILDS) / PHASES; }

static p2_body_id add_football(rig_t *rig, double x, double y, double radius) {
    rig->material.restitution = BOUNCE, rig->material.flags = P2_SHAPE_HIT_EVENTS;
    return disc(rig, x, y, radius, BALL_MASS);
}

/* Of a ball that met a character head on: (1 + e) u M / (M + m) more than it had, where u is their closing speed. */
static double gain_of(double closing, int variant) {
    return (1 + BOUNCE) * closing * (variant & MASSIVE ? HERO_MASS / (HERO_MASS + BALL_MASS) : 1);
}

static int count_hits(rig_t *rig, player_t *player, double seconds) {
    int hits = 0;
    for (int i = steps_in(rig, seconds); i > 0; i--)
        play(rig, player, rig->dt), hits += p2_world_event_count(rig->world);
    return hits;
}

static void a_ball_bounces_off_a_runner_at_their_closing_speed(rig_t *rig, int variant) {
    no_gravity(rig->world);
    player_t player = add_top_down_player(rig, 0, 0, variant % BUILDS);
    player.stick.x = 5;
    p2_body_id ball = add_football(rig, 2 + 15 * rig->dt * phase_of(variant), 0.8, 0.2);
    set_velocity(rig, ball, -10, 0);
    assert_true(count_hits(rig, &player, 0.2) > 0);
    assert_percent(velocity_of(rig, ball).x, gain_of(15, variant) - 10, 2);
}

static void a_runner_with_a_mass_kicks_a_ball_at_rest(rig_t *rig, int variant) {
    no_gravity(rig->world);
    player_t player = add_top_down_player(rig, 0, 0, variant % FIGURES | MASSIVE);
    player.stick.x = 5;
    p2_body_id ball = add_football(rig, 1 + 5 * rig->dt * variant / (BUILDS * PHASES), 0.8, 0.2);
    assert_true(count_hits(rig, &player, 0.2) > 0);
    assert_percent(velocity_of(rig, ball).x, gain_of(5, MASSIVE), 2);
}

/* It walks at 5 m/s into a shot with no restitution, which meets its cap off centre. */
static void a_shot_that_it_walks_into_is_a_hit(rig_t *rig, int variant) {
    double speed = 10 << variant % 5, phase = floor(variant / 5.0) / PHASES;
    no_gravity(rig->world);
    player_t player = add_top_down_player(rig, 0, 0, CAPSULE);
    player.stick.x = -5;
    rig->material.flags = P2_SHAPE_HIT_EVENTS;
    p2_body_id shot = disc(rig, -0.4 - (speed + 5) * rig->dt * (1 + phase), HEIGHT - 0.25, 0.04, 0.02);
    set_velocity(rig, shot, speed, 0);
    assert_true(count_hits(rig, &player, 5 * rig->dt) > 0);
    assert_below(velocity_of(rig, shot).x, speed / 10);
}

static void an_arrow_under_its_feet_does_not_carry_it_off(rig_t *rig, int variant) {
    ground(rig);
    player_t player = add_player(rig, 0, 2, variant % BUILDS);
    set_velocity(rig, block(rig, 4 + 0.66 * phase_of(variant), 1.92, 0.7, 0.04, 0.05), -40, 0);
    play(rig, &player, 1);
    assert_near(position_of(rig, player.body).x, 0, 0.1);
}

/* With a mass it gains about 0.1 m/s, and otherwise falls freely. */
static void a_ball_that_rises_under_its_feet_does_not_lift_it(rig_t *rig, int variant) {
    player_t player = add_player(rig, 0, 2.7, variant % BUILDS);
    set_velocity(rig, add_football(rig, 0, 0.3 + 0.25 * phase_of(variant), 0.15), 0, 10);
    play(rig, &player, 0.6);
    assert_near(position_of(rig, player.body).y, 2.7 - GRAVITY * 0.6 * 0.6 / 2, 0.15);
}

static void it_lands_on_the_shoulder_of_a_ball_without_shooting_it(rig_t *rig, int variant) {
    ground(rig);
    player_t player = add_player(rig, 0, 3, CAPSULE | MASSIVE);
    p2_body_id ball = add_football(rig, 0.1 + 0.03 * variant, 0.15, 0.15);
    for (int i = steps_in(rig, 1); i > 0; i--) play(rig, &player, rig->dt), assert_below(speed_of(rig, ball), 1);
}

/* Cargo moves fast and may be bouncy, but lies on its train or lift. The character drops on it with that one's speed.
 */
static void it_lands_on_moving_cargo_without_shooting_it(rig_t *rig, int variant) {
    p2_point_t velocity = variant / BUILDS % 2 ? p2_point(12, 0) : p2_point(0, 3);
    p2_body_id carrier = add_mover(rig, 0, -0.5, 20, 1);
    rig->material.restitution = 0.2f;
    p2_body_id plank = block(rig, 0, 0.03, 1, 0.06, 5);
    set_velocity(rig, carrier, velocity.x, velocity.y), set_velocity(rig, plank, velocity.x, velocity.y);
    rig->material.restitution = 0;
    player_t player = add_player(rig, 0.1, 1.5 + 0.01 * variant, variant % BUILDS);
    player.stick.x = velocity.x;
    for (int i = steps_in(rig, 1); i > 0; i--) {
        if (player_state(rig, &player).flags & P2_CHARACTER_GROUNDED) player.stick.x = 0;
        play(rig, &player, rig->dt);
    }
    assert_same_id(player_state(rig, &player).ground_body, plank);
    assert_near(position_of(rig, plank).x, position_of(rig, carrier).x, 0.1);
}

static void its_ground_does_not_force_a_ball_through_a_wall(rig_t *rig, int variant) {
    block(rig, 4.05, 5, 0.1, 10, FIXED);
    set_velocity(rig, add_mover(rig, 0, -0.5, 40, 1), 5, 0);
    player_t player = add_player(rig, 2.5 + 0.01 * variant, 0, 0);
    p2_body_id ball = add_football(rig, 3.7, 1, 0.15);
    play(rig, &player, 1);
    assert_below(position_of(rig, ball).x, 4);
}

int main(void) {
    static const rig_test_t tests[] = {
        RIG_TEST(a_ball_bounces_off_a_runner_at_their_closing_speed, PHASES * BUILDS, FEW_SETTINGS),
        RIG_TEST(a_runner_with_a_mass_kicks_a_ball_at_rest, PHASES * BUILDS, FEW_SETTINGS),
        RIG_TEST(a_shot_that_it_walks_into_is_a_hit, 5 * PHASES, STANDARD | IN_PIXELS),
        RIG_TEST(an_arrow_under_its_feet_does_not_carry_it_off, PHASES * BUILDS, FEW_SETTINGS),
        RIG_TEST(a_ball_that_rises_under_its_feet_does_not_lift_it, PHASES * BUILDS, FEW_SETTINGS),
        RIG_TEST(it_lands_on_the_shoulder_of_a_ball_without_shooting_it, 8, FEW_SETTINGS),
        RIG_TEST(it_lands_on_moving_cargo_without_shooting_it, 6 * BUILDS, STANDARD | IN_PIXELS),
        RIG_TEST(its_ground_does_not_force_a_ball_through_a_wall, 10, STANDARD | IN_PIXELS),
    };
    return run_rig_tests(tests, COUNT_OF(tests));
}
