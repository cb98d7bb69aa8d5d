/* The order of a step's phases. No other code knows it, or sees the struct that holds their results.
 *
 * `prepare` finds out and reserves all that the step needs, and may fail. What it must change in place, `undo` puts
 * back. `commit` allocates nothing, and cannot fail. */
#include "step/step.h"

#include "body/mass.h"
#include "body/refit.h"
#include "ccd/backstop.h"
#include "event/objects.h"
#include "event/pairs.h"
#include "event/sensors.h"
#include "field/fields.h"
#include "sleep/settling.h"
#include "sleep/sleep.h"
#include "step/controlled.h"
#include "step/failures.h"
#include "step/invariants.h"
#include "step/island_plan.h"
#include "step/timer.h"
#include "world/edit.h"

/* Bit sets of bodies, shapes or colliders that a step usually takes from its arena. */
enum { USUAL_SETS = 12 };
/* Awake bodies, pairs and joints. With too few, waking the threads costs more than they save. Above it, the tuner
 * decides. */
enum { WORK_WORTH_SHARING = 1500 };

typedef struct {
    p2_resources_t resources;
    float dt;
    float usual_dt;
    float horizon; /* dt, or 0 without continuous collision */
    bool begins_frame, shares_groups;
    p2_step_timer_t timer;

    /* What each phase made. */
    p2_controlled_t controlled;
    p2_awake_set_t awake;
    p2_bits_t edited; /* colliders; it has no words if nothing was edited or fell asleep */
    p2_refit_undo_t refit_undo;
    uint32_t old_manifold_count;
    p2_cohorts_t cohorts;
    p2_pairs_t pairs;
    p2_awake_bodies_t awake_bodies;
    p2_staged_contacts_t contacts;
    p2_active_joints_t joints;
    p2_solver_settings_t settings;
    p2_graph_t graph;
    p2_continuous_t continuous;
    p2_island_plan_t islands;
    p2_touching_t touching;
    p2_solve_plan_t plan;
    uint64_t staged_hash;

    /* What each phase of the commit reserved. */
    p2_backstop_t backstop;
    p2_refit_t refit;
    p2_settling_input_t settling;
    p2_sleep_plan_t sleep;
    p2_event_room_t pair_events, sleep_events, loss_events;
    p2_failures_t failures;
} step_t;

void p2_begin_frame(p2_world_t *world) {
    world->events.list.count = 0;
    p2_bits_assign(&world->bodies.moved, &world->bodies.placed);
    p2_bits_clear(&world->bodies.placed);
    if (!world->restored.is_recent) p2_bits_clear(&world->restored.bodies);
    world->restored.is_recent = false;
}

static p2_narrow_phase_t narrow_phase(const p2_world_t *world, const step_t *step) {
    return (p2_narrow_phase_t){&world->rules,
                               &world->contacts,
                               step->dt,
                               step->horizon,
                               step->controlled.characters.overrides.at,
                               step->controlled.characters.overrides.count};
}

static bool merge_pairs(p2_world_t *world, step_t *step, p2_pair_keys_t found) {
    p2_pair_sources_t sources = {&world->contacts, &step->awake.move_buffer, .found = found};
    return p2_restore_contacts(&world->contacts, step->old_manifold_count, &world->sleeping, &step->awake.islands,
                               &step->resources, &sources.restored) &&
           p2_merge_pairs(&world->rules, &sources, &step->resources, &step->pairs);
}

