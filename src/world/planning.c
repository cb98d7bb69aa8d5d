/* From contacts and joints to a plan for the solver. */
#include "world/step.h"

/* Past this many links, islands are found only every few steps, unless some have extra sub-steps. */
enum { MANY_LINKS = 1024, REVIEW_PERIOD = 4 };

typedef struct {
    uint32_t flags;  /* of all the bodies */
    float rest_time; /* the longest */
    float strain;    /* the greatest */
} survey_t;

static void number_bodies(p2_step_t *step, survey_t *survey) {
    p2_solver_input_t *input = &step->solver.input;
    const p2_body_t *bodies = step->world->bodies.all.at;
    const uint32_t *awake = input->awake.at;
    uint32_t *numbers = step->world->numbers.at, flags = 0;
    float rest_time = 0, damping = 0;
    for (uint32_t i = 0, count = input->awake.count; i < count; i++) {
        const p2_body_t *body = &bodies[awake[i]];
        numbers[awake[i]] = (i | (body->flags & P2_IS_DYNAMIC ? 0 : P2_DRIVEN)) + 1;
        flags |= body->flags;
        rest_time = p2_max(body->rest_time, rest_time);
        damping = p2_max(body->linear_damping + body->angular_damping, damping);
    }
    *survey = (survey_t){flags, rest_time, 0};
    input->any_damping = damping > 0;
}

void p2_forget_numbers(const p2_step_t *step) {
    p2_indices_t awake = step->solver.input.awake;
    for (uint32_t i = 0, *numbers = step->world->numbers.at; i < awake.count; i++) numbers[awake.at[i]] = 0;
}

/* Without branches: every pair writes a link, and only those with a touch keep it. */
static void link_contacts(p2_step_t *step, survey_t *survey) {
    p2_solver_input_t *input = &step->solver.input;
    const uint32_t *numbers = step->world->numbers.at, *sources = step->sources;
    const p2_load_t *loads = step->world->contacts.loads.at;
    const p2_pair_t *pair = step->pairs;
    p2_link_t *link = input->contact_links.at;
    uint32_t flags = 0, reused = 0, first_fresh = step->touch_count;
    float strain = 0, restitution = 0;
    for (uint32_t i = 0, count = step->pair_count; i < count; i++, pair++) {
        uint32_t had = pair->contact != P2_NONE;
        float own = fabsf(loads[pair->contact & (0 - had)].strain) * (float)had;
        *link = (p2_link_t){numbers[pair->body_a] - 1, numbers[pair->body_b] - 1, i, own};
        strain = p2_max(own, strain);
        link += p2_is_touch(sources[i]);
        reused += sources[i] < first_fresh;
        flags |= pair->flags;
        restitution = p2_max(pair->restitution, restitution);
    }
    input->contact_links.count = (uint32_t)(link - input->contact_links.at);
    input->any_bouncy = restitution > 0 || (flags & P2_PAIR_PRE_SOLVE);
    step->pair_flags = flags;
    step->world->stats.reused_contacts = (int32_t)reused;
    survey->strain = strain;
}

static void link_joints(p2_step_t *step, survey_t *survey) {
    p2_world_t *world = step->world;
    p2_links_t *links = &step->solver.input.joint_links;
    const p2_body_t *bodies = world->bodies.all.at;
    P2_EACH_BIT(index, &world->joints.stirring) {
        const p2_joint_t *joint = &world->joints.all.at[index];
        p2_link_t link = {world->numbers.at[joint->bodies[0]] - 1, world->numbers.at[joint->bodies[1]] - 1, index,
                          joint->strain};
        bool disabled = (link.a == P2_NONE || link.b == P2_NONE) &&
                        ((bodies[joint->bodies[0]].flags | bodies[joint->bodies[1]].flags) & P2_BODY_DISABLED);
        if (disabled || !p2_is_dynamic_end(link.a & link.b) || (joint->flags & P2_JOINT_BROKEN)) {
            p2_bits_remove(&world->joints.stirring, index);
            continue;
        }
        links->at[links->count++] = link;
        survey->strain = p2_max(joint->strain, survey->strain);
        step->breakable_joints += joint->break_force + joint->break_torque > 0;
    }
}

static bool reserve_for_sleep(p2_step_t *step) {
    p2_world_t *world = step->world;
    uint32_t islands = 0, contacts = 0;
    for (const p2_island_t *island = step->islands.all; island < step->islands.all + step->islands.count; island++)
        if (p2_is_drowsy(island, world->def.sleep_time)) islands++, contacts += island->contacts;
    step->may_sleep = islands > 0;
    return p2_sleepers_reserve(&world->heap, &world->sleepers, world->sleepers.slots.count + islands, contacts);
}

static bool review_islands(p2_step_t *step, const survey_t *survey) {
    const p2_world_t *world = step->world;
    p2_solver_input_t *input = &step->solver.input;
    bool due = input->contact_links.count + input->joint_links.count < MANY_LINKS ||
               world->clock.step_count % REVIEW_PERIOD == 0;
    bool for_sleep = due && !(world->def.flags & P2_WORLD_NO_SLEEP) && survey->rest_time > 0 &&
                     survey->rest_time >= world->def.sleep_time;
    bool for_effort = !(world->def.flags & P2_WORLD_NO_EXTRA_SUBSTEPS) &&
                      ((survey->flags & P2_EFFORT_BITS) || (due && survey->strain > P2_NO_STRAIN));
    if (!for_sleep && !for_effort) return true;
    step->islands = p2_find_islands(input, step->arena);
    if (for_effort && !step->arena->failed)
        input->efforts = p2_choose_efforts(&step->islands, input->awake.count, step->arena);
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
    if (!P2_EXTEND(&world->heap, &world->numbers, world->bodies.all.count)) return false;
    p2_solver_input_t *input = &step->solver.input;
    *input = (p2_solver_input_t){settings_for(world, step->dt),
                                 world->broad.simd,
                                 step->solver_crew,
                                 &world->bodies,
                                 &world->joints,
                                 &world->contacts,
                                 p2_bits_list(&step->awake, step->arena),
                                 .sources = step->sources};
    input->contact_links.at = P2_TAKE(step->arena, p2_link_t, step->pair_count + 1);
    input->joint_links.at = P2_TAKE(step->arena, p2_link_t, p2_bits_count(&world->joints.stirring));
    if (step->arena->failed) return false;
    survey_t survey;
    number_bodies(step, &survey);
    step->any_sleep_events = survey.flags & P2_BODY_SLEEP_EVENTS;
    link_contacts(step, &survey);
    link_joints(step, &survey);
    /* Meetings read the touches by the sources that planning is about to change. */
    if (!review_islands(step, &survey) || !p2_note_meetings(step)) return false;
    p2_solver_plan(&step->solver, step->arena);
    return !step->arena->failed;
}
