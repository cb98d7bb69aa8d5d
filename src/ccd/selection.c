/* Which bodies the loop takes. The solver's contacts are planes, found along the straight paths that bodies set out on.
 * They are right for one impact, at a speed at which no body passes another's middle. The loop takes what breaks that:
 * a fast impact, a bounce that others take part in, and a body that a force or a joint will fling. */
#include "ccd/loop.h"
#include "joint/kind.h"
#include "sleep/islands.h"

/* Of a body's thickness: how far a force may take it off its path, and so into what has no contact with it. That is
 * halfway to its centre. */
#define MAX_SWERVE 0.25f
/* Of a guest's mass. The loop takes a guest for free, which is wrong by about the striker's share of the two masses. */
#define LIGHT 0.25f
/* Contacts between an island's bodies that bear loads. With more it is a heap, whose slow bounces nobody can follow. */
enum { MAX_LOADED = 4 };

/* A key of `seeds` has the bits of a time, a kind, and a pair's or a body's index. Its value has those of the speed
 * that a joint may give. */
enum { FAST_IMPACT, SLOW_BOUNCE, FAST_SPIN, FLUNG };

typedef struct {
    p2_toi_loop_t *loop;
    P2_ARRAY(p2_keyed_t) seeds;
    p2_bits_t is_impact; /* by constraint */
    uint32_t *degrees;   /* by awake index */
    uint32_t island_count;
} selection_t;

/* The bits of a float that is not negative sort as it does. */
static void add_seed(selection_t *selection, float time, uint32_t kind, uint32_t index, float speed) {
    p2_keyed_t seed = {0, kind, index, 0};
    memcpy(&seed.first, &time, sizeof time), memcpy(&seed.value, &speed, sizeof speed);
    (void)P2_PUSH(selection->loop->arena, &selection->seeds, seed);
}

static const p2_contact_manifold_t *manifold_of(const p2_toi_loop_t *loop, uint32_t pair) {
    const p2_collide_job_t *job = &loop->in.contacts->job;
    return p2_manifold_at(job, job->manifold_of[pair]);
}

static bool is_loaded(const p2_contact_manifold_t *manifold) { return manifold->force + manifold->second_force > 0; }

/* How deep the solver may leave a pair by mistake: the least margin, or less for a body that is thinner than four. */
static float slop_for(const p2_toi_loop_t *loop, const p2_pair_t *pair) {
    return p2_min(p2_metres(loop->scene, P2_MIN_MARGIN), MAX_SWERVE * p2_pair_thickness(loop->scene->bodies, pair));
}

/* Returns whether the contact is an impact of this step, give or take the slop. A fast one may only be sliding. */
static bool seed_contact(selection_t *selection, uint32_t index) {
    const p2_toi_loop_t *loop = selection->loop;
    const p2_collide_job_t *job = &loop->in.contacts->job;
    const p2_pair_t *pair = &job->pairs[index];
    const p2_contact_manifold_t *m = manifold_of(loop, index);
    if (!job->is_fast[index] && (!(m->restitution > 0) || is_loaded(m))) return false;
    const p2_body_t *a = p2_body_at(loop->scene, pair->body_a), *b = p2_body_at(loop->scene, pair->body_b);
    float slop = slop_for(loop, pair);
    bool is_elastic = m->restitution > 0;
    float soonest = P2_HUGE, fastest = 0;
    for (uint32_t second = 0; second < 2; second++) {
        float closing = -p2_normal_velocity(m, a, b, second),
              gap = p2_max(second ? m->second_separation : m->separation, 0);
        float travel = closing * job->dt;
        bool is_blow =
            (is_elastic && closing > loop->in.settings->bounce_threshold) || (job->is_fast[index] && travel > slop);
        if (!is_blow || travel < gap - slop) continue;
        soonest = p2_min(soonest, gap / closing), fastest = p2_max(fastest, closing);
    }
    if (soonest == P2_HUGE) return false;
    /* A bounce changes the speed by (1 + e) times what a dead impact does. */
    float change = (1 + m->restitution) * fastest * job->dt;
    bool is_fast = job->is_fast[index] || change > p2_pair_thickness(loop->scene->bodies, pair);
    add_seed(selection, soonest, is_fast ? FAST_IMPACT : SLOW_BOUNCE, index, 0);
    return !is_loaded(m);
}

