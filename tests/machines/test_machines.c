/* Random machines that nothing drives gain no energy, and free ones keep their momentum. The environment variable
 * P2D_MACHINES sets how many seeds are run. */
#include "machine.h"
#include "scene.h"

enum { USUAL_COUNT = 200, SECONDS = 5 };

#define MAX_GAIN 0.02
#define MAX_DRIFT 0.001
#define MAX_ANGULAR_DRIFT 0.005

/* The worst of a run. Momenta are over the most that the first kinetic energy K allows: sqrt(2 M K) and sqrt(2 I K). */
typedef struct {
    double gain, drift, angular_drift;
} errors_t;

static bool is_at_speed_cap(const machine_t *machine) {
    p2_world_def_t def;
    assert_ok(p2_world_get_def(machine->world, &def, sizeof def));
    for (int i = 0; i < machine->part_count; i++)
        if (p2_length(p2_body_velocity(machine->world, machine->parts[i])) >= 0.999f * def.max_speed * machine->metre)
            return true;
    return false;
}

static void note_drift(errors_t *errors, const totals_t *start, const totals_t *now) {
    double drift = hypot(now->momentum.x - start->momentum.x, now->momentum.y - start->momentum.y);
    double angular_drift = fabs(now->angular_momentum - start->angular_momentum);
    double inertia = max_or_nan(start->inertia, now->inertia);
    errors->drift = max_or_nan(errors->drift, drift / sqrt(2 * start->mass * start->kinetic));
    errors->angular_drift = max_or_nan(errors->angular_drift, angular_drift / sqrt(2 * inertia * start->kinetic));
}

static errors_t run_machine(uint64_t seed, uint32_t world_flags) {
    machine_t machine = random_machine(seed, world_flags);
    totals_t start = totals_of(&machine);
    errors_t errors = {0};
    bool keeps_momentum = machine.is_free;
    for (long steps = lroundf(SECONDS / machine.dt); steps > 0; steps--) {
        assert_ok(p2_world_step(machine.world, machine.dt));
        totals_t now = totals_of(&machine);
        errors.gain = max_or_nan(errors.gain, now.energy / start.energy - 1);
        keeps_momentum = keeps_momentum && !is_at_speed_cap(&machine); /* the cap takes momentum */
        if (keeps_momentum) note_drift(&errors, &start, &now);
    }
    assert_ok(p2_world_validate(machine.world));
    assert_ok(p2_world_destroy(machine.world));
    return errors;
}

static void check_machines(uint32_t world_flags, double max_angular_drift) {
    int failures = 0;
    for (long seed = 0, count = seed_count("P2D_MACHINES", USUAL_COUNT); seed < count; seed++) {
        errors_t errors = run_machine((uint64_t)seed, world_flags);
        if (errors.gain <= MAX_GAIN && errors.drift <= MAX_DRIFT && errors.angular_drift <= max_angular_drift) continue;
        print_error("seed %ld: energy +%.3g%%, momentum %.3g%%, angular momentum %.3g%%\n", seed, 100 * errors.gain,
                    100 * errors.drift, 100 * errors.angular_drift);
        failures++;
    }
    assert_int_equal(failures, 0);
}

TEST(machines_gain_no_energy_and_keep_both_momenta) { check_machines(0, MAX_ANGULAR_DRIFT); }

TEST(in_lanes_they_gain_no_energy_and_keep_linear_momentum) { check_machines(P2_WORLD_NO_EXTRA_SUBSTEPS, HUGE_VAL); }

/* Three parts that spin as one at 30 steps a second, and whose joints need closing in every step. */
TEST(position_correction_takes_no_angular_momentum) {
    errors_t errors = run_machine(8735, 0);
    assert_below(errors.angular_drift, MAX_ANGULAR_DRIFT);
    assert_below(errors.gain, MAX_GAIN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(machines_gain_no_energy_and_keep_both_momenta),
        cmocka_unit_test(in_lanes_they_gain_no_energy_and_keep_linear_momentum),
        cmocka_unit_test(position_correction_takes_no_angular_momentum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
