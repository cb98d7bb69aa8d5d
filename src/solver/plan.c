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

/* Takes those of one taker from the list. Both keep their order. */
static p2_constraints_t split_off(p2_constraints_t *list, const p2_patch_t *patch, bool are_joints, p2_taker_t taker,
                                  p2_arena_t *arena) {
    uint32_t count = 0, left = 0;
    for (uint32_t i = 0; i < list->count; i++)
        count += p2_taker_of(&patch->selection, &list->at[i], are_joints) == taker;
    p2_constraints_t taken = {P2_TAKE(arena, p2_constraint_t, count), 0};
    for (uint32_t i = 0; taken.at && i < list->count; i++) {
        bool is_taken = p2_taker_of(&patch->selection, &list->at[i], are_joints) == taker;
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
        pairs[i] = input->pairs[direct->contacts.at[i].index];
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
static void color_range(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const coloring_job_t *job = context;
    const p2_solve_plan_t *plan = job->plan;
    (void)worker;
    for (uint32_t task = begin; task < end; task++) {
        uint32_t are_joints = task % 2, index = task / 2;
        p2_group_t *group = &plan->groups[index];

        p2_coloring_t *coloring = are_joints ? &group->joints : &group->contacts;
        uint32_t *scratch = job->scratch + are_joints * job->scratch_per_kind + 2 * ((size_t)group->first_body + index);
        *coloring =
            p2_color_constraints(coloring->constraints, are_joints ? &plan->joint_batching : &plan->contact_batching,
                                 group->body_count, scratch);
    }
}

static bool color_groups(const p2_solve_plan_t *plan, const p2_resources_t *resources) {
    p2_arena_t mark = *resources->arena;
    coloring_job_t job = {plan, NULL, 2 * ((size_t)plan->motion.bodies.count + plan->group_count)};
    job.scratch = P2_TAKE(resources->arena, uint32_t, 2 * job.scratch_per_kind);
    if (resources->arena->failed) return false;
    p2_parallel_for(resources->threads, color_range, &job, 2 * plan->group_count, 1);
    p2_arena_rewind(resources->arena, &mark);
    return true;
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

static void choose_kernels(p2_solve_plan_t *plan) {
    p2_simd_t simd = plan->input.simd;
    plan->contact_batching = p2_contact_kernels(simd)->batching;
    if (!plan->input.graph.joints.count) return;
    for (uint32_t type = 0; type < P2_JOINT_TYPES; type++) plan->joint_kinds[type] = p2_joint_kind_in(type, simd);
    plan->joint_batching = p2_joint_kernels(simd)->batching();
}

bool p2_plan_solve(p2_solver_input_t *input, const p2_joints_t *joints, const p2_resources_t *resources,
                   p2_solve_plan_t *plan) {
    p2_arena_t *arena = resources->arena;
    *plan = (p2_solve_plan_t){*input, .group_count = p2_max_u(input->grouping.count, 1),
                              .worker_count = p2_worker_count(resources->threads),
                              .motion.bodies = input->graph.bodies.list};
    plan->motion.notes = P2_TAKE_ZEROED(arena, uint8_t, plan->motion.bodies.count + 8);
    if (input->any_breakable) plan->broken_joints = P2_TAKE_ZEROED(arena, bool, joints->all.count);
    plan->groups = P2_TAKE_ZEROED(arena, p2_group_t, plan->group_count);
    if (arena->failed) return false;
    choose_kernels(plan);
    form_groups(plan, arena);
    return color_groups(plan, resources) && take_workspace(plan, resources->staging);
}
