/* Every release from 1.1 must open format2.p2d whole. What is expected comes from the defs and from mechanics, never
 * from a hash, a solver's bits or a place in the file. */
#include "sample2_checks.h"
#include "sample_checks.h"

#include <stdlib.h>

const sample_t sample = {.path = "format2.p2d",
                         .build = sample2_build,
                         .push_force_scale = 1,
                         .added_bodies = SAMPLE2_BODIES,
                         .added_shapes = SAMPLE2_SHAPES,
                         .added_joints = SAMPLE2_JOINTS,
                         .freed = 1,
                         .next_body = SAMPLE_ID(ID_BODY, 13, 1)}; /* the lost body's slot */

/* The character and the kinematic body have shared tests. */
static void living_bodies(void **state) {
    static const double heights[] = {
        [SAMPLE_SLEEPER] = 0.5, [SAMPLE_RESTER] = 0.5,  [SAMPLE_SENSOR] = 1, [SAMPLE_HANGER] = 2,
        [SAMPLE_FALLEN] = 0.5,  [SAMPLE_DROPPER] = 3.5, [SAMPLE_PUSHED] = 5};
    stage_t *stage = *state;
    assert_point(position_of(stage, SAMPLE_FLOOR), 0, -0.5, 0);
    for (uint64_t name = SAMPLE_SLEEPER; name <= SAMPLE_PUSHED; name++) {
        if (name == SAMPLE_WALKER) continue;
        p2_body_id body = find_body(stage, name);
        assert_point(position_of(stage, name), 3 * (double)(name == SAMPLE_SENSOR ? SAMPLE_RESTER : name),
                     heights[name], 0.01);
        assert_vec(velocity_of(stage, name), 0, 0, 0.01);
        assert_near(p2_body_angle(stage->world, body), 0, 0.01);
        assert_int_equal(p2_body_is_awake(stage->world, body), name != SAMPLE_SLEEPER && name != SAMPLE_SENSOR);
    }
}

/* Those at rest need not be collided again. */
static void cached_contacts(void **state) {
    stage_t *stage = *state;
    require_caches();
    contacts(state);
    run_sample(stage, 1);
    assert_true(stats_of(stage->world).reused_contacts > 0);
}

TEST(the_file_is_of_format_2) {
    bytes_t save = read_sample();
    assert_int_equal(word_at(save, SAVE_FORMAT_AT), 2);
    free(save.data);
}

TEST(lack_of_memory_loses_nothing) { assert_load_survives_lack_of_memory(read_sample()); }

int main(void) {
    const struct CMUnitTest tests[] = {
        SHARED_CHECKS(EVERY_WAY),
        EVERY_WAY(living_bodies),
        EVERY_WAY(surfaces),
        EVERY_WAY(field),
        EVERY_WAY(visits_by_kind),
        EVERY_WAY(a_visitor_that_has_left),
        EVERY_WAY(a_broken_shape),
        EVERY_WAY(a_shape_that_gives_way),
        EVERY_WAY(force_threshold),
        EVERY_WAY(restitution_over_1),
        EVERY_WAY(segment_materials),
        EVERY_WAY(a_carved_outline),
        EVERY_WAY(a_moved_shape),
        EVERY_WAY(running_mass),
        EVERY_WAY(weld_defs),
        EVERY_WAY(linear_spring),
        EVERY_WAY(mean_load),
        EVERY_WAY(lost_joints),
        EVERY_WAY(a_rigid_island),
        EVERY_WAY(character_defs),
        EVERY_WAY(knocks),
        EVERY_WAY(momentum_owed_to_the_ground),
        EVERY_WAY(a_steady_push),
        EVERY_WAY(a_taut_rope),
        EVERY_WAY(merged_characters),
        EVERY_WAY(a_lift_off),
        WITH_CACHES(the_choice_of_solver),
        WITH_CACHES(cached_contacts),
        cmocka_unit_test(the_file_is_of_format_2),
        cmocka_unit_test(lack_of_memory_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
