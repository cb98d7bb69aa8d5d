/* The parts that scenes are made of. Each is called before every step, builds itself at step 0, and
 * stays within 100 m of the stage's origin. */
#ifndef P2D_TESTS_EXHIBITS_H
#define P2D_TESTS_EXHIBITS_H

#include "stage.h"

enum {
    TAG_MOTOR_WHEEL = 1,
    TAG_DRAGGED,
    TAG_FRAGILE,
    TAG_REVOLUTE,
    TAG_STACK_BASE,
    TAG_NAPPER,
    TAG_PADDLE,
    TAG_SENSOR,
    TAG_VISITOR,
    TAG_PUSHED,
    TAG_SHIFTER,
    TAG_LEDGE,
    TAG_TILE_MAP,
    TAG_RESHAPED,
    TAG_DROPPER,
    TAG_WALKER,
    TAG_RIDER,
    TAG_ROAMER,
    TAG_PORTER,
    TAG_PASSENGER,
    TAG_POND,
    TAG_CARVED,
    TAG_TERRAIN,
    TAG_PIECE,
    TAG_PLANK,
    TAG_LAMP,
    TAG_SLICED_WHEEL,
    TAG_PANE,
    TAG_ROAD,
    TAG_SHIP,
    TAG_FIRST_SLEEPER = 90,
    TAG_FIRST_CHURNED = 100
};

void exhibit_pairs(stage_t *stage, int32_t step);
void exhibit_sleep(stage_t *stage, int32_t step);
void exhibit_fast(stage_t *stage, int32_t step);
void exhibit_ricochets(stage_t *stage, int32_t step);
void exhibit_bounces(stage_t *stage, int32_t step);
void exhibit_heavy(stage_t *stage, int32_t step);
void exhibit_denormals(stage_t *stage, int32_t step);
void exhibit_crowd(stage_t *stage, int32_t step);

void exhibit_joints(stage_t *stage, int32_t step);
void exhibit_jelly(stage_t *stage, int32_t step);
void exhibit_net(stage_t *stage, int32_t step);

enum { WORKS_COPIES = 8 }; /* of the belt and of the patch */

void exhibit_belt(stage_t *stage, int32_t step);
void exhibit_patch(stage_t *stage, int32_t step);
void exhibit_works(stage_t *stage, int32_t step);

void exhibit_hubs(stage_t *stage, int32_t step);
void exhibit_cohorts(stage_t *stage, int32_t step);

void exhibit_sensors(stage_t *stage, int32_t step);
void exhibit_events(stage_t *stage, int32_t step);
void exhibit_churn(stage_t *stage, int32_t step);
void exhibit_edits(stage_t *stage, int32_t step);

void exhibit_fields(stage_t *stage, int32_t step);

void exhibit_tiles(stage_t *stage, int32_t step);
void exhibit_chains(stage_t *stage, int32_t step);
void exhibit_road(stage_t *stage, int32_t step);
void exhibit_outlines(stage_t *stage, int32_t step);
void exhibit_one_way(stage_t *stage, int32_t step);
void exhibit_characters(stage_t *stage, int32_t step);

void exhibit_clipping(stage_t *stage, int32_t step);

void exhibit_craters(stage_t *stage, int32_t step);
void exhibit_slices(stage_t *stage, int32_t step);
void exhibit_breaking(stage_t *stage, int32_t step);

#endif
