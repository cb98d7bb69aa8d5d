#include "step/island_plan.h"

#include "sleep/settling.h"

/* Past this many constraints, islands are measured only every few steps, unless some are with the direct solver. A full
 * review also looks at those that have not changed. Shorter periods cost time; longer ones delay sleep and the choice
 * of solver. */
enum { MANY_CONSTRAINTS = 1024, REVIEW_PERIOD = 4, FULL_REVIEW_PERIOD = 4 * REVIEW_PERIOD };
/* Steps until islands that were not worth grouping are tried again. It affects only speed. */
enum { GROUPING_PAUSE = 15 };

bool p2_plan_islands(const p2_world_t *world, const p2_solver_settings_t *settings, const p2_graph_t *graph,
                     const p2_staged_contacts_t *contacts, uint32_t *pause, p2_arena_t *arena, p2_island_plan_t *plan) {
    const p2_world_def_t *def = &world->def;
    const p2_awake_bodies_t *awake = &graph->bodies;
    bool due =
        graph->contacts.count + graph->joints.count < MANY_CONSTRAINTS || world->clock.step_count % REVIEW_PERIOD == 0;
    bool for_sleep = due && !(def->flags & P2_WORLD_NO_SLEEP) && awake->max_rest_time > 0 &&
                     awake->max_rest_time >= P2_WATCHED_FROM * def->sleep_time;
    /* A blow cannot wait for the next review. More at once are likely to strike more bodies than the direct solver
     * takes. */
    due |= contacts->blow_count > 0 && contacts->blow_count <= P2_MAX_STRUCK_BODIES;
    bool for_choice = !(def->flags & P2_WORLD_NO_EXTRA_SUBSTEPS) &&
                      ((awake->any_state & P2_HOLD_BITS) || (due && graph->joints.count + graph->contacts.count));
    bool for_grouping = awake->list.count >= P2_SMALL_GROUP && !*pause;
    *pause -= *pause > 0;
    *plan = (p2_island_plan_t){.checks_sleep = for_sleep, .is_reviewed = for_choice && due};
    if (!for_sleep && !for_choice && !for_grouping) return true;

    plan->islands = p2_find_islands(graph, arena);
    if (for_sleep || for_choice) p2_measure_islands(&plan->islands, graph, &world->bodies, arena);
    if (arena->failed) return false;
    p2_choice_input_t input = {&world->scene,
                               settings,
                               graph,
                               &plan->islands,
                               &contacts->job,
                               world->joints.all.at,
                               due,
                               world->clock.step_count % FULL_REVIEW_PERIOD == 0};
    if (for_choice) plan->choices = p2_choose_solvers(&input, arena);
    if (arena->failed) return false;
    if (for_grouping || plan->choices) plan->grouping = p2_group_islands(&plan->islands, plan->choices, awake, arena);
    if (for_grouping && !plan->grouping.count) *pause = GROUPING_PAUSE;
    return !arena->failed;
}
