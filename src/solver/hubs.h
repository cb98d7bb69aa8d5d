/* Mass splitting for hubs. No two constraints of a colour share a body, so a deck under 500 crates would need 500
 * colours, and leave all lanes but one idle. Instead each of those n constraints gets a copy of the hub with an n-th of
 * its mass. They are solved side by side, and the hub takes the mean of its copies, which keeps momentum and adds no
 * energy. Those that would sag too far on a copy, such as the ones that hold it up, see the whole mass. */
#ifndef P2_SOLVER_HUBS_H
#define P2_SOLVER_HUBS_H

#include "body/graph.h"
#include "body/integrate.h"
#include "contact/collide.h"
#include "joint/store.h"

/* From so many constraints on, a hub's own colours would be most of a pass. */
enum { P2_SPLIT_DEGREE = 16 };

typedef struct {
    uint32_t place, count; /* in its group; of its copies */
} p2_hub_t;

/* Of a group's contacts, or of its joints. The constraints that are split end the list, hub by hub. */
typedef struct {
    p2_hub_t *at;
    uint32_t count, constraint_count;
} p2_hubs_t;

typedef struct {
    const p2_scene_t *scene;
    p2_indices_t members; /* of the group */
    const uint32_t *awake_map;
    const p2_collide_job_t *contacts; /* one of these two is null */
    const p2_joint_t *joints;
} p2_hub_input_t;

/* Replaces the list with one in which a copy is a side like a kinematic one. Test `arena->failed` afterwards. */
p2_hubs_t p2_split_hubs(const p2_hub_input_t *input, p2_constraints_t *list, p2_arena_t *arena);

/* The copies are the solver bodies from `first` on. Once they are loaded, this gives each its share of the mass. */
void p2_share_masses(const p2_hubs_t *hubs, uint32_t first, p2_inverse_mass_t *inverse_masses);
/* For any other array of solver bodies: from the hubs to their copies, and the mean back. */
void p2_spread_to_copies(const p2_hubs_t *hubs, uint32_t first, void *array);
void p2_average_copies(const p2_hubs_t *hubs, uint32_t first, void *array);

#endif
