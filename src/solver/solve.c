/* The order of work in one group: load, the sub-steps, position correction, store. */
#include "field/fields.h"
#include "solver/workspace.h"

enum { BODY_GRAIN = 512, CONSTRAINT_GRAIN = 128 };

/* One group's solve. */
typedef struct {
    p2_solver_context_t context;
    p2_integration_t integration;
    p2_thread_pool_t *threads;
    const p2_body_kernels_t *body_kernels;
    const p2_contact_kernels_t *contact_kernels;
    const p2_joint_kernels_t *joint_kernels;
    uint32_t substeps, passes;
    p2_workspace_t workspace;
    p2_direct_t *direct; /* null without a patch */
} run_t;

static float weight_of_pass(const run_t *run, uint32_t number) {
    if (number == run->passes) return 0;
    return run->context.settings->verlet && (number == 0 || number == run->substeps) ? 0.5f : 1;
}

static void begin_pass(run_t *run, uint32_t number) {
    const p2_solver_settings_t *settings = run->context.settings;
    float h = settings->dt / (float)run->substeps, weight = weight_of_pass(run, number);
    p2_spring_t rigid = p2_rigid_spring(settings);
    float omega = (float)P2_TURN * rigid.hertz,
          softness = weight > 0 ? 1 / (2 * rigid.damping_ratio * omega * h * weight) : 0;
    run->context.pass = (p2_pass_t){.h = h,
                                    .time = h * (float)number,
                                    .per_h = 1 / h,
                                    .weight = weight,
                                    .warm_start = number ? weight / weight_of_pass(run, number - 1) : 1,
                                    .softness = softness,
                                    .mass_scale = 1 / (1 + softness),
                                    .bias_rate = omega / (2 * rigid.damping_ratio),
                                    .moves = number < run->substeps,
                                    .is_last = number + 1 == run->passes};
}

/* A few blocks for each thread: enough to even out, and few enough to cost little. */
static void run_in_blocks(const run_t *run, p2_range_fn *work, void *context, uint32_t count, uint32_t grain) {
    if (run->threads)
        p2_parallel_for(run->threads, work, context, count,
                        grain * (1 + count / (grain * 6 * p2_worker_count(run->threads))));
    else if (count) work(context, 0, count, 0);
}

static void over_bodies(run_t *run, p2_range_fn *work, uint32_t count) {
    run_in_blocks(run, work, &run->integration, count, BODY_GRAIN);
}

static void over_fields(run_t *run, p2_range_fn *work) {
    if (run->context.settings->fields) over_bodies(run, work, run->workspace.moving_count);
}

static void over_batches(run_t *run, p2_range_fn *work, const p2_batches_t *batches, uint32_t first, uint32_t end) {
    run->context.batches = batches, run->context.first = first;
    if (first < end)
        run_in_blocks(run, work, &run->context, end - first, CONSTRAINT_GRAIN / run->contact_kernels->batching.lanes);
}

static void over_all(run_t *run, p2_range_fn *work, const p2_batches_t *batches) {
    over_batches(run, work, batches, 0, p2_batch_count(batches));
}

/* One thread takes the colours in order anyway. */
static void over_colors(run_t *run, p2_range_fn *work, const p2_batches_t *batches) {
    if (!run->threads) over_all(run, work, batches);
    for (uint32_t color = 0; run->threads && color < batches->color_count; color++)
        over_batches(run, work, batches, p2_first_batch(batches, color, false),
                     p2_first_batch(batches, color + 1, false));
}

static void count_joints(const p2_batches_t *joints, p2_free_velocity_t *bodies) {
    for (const p2_constraint_t *c = joints->constraints; c < joints->constraints + joints->count; c++)
        bodies[c->body_a].joint_count++, bodies[c->body_b].joint_count++;
}

static bool any_needs(const p2_batches_t *batches, uint32_t need) {
    for (uint32_t i = 0; i < p2_batch_count(batches); i++)
        if (batches->all[i].needs & need) return true;
    return false;
}

static void prepare(run_t *run) {
    const p2_workspace_t *workspace = &run->workspace;

    count_joints(&workspace->joints, workspace->bodies.free_velocity);
    over_colors(run, run->joint_kernels->prepare, &workspace->joints);
    over_colors(run, run->contact_kernels->prepare, &workspace->contacts);
    if (any_needs(&workspace->contacts, P2_NEEDS_SOFTENING))
        over_all(run, run->contact_kernels->soften, &workspace->contacts);
}

/* Through the colours, and back through the constraints that repeat. */
static void make_pass(run_t *run, p2_range_fn *solve, const p2_batches_t *batches) {
    over_colors(run, solve, batches);
    p2_pass_t pass = run->context.pass;
    run->context.pass.warm_start = 1;
    run->context.pass.repeats = true;
    for (uint32_t color = batches->color_count; color-- > 0;)
        over_batches(run, solve, batches, p2_first_batch(batches, color, true),
                     p2_first_batch(batches, color + 1, false));
    run->context.pass = pass;
}

