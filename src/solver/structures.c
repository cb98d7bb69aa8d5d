#include "solver/structures.h"

#include "joint/kind.h"
#include "solver/hubs.h"

#define VISIBLE_ERROR 0.01f /* metres or radians: an error that a player sees */
enum { MAX_LIMBS = 16 };    /* joints in a free tree; sag grows with the square of their count */

/* Of the bodies that joints tie together, at their root. */
typedef struct {
    uint32_t joint_count;
    bool is_anchored;
    bool is_soft, touches_soft; /* in lanes */
} assembly_t;

typedef struct {
    uint32_t *parents;
    assembly_t *at;
} assemblies_t;

static uint32_t *take_forest(uint32_t count, p2_arena_t *arena) {
    uint32_t *parents = P2_TAKE(arena, uint32_t, count);
    for (uint32_t i = 0; parents && i < count; i++) parents[i] = i;
    return parents;
}

static assemblies_t take_assemblies(uint32_t count, p2_arena_t *arena) {
    uint32_t *parents = take_forest(count, arena);
    return (assemblies_t){parents, P2_TAKE_ZEROED(arena, assembly_t, count)};
}

P2_INLINE assembly_t *assembly_of(assemblies_t assemblies, uint32_t body) {
    return &assemblies.at[p2_root_of(assemblies.parents, body)];
}

/* Lanes keep a lone joint, and a small free tree such as a ragdoll or a cart. A loop is redundant or taut, and whatever
 * hangs from an anchor is carried by its first joint. */
static bool joins_a_structure(assemblies_t assemblies, const p2_constraint_t *c) {
    uint32_t root = p2_root_of(assemblies.parents, p2_dynamic_index(c));
    assembly_t *to = &assemblies.at[root];
    if (p2_both_dynamic(c)) {
        uint32_t other = p2_root_of(assemblies.parents, p2_other_index(c));
        if (other == root) return true;
        const assembly_t *from = &assemblies.at[other];
        assemblies.parents[other] = root;
        to->joint_count += from->joint_count, to->is_anchored |= from->is_anchored, to->is_soft |= from->is_soft;
    } else to->is_anchored = true;
    return ++to->joint_count > (to->is_anchored ? 1 : MAX_LIMBS);
}

/* Lanes soften such a joint; see P2_MAX_ANISOTROPY. A rigid row can spare some stiffness, but a spring cannot. */
static bool is_anisotropic(const p2_body_t *body, const p2_joint_t *joint, p2_vec2_t anchor) {
    float max_ratio = joint->flags & P2_JOINT_SPRING ? P2_MAX_ANISOTROPY : P2_MAX_LANE_RATIO;
    if (!(body->state & P2_IS_DYNAMIC)) return false;
    p2_vec2_t r = p2_sub(anchor, body->local_center), inverse = body->inverse_mass;
    return inverse.x != inverse.y || body->inverse_inertia * p2_dot(r, r) > max_ratio * inverse.x;
}

/* A motor presses as a weight would. A torque does so only through an arm, since a wheel just slips. */
static bool is_overpowered(const p2_scene_t *scene, const p2_joint_t *joint, uint32_t side) {
    const p2_body_t *body = p2_body_at(scene, joint->bodies[side]);
    if (!(joint->flags & P2_JOINT_MOTOR)) return false;
    float force = p2_joint_kind(joint->type)->motor_cap == P2_FORCE_CAP ? joint->max_motor_force
                  : body->max_extent > body->thickness                  ? joint->max_motor_torque / body->max_extent
                                                                        : 0;
    return force * p2_max(body->inverse_mass.x, body->inverse_mass.y) >
           P2_MAX_LANE_RATIO * p2_metres(scene, P2_EARTH_GRAVITY);
}

/* About how far its last load would stretch it in lanes. */
static float lane_sag(const p2_choice_input_t *input, const p2_joint_t *joint, float inverse_mass) {
    float h = input->settings->usual_dt / (float)input->settings->substeps;
    return p2_norm(joint->load.force_b) * inverse_mass * h * h / P2_STIFFNESS;
}

/* A ragdoll's hinges give by over VISIBLE_ERROR as it lands, so for those only a separation counts that their load
 * cannot explain. */
