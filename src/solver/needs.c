/* A lane constraint is a spring scaled to its own two bodies. It is rigid enough while those are about all that it
 * carries. Each test here finds one way in which it carries much more. */
#include "solver/needs.h"

#include "joint/kind.h"
#include "solver/stacking.h"
#include "solver/structures.h"

/* Greenhill: a column buckles once its weight times its height squared is this times its bending stiffness. */
#define GREENHILL 7.84f
/* The share by which two spins may differ and count as one. It is chosen, not derived: lanes keep a crate within 0.1%
 * of its station's spin. More would send tumbling clumps to the direct solver, and much less might miss one that rocks.
 */
#define AS_ONE 0.1f

typedef struct {
    float mass;
    float load;             /* that, and what presses it: the mass that would weigh as much */
    float heaviest, around; /* the greatest load that it is in a constraint with, and their sum */
    float force;            /* the most at one of its contacts, in the last step */
    float shares;           /* of the inverse masses of the contacts that touch it; see P2_STABLE_SHARES */
    uint32_t degree;
} node_t;

typedef struct {
    const p2_choice_input_t *input;
    const p2_island_graph_t *island;
    node_t *nodes;
} survey_t;

/* A body that lies under another is no load on it. `rise` is the cosine between straight up and the way from a to b. */
static void note_constraint(node_t *nodes, const p2_constraint_t *c, float rise) {
    nodes[p2_dynamic_index(c)].degree++;
    if (!p2_both_dynamic(c)) return;
    nodes[p2_other_index(c)].degree++;
    node_t *a = &nodes[c->body_a], *b = &nodes[c->body_b];
    if (rise > -P2_UPRIGHT) a->heaviest = p2_max(a->heaviest, b->load);
    if (rise < P2_UPRIGHT) b->heaviest = p2_max(b->heaviest, a->load);
    a->around += b->load, b->around += a->load;
}

/* m omega^2 x, within its cap. One that only brakes has no pull. */
static float pull_of(const p2_scene_t *scene, const p2_joint_t *joint, float mass) {
    if ((joint->flags & (P2_JOINT_MOTOR | P2_JOINT_SPRING)) == P2_JOINT_MOTOR) return 0;
    p2_joint_pose_t pose = p2_joint_pose(joint, scene->bodies, scene->units);
    float omega = (float)P2_TURN * joint->spring_hertz;
    return p2_min(mass * omega * omega * p2_measure_distance(&pose).value,
                  joint->max_motor_force > 0 ? joint->max_motor_force : P2_HUGE);
}

/* Applied forces and the springs that pull bodies to a target press as a weight would. */
static void find_loads(const survey_t *survey) {
    const p2_scene_t *scene = survey->input->scene;
    const p2_island_graph_t *island = survey->island;
    float gravity = p2_metres(scene, P2_EARTH_GRAVITY);
    for (uint32_t i = 0; i < island->bodies.count; i++)
        survey->nodes[i].load =
            survey->nodes[i].mass + p2_norm(p2_body_at(scene, island->bodies.at[i])->force) / gravity;
    for (const p2_constraint_t *c = island->joints.at; c < island->joints.at + island->joints.count; c++) {
        const p2_joint_t *joint = &survey->input->joints[c->index];
        node_t *node = &survey->nodes[p2_dynamic_index(c)];
        if (p2_joint_kind(joint->type)->only_pulls) node->load += pull_of(scene, joint, node->mass) / gravity;
    }
}