static bool update_pairs(p2_world_t *world, step_t *step, p2_pair_keys_t *found) {
    p2_contacts_t *contacts = &world->contacts;
    /* So that neither list is null. */
    if (!P2_RESERVE(&world->heap, &contacts->pairs, 1) || !p2_reserve_manifolds(&world->heap, contacts, 0))
        return false;
    if (!world->broad.state.any_moved && !world->broad.state.max_fast && !p2_bits_any(&step->awake.move_buffer)) {
        step->pairs = (p2_pairs_t){contacts->pairs.at, contacts->pairs.count};
        return step->pairs.count <= p2_pair_limit(&world->rules) ||
               p2_refuse_pairs(&world->rules, step->resources.error);
    }
    step->cohorts = p2_find_cohorts(&world->scene, step->horizon, &world->arena);
    if (world->arena.failed) return false;
    p2_buffer_fast_colliders(&step->cohorts, &step->awake.move_buffer);
    uint32_t expected = world->expected_pairs;
    p2_pair_search_t search = {&step->awake.bodies, &world->contacts.edited, &step->awake.move_buffer, true, expected,
                               step->cohorts};
    if (!p2_find_pairs(&world->rules, search, &step->resources, found)) return false;
    /* Twice this step's, decaying by a sixteenth a step, and at most four a collider. It only sizes a buffer. */
    world->expected_pairs =
        p2_min_u(p2_max_u(2 * found->count, expected - expected / 16), 4 * world->broad.state.mobile_count);
    return merge_pairs(world, step, *found);
}

static bool wake_and_find_pairs(p2_world_t *world, step_t *step) {
    p2_waking_t waking = {&world->scene, &world->sleeping, &world->joints, &world->joints.active};
    const p2_narrow_phase_t narrow = narrow_phase(world, step);
    bool is_longer = step->horizon > world->clock.horizon; /* than the AABBs were made for */
    p2_pair_keys_t found = {0};
    return p2_find_awake_set(&waking, &world->contacts.move_buffer, p2_pushed_bodies(&step->controlled.characters),
                             &world->arena, &step->awake) &&
           p2_refit_dirty(&world->broad, &world->scene, &step->awake.dirty_colliders, is_longer, step->horizon,
                          &step->resources, &step->refit_undo) &&
           update_pairs(world, step, &found) &&
           p2_wake_touched_islands(&waking, &narrow, step->pairs, &step->resources, &step->awake, &found) &&
           (!step->awake.woke_by_contact || merge_pairs(world, step, found));
}

static bool collide(p2_world_t *world, step_t *step) {
    const p2_narrow_phase_t narrow = narrow_phase(world, step);
    return p2_list_awake_bodies(&world->bodies, &step->awake.bodies, &step->resources, &world->awake_map,
                                &step->awake_bodies) &&
           p2_stage_contacts(&narrow, step->pairs, &step->awake.bodies, &step->awake_bodies, &step->resources,
                             &step->contacts) &&
           p2_reserve_contacts(&world->heap, &world->contacts, &step->contacts);
}

static p2_solver_settings_t settings_for(const p2_world_def_t *def, p2_units_t units, float dt, float usual_dt) {
    return (p2_solver_settings_t){.units = units,
                                  .gravity = def->gravity,
                                  .dt = dt,
                                  .usual_dt = p2_max(usual_dt, dt),
                                  .max_speed = def->max_speed * units.metre,
                                  .sleep_speed = def->sleep_speed * units.metre,
                                  .bounce_threshold = def->bounce_threshold * units.metre,
                                  .allowed_penetration = def->allowed_penetration * units.metre,
                                  .correction_rate = def->correction_rate,
                                  .max_correction = def->max_correction_speed * units.metre * dt,
                                  .substeps = (uint32_t)def->substeps,
                                  .verlet = def->integrator == P2_INTEGRATOR_VERLET};
}

static bool gather_fields(p2_world_t *world, step_t *step) {
    step->settings = settings_for(&world->def, world->units, step->dt, step->usual_dt);
    return !(step->contacts.pair_flags & P2_PAIR_SENSOR) ||
           p2_gather_fields(&world->scene, step->contacts.pairs, &step->awake_bodies, &world->arena, &step->settings);
}

static bool solve_continuous(p2_world_t *world, step_t *step) {
    if (!p2_list_active_joints(&world->joints, &world->bodies, &step->awake_bodies, &step->resources, &step->joints))
        return false;
    step->graph = (p2_graph_t){step->awake_bodies, step->contacts.constraints, step->joints.constraints};
    p2_assert_graph(&step->graph, &step->contacts, &world->joints);
    p2_continuous_input_t input = {&world->rules,       &step->settings, &world->joints, &world->sleeping,
                                   &step->awake.bodies, &step->graph,    &step->contacts};
    if (step->horizon > 0 && !p2_solve_continuous(&input, &step->resources, &step->continuous)) return false;
    for (uint32_t i = 0; i < step->continuous.woken.count; i++)
        p2_add_colliders(&world->scene, step->continuous.woken.at[i], &step->awake.woken_colliders);
    return true;
}

