#include "solver/solver.h"

#define RELAXATION 15.0f /* per second: how fast a rigid row leaks, and so the frequency that it damps best */
#define MOST_LEAK 0.25f
enum { COMMON_COLORS = 6, HUB_COLORS = 8 };
enum { SLOT_GRAIN = 512, CONSTRAINT_GRAIN = 128 };

typedef struct {
    const p2_solver_t *solver;
    const p2_group_t *group;
    p2_stage_t stage;
    uint32_t substeps, passes;
    bool has_hub; /* some body has three joints or more */
} run_t;

static float share_of_pass(const run_t *run, uint32_t number) {
    if (number == run->passes) return 0;
    return run->solver->input.settings.verlet && (number == 0 || number == run->substeps) ? 0.5f : 1;
}

static void begin_pass(run_t *run, uint32_t number) {
    float h = run->solver->input.settings.dt / (float)run->substeps, leak = p2_min(RELAXATION * h, MOST_LEAK);
    float share = share_of_pass(run, number);
    run->stage.pass = (p2_pass_t){.h = h,
                                  .share = share,
                                  .carry = number ? share / share_of_pass(run, number - 1) : 1,
                                  .leak = leak,
                                  .recovery = P2_STIFFNESS * leak / h,
                                  .reach = 3 * (float)(1u << 2 * run->stage.effort),
                                  .drifts = number < run->substeps,
                                  .is_last = number + 1 == run->passes};
}

static run_t begin_run(const p2_solver_t *solver, uint32_t effort) {
    const p2_solver_input_t *in = &solver->input;
    run_t run = {solver, &solver->groups[effort], .substeps = in->settings.substeps << effort};
    run.passes = run.substeps + in->settings.verlet;
    run.stage = (p2_stage_t){.settings = &in->settings,
                             .slots = solver->slots,
                             .effort = effort,
                             .bodies = in->bodies->all.at,
                             .joints = in->joints->all.at,
                             .touches = in->contacts->touches.at,
                             .loads = in->contacts->loads.at,
                             .first_touch = run.group->first_touch};
    begin_pass(&run, 0);
    return run;
}

/* A few blocks for each thread: enough to even out, and few enough to cost little. */
static uint32_t grain_for(const run_t *run, uint32_t count, uint32_t least) {
    return least * (1 + count / (least * 6 * p2_crew_size(run->solver->input.crew)));
}

static void over_slots(run_t *run, p2_range_fn *work, uint32_t count) {
    run->stage.first = run->group->first_slot;
    p2_crew_run(run->solver->input.crew, work, &run->stage, count, grain_for(run, count, SLOT_GRAIN));
}

static void over_color(run_t *run, p2_range_fn *work, uint32_t color) {
    const p2_solver_input_t *in = &run->solver->input;
    const uint32_t *starts = run->stage.coloring->color_starts;
    uint32_t count = starts[color + 1] - starts[color];
    run->stage.first = starts[color];
    p2_crew_run(in->crew, work, &run->stage, count,
                grain_for(run, count, CONSTRAINT_GRAIN / p2_body_kernels(in->simd)->lanes));
}

static void over_colors(run_t *run, p2_range_fn *work, const p2_coloring_t *coloring, void *batches) {
    const p2_solver_input_t *in = &run->solver->input;
    run->stage.coloring = coloring;
    run->stage.batches = batches;
    if (!in->crew && coloring->count) { /* one thread takes the colours in order anyway */
        run->stage.first = 0;
        work(&run->stage, 0, coloring->color_starts[coloring->color_count], 0);
        return;
    }
    for (uint32_t color = 0; color < coloring->color_count; color++) over_color(run, work, color);
}

static void over_contacts(run_t *run, p2_range_fn *work) {
    over_colors(run, work, &run->group->contacts, run->group->contact_batches);
}
static void over_joints(run_t *run, p2_range_fn *work) {
    over_colors(run, work, &run->group->joints, run->group->joint_batches);
}

/* A link under tension F swings about its joint at omega^2 = F r / I. Where even the extra sub-steps are too long for
 * that, the link is given the inertia that they can follow. */
