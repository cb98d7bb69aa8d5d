/* Tests of what format 2 added. What they expect comes from sample2.c and from mechanics. */
#ifndef P2D_TESTS_SAMPLE2_CHECKS_H
#define P2D_TESTS_SAMPLE2_CHECKS_H

#include "sample2.h"

/* sample2_shapes.c */
void surfaces(void **state);
void field(void **state);
void visits_by_kind(void **state);
void a_visitor_that_has_left(void **state);
void a_broken_shape(void **state);
void a_shape_that_gives_way(void **state);
void force_threshold(void **state);
void restitution_over_1(void **state);
void segment_materials(void **state);
void a_carved_outline(void **state);
void a_moved_shape(void **state);
void running_mass(void **state);

/* sample2_joints.c */
void weld_defs(void **state);
void linear_spring(void **state);
void mean_load(void **state);
void lost_joints(void **state);
void a_rigid_island(void **state);
void the_choice_of_solver(void **state);

/* sample2_characters.c */
void character_defs(void **state);
void knocks(void **state);
void momentum_owed_to_the_ground(void **state);
void a_steady_push(void **state);
void a_taut_rope(void **state);
void merged_characters(void **state);
void a_lift_off(void **state);

static inline p2_shape_id shape_of(stage_t *stage, uint64_t name) { return first_shape(stage, find_body(stage, name)); }

static inline p2_point_t position_of(const stage_t *stage, uint64_t name) {
    return p2_body_position(stage->world, find_body(stage, name));
}

static inline p2_vec2_t velocity_of(const stage_t *stage, uint64_t name) {
    return p2_body_velocity(stage->world, find_body(stage, name));
}

static inline p2_joint_state_t joint_state_of(stage_t *stage, uint64_t name) {
    p2_joint_state_t state;
    assert_ok(p2_joint_get_state(stage->world, only_joint(stage, find_body(stage, name)), &state, sizeof state));
    return state;
}

#endif