/* A light body between a heavy one and something else. The heavy one is its neighbour, or is known by its weight. */
static bool has_loaded_body(const survey_t *survey, bool tumbles) {
    const p2_island_graph_t *island = survey->island;
    node_t *nodes = survey->nodes;
    p2_vec2_t down = p2_island_down(survey->input, island);
    find_loads(survey);
    for (const p2_constraint_t *c = island->joints.at; c < island->joints.at + island->joints.count; c++)
        note_constraint(nodes, c, 0);
    for (const p2_constraint_t *c = island->contacts.at; c < island->contacts.at + island->contacts.count; c++) {
        const p2_contact_manifold_t *manifold = p2_staged_manifold(survey->input, c);
        note_constraint(nodes, c, -p2_dot(manifold->normal, down));
        float force = manifold->force + manifold->second_force;
        nodes[c->body_a].force = p2_max(nodes[c->body_a].force, force);
        if (p2_both_dynamic(c)) nodes[c->body_b].force = p2_max(nodes[c->body_b].force, force);
    }
    bool is_pressed = false;
    float max_mass = 0, gravity = p2_norm(p2_island_gravity(survey->input, island));
    for (uint32_t i = 0; i < island->bodies.count; i++)
        max_mass = p2_max(max_mass, nodes[i].load), is_pressed |= nodes[i].load > 2 * nodes[i].mass;
    for (const node_t *node = nodes; node < nodes + island->bodies.count; node++) {
        float bearable = P2_MAX_LANE_RATIO * node->mass;
        bool bears = p2_max(max_mass, tumbles ? 0 : node->around) >= bearable && node->force > bearable * gravity;
        if (node->degree > 1 ? node->heaviest >= bearable || bears : is_pressed && bears) return true;
    }
    return false;
}

/* All of a body's contacts are softened if it has many, as one of many pieces has on rough ground. A load that lands on
 * one of them then sags it by that much more. Contacts count if they touch, since the solvers load different ones. */
static bool has_softened_load(const survey_t *survey) {
    const p2_choice_input_t *input = survey->input;
    const p2_constraint_t *begin = survey->island->contacts.at, *end = begin + survey->island->contacts.count;
    for (const p2_constraint_t *c = begin; c < end; c++) {
        if (p2_min_separation(p2_staged_manifold(input, c)) > input->settings->allowed_penetration) continue;
        node_t *a = &survey->nodes[c->body_a], *b = p2_both_dynamic(c) ? &survey->nodes[c->body_b] : NULL;
        float share = b ? b->mass / (a->mass + b->mass) : 1;
        a->shares += share;
        if (b) b->shares += 1 - share;
    }
    float bearable = P2_MAX_LANE_RATIO * p2_metres(input->scene, P2_EARTH_GRAVITY);
    for (const p2_constraint_t *c = begin; c < end; c++) {
        if (!p2_both_dynamic(c)) continue;
        const node_t *a = &survey->nodes[c->body_a], *b = &survey->nodes[c->body_b];
        const p2_contact_manifold_t *m = p2_staged_manifold(input, c);
        float excess = p2_max(a->shares, b->shares) / P2_STABLE_SHARES;
        if (excess > 1 && (m->force + m->second_force) * excess * excess > bearable * p2_min(a->mass, b->mass))
            return true;
    }
    return false;
}

/* A stack of n bodies, each of height t, mass m and inertia I, bends at each contact with the stiffness
 * P2_STIFFNESS I / (2 h^2). */
static bool has_tall_stack(const survey_t *survey) {
    const p2_solver_settings_t *settings = survey->input->settings;
    const p2_island_graph_t *island = survey->island;
    const p2_scene_t *scene = survey->input->scene;
    p2_vec2_t down = p2_island_down(survey->input, island);
    p2_point_t origin = p2_center_of(scene, island->bodies.at[0]);
    float count = 0, heights = 0, gyrations = 0, top = P2_HUGE, bottom = -P2_HUGE;
    for (const p2_constraint_t *c = island->contacts.at; c < island->contacts.at + island->contacts.count; c++) {
        const p2_contact_manifold_t *manifold = p2_staged_manifold(survey->input, c);
        if (!p2_is_stacked(c, manifold, down)) continue;
        uint32_t body = island->bodies.at[c->body_a];
        if (p2_body_at(scene, body)->inverse_inertia == 0) continue;
        float depth = p2_dot(p2_point_sub(p2_center_of(scene, body), origin), down);
        count++, heights += fabsf(manifold->rt_a - manifold->rt_b);
        gyrations += scene->bodies->details.at[body].inertia / survey->nodes[c->body_a].mass;
        top = p2_min(top, depth), bottom = p2_max(bottom, depth);
    }
    if (count < 2 || !(heights > 0) || 2 * count < (float)island->bodies.count) return false;
    float t = heights / count, n = 2 + p2_min(count - 1, (bottom - top) / t),
          h = settings->usual_dt / (float)settings->substeps;
    return p2_norm(p2_island_gravity(survey->input, island)) * n * n * n * t * h * h >
           GREENHILL * P2_STIFFNESS / 2 * gyrations / count;
}

