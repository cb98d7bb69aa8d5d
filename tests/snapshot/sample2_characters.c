#include "sample2_checks.h"

/* What push_force does to a character's speed in a second. */
static const double GRIP = (double)SAMPLE_PUSH / SAMPLE_MASS;

void character_defs(void **state) {
    stage_t *stage = *state;
    for (uint64_t name = SAMPLE_KNOCKED; name < SAMPLE2_END; name++) {
        if (name == SAMPLE_WAGON || name == SAMPLE_CRATE || name == SAMPLE_LEDGE) continue;
        p2_character_def_t def, expected = sample_heavy_character(name);
        assert_ok(p2_character_get_def(stage->world, find_body(stage, name), &def, sizeof def));
        assert_memory_equal(&def, &expected, sizeof def);
        p2_mass_t mass;
        assert_ok(p2_body_get_mass(stage->world, find_body(stage, name), &mass, sizeof mass));
        assert_near(mass.mass, expected.mass, 0);
    }
}

/* What is left of the first adds to the second. */
void knocks(void **state) {
    stage_t *stage = *state;
    run_sample(stage, 1);
    assert_vec(velocity_of(stage, SAMPLE_KNOCKED), SAMPLE_SPEED - GRIP * SAMPLE_LATE_TIME, SAMPLE_SPEED, 0.1);
}

/* The two have one mass, so they end with equal and opposite velocities. That takes 4 s of push_force. */
void momentum_owed_to_the_ground(void **state) {
    stage_t *stage = *state;
    run_sample(stage, 1);
    assert_near(velocity_of(stage, SAMPLE_WAGON).x, -GRIP * SAMPLE_LATE_TIME / 2, 0.05);
    run_sample(stage, 200);
    assert_percent(-velocity_of(stage, SAMPLE_WAGON).x, 0.5 * SAMPLE_SPEED, 2);
    assert_percent(velocity_of(stage, SAMPLE_RIDER).x, 0.5 * SAMPLE_SPEED, 2);
}

/* It does not run into the crate anew, which would give that a tenth of the difference in speed at once. */
void a_steady_push(void **state) {
    stage_t *stage = *state;
    float before = velocity_of(stage, SAMPLE_CRATE).x;
    double gain = SAMPLE_PUSH * (double)SAMPLE_STEP / (SAMPLE_MASS + SAMPLE_CRATE_MASS);
    for (int32_t steps = 1; steps <= 25; steps++) {
        run_sample(stage, 1);
        assert_percent(velocity_of(stage, SAMPLE_CRATE).x - before, steps * gain, 25);
    }
}

/* To start again at full speed would jerk the rope with a hundred times push_force. */
void a_taut_rope(void **state) {
    stage_t *stage = *state;
    p2_joint_id rope = only_joint(stage, find_body(stage, SAMPLE_TETHERED));
    p2_joint_def_t def;
    assert_ok(p2_joint_get_def(stage->world, rope, &def, sizeof def));
    def.break_force = 10 * SAMPLE_PUSH;
    assert_ok(p2_joint_set_def(stage->world, rope, &def));
    run_sample(stage, 5);
    assert_false(joint_state_of(stage, SAMPLE_TETHERED).flags & P2_JOINT_BROKEN);
    assert_near(position_of(stage, SAMPLE_TETHERED).x, def.upper, 0.02);
}

/* Neither holds the other's middle any more, yet the ghost can turn back and go in again. */
void merged_characters(void **state) {
    enum { STEPS = 10 };
    stage_t *stage = *state;
    assert_ok(p2_character_set_velocity(stage->world, find_body(stage, SAMPLE_GHOST), p2_vec2(-SAMPLE_GHOST_SPEED, 0)));
    run_sample(stage, STEPS);
    double time = SAMPLE_LATE_TIME - STEPS * (double)SAMPLE_STEP;
    assert_near(position_of(stage, SAMPLE_GHOST).x, (double)SAMPLE_GHOST_SPEED * time, 0.005);
    assert_near(position_of(stage, SAMPLE_HOST).x, 0, 0.005);
}

/* Pulled up by twice its weight, it gains gravity's speed in each step, counting the one before the save. */
void a_lift_off(void **state) {
    stage_t *stage = *state;
    sample_lift(stage);
    run_sample(stage, 1);
    assert_percent(velocity_of(stage, SAMPLE_LIFTED).y, 2 * SAMPLE_GRAVITY * SAMPLE_STEP, 10);
}
