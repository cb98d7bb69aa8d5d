/* Sorts bodies and constraints into their groups, colours each group, and takes the memory to solve them in. */
#include "solver/workspace.h"

/* Returns each body's place within its group. */
static uint32_t *sort_bodies(p2_solve_plan_t *plan, p2_arena_t *arena) {
    p2_indices_t awake = plan->input.graph.bodies.list;
    const uint32_t *group_of = plan->input.grouping.group_of;
    uint32_t *places = P2_TAKE(arena, uint32_t, awake.count), *bodies = P2_TAKE(arena, uint32_t, awake.count);
    if (!places || !bodies) return NULL;
    p2_group_t *groups = plan->groups;
    for (uint32_t i = 0; i < awake.count; i++) places[i] = groups[group_of[i]].body_count++;
    for (uint32_t i = 0, first = 0; i < plan->group_count; first += groups[i++].body_count)
        groups[i].first_body = first, groups[i].direct.patch = plan->input.grouping.patches[i];
    for (uint32_t i = 0; i < awake.count; i++) bodies[groups[group_of[i]].first_body + places[i]] = awake.at[i];
    plan->motion.bodies.at = bodies;
    return places;
}

static void sort_constraints(p2_solve_plan_t *plan, bool are_joints, const uint32_t *places, p2_arena_t *arena) {
    p2_constraints_t constraints = are_joints ? plan->input.graph.joints : plan->input.graph.contacts;
    const uint32_t *group_of = plan->input.grouping.group_of;
    p2_constraint_t *sorted = P2_TAKE(arena, p2_constraint_t, constraints.count);
    uint32_t *next = P2_TAKE_ZEROED(arena, uint32_t, plan->group_count);
    if (!sorted || !next) return;
    for (uint32_t i = 0; i < constraints.count; i++) next[group_of[p2_dynamic_index(&constraints.at[i])]]++;
    for (uint32_t i = 0, first = 0; i < plan->group_count; i++) {
        p2_coloring_t *coloring = are_joints ? &plan->groups[i].joints : &plan->groups[i].contacts;
        coloring->constraints = (p2_constraints_t){sorted + first, next[i]};
        next[i] = first;
        first += coloring->constraints.count;
    }
    for (const p2_constraint_t *c = constraints.at; c < constraints.at + constraints.count; c++)
        sorted[next[group_of[p2_dynamic_index(c)]]++] = p2_renumbered(c, places);
}

/* Takes those with one assignment from the list. Both keep their order. */
static p2_constraints_t split_off(p2_constraints_t *list, const p2_patch_t *patch, bool are_joints,
                                  p2_assignment_t assignment, p2_arena_t *arena) {
    uint32_t count = 0, left = 0;
    for (uint32_t i = 0; i < list->count; i++)
        count += p2_assignment_of(&patch->selection, &list->at[i], are_joints) == assignment;
    p2_constraints_t taken = {P2_TAKE(arena, p2_constraint_t, count), 0};
    for (uint32_t i = 0; taken.at && i < list->count; i++) {
        bool is_taken = p2_assignment_of(&patch->selection, &list->at[i], are_joints) == assignment;
        *(is_taken ? &taken.at[taken.count++] : &list->at[left++]) = list->at[i];
    }
    list->count = left;
    return taken;
}

static void fill_direct_input(p2_group_t *group, const p2_solver_input_t *input, p2_arena_t *arena) {
    p2_direct_input_t *direct = &group->direct;
    direct->contacts = split_off(&group->contacts.constraints, direct->patch, false, P2_FOR_DIRECT, arena);
    if (direct->patch->selection.solids)
        direct->idle_contacts = split_off(&group->contacts.constraints, direct->patch, false, P2_FOR_NEITHER, arena);
    direct->joints = split_off(&group->joints.constraints, direct->patch, true, P2_FOR_DIRECT, arena);
    p2_pair_t *pairs = P2_TAKE(arena, p2_pair_t, direct->contacts.count);
    for (uint32_t i = 0; pairs && i < direct->contacts.count; i++)
        pairs[i] = input->staged->pairs[direct->contacts.at[i].index];
    direct->is_whole_island = !group->contacts.constraints.count && !group->joints.constraints.count;
    direct->pairs = pairs, direct->manifold_of = input->manifold_of;
}

static void form_groups(p2_solve_plan_t *plan, p2_arena_t *arena) {
    const p2_graph_t *graph = &plan->input.graph;
    if (!plan->input.grouping.count) {
        plan->groups[0] = (p2_group_t){.body_count = graph->bodies.list.count,
                                       .contacts.constraints = graph->contacts,
                                       .joints.constraints = graph->joints};
        return;
    }
    const uint32_t *places = sort_bodies(plan, arena);
    if (!places) return;
    sort_constraints(plan, false, places, arena);
    sort_constraints(plan, true, places, arena);
    for (p2_group_t *group = plan->groups; !arena->failed && group < plan->groups + plan->group_count; group++)
        if (group->direct.patch) fill_direct_input(group, &plan->input, arena);
}

typedef struct {
    const p2_solve_plan_t *plan;
    uint32_t *scratch;
    size_t scratch_per_kind;
} coloring_job_t;

/* Each group is two tasks: its contacts and its joints. */
static void color_task(const coloring_job_t *job, uint32_t task) {
    const p2_solve_plan_t *plan = job->plan;
    uint32_t are_joints = task % 2, index = task / 2;
    p2_group_t *group = &plan->groups[index];
    p2_coloring_t *coloring = are_joints ? &group->joints : &group->contacts;
    if (!coloring->constraints.count) return;
    uint32_t *scratch = job->scratch + are_joints * job->scratch_per_kind + 2 * ((size_t)group->first_body + index);
    *coloring = p2_color_constraints(
        coloring->constraints, (are_joints ? group->joint_hubs : group->contact_hubs).constraint_count,
        are_joints ? &plan->joint_batching : &plan->contact_batching, group->body_count, scratch);
}

