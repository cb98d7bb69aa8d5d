/* Tests of format 1's world, which every sample holds. What they expect comes from sample.c and from mechanics. */
#ifndef P2D_TESTS_SAMPLE_CHECKS_H
#define P2D_TESTS_SAMPLE_CHECKS_H

#include "sample.h"
#include "sample_file.h"

void settings_and_clock(void **state);
void bodies(void **state);
void living_defs(void **state);
void ids(void **state);
void shapes(void **state);
void kinds_of_tile(void **state);
void joints(void **state);
void joint_loads(void **state);
void sleep_and_sensor_overlaps(void **state);
void the_end_that_was_owed_is_the_only_event(void **state);
void character(void **state);
void pending_changes(void **state);
/* Needs the caches, so it is not in the list below. */
void contacts(void **state);

#define SHARED_CHECKS(WAYS)                                                                                            \
    WAYS(settings_and_clock), WAYS(bodies), WAYS(living_defs), WAYS(ids), WAYS(shapes), WAYS(kinds_of_tile),           \
        WAYS(joints), WAYS(joint_loads), WAYS(sleep_and_sensor_overlaps),                                              \
        WAYS(the_end_that_was_owed_is_the_only_event), WAYS(character), WAYS(pending_changes)

#endif
