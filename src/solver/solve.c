/* The order of work in one group: load, the sub-steps, position correction, store. */
#include "field/fields.h"
#include "solver/handover.h"
#include "solver/knots.h"
#include "solver/riders.h"
#include "solver/unloading.h"
#include "solver/workspace.h"

/* The least for each task. Fewer cost more in scheduling, and more leave threads idle. */
enum { BODY_GRAIN = 512, CONSTRAINT_GRAIN = 128 };

/* One group's solve. */
typedef struct {
    p2_solver_context_t context;
    p2_integration_t integration;
    p2_thread_pool_t *threads;
    const p2_body_kernels_t *body_kernels;
    const p2_contact_kernels_t *contact_kernels;
    const p2_joint_kernels_t *joint_kernels;
    p2_spring_t rigid;
    uint32_t stride;        /* the sub-steps that a pass moves by: one, unless the direct solver has the whole group */
    uint32_t moves, passes; /* the latter has one more if forces are left over */
    p2_workspace_t workspace;
    p2_mass_scaling_t scaling;
    bool may_have_lent;
    p2_lent_t most_lent; /* as the step began */
    p2_direct_t *direct; /* null without a patch */
} run_t;

/* Euler's velocities lag by half a sub-step, and Verlet's do not. With the lag as a share of half a stride, the first
 * pass has (1 + lag) / 2 of a stride's forces and the last has the rest. A steady acceleration then gives the same
 * positions and velocities at any stride. */
static float weight_of_pass(const run_t *run, uint32_t number) {
    if (number && number < run->moves) return 1;
    float lag = run->context.settings->verlet ? 0 : 1 / (float)run->stride;
    return number ? (1 - lag) / 2 : (1 + lag) / 2;
}

static void begin_pass(run_t *run, uint32_t number) {
    p2_pass_t *pass = &run->context.pass;
    float weight = weight_of_pass(run, number), before = number ? weight_of_pass(run, number - 1) : weight;
    if (weight != pass->weight) {
        float omega = (float)P2_TURN * run->rigid.hertz;
        pass->softness = weight > 0 ? 1 / (2 * run->rigid.damping_ratio * omega * pass->h * weight) : 0;
        pass->mass_scale = 1 / (1 + pass->softness), pass->weight = weight;
    }
    pass->time = pass->h * (float)number, pass->warm_start = weight == before ? 1 : weight / before;
    pass->moves = number < run->moves, pass->is_last = number + 1 == run->passes;
}

static void set_stride(run_t *run, uint32_t stride) {
    const p2_solver_settings_t *settings = run->context.settings;
    run->stride = stride, run->moves = settings->substeps / stride;
    run->passes = run->moves + (settings->verlet || stride > 1);
    float h = settings->dt / (float)run->moves;
    run->context.pass = (p2_pass_t){
        .h = h, .per_h = 1 / h, .bias_rate = (float)P2_TURN * run->rigid.hertz / (2 * run->rigid.damping_ratio)};
    begin_pass(run, 0);
}

/* Up to six blocks for each thread: enough to even out, and few enough to cost little. */
static void run_in_blocks(const run_t *run, p2_range_fn *work, void *context, uint32_t count, uint32_t grain) {
    if (run->threads)
        p2_parallel_for(run->threads, work, context, count,
                        grain * (1 + count / (grain * 6 * p2_worker_count(run->threads))));
    else if (count) work(context, 0, count, 0);
}

static void over_bodies(run_t *run, p2_range_fn *work, uint32_t count) {
    run_in_blocks(run, work, &run->integration, count, BODY_GRAIN);
}

/* Not over the copies of hubs, which share their visitors. */
static void over_fields(run_t *run, p2_range_fn *work) {
    if (run->context.settings->fields) over_bodies(run, work, run->scaling.count);
}

P2_INLINE void over_batches(run_t *run, p2_range_fn *work, const p2_batches_t *batches, uint32_t first, uint32_t end) {
    if (first == end) return;
    run->context.batches = batches, run->context.first = first;
    if (!run->threads) work(&run->context, 0, end - first, 0);
    else run_in_blocks(run, work, &run->context, end - first, CONSTRAINT_GRAIN / run->contact_kernels->batching.lanes);
}

static void over_all(run_t *run, p2_range_fn *work, const p2_batches_t *batches) {
    over_batches(run, work, batches, 0, p2_batch_count(batches));
}

/* One thread takes the colours in order anyway. */
static void over_range_of_colors(run_t *run, p2_range_fn *work, const p2_batches_t *batches, uint32_t first,
                                 uint32_t end) {
    for (uint32_t next; first < end; first = next) {
        next = run->threads ? first + 1 : end;
        over_batches(run, work, batches, p2_first_batch(batches, first, false), p2_first_batch(batches, next, false));
    }
}