static void color_range(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    for (uint32_t task = begin; task < end; task++) color_task(context, task);
}

/* A hub shows by the count of colours. Returns whether any was split. */
static bool split_hubs(const p2_solve_plan_t *plan, uint32_t task, const p2_joints_t *joints, p2_arena_t *arena) {
    p2_group_t *group = &plan->groups[task / 2];
    p2_coloring_t *coloring = task % 2 ? &group->joints : &group->contacts;
    if (coloring->color_count < P2_SPLIT_DEGREE) return false;
    const p2_solver_input_t *in = &plan->input;
    p2_hub_input_t input = {in->scene,
                            {plan->motion.bodies.at + group->first_body, group->body_count},
                            in->graph.bodies.map,
                            task % 2 ? NULL : in->staged,
                            task % 2 ? joints->all.at : NULL};
    p2_hubs_t *hubs = task % 2 ? &group->joint_hubs : &group->contact_hubs;
    *hubs = p2_split_hubs(&input, &coloring->constraints, arena);
    return hubs->count;
}

static bool color_groups(const p2_solve_plan_t *plan, const p2_joints_t *joints, const p2_resources_t *resources) {
    coloring_job_t job = {plan, NULL, 2 * ((size_t)plan->motion.bodies.count + plan->group_count)};
    job.scratch = P2_TAKE(resources->arena, uint32_t, (plan->input.graph.joints.count ? 2 : 1) * job.scratch_per_kind);
    if (resources->arena->failed) return false;
    p2_parallel_for(resources->threads, color_range, &job, 2 * plan->group_count, 1);
    for (uint32_t task = 0; task < 2 * plan->group_count; task++)
        if (split_hubs(plan, task, joints, resources->arena)) color_task(&job, task);
    return !resources->arena->failed;
}

static bool take_workspace(p2_solve_plan_t *plan, p2_arena_t *staging) {
    uint64_t small = 0, large = 0;
    for (const p2_group_t *group = plan->groups; group < plan->groups + plan->group_count; group++) {
        uint64_t size = p2_workspace_size(plan, group), *max_size = p2_is_for_one_thread(plan, group) ? &small : &large;
        *max_size = size > *max_size ? size : *max_size;
    }
    plan->bytes_per_worker = (size_t)small;
    small *= plan->worker_count;
    uint64_t size = small > large ? small : large;
    plan->workspace = p2_arena_take(staging, (size_t)(size / P2_CACHE_LINE), P2_CACHE_LINE);
    plan->workspace_size = (size_t)size;
    return !staging->failed;
}

static void use_kernels(p2_solve_plan_t *plan, p2_simd_t for_contacts, p2_simd_t for_joints) {
    plan->contact_simd = for_contacts, plan->joint_simd = for_joints;
    plan->contact_batching = p2_contact_kernels(for_contacts)->batching;
    if (plan->input.graph.joints.count) plan->joint_batching = *p2_joint_kernels(for_joints)->batching;
}

/* By how many constraints a colour has. */
static void fit_kernels(p2_solve_plan_t *plan) {
    uint32_t contacts = 0, contact_colors = 0, joints = 0, joint_colors = 0;
    p2_group_t *end = plan->groups + plan->group_count;
    for (const p2_group_t *group = plan->groups; group < end; group++) {
        contacts += group->contacts.constraints.count, contact_colors += group->contacts.color_count;
        joints += group->joints.constraints.count, joint_colors += group->joints.color_count;
    }
    use_kernels(plan, p2_simd_for(plan->input.simd, p2_divide_up(contacts, p2_max_u(contact_colors, 1))),
                p2_simd_for(plan->input.simd, p2_divide_up(joints, p2_max_u(joint_colors, 1))));
    for (uint32_t type = 0; joints && type < P2_JOINT_TYPES; type++)
        plan->joint_kinds[type] = p2_joint_kind_in(type, plan->joint_simd);
    for (p2_group_t *group = plan->groups; group < end; group++) {
        if (group->contacts.color_count) p2_measure_coloring(&group->contacts, &plan->contact_batching);
        if (group->joints.color_count) p2_measure_coloring(&group->joints, &plan->joint_batching);
    }
}

bool p2_plan_solve(p2_solver_input_t *input, const p2_joints_t *joints, const p2_resources_t *resources,
                   p2_solve_plan_t *plan) {
    p2_arena_t *arena = resources->arena;
    *plan = (p2_solve_plan_t){*input, .group_count = p2_max_u(input->grouping.count, 1),
                              .worker_count = p2_worker_count(resources->threads),
                              .motion.bodies = input->graph.bodies.list};
    plan->motion.notes = P2_TAKE_ZEROED(arena, uint8_t, plan->motion.bodies.count + 8); /* read eight at a time */
    if (input->any_breakable) plan->broken_joints = P2_TAKE_ZEROED(arena, bool, joints->all.count);
    plan->groups = P2_TAKE_ZEROED(arena, p2_group_t, plan->group_count);
    if (arena->failed) return false;
    use_kernels(plan, input->simd, input->simd);
    form_groups(plan, arena);
    if (!color_groups(plan, joints, resources)) return false;
    fit_kernels(plan);
    return take_workspace(plan, resources->staging);
}