static const p2_bits_t *taken_bodies(const step_t *step) {
    return step->continuous.loop ? &step->continuous.taken : NULL;
}

static bool plan_solve(p2_world_t *world, step_t *step) {
    const p2_staged_contacts_t *contacts = &step->contacts;
    p2_graph_t graph = p2_graph_for_solver(&step->continuous, &step->graph, &world->arena);
    if (world->arena.failed || !p2_plan_islands(world, &step->settings, &graph, contacts, &world->grouping_pause,
                                                &world->arena, &step->islands))
        return false;

    /* The solver works over the staged pairs and manifolds, which will have been committed by then. */
    step->staged_hash = p2_hash_staged(contacts);
    p2_arena_overlay(&world->staging);
    p2_solver_input_t input = {step->settings,
                               &world->scene,
                               world->broad.simd,
                               graph,
                               step->islands.grouping,
                               &contacts->job,
                               contacts->manifold_of,
                               step->joints.breakable_count > 0,
                               step->islands.is_reviewed ? &step->islands.islands : NULL};
    return p2_plan_solve(&input, &world->joints, &step->resources, &step->plan);
}

static bool plan_sleep(p2_world_t *world, step_t *step) {
    const p2_islands_t *islands = &step->islands.islands;
    step->settling =
        (p2_settling_input_t){islands,          &step->plan.input.graph,    &world->joints,
                              &world->contacts, step->contacts.manifold_of, &world->units,
                              step->dt,         world->def.sleep_time,      .sleep_speed = step->settings.sleep_speed};
    return p2_prepare_settling(&step->settling, &world->bodies, &world->arena) &&
           p2_plan_sleep(&world->sleeping, islands, &step->awake_bodies, world->def.sleep_time, &step->resources,
                         &step->sleep);
}

static bool reserve_for_commit(p2_world_t *world, step_t *step) {
    const p2_awake_bodies_t *awake = &step->awake_bodies;
    p2_event_budget_t budget = {&world->heap, &world->events, step->begins_frame ? 0 : world->events.list.count};
    const p2_continuous_t *continuous = &step->continuous;
    p2_found_touching_t found = {taken_bodies(step), continuous->touched, continuous->touched_count};
    if (p2_bits_any(&world->contacts.move_buffer)) step->edited = p2_bits_clone(&world->contacts.edited, &world->arena);
    step->backstop = (p2_backstop_t){&world->rules,
                                     awake,
                                     continuous,
                                     &step->plan.motion,
                                     step->settings.dt,
                                     step->graph.contacts,
                                     step->contacts.manifold_of,
                                     &step->failures.broken_shapes,
                                     p2_bits_empty_like(&step->awake.bodies, &world->arena),
                                     p2_bits_empty_like(&step->awake.bodies, &world->arena),
                                     p2_bits_empty_like(&step->awake.bodies, &world->arena)};
    bool may_break = (step->contacts.pair_flags & P2_PAIR_BREAKABLE) || continuous->has_broken_shapes;
    return p2_list_touching_pairs(&step->contacts, &step->settings, found, &world->arena, &step->touching) &&
           p2_reserve_refit(&world->broad, &step->awake.woken_colliders, &step->resources, &step->refit) &&
           (!step->islands.checks_sleep || plan_sleep(world, step)) &&
           (!may_break ||
            p2_reserve_blows(&world->shapes, step->contacts.manifold_count, &world->arena, &step->failures)) &&
           p2_reserve_pair_events(&budget, &step->touching, &world->shapes, &step->pair_events) &&
           p2_reserve_sleep_events(&budget, &world->bodies, &step->awake.bodies, awake, &step->sleep_events) &&
           p2_reserve_events(&budget, world->events.lost_count, &step->loss_events) &&
           p2_reserve_failures(&budget, &world->bodies, awake->list.count,
                               step->joints.breakable_count + continuous->broken_joints.count, &world->arena,
                               &step->failures);
}