static bool is_open(const p2_choice_input_t *input, const p2_joint_t *joint) {
    p2_joint_pose_t pose = p2_joint_pose(joint, input->scene->bodies, input->scene->units);
    float open = p2_metres(input->scene, VISIBLE_ERROR);
    float inverse_mass = p2_body_at(input->scene, joint->bodies[0])->inverse_mass.x +
                         p2_body_at(input->scene, joint->bodies[1])->inverse_mass.x;
    if (p2_joint_kind(joint->type)->is_point_unless_driven)
        return p2_distance_between(pose.a.point, pose.b.point) >
               open + lane_sag(input, joint, P2_MAX_ANISOTROPY * inverse_mass);
    p2_equations_t e = p2_equations_at(&pose);
    double error = e.is_limited ? p2_max_d(e.lower - e.coordinate.value, e.coordinate.value - e.upper) : 0;
    for (uint32_t i = 0; !e.may_slacken && i < e.held_count; i++) error = p2_max_d(error, fabs(e.held[i].value));
    return error > (double)open;
}

/* With `may_press`, the island has contacts. One of those and an anchor form a loop through the ground, round which a
 * blow would ring. */
static bool is_hard(const p2_choice_input_t *input, const p2_constraint_t *c, bool may_press) {
    const p2_joint_t *joint = &input->joints[c->index];
    if (p2_joint_kind(joint->type)->needs_direct_solver ||
        (!p2_both_dynamic(c) && (may_press || p2_joint_is_breakable(joint))))
        return true;
    for (uint32_t side = 0; side < 2; side++)
        if (is_anisotropic(p2_body_at(input->scene, joint->bodies[side]), joint,
                           side ? joint->anchor_b : joint->anchor_a) ||
            (may_press && is_overpowered(input->scene, joint, side)))
            return true;
    return is_open(input, joint);
}

P2_INLINE const p2_joint_kind_t *kind_of(const p2_choice_input_t *input, const p2_constraint_t *c) {
    return p2_joint_kind(input->joints[c->index].type);
}

static uint32_t *count_joints(const p2_island_graph_t *island, p2_arena_t *arena) {
    uint32_t *degrees = P2_TAKE_ZEROED(arena, uint32_t, island->bodies.count);
    for (const p2_constraint_t *c = island->joints.at; degrees && c < island->joints.at + island->joints.count; c++) {
        degrees[p2_dynamic_index(c)]++;
        if (p2_both_dynamic(c)) degrees[p2_other_index(c)]++;
    }
    return degrees;
}

/* A spoke ties a hub to a body that has no other joint. However many there are, each carries that body alone, and so is
 * treated as a lone joint: it stays in lanes unless its load would open it. On its copy of the hub it must hold the
 * body's weight within the lanes' allowance, and then the hub's own joint holds them all within that too. */
static bool is_firm_spoke(const p2_choice_input_t *input, const p2_constraint_t *c, const uint32_t *degrees) {
    if (!p2_both_dynamic(c) || p2_min_u(degrees[c->body_a], degrees[c->body_b]) > 1) return false;
    const p2_joint_t *joint = &input->joints[c->index];
    uint32_t degree = p2_max_u(degrees[c->body_a], degrees[c->body_b]), side = degrees[c->body_a] == 1;
    float hub = p2_body_at(input->scene, joint->bodies[side])->inverse_mass.x,
          end = p2_body_at(input->scene, joint->bodies[1 - side])->inverse_mass.x;
    float inverse_mass = end + (float)degree * hub;
    return degree > P2_SPLIT_DEGREE && !(joint->flags & P2_JOINT_DRIVES) && inverse_mass <= P2_MAX_LANE_RATIO * end &&
           lane_sag(input, joint, inverse_mass) <= p2_metres(input->scene, VISIBLE_ERROR);
}

bool p2_has_hard_joint(const p2_choice_input_t *input, const p2_island_graph_t *island, p2_arena_t *arena) {
    if (!island->joints.count) return false;
    p2_arena_t mark = *arena;
    assemblies_t assemblies = take_assemblies(island->bodies.count, arena);
    const uint32_t *degrees = count_joints(island, arena);
    if (!assemblies.parents || !assemblies.at || !degrees) return false;
    bool any = false;
    for (const p2_constraint_t *c = island->joints.at; !any && c < island->joints.at + island->joints.count; c++)
        any = !kind_of(input, c)->only_pulls &&
              ((!is_firm_spoke(input, c, degrees) && joins_a_structure(assemblies, c)) ||
               is_hard(input, c, island->contacts.count));
    p2_arena_rewind(arena, &mark);
    return any;
}

