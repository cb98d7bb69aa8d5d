#include "joint/store.h"

#include "core/records.h"

bool p2_joints_reserve(p2_heap_t *heap, p2_joints_t *joints, uint32_t end) {
    return p2_records_extend(heap, &joints->slots, &joints->all.any, P2_RECORD_LAYOUT(p2_joint_t), end) &&
           P2_EXTEND(heap, &joints->caches, end) && p2_bits_reserve(heap, &joints->slots.used, end) &&
           p2_bits_reserve(heap, &joints->active, end);
}

void p2_joints_link(p2_joints_t *joints, p2_bodies_t *bodies, uint32_t index, uint32_t body_a, uint32_t body_b) {
    p2_joint_t *joint = &joints->all.at[index];
    *joint = (p2_joint_t){.bodies = {body_a, body_b}, .previous = {P2_NONE, P2_NONE}, .generation = joint->generation};
    joints->caches.at[index] = (p2_joint_cache_t){0};
    for (uint32_t side = 0; side < 2; side++) {
        p2_bodies_edit(bodies, joint->bodies[side]);
        uint32_t *first = &bodies->details.at[joint->bodies[side]].first_joint;
        joint->next[side] = *first;
        if (*first != P2_NONE) joints->all.at[*first / 2].previous[*first % 2] = 2 * index + side;
        *first = 2 * index + side;
    }
    p2_bits_add(&joints->active, index);
}

void p2_joints_unlink(p2_joints_t *joints, p2_bodies_t *bodies, uint32_t index) {
    const p2_joint_t *joint = &joints->all.at[index];
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t next = joint->next[side], previous = joint->previous[side];
        p2_bodies_edit(bodies, joint->bodies[side]);
        if (next != P2_NONE) joints->all.at[next / 2].previous[next % 2] = previous;
        if (previous != P2_NONE) joints->all.at[previous / 2].next[previous % 2] = next;
        else bodies->details.at[joint->bodies[side]].first_joint = next;
    }
    p2_bits_remove(&joints->active, index);
}

/* Walks both lists together, so the shorter one sets the cost. */
bool p2_joints_filter_collision(const p2_joints_t *joints, const p2_bodies_t *bodies, uint32_t a, uint32_t b) {
    uint32_t ours = bodies->details.at[a].first_joint, theirs = bodies->details.at[b].first_joint;
    while (ours != P2_NONE && theirs != P2_NONE) {
        const p2_joint_t *joint = &joints->all.at[ours / 2], *other = &joints->all.at[theirs / 2];
        if (p2_other_body(joints, ours) == b && p2_joint_filters_collision(joint)) return true;
        if (p2_other_body(joints, theirs) == a && p2_joint_filters_collision(other)) return true;
        ours = joint->next[ours % 2];
        theirs = other->next[theirs % 2];
    }
    return false;
}