static bool prepare(p2_world_t *world, step_t *step, p2_stats_t *stats) {
    uint32_t max_index = p2_max_u(world->bodies.slots.end, world->shapes.collider_slots.end);
    if (!p2_bits_stock(&world->arena, USUAL_SETS, max_index) ||
        !p2_start_controllers(world, step->dt, &world->arena, &step->controlled) || !wake_and_find_pairs(world, step))
        return false;
    p2_assert_awake_set(&world->scene, &step->awake);
    p2_assert_pairs(&world->scene, step->pairs);
    p2_lap(&step->timer, stats, &stats->pairs_ms);
    if (!collide(world, step) || !gather_fields(world, step)) return false;
    p2_note_dropping(&step->controlled, &world->bodies, &step->contacts);
    p2_lap(&step->timer, stats, &stats->collide_ms);
    if (!solve_continuous(world, step)) return false;
    p2_lap(&step->timer, stats, &stats->sweep_ms);
    if (!plan_solve(world, step) || !reserve_for_commit(world, step)) return false;
    p2_assert_groups(&step->plan);
    p2_lap(&step->timer, stats, &stats->plan_ms);
    return true;
}

static void undo(p2_world_t *world, const step_t *step) {
    world->contacts.manifolds.count = world->contacts.loads.count = step->old_manifold_count;
    p2_undo_refit(&world->broad, &step->refit_undo, step->resources.threads);
    p2_undo_controllers(world, &step->controlled);
}

static void store_staged(p2_world_t *world, step_t *step) {
    p2_emit_lost_joints(&step->loss_events);
    p2_emit_sleep_events(&step->sleep_events, &world->bodies, &world->bodies.was_awake, &step->awake.bodies);
    p2_bodies_stop_points(&world->bodies);
    p2_commit_waking(&world->bodies, &world->sleeping, &step->awake);
    P2_ASSERT(p2_hash_staged(&step->contacts) == step->staged_hash);
    p2_commit_contacts(&world->contacts, &step->contacts, step->resources.threads);
    p2_buffer_fast_colliders(&step->cohorts, &world->contacts.move_buffer);
    step->pairs = (p2_pairs_t){0};
    p2_arena_shed(&world->staging);
}

static void solve(p2_world_t *world, step_t *step) {
    p2_commit_guests(&step->continuous, &world->bodies);
    p2_failures_t *failures = &step->failures;
    if (failures->blows) p2_lay_out_blows(&step->touching, step->contacts.manifold_of, failures->blows);
    p2_poison_workspace(&step->plan);
    p2_solve(&step->plan, (p2_solver_output_t){&world->bodies, &world->contacts, &world->joints, failures->blows},
             step->resources.threads, step->shares_groups);
    if (failures->blows)
        p2_collect_blows(&step->touching, step->contacts.manifold_of, failures->blows, &world->shapes,
                         &failures->broken_shapes);
    p2_commit_taken(&step->continuous, &world->bodies, &world->joints, &world->contacts, step->contacts.manifold_of);
    p2_finish_joints(&world->joints, step->joints.constraints, &world->bodies, &world->units, step->dt);
    p2_complete_reactions(&world->scene, &step->settings, &world->bodies);
    p2_keep_awake_in_moving_fields(step->settings.fields, &world->bodies);
    if (step->islands.is_reviewed)
        p2_remember_islands(&step->islands.islands, step->plan.input.graph.bodies.list, &world->bodies);
}

