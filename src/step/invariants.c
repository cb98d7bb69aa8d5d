#include "step/invariants.h"

void p2_assert_awake_set(const p2_scene_t *scene, const p2_awake_set_t *awake) {
    if (!P2_VALIDATING) return;
    P2_EACH_BIT(body, &scene->bodies->awake) P2_ASSERT(p2_bits_has(&awake->bodies, body));
    P2_EACH_BIT(body, &awake->bodies) {
        uint32_t island = scene->bodies->details.at[body].island;
        P2_ASSERT(p2_slots_has(&scene->bodies->slots, body) && p2_can_move(p2_body_at(scene, body)));
        P2_ASSERT(island == P2_NONE || p2_bits_has(&awake->islands, island));
    }
    P2_EACH_BIT(collider, &awake->woken_colliders) P2_ASSERT(p2_bits_has(&awake->move_buffer, collider));
}

void p2_assert_pairs(const p2_scene_t *scene, p2_pairs_t pairs) {
    p2_keyed_t last = {0};
    for (uint32_t i = 0; P2_VALIDATING && i < pairs.count; i++) {
        const p2_pair_t *pair = &pairs.at[i];
        if (pair->flags & P2_PAIR_FILLER) continue;
        p2_keyed_t key = p2_pair_key(pair);
        P2_ASSERT(p2_keyed_before(&last, &key));
        P2_ASSERT(p2_pair_has_sides(scene->shapes, pair));
        P2_ASSERT(pair->body_a == p2_collider_at(scene, pair->a)->body &&
                  pair->body_b == p2_collider_at(scene, pair->b)->body);
        last = key;
    }
}

static void assert_constraint(const p2_awake_bodies_t *awake, const p2_constraint_t *c, uint32_t body_a,
                              uint32_t body_b) {
    P2_ASSERT(p2_dynamic_index(c) < awake->list.count);
    P2_ASSERT(c->body_a == p2_awake_index(awake->map, body_a) && c->body_b == p2_awake_index(awake->map, body_b));
}

void p2_assert_graph(const p2_graph_t *graph, const p2_staged_contacts_t *contacts, const p2_joints_t *joints) {
    if (!P2_VALIDATING) return;
    const p2_constraint_t *c = graph->contacts.at;
    for (uint32_t i = 0; i < contacts->pairs.count; i++) {
        if (!p2_is_manifold(contacts->manifold_of[i])) continue;
        P2_ASSERT(c < graph->contacts.at + graph->contacts.count && c->index == i);
        assert_constraint(&graph->bodies, c++, contacts->pairs.at[i].body_a, contacts->pairs.at[i].body_b);
    }
    P2_ASSERT(c == graph->contacts.at + graph->contacts.count);
    for (c = graph->joints.at; c < graph->joints.at + graph->joints.count; c++) {
        const p2_joint_t *joint = &joints->all.at[c->index];
        P2_ASSERT(p2_slots_has(&joints->slots, c->index) == (joint->type != P2_JOINT_CHARACTER) &&
                  !(joint->flags & P2_JOINT_BROKEN));
        assert_constraint(&graph->bodies, c, joint->bodies[0], joint->bodies[1]);
    }
}

/* Returns their count. */
static uint32_t assert_within_group(p2_constraints_t constraints, uint32_t body_count) {
    for (uint32_t i = 0; i < constraints.count; i++) {
        uint32_t other = p2_other_index(&constraints.at[i]);
        P2_ASSERT(p2_dynamic_index(&constraints.at[i]) < body_count &&
                  (other < body_count || !p2_is_dynamic_index(other)));
    }
    return constraints.count;
}

void p2_assert_groups(const p2_solve_plan_t *plan) {
    if (!P2_VALIDATING) return;
    uint32_t bodies = 0, contacts = 0, joints = 0;
    for (const p2_group_t *group = plan->groups; group < plan->groups + plan->group_count; group++) {
        P2_ASSERT(group->first_body == bodies);
        uint32_t count = group->body_count;
        bodies += count;
        contacts += assert_within_group(group->contacts.constraints, count) +
                    assert_within_group(group->direct.contacts, count) +
                    assert_within_group(group->direct.idle_contacts, count);
        joints +=
            assert_within_group(group->joints.constraints, count) + assert_within_group(group->direct.joints, count);
    }
    const p2_graph_t *graph = &plan->input.graph;
    P2_ASSERT(bodies == graph->bodies.list.count && contacts == graph->contacts.count && joints == graph->joints.count);
}

void p2_assert_awake_map_is_clear(const p2_awake_map_t *map) {
    for (uint32_t i = 0; P2_VALIDATING && i < map->count; i++) P2_ASSERT(map->at[i] == 0);
}

static uint64_t hash_words(uint64_t hash, const void *record, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)record + at, sizeof word);
        hash = p2_hash_word(hash, word);
    }
    return hash;
}

uint64_t p2_hash_staged(const p2_staged_contacts_t *contacts) {
    uint64_t hash = 0;
    for (uint32_t i = 0; P2_VALIDATING && i < contacts->pairs.count; i++) {
        hash = hash_words(hash, &contacts->pairs.at[i], sizeof(p2_pair_t));
        if (p2_is_fresh(&contacts->job, contacts->manifold_of[i]))
            hash = hash_words(hash, p2_manifold_at(&contacts->job, contacts->manifold_of[i]),
                              sizeof(p2_contact_manifold_t));
    }
    return hash;
}

void p2_poison_workspace(const p2_solve_plan_t *plan) {
    if (P2_VALIDATING) memset(plan->workspace, 0xFF, plan->workspace_size);
}