/* A pile tolerates a sag of VISIBLE_ERROR, which is five times that of P2_MAX_LANE_RATIO. */
static bool joins_unlike_masses(const p2_choice_input_t *input, const p2_constraint_t *c) {
    const p2_body_details_t *details = input->scene->bodies->details.at;
    const uint32_t *bodies = input->joints[c->index].bodies;
    float a = details[bodies[0]].mass, b = details[bodies[1]].mass;
    return p2_both_dynamic(c) && p2_max(a, b) >= 5 * P2_MAX_LANE_RATIO * p2_min(a, b);
}

/* What touches a soft assembly brings its own joints, as the wheels inside a track do. */
static void assign_zones(const p2_island_graph_t *island, assemblies_t assemblies, uint8_t *zones) {
    for (const p2_constraint_t *c = island->contacts.at; c < island->contacts.at + island->contacts.count; c++) {
        if (!p2_both_dynamic(c)) continue;
        assembly_t *a = assembly_of(assemblies, c->body_a), *b = assembly_of(assemblies, c->body_b);
        a->touches_soft |= b->is_soft, b->touches_soft |= a->is_soft;
    }
    for (uint32_t i = 0; i < island->bodies.count; i++) {
        const assembly_t *own = assembly_of(assemblies, i);
        zones[i] = own->is_soft ? P2_WHOLE_ZONE : own->touches_soft && own->joint_count ? P2_JOINTS_ZONE : 0;
    }
}

static bool mark_assemblies(const p2_choice_input_t *input, const p2_island_graph_t *island, uint8_t *zones,
                            p2_arena_t *arena) {
    p2_arena_t mark = *arena;
    assemblies_t assemblies = take_assemblies(island->bodies.count, arena);
    if (!assemblies.parents || !assemblies.at) return false;
    bool any = false;
    for (const p2_constraint_t *c = island->joints.at; c < island->joints.at + island->joints.count; c++) {
        if (kind_of(input, c)->only_pulls) continue;
        if (joins_a_structure(assemblies, c) || kind_of(input, c)->needs_direct_solver || joins_unlike_masses(input, c))
            any = assembly_of(assemblies, p2_dynamic_index(c))->is_soft = true;
    }
    if (any) assign_zones(island, assemblies, zones);
    p2_arena_rewind(arena, &mark);
    return any;
}

static uint32_t *find_solids(const p2_choice_input_t *input, const p2_island_graph_t *island, p2_arena_t *arena) {
    uint32_t *solids = NULL;
    for (const p2_constraint_t *c = island->joints.at; c < island->joints.at + island->joints.count; c++) {
        if (!p2_both_dynamic(c) || !kind_of(input, c)->is_solid_unless_driven ||
            (input->joints[c->index].flags & P2_JOINT_DRIVES) || input->joints[c->index].linear_hertz > 0)
            continue;
        if (!solids) solids = take_forest(island->bodies.count, arena);
        if (!solids) return NULL;
        uint32_t a = p2_root_of(solids, c->body_a), b = p2_root_of(solids, c->body_b);
        solids[a] = b;
    }
    for (uint32_t i = 0; solids && i < island->bodies.count; i++) solids[i] = p2_root_of(solids, i);
    return solids;
}

/* It has welds, or as many rods as Maxwell's rule asks of a rigid frame. */
static bool is_frame(const p2_choice_input_t *input, const p2_island_graph_t *island, const uint8_t *zones) {
    uint32_t bodies = 0, joints = 0;
    for (const p2_constraint_t *c = island->joints.at; c < island->joints.at + island->joints.count; c++) {
        if (kind_of(input, c)->is_solid_unless_driven) return true;
        joints += zones[p2_dynamic_index(c)] != 0;
    }
    for (uint32_t i = 0; joints && i < island->bodies.count; i++) bodies += zones[i] != 0;
    return joints && joints + 3 >= 2 * bodies;
}

p2_selection_t p2_select_bodies(const p2_choice_input_t *input, const p2_island_graph_t *island, bool all,
                                p2_arena_t *arena) {
    uint8_t *zones = P2_TAKE(arena, uint8_t, island->bodies.count);
    if (!zones || (!all && !mark_assemblies(input, island, zones, arena))) return (p2_selection_t){0};
    if (all) memset(zones, P2_WHOLE_ZONE, island->bodies.count);
    return (p2_selection_t){zones, island->contacts.count ? find_solids(input, island, arena) : NULL, all,
                            is_frame(input, island, zones)};
}