static void emit_pair_events(p2_world_t *world, step_t *step) {
    if (!step->awake_bodies.list.count && !step->edited.count) return;
    p2_complete_touching_pairs(&step->touching, &world->scene, &world->contacts, step->contacts.manifold_of, step->dt);
    p2_keep_deep_overlaps(&world->events, &world->scene, &step->settings);
    if (step->contacts.pair_flags & P2_PAIR_SENSOR)
        p2_find_sensor_overlaps(&step->touching, &world->scene, &world->contacts, &step->settings, taken_bodies(step),
                                step->horizon);
    p2_bits_assign(&step->failures.unreported_shapes, &step->failures.broken_shapes);
    p2_emit_pair_events(&step->pair_events, &step->touching, &world->rules,
                        (p2_step_scope_t){&step->awake.bodies, step->edited.count ? &step->edited : NULL,
                                          &step->failures.unreported_shapes, step->dt},
                        p2_metres(&world->scene, world->def.hit_threshold));
}

static void sleep_islands(p2_world_t *world, step_t *step) {
    if (step->islands.checks_sleep) p2_judge_settling(&step->settling, &world->bodies);
    p2_sleep_islands(&step->sleep, &world->shapes, &world->bodies, &world->broad, &world->contacts, &world->sleeping);
    p2_emit_sleep_events(&step->sleep_events, &world->bodies, &step->awake.bodies, &world->bodies.awake);
}

/* What the time-of-impact loop did beyond the step's own bodies and joints, as edits. The next step reports those that
 * wake. */
static void finish_continuous(p2_world_t *world, step_t *step) {
    const p2_continuous_t *continuous = &step->continuous;
    p2_commit_rest_times(continuous, &world->bodies);
    for (uint32_t i = 0; i < continuous->woken.count; i++) p2_wake(world, continuous->woken.at[i]);
    for (uint32_t i = 0; i < continuous->broken_joints.count; i++)
        p2_break_joint(world, continuous->broken_joints.at[i], &step->failures);
}

static void commit(p2_world_t *world, step_t *step, p2_stats_t *stats) {
    p2_thread_pool_t *threads = step->resources.threads;
    p2_motion_t *motion = &step->plan.motion;
    if (step->begins_frame) p2_begin_frame(world);
    store_staged(world, step);
    solve(world, step);
    p2_lap(&step->timer, stats, &stats->solve_ms);

    if (step->horizon > 0)
        stats->swept_bodies =
            (int32_t)(step->continuous.taken_count + p2_hold_back(&step->backstop, &world->bodies, &world->contacts));
    p2_finish_characters(world, &step->controlled.characters);
    p2_lap(&step->timer, stats, &stats->sweep_ms);
    p2_refit_moving(&world->broad, &world->scene, step->horizon, threads, &step->refit);
    p2_lap(&step->timer, stats, &stats->bounds_ms);

    emit_pair_events(world, step);
    p2_break_joints(world, step->joints.constraints, step->plan.broken_joints, &step->failures);
    sleep_islands(world, step);
    finish_continuous(world, step);
    p2_lap(&step->timer, stats, &stats->events_ms);

    p2_finish_refit(&world->broad, step->sleep.sleeps_as != NULL, threads, &step->refit);
    p2_finish_controllers(world, &step->controlled, step->dt);
    p2_break_shapes(world, &step->failures);
    p2_disable_faulty_bodies(world, motion, &step->failures);
    p2_shapes_stamp_pages(&world->shapes);
    p2_bodies_stamp_pages(&world->bodies);
    p2_broad_stamp_pages(&world->broad);
    p2_broad_rebalance(&world->broad);
    world->clock.step_count++;
    world->clock.horizon = step->horizon, world->clock.usual_dt = step->usual_dt;
    p2_lap(&step->timer, stats, &stats->bounds_ms);
}

static void count_work(const step_t *step, p2_stats_t *stats) {
    const p2_solve_plan_t *plan = &step->plan;
    stats->pairs = (int32_t)step->contacts.pair_count;
    stats->contacts = (int32_t)step->contacts.constraints.count;
    stats->reused_contacts = (int32_t)step->contacts.reused_count;
    uint32_t contact_colors = 0, joint_colors = 0;
    for (const p2_group_t *group = plan->groups; group < plan->groups + plan->group_count; group++) {
        if (!group->body_count) continue;
        contact_colors = p2_max_u(contact_colors, group->contacts.color_count);
        joint_colors = p2_max_u(joint_colors, group->joints.color_count);
        stats->boosted_bodies += group->direct.patch ? (int32_t)group->direct.patch->pattern.body_count : 0;
        stats->max_substeps = (int32_t)plan->input.settings.substeps;
    }
    stats->colors = (int32_t)(contact_colors + joint_colors);
}

