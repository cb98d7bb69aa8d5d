/* Which shapes overlapped a sensor at some time of the step. */
#ifndef P2_EVENT_SENSORS_H
#define P2_EVENT_SENSORS_H

#include "event/store.h"
#include "event/touching.h"
#include "narrowphase/time_of_impact.h"

typedef struct {
    bool begins, lasts;
    float entry_time;
} p2_overlap_t;

/* Writes a touching pair for each of the two that is a sensor, and returns how many. */
uint32_t p2_describe_overlap(const p2_shapes_t *shapes, uint32_t a, p2_part_t b, p2_overlap_t overlap,
                             p2_touching_pair_t *to);
/* When the two first overlap by more than P2_SENSOR_SLOP. */
p2_toi_t p2_time_of_overlap(const p2_scene_t *scene, const p2_sweep_t *a, const p2_sweep_t *b, double from, double to);

/* Marks the reported overlaps of bodies that have moved less than their clearance in a field. Those need no test. */
void p2_keep_deep_overlaps(p2_events_t *events, const p2_scene_t *scene, const p2_solver_settings_t *settings);
/* Among the other stored pairs, as if each body had gone straight through the step. Only the end of the step counts
 * without a `horizon`, and for the bodies that continuous collision has `taken`, which may be null. */
void p2_find_sensor_overlaps(p2_touching_t *touching, const p2_scene_t *scene, const p2_contacts_t *contacts,
                             const p2_solver_settings_t *settings, const p2_bits_t *taken, float horizon);

#endif