/* How far turning takes a contact from the plane that the narrow phase gives it. A corner leaves its tangent by
 * r turn^2 / 2, and a face tilts under what slides along it. */
static float swerve_of(const p2_body_t *body, float travel, float dt) {
    float turn = fabsf(body->angular_velocity) * dt, rim = p2_rim_speed(body, turn);
    return rim * turn / 2 + (rim > 0 ? turn * p2_min(travel, body->max_extent) : 0);
}

static void seed_spinning_pairs(selection_t *selection) {
    const p2_toi_loop_t *loop = selection->loop;
    const p2_collide_job_t *job = &loop->in.contacts->job;
    for (uint32_t i = 0; i < loop->in.contacts->pairs.count; i++) {
        if (!job->is_fast[i]) continue;
        const p2_body_t *a = p2_body_at(loop->scene, job->pairs[i].body_a),
                        *b = p2_body_at(loop->scene, job->pairs[i].body_b);
        float travel = p2_norm(p2_sub(a->velocity, b->velocity)) * job->dt;
        float swerve = swerve_of(a, travel, job->dt) + swerve_of(b, travel, job->dt);
        if (swerve > slop_for(loop, &job->pairs[i]) && job->manifold_of[i] != P2_DISABLED)
            add_seed(selection, job->dt, FAST_SPIN, i, 0);
    }
}

static float max_swerve(const p2_toi_loop_t *loop, const p2_body_t *body) {
    return p2_max(MAX_SWERVE * body->thickness, p2_metres(loop->scene, P2_MIN_MARGIN));
}

static void seed_forces(selection_t *selection) {
    const p2_toi_loop_t *loop = selection->loop;
    p2_indices_t awake = loop->in.graph->bodies.list;
    for (uint32_t i = 0; i < awake.count; i++) {
        const p2_body_t *body = p2_body_at(loop->scene, awake.at[i]);
        p2_vec2_t linear = {body->force.x * body->inverse_mass.x, body->force.y * body->inverse_mass.y};
        double acceleration = p2_wide_norm(linear) + (double)p2_rim_speed(body, body->torque * body->inverse_inertia);
        if (acceleration * loop->dt * loop->dt / 2 > (double)max_swerve(loop, body))
            add_seed(selection, 0, FLUNG, awake.at[i], 0);
    }
}

/* How fast a radian a second about the anchor moves the body's outline. */
static float arm_about(const p2_body_t *body, p2_vec2_t anchor) {
    return body->state & P2_IS_DYNAMIC ? p2_norm(p2_sub(anchor, body->local_center)) + p2_rim_speed(body, 1) : 0;
}

/* The speed that a motor or a spring may give within the step. A spring that is stretched by x gives up to omega x. */
static float drive_speed(const p2_toi_loop_t *loop, const p2_joint_t *joint, const p2_body_t *a, const p2_body_t *b) {
    const p2_joint_kind_t *kind = p2_joint_kind(joint->type);
    bool has_spring = (joint->flags & P2_JOINT_SPRING) || kind->only_pulls;
    float motor = joint->flags & P2_JOINT_MOTOR ? fabsf(joint->motor_speed) : 0;
    if (motor == 0 && !has_spring) return 0;
    float arm = p2_max(arm_about(a, joint->anchor_a), arm_about(b, joint->anchor_b)), speed = 0;
    if (has_spring) {
        p2_joint_pose_t pose = p2_joint_pose(joint, loop->scene->bodies, loop->scene->units);
        float omega = (float)P2_TURN * joint->spring_hertz,
              stretch = fabsf(kind->measure(&pose).value - joint->spring_target);
        speed =
            stretch * (kind->is_angular ? arm : 1) * p2_min(omega * omega * (float)loop->dt / 2, 1 / (float)loop->dt);
    }
    return speed + motor * (kind->motor_cap == P2_FORCE_CAP ? 1 : arm);
}

