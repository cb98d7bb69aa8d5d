/* From bodies, contacts and joints to a plan for the solver. */
#include "sleep/packing.h"
#include "world/step.h"

/* Past this many links, islands are surveyed only every few steps, unless some have extra sub-steps. */
enum { MANY_LINKS = 1024, REVIEW_PERIOD = 4 };
enum { PACKING_PAUSE = 15 }; /* steps, once islands were not worth packing */
enum { GRAIN = 512 };

/* What one thread has seen. */
struct p2_survey {
    _Alignas(P2_CACHE_LINE) uint32_t flags; /* of all the bodies */
    float rest_time, damping, strain;       /* the greatest */
    uint32_t breakable_joints, idle_joints;
};

static void number_range(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const p2_step_t *step = context;
    const p2_body_t *bodies = step->world->bodies.all.at;
    const uint32_t *awake = step->solver.input.awake.at;
    uint32_t *numbers = step->world->numbers.at;
    p2_survey_t survey = step->surveys[worker];
    for (uint32_t i = begin; i < end; i++) {
        const p2_body_t *body = &bodies[awake[i]];
        numbers[awake[i]] = (i | (body->flags & P2_IS_DYNAMIC ? 0 : P2_DRIVEN)) + 1;
        survey.flags |= body->flags;
        survey.rest_time = p2_max(body->rest_time, survey.rest_time);
        survey.damping = p2_max(body->linear_damping + body->angular_damping, survey.damping);
    }
    step->surveys[worker] = survey;
}

bool p2_number_bodies(p2_step_t *step) {
    p2_world_t *world = step->world;
    if (!P2_EXTEND(&world->heap, &world->numbers, world->bodies.all.count)) return false;
    p2_indices_t awake = p2_bits_list(&step->awake, step->arena);
    step->surveys = P2_TAKE_ZEROED(step->arena, p2_survey_t, p2_crew_size(step->crew));
    if (step->arena->failed) return false;
    step->solver.input.awake = awake;
    p2_crew_run(step->crew, number_range, step, awake.count, GRAIN);
    return true;
}

void p2_forget_numbers(const p2_step_t *step) {
    p2_indices_t awake = step->solver.input.awake;
    for (uint32_t i = 0, *numbers = step->world->numbers.at; i < awake.count; i++) numbers[awake.at[i]] = 0;
}

static bool is_idle(const p2_world_t *world, const p2_joint_t *joint, uint32_t a, uint32_t b) {
    const p2_body_t *bodies = world->bodies.all.at;
    bool disabled = (a == P2_NONE || b == P2_NONE) &&
                    ((bodies[joint->bodies[0]].flags | bodies[joint->bodies[1]].flags) & P2_BODY_DISABLED);
    return disabled || !p2_is_dynamic_end(a & b) || (joint->flags & P2_JOINT_BROKEN);
}

typedef struct {
    const p2_step_t *step;
    const uint32_t *joints;
} linking_t;

/* An idle joint gets a link with no ends. */
static void link_range(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const linking_t *linking = context;
    const p2_world_t *world = linking->step->world;
    p2_link_t *links = linking->step->solver.input.joint_links.at;
    p2_survey_t survey = linking->step->surveys[worker];
    for (uint32_t i = begin; i < end; i++) {
        uint32_t index = linking->joints[i];
        const p2_joint_t *joint = &world->joints.all.at[index];
        uint32_t a = world->numbers.at[joint->bodies[0]] - 1, b = world->numbers.at[joint->bodies[1]] - 1;
        if (is_idle(world, joint, a, b)) {
            links[i] = (p2_link_t){P2_NONE, P2_NONE, index, {0}};
            survey.idle_joints++;
            continue;
        }
        links[i] = (p2_link_t){a, b, index | p2_joint_variant(joint) << P2_VARIANT_SHIFT, {joint->strain}};
        survey.strain = p2_max(joint->strain, survey.strain);
        survey.breakable_joints += joint->break_force + joint->break_torque > 0;
    }
    linking->step->surveys[worker] = survey;
}

static bool link_joints(p2_step_t *step) {
    p2_indices_t joints = p2_bits_list(&step->world->joints.stirring, step->arena);
    step->solver.input.joint_links = (p2_links_t){P2_TAKE(step->arena, p2_link_t, joints.count), joints.count};
    if (step->arena->failed) return false;
    p2_crew_run(step->crew, link_range, &(linking_t){step, joints.at}, joints.count, GRAIN);
    return true;
}

static void drop_idle_joints(p2_step_t *step) {
    p2_links_t *links = &step->solver.input.joint_links;
    uint32_t kept = 0;
    for (const p2_link_t *link = links->at; link < links->at + links->count; link++)
        if (p2_dynamic_end(link) == P2_NONE) p2_bits_remove(&step->world->joints.stirring, link->item);
        else links->at[kept++] = *link;
    links->count = kept;
}

