/* Nets stay in lanes. Their knots are often small beside the arms to their hinges. */
#include "rig.h"

enum { SIDE = 11, ROWS = SIDE - 1, SUBSTEPS = 8 };

#define PITCH 0.5
#define TOP (SIDE * PITCH)

/* Knots of 1 kg, hinged midway, that hang from a fixed row. Returns the middle one of the lowest row. */
static p2_body_id net(rig_t *rig, double radius) {
    p2_body_id knots[SIDE][SIDE];
    no_sleep(rig->world);
    for (int row = 0; row < SIDE; row++)
        for (int i = 0; i < SIDE; i++) {
            double x = i * PITCH, y = TOP - row * PITCH;
            knots[row][i] = disc(rig, x, y, radius, row ? 1 : FIXED);
            if (row) hinge(rig, knots[row - 1][i], knots[row][i], p2_point(x, y + PITCH / 2));
            if (row && i) hinge(rig, knots[row][i - 1], knots[row][i], p2_point(x - PITCH / 2, y));
        }
    return knots[ROWS][SIDE / 2];
}

/* A hinge gives by 2 g h^2 / 0.62 for each knot below it, and a fixed one by half that. Down a column that sums to
 * n^2 g h^2 / 0.62. */
static void assert_sags_by_its_weight(const rig_t *rig, p2_body_id lowest) {
    double h = rig->dt / SUBSTEPS, expected = ROWS * ROWS * 9.8 * h * h / 0.62;
    assert_near(TOP - ROWS * PITCH - position_of(rig, lowest).y, expected, 0.05 * expected);
}

static void sag_does_not_depend_on_the_size_of_the_knots(rig_t *rig, int variant) {
    static const double radii[] = {0.2, 0.1, 0.02, 0.002};
    p2_body_id lowest = net(rig, radii[variant]);
    run_for(rig, 5);
    assert_sags_by_its_weight(rig, lowest);
}

static void a_flung_net_gains_no_energy(rig_t *rig, int variant) {
    static const double radii[] = {0.1, 0.04, 0.015, 0.006};
    net(rig, radii[variant]);
    for (int i = 0; i < rig->body_count; i++) set_velocity(rig, rig->bodies[i], 0.1 * i, i % 3 - 1);
    double energy = total_energy(rig);
    assert_below(peak_over(rig, 4, total_energy), 1.02 * energy);
}

/* 300 times a knot's weight. */
static void a_tugged_net_recovers(rig_t *rig, int variant) {
    (void)variant;
    p2_body_id lowest = net(rig, 0.05);
    push(rig, lowest, 0, -3000);
    run_for(rig, 0.5);
    push(rig, lowest, 0, 0);
    for (int seconds = 0; seconds < 5; seconds++) {
        for (int i = 0; i < rig->body_count; i++) set_velocity(rig, rig->bodies[i], 0, 0); /* to stop it swinging */
        run_for(rig, 1);
    }
    assert_sags_by_its_weight(rig, lowest);
}

/* By the game's impulses on every knot, or by a fast stone that grazes one. The net has hung still until then. */
static void spinning_its_knots_adds_no_more_energy_than_was_spent(rig_t *rig, int is_shot) {
    no_gravity(rig->world);
    p2_point_t lowest = position_of(rig, net(rig, 0.02));
    run_for(rig, 0.1);
    double inertia = mass_of(rig->world, rig->bodies[0]).inertia, spin = 100, speed = 100, stone = 0.1;
    double spent = is_shot ? stone * speed * speed / 2 : rig->body_count * 0.02 * 0.02 / 2 * spin * spin / 2;
    for (int i = 0; !is_shot && i < rig->body_count; i++)
        assert_ok(p2_body_apply_angular_impulse(rig->world, rig->bodies[i], inertia * spin));
    if (is_shot) set_velocity(rig, disc(rig, lowest.x - 0.2, lowest.y - 0.03, 0.02, stone), speed, 0);
    assert_below(peak_over(rig, 0.5, total_energy), 1.02 * spent);
}

/* Its knots are thin enough for the time-of-impact loop to want it, and it is too dense for that to solve. It flies at
 * 20 m/s onto a floor 1 m below, and must land within a tenth of a second. */
static void a_fast_net_does_not_hang_in_the_air(rig_t *rig, int variant) {
    enum { KNOTS = 10 };
    p2_body_id knots[KNOTS * KNOTS];
    ground(rig);
    for (int i = 0; i < COUNT_OF(knots); i++) {
        int row = i / KNOTS, column = i % KNOTS;
        double x = column * PITCH, y = 1 + row * PITCH;
        knots[i] = disc(rig, x, y, 0.01 + 0.02 * variant, 0.1);
        set_velocity(rig, knots[i], row, -20);
        if (row) hinge(rig, knots[i - KNOTS], knots[i], p2_point(x, y - PITCH / 2));
        if (column) hinge(rig, knots[i - 1], knots[i], p2_point(x - PITCH / 2, y));
    }
    run_for(rig, 0.1);
    double lowest = HUGE_VAL;
    for (int i = 0; i < COUNT_OF(knots); i++) lowest = min_or_nan(lowest, position_of(rig, knots[i]).y);
    assert_between(lowest, 0, 0.5);
}

int main(void) {
    const rig_test_t tests[] = {
        RIG_TEST(sag_does_not_depend_on_the_size_of_the_knots, 4, FEW_SETTINGS | WITH_VERLET | BY_FRAMES),
        RIG_TEST(a_flung_net_gains_no_energy, 4, EVERY_SETTING),
        RIG_TEST(spinning_its_knots_adds_no_more_energy_than_was_spent, 2, FEW_SETTINGS),
        RIG_TEST(a_fast_net_does_not_hang_in_the_air, 2, FEW_SETTINGS),
        RIG_TEST(a_tugged_net_recovers, 1, STANDARD),
    };
    return run_rig_tests(tests, COUNT_OF(tests));
}
