/* The world that format1.p2d holds. Once a release has shipped that file, neither it nor the values here may
 * change: they are the proof that old saves still open. Each object's user data is its name below. */
#ifndef P2D_TESTS_SAMPLE_H
#define P2D_TESTS_SAMPLE_H

#include "harness.h"

/* The living part, which has been stepped, so it has contacts, sleep, and changes that have yet to act. */
enum {
    SAMPLE_FLOOR = 1, /* Its shape's user data is the id of a body that was destroyed while it lay there. */
    SAMPLE_SLEEPER,   /* Asleep on the floor. */
    SAMPLE_RESTER,    /* Awake on the floor, inside the sensor. */
    SAMPLE_SENSOR,
    SAMPLE_HANGER,  /* Hangs from the world by a revolute joint. */
    SAMPLE_FALLEN,  /* Its joint has broken. */
    SAMPLE_WALKER,  /* A character, walking along the floor. */
    SAMPLE_DROPPER, /* About to drop through a one-way platform. */
    SAMPLE_PUSHED,  /* Weightless, with a force and a torque applied. */
    SAMPLE_MOVER,   /* Kinematic, and on its way to a target. */
    SAMPLE_STILL    /* The first of the still part, which was made last, so it is exactly as its defs say. */
};

enum {
    SAMPLE_STEPS = 60,
    SAMPLE_GRAVITY = 12,
    SAMPLE_MASS = 2,
    SAMPLE_FORCE = 6,
    SAMPLE_WALKING_SPEED = 1,
    SAMPLE_STILL_COUNT = 8, /* Bodies, each with the geometry of that type and a joint of that type. */
    SAMPLE_END = SAMPLE_STILL + SAMPLE_STILL_COUNT, /* Later samples' names begin here. */
    SAMPLE_SLOPE_KIND = 2
};

#define SAMPLE_STEP 0.02f
#define SAMPLE_TIME_LEFT_OVER 0.015f

/* Sets all that is saved but the flags, and leaves the hosting. */
void sample_settings(p2_world_def_t *def);
p2_character_def_t sample_character(void);
p2_body_def_t sample_body(int32_t index);
p2_shape_def_t sample_material(int32_t index, p2_body_id body);
p2_geometry_t sample_geometry(int32_t index);
p2_joint_def_t sample_joint(int32_t index, const p2_body_id still[SAMPLE_STILL_COUNT]);

host_t *sample_build(void);

/* The same in stages, between which a later sample adds its own. Finishing takes the last of the steps. */
host_t *sample_begin(uint32_t world_flags);
void run_sample(const stage_t *stage, int32_t steps);
void sample_finish(stage_t *stage);

#endif
