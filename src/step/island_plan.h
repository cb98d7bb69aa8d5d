/* Whether this step needs its islands, and what for: sleep, the direct solver, or solving them apart. */
#ifndef P2_STEP_ISLAND_PLAN_H
#define P2_STEP_ISLAND_PLAN_H

#include "contact/update.h"
#include "solver/groups.h"
#include "world/world.h"

typedef struct {
    p2_islands_t islands; /* none, if nothing needs them */
    p2_choices_t choices;
    p2_grouping_t grouping;
    bool checks_sleep;
    bool is_reviewed; /* each island's choice of solver is up to date */
} p2_island_plan_t;

/* `pause` counts the steps until grouping is tried again, and changes no result. False for lack of memory. */
bool p2_plan_islands(const p2_world_t *world, const p2_solver_settings_t *settings, const p2_graph_t *graph,
                     const p2_staged_contacts_t *contacts, uint32_t *pause, p2_arena_t *arena, p2_island_plan_t *plan);

#endif