static p2_survey_t sum_surveys(const p2_step_t *step) {
    p2_survey_t sum = {.strain = step->strain};
    for (const p2_survey_t *part = step->surveys; part < step->surveys + p2_crew_size(step->crew); part++) {
        sum.flags |= part->flags;
        sum.rest_time = p2_max(part->rest_time, sum.rest_time);
        sum.damping = p2_max(part->damping, sum.damping);
        sum.strain = p2_max(part->strain, sum.strain);
        sum.breakable_joints += part->breakable_joints, sum.idle_joints += part->idle_joints;
    }
    return sum;
}

static bool reserve_for_sleep(p2_step_t *step) {
    p2_world_t *world = step->world;
    uint32_t islands = 0, contacts = 0;
    for (const p2_island_t *island = step->islands.all; island < step->islands.all + step->islands.count; island++)
        if (p2_is_drowsy(island, world->def.sleep_time)) islands++, contacts += island->contacts;
    step->may_sleep = islands > 0;
    return p2_sleepers_reserve(&world->heap, &world->sleepers, world->sleepers.slots.count + islands, contacts);
}

static bool review_islands(p2_step_t *step, const p2_survey_t *survey) {
    p2_world_t *world = step->world;
    p2_solver_input_t *input = &step->solver.input;
    bool due = input->contact_links.count + input->joint_links.count < MANY_LINKS ||
               world->clock.step_count % REVIEW_PERIOD == 0;
    bool for_sleep = due && !(world->def.flags & P2_WORLD_NO_SLEEP) && survey->rest_time > 0 &&
                     survey->rest_time >= world->def.sleep_time;
    bool for_effort = !(world->def.flags & P2_WORLD_NO_EXTRA_SUBSTEPS) &&
                      ((survey->flags & P2_EFFORT_BITS) || (due && survey->strain > P2_NO_STRAIN));
    bool for_packing = input->awake.count >= P2_SMALL_GROUP && !world->packing_pause;
    world->packing_pause -= world->packing_pause > 0;
    if (!for_sleep && !for_effort && !for_packing) return true;
    step->islands = p2_find_islands(input, step->arena);
    if (for_sleep || for_effort) p2_survey_islands(&step->islands, input, step->arena);
    if (step->arena->failed) return false;
    if (for_effort) p2_choose_efforts(&step->islands);
    if (for_packing || step->islands.any_effort)
        input->grouping = p2_pack_islands(&step->islands, input->awake, world->numbers.at, step->arena);
    if (for_packing && !input->grouping.count) world->packing_pause = PACKING_PAUSE;
    return !step->arena->failed && (!for_sleep || reserve_for_sleep(step));
}

static p2_solver_settings_t settings_for(const p2_world_t *world, float dt) {
    const p2_world_def_t *def = &world->def;
    return (p2_solver_settings_t){.units = world->units,
                                  .gravity = def->gravity,
                                  .dt = dt,
                                  .max_speed = p2_metres(world, def->max_speed),
                                  .sleep_speed = p2_metres(world, def->sleep_speed),
                                  .bounce_threshold = p2_metres(world, def->bounce_threshold),
                                  .allowed_penetration = p2_metres(world, def->allowed_penetration),
                                  .correction_rate = def->correction_rate,
                                  .max_correction = p2_metres(world, def->max_correction_speed) * dt,
                                  .substeps = (uint32_t)def->substeps,
                                  .verlet = def->integrator == P2_INTEGRATOR_VERLET};
}

bool p2_plan_solve(p2_step_t *step) {
    p2_world_t *world = step->world;
    p2_solver_input_t *input = &step->solver.input;
    input->settings = settings_for(world, step->dt);
    input->simd = world->broad.simd, input->crew = step->crew;
    input->bodies = &world->bodies, input->joints = &world->joints, input->contacts = &world->contacts;
    if (!link_joints(step)) return false;
    p2_survey_t survey = sum_surveys(step);
    if (survey.idle_joints) drop_idle_joints(step);
    input->any_damping = survey.damping > 0;
    step->any_sleep_events = survey.flags & P2_BODY_SLEEP_EVENTS;
    step->breakable_joints = survey.breakable_joints;
    if (!review_islands(step, &survey) || !p2_note_meetings(step)) return false;

    /* The solver works over the staged pairs and touches, which will have been stored by then. */
    p2_arena_rewind(step->staging, &(p2_arena_t){0});
    p2_solver_plan(&step->solver, step->arena, step->staging);
    return !step->arena->failed && !step->staging->failed;
}