/* A joint bends its bodies' paths by as much as they move against each other. A drive that has kept them at rest for
 * two steps is stalled: any change to it, or to the forces on them, begins their rest anew. */
static void seed_joints(selection_t *selection) {
    const p2_toi_loop_t *loop = selection->loop;
    p2_constraints_t joints = loop->in.graph->joints;
    float dt = (float)loop->dt;
    for (const p2_constraint_t *c = joints.at; c < joints.at + joints.count; c++) {
        const p2_joint_t *joint = &loop->in.joints->all.at[c->index];
        const p2_body_t *a = p2_body_at(loop->scene, joint->bodies[0]), *b = p2_body_at(loop->scene, joint->bodies[1]);
        bool has_a = p2_is_dynamic_index(c->body_a), has_b = p2_is_dynamic_index(c->body_b);
        float speed = p2_norm(p2_sub(a->velocity, b->velocity)) + (has_a ? p2_rim_speed(a, a->angular_velocity) : 0) +
                      (has_b ? p2_rim_speed(b, b->angular_velocity) : 0);
        if (p2_variant_of(c) != P2_POINT_VARIANT &&
            p2_min(has_a ? a->rest_time : P2_HUGE, has_b ? b->rest_time : P2_HUGE) < 2 * dt)
            speed = p2_max(speed, drive_speed(loop, joint, a, b));
        if (speed * dt <= p2_min(has_a ? a->thickness : P2_HUGE, has_b ? b->thickness : P2_HUGE)) continue;
        if (has_a) add_seed(selection, 0, FLUNG, joint->bodies[0], speed);
        if (has_b) add_seed(selection, 0, FLUNG, joint->bodies[1], speed);
    }
}

static void count_constraints(selection_t *selection, p2_constraints_t constraints, bool are_joints) {
    p2_toi_loop_t *loop = selection->loop;
    for (const p2_constraint_t *c = constraints.at; c < constraints.at + constraints.count; c++) {
        p2_toi_island_t *island = &loop->islands[loop->island_of[p2_dynamic_index(c)]];
        selection->degrees[p2_dynamic_index(c)]++, island->joint_count += are_joints;
        if (!p2_both_dynamic(c)) continue;
        selection->degrees[p2_other_index(c)]++;
        if (are_joints || p2_bits_has(&selection->is_impact, (uint32_t)(c - constraints.at))) continue;
        if (++island->inner_contact_count <= P2_TOI_MAX_COLLIDERS + P2_TOI_MAX_CONTACT_LOOPS)
            island->loaded_count += is_loaded(manifold_of(loop, c->index));
    }
}

static bool find_islands(selection_t *selection) {
    p2_toi_loop_t *loop = selection->loop;
    p2_graph_t graph = *loop->in.graph;
    p2_constraints_t all = graph.contacts;
    graph.contacts = (p2_constraints_t){P2_TAKE(loop->scratch, p2_constraint_t, all.count), 0};
    for (uint32_t i = 0; graph.contacts.at && i < all.count; i++) {
        graph.contacts.at[graph.contacts.count] = all.at[i];
        graph.contacts.count += !p2_bits_has(&selection->is_impact, i);
    }
    p2_islands_t islands = p2_find_islands(&graph, loop->arena);
    selection->island_count = islands.count;
    loop->island_of = islands.island_of, loop->islands = P2_TAKE_ZEROED(loop->arena, p2_toi_island_t, islands.count);
    loop->slots = P2_TAKE_ZEROED(loop->arena, uint32_t, loop->scene->bodies->all.count);
    selection->degrees = P2_TAKE_ZEROED(loop->scratch, uint32_t, graph.bodies.list.count);
    if (p2_toi_failed(loop)) return false;
    for (uint32_t i = 0; i < graph.bodies.list.count; i++) loop->islands[loop->island_of[i]].body_count++;
    count_constraints(selection, all, false);
    count_constraints(selection, graph.joints, true);
    for (p2_toi_island_t *island = loop->islands; island < loop->islands + islands.count; island++)
        island->is_barred = island->body_count > P2_TOI_MAX_COLLIDERS ||
                            p2_contact_loops(island->body_count, island->joint_count, island->inner_contact_count) >
                                P2_TOI_MAX_CONTACT_LOOPS;
    return true;
}