/* The arrays of solver bodies that some work changes. */
enum { VELOCITY = 1, POSE = 2, FREE_VELOCITY = 4 };

static void over_copies_of_hubs(run_t *run, p2_range_fn *work, const p2_batches_t *batches, uint32_t changes) {
    const p2_solver_bodies_t *bodies = &run->workspace.bodies;
    void *arrays[] = {bodies->velocity, bodies->delta_pose, bodies->free_velocity};
    for (uint32_t i = 0; i < P2_LENGTH(arrays); i++)
        if ((changes | POSE) >> i & 1) p2_spread_to_copies(batches->hubs, batches->first_copy, arrays[i]);
    over_range_of_colors(run, work, batches, batches->first_split_color, batches->color_count);
    for (uint32_t i = 0; i < P2_LENGTH(arrays); i++)
        if (changes >> i & 1) p2_average_copies(batches->hubs, batches->first_copy, arrays[i]);
}

static void over_colors(run_t *run, p2_range_fn *work, const p2_batches_t *batches, uint32_t changes) {
    over_range_of_colors(run, work, batches, 0, batches->first_split_color);
    if (batches->hubs->count) over_copies_of_hubs(run, work, batches, changes);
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

static void prepare_constraints(run_t *run, p2_range_fn *work, const p2_batches_t *batches) {
    if (batches->hubs->count) p2_share_masses(batches->hubs, batches->first_copy, run->workspace.bodies.inverse_mass);
    over_colors(run, work, batches, VELOCITY);
}

/* Takes back the joints' warm start, and what their batches need. */
static void unprepare_joints(const p2_workspace_t *workspace) {
    for (uint32_t i = 0; i < workspace->moving_count; i++)
        workspace->bodies.velocity[i].value = workspace->bodies.free_velocity[i].value;
    for (uint32_t i = 0; i < p2_batch_count(&workspace->joints); i++) workspace->joints.all[i].needs = 0;
}

/* Preparing shows which joints may have knots, and must be done again if any has. That is spared where the last step
 * had some, to the same result. */
static void prepare_joints(run_t *run) {
    const p2_batches_t *joints = &run->workspace.joints;
    count_joints(joints, run->workspace.bodies.free_velocity);
    if (run->most_lent.inertia > 0) p2_scale_knots(&run->scaling, joints);
    else {
        prepare_constraints(run, run->joint_kernels->prepare, joints);
        if (!any_needs(joints, P2_NEEDS_TRUE_MASSES) || !p2_scale_knots(&run->scaling, joints)) return;
        unprepare_joints(&run->workspace);
    }
    prepare_constraints(run, run->joint_kernels->prepare, joints);
}

/* Unloading changes the warm start, which is then applied anew. */
static void prepare_contacts(run_t *run, const p2_solver_input_t *input) {
    const p2_batches_t *contacts = &run->workspace.contacts;
    if (!contacts->count) return;
    void *velocity = run->workspace.bodies.velocity, *before = run->workspace.before_contacts;
    size_t size = run->workspace.moving_count * sizeof(p2_solver_velocity_t);
    if (run->workspace.joints.count) memcpy(before, velocity, size);
    prepare_constraints(run, run->contact_kernels->prepare, contacts);
    if (p2_unload_force_chains(&run->scaling, contacts, &input->graph.bodies, input->islands)) {
        memcpy(velocity, before, size);
        prepare_constraints(run, run->contact_kernels->prepare, contacts);
    }
    if (any_needs(contacts, P2_NEEDS_SOFTENING)) over_all(run, run->contact_kernels->soften, contacts);
}

/* Through the colours, back through the constraints that repeat, and then through those on copies of hubs. */
static void make_pass(run_t *run, p2_range_fn *solve, const p2_batches_t *batches) {
    if (!batches->count) return;
    p2_pass_t *pass = &run->context.pass;
    over_range_of_colors(run, solve, batches, 0, batches->first_split_color);
    float warm_start = pass->warm_start;
    pass->warm_start = 1, pass->repeats = true;
    for (uint32_t color = batches->first_split_color; color-- > 0;)
        over_batches(run, solve, batches, p2_first_batch(batches, color, true),
                     p2_first_batch(batches, color + 1, false));
    pass->warm_start = warm_start, pass->repeats = false;
    if (batches->hubs->count) over_copies_of_hubs(run, solve, batches, VELOCITY);
}

/* Returns false, having stored nothing, if the stride proves too long. */
static bool take_substeps(run_t *run) {
    const p2_workspace_t *workspace = &run->workspace;
    bool any_restitution = any_needs(&workspace->contacts, P2_NEEDS_RESTITUTION);
    for (uint32_t number = 0; number < run->passes; number++) {
        if (any_restitution)
            over_colors(run, run->contact_kernels->bounce, &workspace->contacts, VELOCITY | POSE | FREE_VELOCITY);
        make_pass(run, run->joint_kernels->solve, &workspace->joints);
        make_pass(run, run->contact_kernels->solve, &workspace->contacts);
        if (run->direct) p2_make_direct_pass(run->direct);
        if (number == run->moves) break;
        if (run->stride > 1 && !p2_stride_holds(run->direct)) return false;
        begin_pass(run, number + 1);
        over_fields(run, p2_update_fields);
        over_bodies(run, run->body_kernels->integrate, workspace->moving_count);
    }
    begin_pass(run, run->passes - 1);
    return true;
}

static void correct_positions(run_t *run) {
    const p2_workspace_t *workspace = &run->workspace;
    if (!any_needs(&workspace->contacts, P2_NEEDS_POSITION_CORRECTION)) return;
    memset(workspace->bodies.crowding, 0, workspace->body_count * sizeof *workspace->bodies.crowding);
    over_colors(run, run->contact_kernels->measure_overlaps, &workspace->contacts, 0);
    over_colors(run, run->contact_kernels->correct_positions, &workspace->contacts, POSE);
}

static void finish_patch(run_t *run, const p2_direct_input_t *direct) {
    if (!direct->is_whole_island) p2_note_places(&run->context, run->scaling.count);
    if (!direct->is_whole_island && p2_close_joints(run->direct))
        p2_carry_riders(&run->context, run->scaling.count, direct, &run->workspace.contacts);
    p2_finish_direct(run->direct);
}

static void store_constraints(run_t *run) {
    const p2_workspace_t *workspace = &run->workspace;
    const p2_batches_t *kinds[] = {&workspace->joints, &workspace->contacts};
    /* What is stored must describe where the hubs are, not their copies. */
    for (size_t i = 0; i < P2_LENGTH(kinds); i++)
        if (kinds[i]->hubs->count)
            p2_spread_to_copies(kinds[i]->hubs, kinds[i]->first_copy, workspace->bodies.delta_pose);
    over_all(run, run->joint_kernels->store, &workspace->joints);
    over_all(run, run->contact_kernels->store, &workspace->contacts);
}

static void load_bodies(run_t *run, uint32_t stride) {
    set_stride(run, stride);
    over_bodies(run, run->body_kernels->load, run->workspace.moving_count);
    if (run->may_have_lent) run->most_lent = p2_scale_masses(&run->scaling);
    over_fields(run, p2_load_fields);
}

/* Returns false, having stored nothing, if a stride was tried and proved too long. */
static bool solve_constraints(run_t *run, const p2_solver_input_t *input, const p2_direct_input_t *direct,
                              bool may_stride) {
    load_bodies(run, 1);
    const p2_workspace_t *workspace = &run->workspace;
    if (input->graph.bodies.any_state & P2_HOLD_BITS)
        p2_limit_warm_starts(&run->context, workspace->moving_count, &workspace->contacts, &workspace->joints);
    prepare_joints(run);
    prepare_contacts(run, input);
    if (direct->patch) run->direct = p2_begin_direct(direct, input->scene, &run->context, run->workspace.direct);
    uint32_t stride = may_stride && run->direct ? p2_choose_stride(run->direct) : 1;
    if (stride > 1) load_bodies(run, stride);
    if (!take_substeps(run)) return false;
    correct_positions(run);
    if (run->direct) finish_patch(run, direct);
    store_constraints(run);
    if (run->most_lent.mass > 0 || any_needs(&workspace->contacts, P2_NEEDS_MASS_SCALING))
        p2_update_mass_scales(&run->scaling, &workspace->contacts);
    return true;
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
                 .contact_kernels = p2_contact_kernels(plan->contact_simd),
                 .joint_kernels = p2_joint_kernels(plan->joint_simd),
                 .rigid = p2_rigid_spring(&in->settings)};
    p2_workspace_fill(&run.workspace, memory, plan, group, threads);
    run.body_kernels = p2_body_kernels(run.workspace.simd);
    run.context.solver_bodies = run.workspace.bodies;
    run.integration =
        (p2_integration_t){&in->settings, &run.context.pass, &run.workspace.bodies, job->output.bodies->all.at};
    run.scaling = (p2_mass_scaling_t){&run.context, job->output.bodies, group->body_count,
                                      group->direct.patch ? group->direct.patch->selection.zones : NULL};
    run.may_have_lent = in->graph.bodies.any_state & P2_HAS_LENT_MASS;

    if (!solve_constraints(&run, in, &group->direct, true)) solve_constraints(&run, in, &group->direct, false);
    over_bodies(&run, run.body_kernels->store, group->body_count);
    p2_mark_crushed_bodies(&run.scaling, &run.workspace.contacts);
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