static void steady_taut_links(const run_t *run) {
    const p2_coloring_t *coloring = &run->group->joints;
    float h = run->stage.pass.h;
    for (uint32_t i = 0; i < coloring->count; i++) {
        const p2_joint_t *joint = &run->stage.joints[coloring->items[i]];
        for (uint32_t side = 0; side < 2; side++) {
            p2_vec2_t arm =
                p2_sub(side ? joint->anchor_b : joint->anchor_a, run->stage.bodies[joint->bodies[side]].center);
            float *inverse = &run->stage.slots.mass[(side ? coloring->b : coloring->a)[i]].turn;
            float needed = 8 * h * h * p2_norm(joint->load.force_b) * p2_norm(arm);
            if (needed * *inverse > 1) *inverse = 1 / needed;
        }
    }
}

static void count_joints(run_t *run) {
    const p2_coloring_t *coloring = &run->group->joints;
    p2_spatial_t *base = run->stage.slots.base;
    for (uint32_t i = 0; i < coloring->count; i++)
        run->has_hub |= p2_max(++base[coloring->a[i]].spare, ++base[coloring->b[i]].spare) > 2;
}

static void load_group(run_t *run) {
    p2_simd_t simd = run->solver->input.simd;
    over_slots(run, p2_body_kernels(simd)->load, run->group->slot_count);
    if (run->stage.effort) steady_taut_links(run);
    count_joints(run);
    over_joints(run, p2_joint_kernels(simd)->prepare);
    over_contacts(run, p2_contact_kernels(simd)->prepare);
}

static bool needs_separating(const p2_coloring_t *coloring) {
    for (uint32_t i = 0; coloring->count && i < coloring->color_starts[coloring->color_count]; i++)
        if (coloring->batches[i].needs & P2_NEEDS_SEPARATING) return true;
    return false;
}

/* Around a hub, a one-way pass sends the error round in a circle, and carried impulses make that grow. Going back
 * through the colours makes the pass symmetric, which cannot. */
static void go_back(run_t *run, p2_range_fn *solve, uint32_t to_color) {
    p2_pass_t pass = run->stage.pass;
    run->stage.pass.carry = 1;
    run->stage.pass.repeats = true;
    for (uint32_t color = run->stage.coloring->color_count - 1; color-- > to_color;) over_color(run, solve, color);
    run->stage.pass = pass;
}

static void solve_joints(run_t *run, p2_range_fn *solve) {
    over_joints(run, solve);
    if (run->has_hub) go_back(run, solve, 0);
}

/* The first colours hold nearly all of a pile's contacts, but few of a hub's. */
static void solve_contacts(run_t *run, p2_range_fn *solve) {
    over_contacts(run, solve);
    if (run->group->contacts.color_count > HUB_COLORS) go_back(run, solve, COMMON_COLORS);
}

static void solve_group(run_t *run) {
    p2_simd_t simd = run->solver->input.simd;
    for (uint32_t number = 0; number < run->passes; number++) {
        p2_bounce(&run->group->bounces, &run->stage);
        solve_joints(run, p2_joint_kernels(simd)->solve);
        solve_contacts(run, p2_contact_kernels(simd)->solve);
        if (number == run->substeps) break;
        begin_pass(run, number + 1);
        over_slots(run, p2_body_kernels(simd)->integrate, run->group->slot_count);
    }
    begin_pass(run, run->passes - 1);
    if (needs_separating(&run->group->contacts)) over_contacts(run, p2_contact_kernels(simd)->separate);
}

static void store_group(run_t *run) {
    const p2_solver_input_t *in = &run->solver->input;
    over_joints(run, p2_joint_kernels(in->simd)->store);
    over_contacts(run, p2_contact_kernels(in->simd)->store);
    over_slots(run, p2_body_kernels(in->simd)->store, run->group->body_count);
    for (uint32_t i = 0; i < run->group->bounces.count; i++) {
        const p2_bouncer_t *bouncer = &run->group->bounces.all[i];
        float *force = &run->stage.loads[bouncer->index].force;
        if (bouncer->impulse > 0) *force = p2_min(*force + bouncer->impulse / in->settings.dt, P2_HUGE);
    }
}

/* Every group loads before any stores, since they store over the touches and kinematic bodies that all read. */
void p2_solver_run(const p2_solver_t *solver) {
    run_t runs[P2_MOST_EFFORT + 1];
    uint32_t count = 0;
    for (uint32_t effort = 0; effort <= P2_MOST_EFFORT; effort++)
        if (solver->groups[effort].body_count) runs[count++] = begin_run(solver, effort);
    for (uint32_t i = 0; i < count; i++) load_group(&runs[i]);
    for (uint32_t i = 0; i < count; i++) solve_group(&runs[i]), store_group(&runs[i]);
}