static uint32_t awake_index(const p2_toi_loop_t *loop, uint32_t body) {
    return p2_awake_index(loop->in.graph->bodies.map, body);
}

/* A crowd is islands that the broad phase's pairs link, with a heap among them or too many bodies together. */
static void find_crowds(selection_t *selection) {
    p2_toi_loop_t *loop = selection->loop;
    uint32_t count = selection->island_count;
    uint32_t *parents = P2_TAKE(loop->scratch, uint32_t, count), *sizes = P2_TAKE(loop->scratch, uint32_t, count);
    if (p2_toi_failed(loop)) return;
    for (uint32_t i = 0; i < count; i++) {
        const p2_toi_island_t *island = &loop->islands[i];
        parents[i] = i, sizes[i] = island->is_barred ? P2_TOI_MAX_COLLIDERS + 1 : island->body_count;
    }
    const p2_pair_t *pairs = loop->in.contacts->pairs.at;
    for (const p2_pair_t *pair = pairs; pair < pairs + loop->in.contacts->pairs.count; pair++) {
        if ((pair->flags & (P2_PAIR_B_DYNAMIC | P2_PAIR_SENSOR | P2_PAIR_FILLER)) != P2_PAIR_B_DYNAMIC) continue;
        uint32_t a = awake_index(loop, pair->body_a), b = awake_index(loop, pair->body_b);
        if (a == P2_NONE || b == P2_NONE) continue;
        a = p2_root_of(parents, loop->island_of[a]), b = p2_root_of(parents, loop->island_of[b]);
        if (a != b) parents[p2_max_u(a, b)] = p2_min_u(a, b), sizes[a] = sizes[b] = sizes[a] + sizes[b];
    }
    for (uint32_t i = 0; i < count; i++)
        loop->islands[i].is_in_crowd = sizes[p2_root_of(parents, i)] > P2_TOI_MAX_COLLIDERS;
}

static void drop_slow_bounces_in_crowds(selection_t *selection) {
    const p2_toi_loop_t *loop = selection->loop;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < selection->seeds.count; i++) {
        p2_keyed_t seed = selection->seeds.at[kept] = selection->seeds.at[i];
        kept += seed.second != SLOW_BOUNCE ||
                !p2_toi_island(loop, loop->in.contacts->pairs.at[seed.third].body_a)->is_in_crowd;
    }
    selection->seeds.count = kept;
}

static bool is_open(p2_toi_loop_t *loop, uint32_t body, uint32_t kind) {
    if (kind == SLOW_BOUNCE && !loop->slots[body] && p2_toi_island(loop, body)->loaded_count > MAX_LOADED) return false;
    return p2_can_take(loop, body);
}

static bool swings_into(p2_toi_loop_t *loop, const p2_pair_t *pair) {
    p2_swept_pair_t swept;
    p2_sweep_pair(loop, p2_pair_key(pair), p2_center_of(loop->scene, pair->body_a), &swept);
    return p2_first_impact(&swept, 0, loop->dt, slop_for(loop, pair)).time < loop->dt;
}

/* A body whose first impact is with a pile, and that is heavy enough to move it, stays with the solver, as the pile
 * does.
 */
static void take_pair(selection_t *selection, const p2_pair_t *pair, uint32_t kind) {
    p2_toi_loop_t *loop = selection->loop;
    uint32_t a = pair->body_a, b = pair->body_b;
    bool has_b = pair->flags & P2_PAIR_B_DYNAMIC;
    if (kind == SLOW_BOUNCE && selection->degrees[awake_index(loop, a)] < 2 &&
        (!has_b || selection->degrees[awake_index(loop, b)] < 2))
        return;
    if (p2_toi_has_taken(loop, a) || (has_b && p2_toi_has_taken(loop, b))) return;
    bool takes_a = is_open(loop, a, kind), takes_b = has_b && is_open(loop, b, kind);
    if (!(takes_a || takes_b) || (kind == FAST_SPIN && !swings_into(loop, pair))) return;
    if (has_b && takes_a != takes_b) {
        const p2_body_details_t *details = loop->scene->bodies->details.at;
        uint32_t striker = takes_a ? a : b, struck = a + b - striker;
        if (details[striker].mass *
                (float)(p2_bits_has(loop->in.awake, striker) ? p2_toi_island(loop, striker)->body_count : 1) >
            LIGHT * details[struck].mass) {
            if (p2_bits_has(loop->in.awake, striker)) p2_toi_island(loop, striker)->is_barred = true;
            return;
        }
    }
    if (takes_a) p2_take(loop, a, 0);
    if (takes_b) p2_take(loop, b, 0);
}

