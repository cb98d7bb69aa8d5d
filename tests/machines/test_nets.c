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

int main(void) {
    const rig_test_t tests[] = {
        RIG_TEST(sag_does_not_depend_on_the_size_of_the_knots, 4, FEW_SETTINGS | WITH_VERLET | BY_FRAMES),
        RIG_TEST(a_flung_net_gains_no_energy, 4, EVERY_SETTING),
        RIG_TEST(a_tugged_net_recovers, 1, STANDARD),
    };
    return run_rig_tests(tests, COUNT_OF(tests));
}
