#include "solver/workspace.h"

#include "solver/layout.h"

static void lay_out_batches(p2_layout_t *layout, const p2_coloring_t *coloring, const p2_batching_t *batching,
                            uint32_t thread_count, p2_batches_t *batches) {

    batches->constraints = p2_layout_add(layout, coloring->constraints.count, sizeof(p2_constraint_t));
    batches->starts = p2_layout_add(layout, 2 * (uint64_t)coloring->color_count + 1, sizeof(uint32_t));
    batches->tallies =
        p2_layout_add(layout, (uint64_t)thread_count * p2_tally_length(coloring, batching), sizeof(uint32_t));
    batches->all = p2_layout_add(layout, coloring->max_batches, sizeof(p2_batch_t));
    batches->data = p2_layout_add(layout, coloring->max_bytes, 1);
}

/* The copies of static bodies are all zero, and no kernel loads them. */
static void *lay_out_solver_bodies(p2_layout_t *layout, const p2_workspace_t *workspace) {
    p2_padded_t *array = p2_layout_add(layout, workspace->body_count, sizeof *array);
    if (array && workspace->body_count > workspace->moving_count)
        memset(array + workspace->moving_count, 0, (workspace->body_count - workspace->moving_count) * sizeof *array);
    return array;
}

static uint64_t lay_out(p2_workspace_t *workspace, char *memory, const p2_solve_plan_t *plan, const p2_group_t *group) {
    p2_layout_t layout = {memory, 0};
    uint32_t moving = group->body_count + group->contacts.kinematic_sides + group->joints.kinematic_sides;
    workspace->simd = p2_simd_for(plan->input.simd, moving);
    uint32_t spare = p2_lanes_of(workspace->simd) - 1;
    workspace->moving_count = moving = (moving + spare) & ~spare;
    workspace->body_count = moving + group->contacts.static_sides + group->joints.static_sides;
    p2_solver_bodies_t *bodies = &workspace->bodies;
    bodies->velocity = lay_out_solver_bodies(&layout, workspace);
    bodies->free_velocity = lay_out_solver_bodies(&layout, workspace);
    bodies->delta_pose = lay_out_solver_bodies(&layout, workspace);
    bodies->delta_velocity = lay_out_solver_bodies(&layout, workspace);
    bodies->inverse_mass = lay_out_solver_bodies(&layout, workspace);
    bodies->damping =
        plan->input.graph.bodies.any_damping ? p2_layout_add(&layout, moving, sizeof *bodies->damping) : NULL;
    bodies->crowding = (p2_crowding_t *)(void *)bodies->free_velocity; /* which the last pass has done with */
    workspace->before_contacts = group->joints.constraints.count
                                     ? p2_layout_add(&layout, moving, sizeof *bodies->velocity)
                                     : (void *)bodies->free_velocity;
    bodies->body = p2_layout_add(&layout, moving, sizeof *bodies->body);
    workspace->direct = group->direct.patch ? p2_layout_add(&layout, p2_direct_size(&group->direct), 1) : NULL;
    lay_out_batches(&layout, &group->contacts, &plan->contact_batching, plan->worker_count, &workspace->contacts);
    lay_out_batches(&layout, &group->joints, &plan->joint_batching, plan->worker_count, &workspace->joints);
    workspace->scratch = p2_layout_add(&layout, P2_VALIDATING ? workspace->body_count : 0, sizeof(uint32_t));
    return layout.used;
}

uint64_t p2_workspace_size(const p2_solve_plan_t *plan, const p2_group_t *group) {
    p2_workspace_t unused;
    return lay_out(&unused, NULL, plan, group);
}

/* Lanes and threads write solver bodies without locks, so no colour may name one twice. `last_color` is scratch. */
static void assert_colors_are_disjoint(const p2_batches_t *batches, uint32_t body_count, uint32_t *last_color) {
    memset(last_color, 0xFF, body_count * sizeof *last_color);
    for (const p2_constraint_t *c = batches->constraints; c < batches->constraints + batches->count; c++) {
        P2_ASSERT(c->body_a < body_count && c->body_b < body_count && c->body_a != c->body_b);
        P2_ASSERT(c == batches->constraints || p2_color_of(c) >= p2_color_of(c - 1));
        P2_ASSERT(last_color[c->body_a] != p2_color_of(c) && last_color[c->body_b] != p2_color_of(c));
        last_color[c->body_a] = last_color[c->body_b] = p2_color_of(c);
    }
}

void p2_workspace_fill(p2_workspace_t *workspace, char *memory, const p2_solve_plan_t *plan, const p2_group_t *group,
                       p2_thread_pool_t *threads) {
    lay_out(workspace, memory, plan, group);
    uint32_t *bodies = workspace->bodies.body, count = group->body_count;
    memcpy(bodies, plan->motion.bodies.at + group->first_body, count * sizeof *bodies);
    for (uint32_t i = count; i < workspace->moving_count; i++) bodies[i] = P2_GROUND;
    workspace->bodies.notes = plan->motion.notes + group->first_body;

    p2_body_copies_t copies = {plan->input.graph.bodies.list.at, bodies, count, workspace->moving_count};
    p2_make_batches(&group->contacts, &plan->contact_batching, plan->input.manifold_of, threads, &copies,
                    &workspace->contacts);
    workspace->contacts.hubs = &group->contact_hubs, workspace->joints.hubs = &group->joint_hubs;
    workspace->contacts.first_copy = copies.next_kinematic - group->contact_hubs.constraint_count;
    p2_make_batches(&group->joints, &plan->joint_batching, NULL, threads, &copies, &workspace->joints);
    workspace->joints.first_copy = copies.next_kinematic - group->joint_hubs.constraint_count;
    if (!P2_VALIDATING) return;
    assert_colors_are_disjoint(&workspace->contacts, workspace->body_count, workspace->scratch);
    assert_colors_are_disjoint(&workspace->joints, workspace->body_count, workspace->scratch);
}