typedef struct {
    const p2_toi_loop_t *loop;
    uint32_t body;
} flung_t;

static bool cannot_be_hit(void *context, uint32_t other) {
    const flung_t *flung = context;
    const p2_scene_t *scene = flung->loop->scene;
    P2_EACH_SHAPE(shape, scene->bodies, scene->shapes, flung->body)
        if (p2_may_pair(flung->loop->in.rules, scene->shapes->all.at[shape].first_collider, other)) return false;
    return true;
}

/* A fast machine with nothing in reach is the solver's. `extra` is the speed that its joints may add, or 0 if unknown.
 */
static bool has_anything_in_reach(const p2_toi_loop_t *loop, uint32_t index, float extra) {
    const p2_body_t *body = p2_body_at(loop->scene, index);
    p2_point_t center = p2_center_of(loop->scene, index);
    float reach =
        body->max_extent + p2_min(p2_norm(body->velocity) + extra, loop->in.settings->max_speed) * (float)loop->dt;
    p2_aabb_t aabb = p2_aabb_around(loop->scene->units, p2_bounds_grown((p2_bounds_t){center, center}, reach));
    return extra == 0 || !p2_broad_query(loop->scene->broad, P2_IN_ALL, aabb, cannot_be_hit, &(flung_t){loop, index});
}

static void take_seeds(selection_t *selection) {
    p2_toi_loop_t *loop = selection->loop;
    find_crowds(selection);
    drop_slow_bounces_in_crowds(selection);
    uint32_t count = selection->seeds.count;
    p2_keyed_t *spare = P2_TAKE(loop->scratch, p2_keyed_t, count);
    const p2_keyed_t *seeds = spare ? p2_sort(selection->seeds.at, spare, count) : NULL;
    for (const p2_keyed_t *seed = seeds; seeds && seed < seeds + count && !p2_toi_failed(loop); seed++) {
        float extra;
        memcpy(&extra, &seed->value, sizeof extra);
        if (seed->second != FLUNG) take_pair(selection, &loop->in.contacts->pairs.at[seed->third], seed->second);
        else if (!loop->slots[seed->third] && p2_can_take(loop, seed->third) &&
                 has_anything_in_reach(loop, seed->third, extra))
            p2_take(loop, seed->third, 0);
    }
}

void p2_select_fast_bodies(p2_toi_loop_t *loop) {
    const p2_staged_contacts_t *contacts = loop->in.contacts;
    p2_arena_t mark = *loop->scratch;
    uint32_t count = contacts->constraints.count, words = p2_divide_up(count, 64);
    selection_t selection = {loop, .is_impact.at = P2_TAKE_ZEROED(loop->scratch, uint64_t, words)};
    if (p2_toi_failed(loop)) return;
    for (uint32_t i = 0; (contacts->any_fast || contacts->any_restitution) && i < count; i++) {
        uint32_t pair = contacts->constraints.at[i].index;
        if ((contacts->any_restitution || contacts->job.is_fast[pair]) && seed_contact(&selection, pair))
            p2_bits_add(&selection.is_impact, i);
    }
    if (contacts->any_fast) seed_spinning_pairs(&selection);
    if (loop->in.graph->bodies.any_force) seed_forces(&selection);
    seed_joints(&selection);
    if (selection.seeds.count && find_islands(&selection)) take_seeds(&selection);
    p2_arena_rewind(loop->scratch, &mark);
}
