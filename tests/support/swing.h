/* Measures the period of an oscillation from one sample a step. */
#ifndef SUPPORT_SWING_H
#define SUPPORT_SWING_H

#include "scene.h"

/* Steps for `seconds`, and returns the mean time between the joint's coordinate rising through `middle`. */
double measure_period(p2_world_t *world, p2_joint_id joint, double middle, int seconds);

#endif
