#include "sleep/sleep.h"

bool p2_plan_sleep(p2_sleeping_t *sleeping, const p2_islands_t *islands, const p2_awake_bodies_t *awake,
                   float sleep_time, const p2_resources_t *resources, p2_sleep_plan_t *plan) {
    uint32_t count = 0, contacts = 0;
    for (const p2_island_t *island = islands->all; island < islands->all + islands->count; island++)
        if (p2_island_can_sleep(island, sleep_time)) count++, contacts += island->contact_count;
    if (!count) return true;
    *plan = (p2_sleep_plan_t){*islands, *awake, sleep_time, P2_TAKE(resources->arena, uint32_t, islands->count)};
    return plan->sleeps_as && p2_sleeping_reserve(resources->heap, sleeping, sleeping->slots.count + count, contacts);
}

/* Returns whether any island sleeps. */
static bool open_islands(p2_sleep_plan_t *plan, p2_sleeping_t *sleeping) {
    uint32_t before = sleeping->slots.count;
    const p2_islands_t *islands = &plan->islands;
    for (uint32_t i = 0; i < islands->count; i++)
        plan->sleeps_as[i] = p2_island_can_sleep(&islands->all[i], plan->sleep_time)
                                 ? p2_sleeping_open(sleeping, P2_NONE, islands->all[i].contact_count)
                                 : P2_NONE;
    return sleeping->slots.count > before;
}

static void move_contacts(const p2_sleep_plan_t *plan, p2_contacts_t *contacts, p2_sleeping_t *sleeping) {
    const uint32_t *map = plan->awake.map;
    for (p2_pair_t *pair = contacts->pairs.at; pair < contacts->pairs.at + contacts->pairs.count; pair++) {
        if (pair->contact == P2_NONE) continue;
        p2_constraint_t sides = {p2_awake_index(map, pair->body_a), .body_b = p2_awake_index(map, pair->body_b)};
        uint32_t awake_island = plan->islands.island_of[p2_dynamic_index(&sides)],
                 island = plan->sleeps_as[awake_island];
        /* One that continuous collision took from the solver may lie between two islands. */
        if (island == P2_NONE ||
            (p2_both_dynamic(&sides) && plan->islands.island_of[p2_other_index(&sides)] != awake_island))
            continue;
        p2_sleeping_add_contact(sleeping, &(p2_sleeping_contact_t){*pair, island, contacts->manifolds.at[pair->contact],
                                                                   contacts->loads.at[pair->contact]});
        pair->contact = P2_NONE;
    }
}

void p2_sleep_islands(p2_sleep_plan_t *plan, const p2_shapes_t *shapes, p2_bodies_t *bodies, p2_broad_t *broad,
                      p2_contacts_t *contacts, p2_sleeping_t *sleeping) {
    if (plan->sleeps_as && !open_islands(plan, sleeping)) plan->sleeps_as = NULL;
    if (!plan->sleeps_as) return;
    for (uint32_t i = 0; i < plan->awake.list.count; i++) {
        uint32_t body = plan->awake.list.at[i], island = plan->sleeps_as[plan->islands.island_of[i]];
        if (island == P2_NONE) continue;
        p2_bodies_halt(bodies, body);
        p2_sleeping_add_body(sleeping, bodies, island, body);
        p2_bits_remove(&bodies->awake, body);
        p2_bits_remove(&bodies->was_awake, body);
        P2_EACH_SHAPE(shape, bodies, shapes, body) {
            P2_EACH_COLLIDER(collider, shapes, shape) {
                p2_broad_stop_moving(broad, collider);
                p2_bits_add(&contacts->move_buffer, collider);
            }
        }
    }
    move_contacts(plan, contacts, sleeping);
}