/* The lane solver bounces a body as if it had no joints. */
static bool bounces_a_joint(const survey_t *survey) {
    const p2_island_graph_t *island = survey->island;
    const p2_body_details_t *details = survey->input->scene->bodies->details.at;
    for (const p2_constraint_t *c = island->contacts.at;
         island->joints.count && c < island->contacts.at + island->contacts.count; c++) {
        const p2_pair_t *pair = &survey->input->contacts->pairs[c->index];
        if (!(p2_staged_manifold(survey->input, c)->restitution > 0)) continue;
        if (details[pair->body_a].first_joint != P2_NONE ||
            (p2_both_dynamic(c) && details[pair->body_b].first_joint != P2_NONE))
            return true;
    }
    return false;
}

/* A lane contact keeps its lever arms for a step. A circle off its body's centre of mass would roll on with that error
 * for ever. */
static bool rolls_off_center(const survey_t *survey) {
    const p2_island_graph_t *island = survey->island;
    for (const p2_constraint_t *c = island->contacts.at; c < island->contacts.at + island->contacts.count; c++)
        if (survey->nodes[c->body_a].degree == 1 && p2_rolls_off_center(survey->input, c)) return true;
    return false;
}

/* Only the direct solver limits the force with which a character that has no mass wedges a body. */
static bool is_wedged_by_character(const survey_t *survey) {
    const p2_choice_input_t *input = survey->input;
    float gravity = p2_metres(input->scene, P2_EARTH_GRAVITY);
    p2_constraints_t contacts = survey->island->contacts;
    for (const p2_constraint_t *c = contacts.at; c < contacts.at + contacts.count; c++) {
        const p2_contact_manifold_t *m = p2_staged_manifold(input, c);
        if (!p2_both_dynamic(c) &&
            m->force + m->second_force > P2_MAX_LANE_RATIO * survey->nodes[c->body_a].mass * gravity &&
            (p2_body_at(input->scene, input->contacts->pairs[c->index].body_b)->state & P2_IS_CHARACTER))
            return true;
    }
    return false;
}

bool p2_turns_under_load(const p2_choice_input_t *input, const p2_constraint_t *c) {
    const p2_pair_t *pair = &input->contacts->pairs[c->index];
    const p2_body_t *a = p2_body_at(input->scene, pair->body_a), *b = p2_body_at(input->scene, pair->body_b);
    return pair->contact != P2_NONE && input->contacts->loads[pair->contact].force > 0 &&
           fabsf(a->angular_velocity - b->angular_velocity) < AS_ONE * fabsf(a->angular_velocity) &&
           fabsf(a->angular_velocity) * p2_max(a->max_extent, b->max_extent) > input->settings->sleep_speed;
}

bool p2_is_pressed(const p2_choice_input_t *input, const p2_constraint_t *c) {
    const p2_pair_t *pair = &input->contacts->pairs[c->index];
    const p2_body_t *a = p2_body_at(input->scene, pair->body_a), *b = p2_body_at(input->scene, pair->body_b);
    float inverse_mass = p2_max(a->inverse_mass.x, a->inverse_mass.y) + p2_max(b->inverse_mass.x, b->inverse_mass.y);
    return p2_max(p2_norm(a->force), p2_norm(b->force)) * inverse_mass >=
           P2_MAX_LANE_RATIO * p2_metres(input->scene, P2_EARTH_GRAVITY);
}

bool p2_needs_direct_solver(const p2_choice_input_t *input, const p2_island_graph_t *island, bool tumbles,
                            p2_arena_t *arena) {
    p2_arena_t mark = *arena;
    if (p2_has_hard_joint(input, island, arena)) return true;
    survey_t survey = {input, island, P2_TAKE(arena, node_t, island->bodies.count)};
    if (!survey.nodes) return false;
    for (uint32_t i = 0; i < island->bodies.count; i++)
        survey.nodes[i] = (node_t){.mass = input->scene->bodies->details.at[island->bodies.at[i]].mass};
    bool needs = bounces_a_joint(&survey) || has_loaded_body(&survey, tumbles) ||
                 (!tumbles && has_softened_load(&survey)) || has_tall_stack(&survey) || rolls_off_center(&survey) ||
                 is_wedged_by_character(&survey);
    p2_arena_rewind(arena, &mark);
    return needs;
}