static bool run_phases(p2_world_t *world, step_t *step) {
    p2_stats_t stats = {0};
    step->timer = (p2_step_timer_t){p2_is_worth_timing(world), p2_nanoseconds()};
    bool prepared = prepare(world, step, &stats);
    uint64_t allocations = world->heap.allocations;
    if (prepared) commit(world, step, &stats), count_work(step, &stats);
    else undo(world, step);
    if (prepared && !step->timer.times_phases) p2_share_out_time(&stats, p2_read_lap(&step->timer), &world->stats);
    if (prepared) world->stats = stats;
    P2_ASSERT(world->heap.allocations == allocations);
    p2_clear_awake_map(&world->awake_map, step->awake_bodies.list);
    p2_assert_awake_map_is_clear(&world->awake_map);
    return prepared;
}

/* Returns whether there was a choice to make. */
static bool choose_sharing(const p2_world_t *world, step_t *step) {
    if (!world->threads) return false;
    uint32_t work =
        p2_bits_count(&world->bodies.awake) + world->contacts.pairs.count + p2_bits_count(&world->joints.active);
    if (work < WORK_WORTH_SHARING) return false;
    p2_sharing_t sharing = p2_tuner_choice(&world->tuner);
    step->resources.threads = sharing == P2_SHARE_NOTHING ? NULL : world->threads;
    step->shares_groups = sharing == P2_SHARE_ALL;
    return true;
}

static float cost_per_item(const step_t *step, float step_ms) {
    return step_ms / (float)(1 + step->awake_bodies.list.count + step->contacts.pair_count +
                             step->contacts.constraints.count + step->joints.constraints.count);
}

/* Seconds. A loaded constraint that grew stiffer at once would throw off its load. Over a time T it lifts a sag s at
 * s / T, which rings by 1 / (omega T) of s, with omega^2 = g / s: here 3% of a metre's sag. That sets only the order of
 * T; the figure itself is a round one, and is not derived. */
#define STIFFENING_TIME 10.0f

/* A constraint that grew stiffer in a short step would throw off its load. So stiffness follows the usual step: the
 * longest so far, up to `fixed_step`. Past that it is a mean over simulated time, to which a hitch or a hit-stop adds
 * little, and which changes too slowly to throw anything. */
static float usual_step(float usual, float dt, float fixed_step) {
    if (usual == 0) return dt;
    return p2_max(p2_min(p2_max(usual, dt), fixed_step),
                  usual + (p2_min(dt, 2 * usual) - usual) * dt / STIFFENING_TIME);
}

bool p2_step(p2_world_t *world, float dt, bool begins_frame, p2_error_t *error) {
    step_t step = {.resources = {&world->heap, &world->arena, &world->staging, NULL, error},
                   .dt = dt,
                   .usual_dt = usual_step(world->clock.usual_dt, dt, world->def.fixed_step),
                   .horizon = world->def.flags & P2_WORLD_NO_CONTINUOUS ? 0 : dt,
                   .begins_frame = begins_frame,
                   .old_manifold_count = world->contacts.manifolds.count};
    bool is_tuned = choose_sharing(world, &step);
    p2_enter_callbacks(world);
    world->stepping = true;
    if (step.resources.threads) p2_thread_pool_open(step.resources.threads);
    bool done = run_phases(world, &step);
    if (step.resources.threads) p2_thread_pool_close(step.resources.threads);
    world->stepping = false;
    p2_leave_callbacks(world);

    if (done && is_tuned) p2_tuner_record(&world->tuner, cost_per_item(&step, world->stats.step_ms));
    if (done) p2_arena_reset(&world->arena), p2_arena_reset(&world->staging), p2_world_trim(world);
    else p2_arena_free(&world->arena), p2_arena_free(&world->staging);
    return done || p2_refuse_memory(error);
}
