/* The joints that a step solves, as constraints. */
#ifndef P2_JOINT_ACTIVE_H
#define P2_JOINT_ACTIVE_H

#include "body/graph.h"
#include "joint/store.h"

typedef struct {
    p2_constraints_t constraints;
    uint32_t breakable_count;
} p2_active_joints_t;

/* Also prunes `joints->active`, which changes no result. False for lack of memory. */
bool p2_list_active_joints(p2_joints_t *joints, const p2_bodies_t *bodies, const p2_awake_bodies_t *awake,
                           const p2_resources_t *resources, p2_active_joints_t *result);
/* Once the bodies have moved. */
void p2_finish_joints(p2_joints_t *joints, p2_constraints_t active, const p2_bodies_t *bodies, const p2_units_t *units,
                      float dt);

#endif
