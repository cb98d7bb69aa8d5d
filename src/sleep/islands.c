#include "sleep/islands.h"

/* The lower index becomes the root, so a body's parent is never after it. */
static void join(uint32_t *parents, p2_constraints_t constraints) {
    for (const p2_constraint_t *c = constraints.at; c < constraints.at + constraints.count; c++) {
        if (!p2_both_dynamic(c)) continue;
        uint32_t a = p2_root_of(parents, c->body_a), b = p2_root_of(parents, c->body_b);
        parents[p2_max_u(a, b)] = p2_min_u(a, b);
    }
}

p2_islands_t p2_find_islands(const p2_graph_t *graph, p2_arena_t *arena) {
    uint32_t body_count = graph->bodies.list.count, *parents = P2_TAKE(arena, uint32_t, body_count);
    p2_islands_t islands = {.island_of = parents};
    if (!parents) return islands;
    for (uint32_t i = 0; i < body_count; i++) parents[i] = i;
    join(parents, graph->contacts);
    join(parents, graph->joints);
    for (uint32_t i = 0; i < body_count; i++) parents[i] = parents[i] == i ? islands.count++ : parents[parents[i]];
    return islands;
}

static void count_constraints(const p2_islands_t *islands, const p2_graph_t *graph, const p2_bodies_t *bodies,
                              bool are_joints) {
    const uint32_t *awake = graph->bodies.list.at;
    p2_constraints_t constraints = are_joints ? graph->joints : graph->contacts;
    for (const p2_constraint_t *c = constraints.at; c < constraints.at + constraints.count; c++) {
        p2_island_t *island = &islands->all[islands->island_of[p2_dynamic_index(c)]];
        uint32_t other = p2_other_index(c);
        *(are_joints ? &island->joint_count : &island->contact_count) += 1;
        uint64_t sides = (uint64_t)awake[p2_dynamic_index(c)] << 32 |
                         (other == P2_NONE ? P2_GROUND : awake[other & ~P2_KINEMATIC_BIT]);
        island->key += (uint32_t)p2_hash_word(are_joints, sides);
        island->inner_contact_count += !are_joints & p2_is_dynamic_index(other);
        if (p2_is_dynamic_index(other) || other == P2_NONE) continue;
        if (p2_is_moving(&bodies->all.at[awake[other & ~P2_KINEMATIC_BIT]])) island->rest_time = 0;
    }
}

void p2_measure_islands(p2_islands_t *islands, const p2_graph_t *graph, const p2_bodies_t *bodies, p2_arena_t *arena) {
    p2_island_t *all = islands->all = P2_TAKE(arena, p2_island_t, islands->count);
    if (arena->failed) return;
    for (uint32_t i = 0; i < islands->count; i++) all[i] = (p2_island_t){.rest_time = P2_HUGE};
    for (uint32_t i = graph->bodies.list.count; i-- > 0;) {
        p2_island_t *island = &all[islands->island_of[i]];
        island->first_body = graph->bodies.list.at[i];
        island->is_edited |= p2_bits_has(&bodies->dirty, island->first_body);
        island->body_count++;
        const p2_body_t *body = &bodies->all.at[island->first_body];
        island->rest_time = p2_min(island->rest_time, body->rest_time);
        island->any_at_rest |= body->rest_time > 0;
        island->hold = p2_max_u(island->hold, p2_hold_of(body));
    }
    count_constraints(islands, graph, bodies, false);
    count_constraints(islands, graph, bodies, true);
}

void p2_remember_islands(const p2_islands_t *islands, p2_indices_t awake, p2_bodies_t *bodies) {
    for (uint32_t i = 0; i < awake.count; i++) {
        uint32_t *state = &bodies->all.at[awake.at[i]].state;
        bool is_large = islands->all[islands->island_of[i]].body_count > P2_MAX_STRUCK_BODIES;
        *state = (*state & ~(uint32_t)P2_IS_IN_LARGE_ISLAND) | p2_flag_if(is_large, P2_IS_IN_LARGE_ISLAND);
    }
    for (const p2_island_t *island = islands->all; island < islands->all + islands->count; island++)
        if (p2_island_has_constraints(island)) bodies->details.at[island->first_body].island_key = island->key;
}