static void take_substeps(run_t *run) {
    const p2_workspace_t *workspace = &run->workspace;
    bool any_restitution = any_needs(&workspace->contacts, P2_NEEDS_RESTITUTION);
    for (uint32_t number = 0; number < run->passes; number++) {
        if (any_restitution) over_colors(run, run->contact_kernels->bounce, &workspace->contacts);
        make_pass(run, run->joint_kernels->solve, &workspace->joints);
        make_pass(run, run->contact_kernels->solve, &workspace->contacts);
        if (run->direct) p2_make_direct_pass(run->direct);
        if (number == run->substeps) break;
        begin_pass(run, number + 1);
        over_fields(run, p2_update_fields);
        over_bodies(run, run->body_kernels->integrate, workspace->moving_count);
    }
    begin_pass(run, run->passes - 1);
}

static void correct_positions(run_t *run) {
    const p2_workspace_t *workspace = &run->workspace;
    if (!any_needs(&workspace->contacts, P2_NEEDS_POSITION_CORRECTION)) return;
    memset(workspace->bodies.crowding, 0, workspace->body_count * sizeof *workspace->bodies.crowding);
    over_colors(run, run->contact_kernels->measure_overlaps, &workspace->contacts);
    over_colors(run, run->contact_kernels->correct_positions, &workspace->contacts);
}

static void store_constraints(run_t *run) {
    const p2_workspace_t *workspace = &run->workspace;
    over_all(run, run->joint_kernels->store, &workspace->joints);
    over_all(run, run->contact_kernels->store, &workspace->contacts);
}

static void solve_constraints(run_t *run, const p2_solver_input_t *input, const p2_direct_input_t *direct) {
    p2_workspace_t *workspace = &run->workspace;
    prepare(run);
    if (direct->patch) run->direct = p2_begin_direct(direct, input->scene, &run->context, workspace->direct);
    take_substeps(run);
    correct_positions(run);
    if (run->direct) p2_finish_direct(run->direct);
    store_constraints(run);
}

/* For the next step's choice. Storing a body has cleared its hold. */
static void leave_hold(const p2_patch_t *patch, const uint32_t *body_of, p2_body_t *bodies) {
    for (const uint32_t *place = patch->places; place < patch->places + patch->pattern.body_count; place++)
        if (patch->selection.zones[*place] & P2_JOINTS_ZONE) p2_set_hold(&bodies[body_of[*place]], patch->hold);
}

typedef struct {
    const p2_solve_plan_t *plan;
    p2_solver_output_t output;
} job_t;

static void solve_group(const job_t *job, const p2_group_t *group, char *memory, p2_thread_pool_t *threads) {
    if (!group->body_count) return;
    const p2_solve_plan_t *plan = job->plan;
    const p2_solver_input_t *in = &plan->input;
    run_t run = {.context = {.settings = &in->settings,
                             .bodies = job->output.bodies->all.at,
                             .manifolds = job->output.contacts->manifolds.at,
                             .loads = job->output.contacts->loads.at,
                             .blows = job->output.blows,
                             .joints = job->output.joints->all.at,
                             .joint_caches = job->output.joints->caches.at,
                             .joint_kinds = plan->joint_kinds,
                             .broken_joints = plan->broken_joints},
                 .threads = threads,
                 .body_kernels = p2_body_kernels(in->simd),
                 .contact_kernels = p2_contact_kernels(in->simd),
                 .joint_kernels = p2_joint_kernels(in->simd),
                 .substeps = in->settings.substeps};
    run.passes = run.substeps + in->settings.verlet;
    p2_workspace_fill(&run.workspace, memory, plan, group, threads);
    run.context.solver_bodies = run.workspace.bodies;
    run.integration =
        (p2_integration_t){&in->settings, &run.context.pass, &run.workspace.bodies, job->output.bodies->all.at};
    begin_pass(&run, 0);
    over_bodies(&run, run.body_kernels->load, run.workspace.moving_count);
    over_fields(&run, p2_load_fields);
    solve_constraints(&run, in, &group->direct);
    over_bodies(&run, run.body_kernels->store, group->body_count);
    if (group->direct.patch) leave_hold(group->direct.patch, run.workspace.bodies.body, job->output.bodies->all.at);
}

static void solve_small_groups(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const job_t *job = context;
    const p2_solve_plan_t *plan = job->plan;
    for (const p2_group_t *group = plan->groups + begin; group < plan->groups + end; group++)
        if (p2_is_for_one_thread(plan, group))
            solve_group(job, group, plan->workspace + worker * plan->bytes_per_worker, NULL);
}

/* Group 0 goes last, as it moves the kinematic bodies that the others copy. */
void p2_solve(p2_solve_plan_t *plan, p2_solver_output_t output, p2_thread_pool_t *threads, bool shares_groups) {
    job_t job = {plan, output};
    P2_ASSERT(p2_worker_count(threads) <= plan->worker_count);
    p2_parallel_for(threads, solve_small_groups, &job, plan->group_count, 1);
    for (uint32_t i = plan->group_count; i-- > 0;)
        if (!p2_is_for_one_thread(plan, &plan->groups[i]))
            solve_group(&job, &plan->groups[i], plan->workspace, shares_groups ? threads : NULL);
}
