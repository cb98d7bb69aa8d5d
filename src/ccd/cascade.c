/* A cascade is the bodies that have had events together in this step, directly or through others. When a paddle ploughs
 * into a loose crowd, each impact adds one body to an island that is solved again, at a cost that grows as the square
 * of its size. That is a pile in the making. The loop has changed nothing yet, so it hands the whole cascade back. */
#include "ccd/loop.h"

/* Contacts between its bodies, summed over its impacts: the 63 of a rack of 28 balls, struck 32 times. In a
 * crowd, where many cascades may start at once, there is room for a shot and the two or three bodies that it carries.
 */
enum { MAX_WORK = 2048, MAX_WORK_IN_CROWD = 32 };

static p2_toi_body_t *root_of(p2_toi_body_t *body) {
    while (body->parent != body) body = body->parent = body->parent->parent;
    return body;
}

/* Exchanging one link of each makes two rings one. */
static void merge(p2_toi_body_t *root, p2_toi_body_t *other) {
    if (other == root) return;
    p2_toi_body_t *next = root->next_in_cascade;
    root->next_in_cascade = other->next_in_cascade, other->next_in_cascade = next;
    other->parent = root, root->cascade_work += other->cascade_work;
}

static void hand_back(p2_toi_loop_t *loop, p2_toi_body_t *body, double time) {
    if (!body->is_guest) p2_replan_around(loop, body, time);
    for (p2_toi_pair_t *record = body->pairs; record; record = record->next)
        record->staged = P2_NONE, record->is_disabled = true;
    p2_schedule(loop, body, (double)P2_HUGE);
    p2_restart_as_guest(loop, body);
}

/* Each leaves the ring, so that it is handed back once. */
void p2_hand_back_cascade(p2_toi_loop_t *loop, const p2_gathering_t *gathering) {
    p2_toi_body_t *root = root_of(gathering->bodies.at[0]);
    for (p2_toi_body_t *body = root->next_in_cascade, *next;; body = next) {
        next = body->next_in_cascade, body->next_in_cascade = body;
        hand_back(loop, body, gathering->time);
        if (body == root) return;
    }
}

bool p2_extend_cascade(p2_toi_loop_t *loop, const p2_gathering_t *gathering) {
    p2_toi_body_t *root = root_of(gathering->bodies.at[0]);
    for (uint32_t i = 1; i < gathering->bodies.count; i++) merge(root, root_of(gathering->bodies.at[i]));
    bool is_impact = !gathering->is_early && gathering->time > 0 && gathering->time < gathering->bodies.at[0]->leg_end;
    root->cascade_work += is_impact ? gathering->inner_contact_count : 0;
    uint32_t work = root->cascade_work;
    if (work <= MAX_WORK_IN_CROWD || (work <= MAX_WORK && !p2_is_in_crowd(loop, root->index))) return true;
    p2_hand_back_cascade(loop, gathering);
    return false;
}
