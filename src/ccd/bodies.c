/* The bodies that the loop moves, and their legs. */
#include "ccd/loop.h"

p2_leg_t p2_leg_of(const p2_toi_loop_t *loop, uint32_t body) {
    const p2_toi_body_t *known = p2_toi_body(loop, body);
    return known ? known->leg : (p2_leg_t){.velocity = p2_stored_velocity(p2_body_at(loop->scene, body))};
}

static p2_filter_bits_t filter_bits_of(const void *owner, uint32_t slot) {
    const p2_toi_loop_t *loop = owner;
    const p2_shapes_t *shapes = loop->scene->shapes;
    p2_filter_bits_t all = {0};
    P2_EACH_SHAPE(shape, loop->scene->bodies, shapes, loop->bodies.at[slot]->index) {
        p2_filter_bits_t bits = p2_filter_bits_of(shapes, shapes->all.at[shape].first_collider);
        all = all.types ? p2_filter_bits_union(all, bits) : bits;
    }
    return all;
}

static void change_tree(p2_toi_loop_t *loop, uint32_t slot,
                        void (*change)(p2_tree_t *, const p2_tree_items_t *, uint32_t)) {
    change(&loop->tree, &(p2_tree_items_t){loop->proxies.at, loop->places.at, filter_bits_of, loop}, slot);
}

/* Grows the body's proxy to cover its leg. A parabola leaves its chord by at most a t^2 / 8. */
static void enclose(p2_toi_loop_t *loop, const p2_toi_body_t *body) {
    const p2_leg_t *leg = &body->leg;
    double seconds = body->leg_end - leg->start;
    p2_point_t from = p2_toi_center(loop, body, leg->start), to = p2_toi_center(loop, body, body->leg_end);
    float sagitta = (float)(p2_wide_length(p2_linear(leg->acceleration)) * seconds * seconds / 8);
    p2_bounds_t bounds = p2_bounds_swept((p2_bounds_t){from, from}, p2_point_sub(to, from));
    p2_aabb_t aabb = p2_aabb_around(
        loop->scene->units, p2_bounds_grown(bounds, p2_body_at(loop->scene, body->index)->max_extent + sagitta));
    p2_aabb_t *held = &loop->proxies.at[body->slot].aabb;
    if (!p2_aabb_is_empty(*held)) {
        if (p2_aabb_contains(*held, aabb)) return;
        change_tree(loop, body->slot, p2_tree_remove);
    }
    *held = p2_aabb_union(*held, aabb);
    change_tree(loop, body->slot, p2_tree_insert);
}

void p2_begin_leg(p2_toi_loop_t *loop, p2_toi_body_t *body, p2_leg_t leg, double end) {
    if (loop->scene->shapes->had_sensors && leg.start > body->leg.start) {
        p2_past_leg_t *past = P2_TAKE(loop->arena, p2_past_leg_t, 1);
        if (!past) return;
        *past = (p2_past_leg_t){body->leg, leg.start, body->past};
        body->past = past;
    }
    body->leg = leg, body->forces_end = end, body->leg_end = body->is_guest ? loop->dt : end, body->partner = NULL;
    if (!body->is_guest) enclose(loop, body);
}

static p2_toi_body_t *add_body(p2_toi_loop_t *loop, uint32_t index, bool is_guest) {
    uint32_t slot = loop->bodies.count;
    p2_toi_body_t *body = P2_TAKE(loop->arena, p2_toi_body_t, 1);
    if (!body || !P2_GROW(loop->arena, &loop->tree.nodes, slot + 1) ||
        !P2_GROW(loop->arena, &loop->tree.workspace, slot + 1) ||
        !P2_PUSH(loop->arena, &loop->proxies, (p2_proxy_t){.aabb = P2_EMPTY_AABB}) ||
        !P2_PUSH(loop->arena, &loop->places, 0) || !P2_PUSH(loop->arena, &loop->bodies, body))
        return NULL;
    *body = (p2_toi_body_t){
        index, slot, is_guest, !p2_bits_has(loop->in.awake, index), .leg = p2_leg_of(loop, index), .leg_end = loop->dt};
    body->velocity = p2_triple_mul_add(body->leg.velocity, p2_velocity_lag(loop, body), 1);
    body->parent = body->next_in_cascade = body;
    loop->slots[index] = slot + 1;
    return body;
}

p2_toi_body_t *p2_add_guest(p2_toi_loop_t *loop, uint32_t body) { return add_body(loop, body, true); }

void p2_restart_as_guest(p2_toi_loop_t *loop, p2_toi_body_t *body) {
    if (!body->is_guest) change_tree(loop, body->slot, p2_tree_remove);
    body->is_guest = true, body->waits = false, body->partner = NULL, body->past = NULL, body->pairs = NULL;
    body->velocity = p2_stored_velocity(p2_body_at(loop->scene, body->index)),
    body->acceleration = (p2_triple_t){0, 0, 0};
    body->leg = (p2_leg_t){.velocity = body->velocity}, body->leg_end = loop->dt, body->forces_end = 0;
}

/* The bodies that joints tie together. */
typedef struct {
    uint32_t bodies[P2_TOI_MAX_COLLIDERS], count;
    uint32_t collider_count; /* a body without any counts as one */
} assembly_t;

static bool add_to_assembly(const p2_toi_loop_t *loop, assembly_t *assembly, uint32_t body) {
    for (uint32_t i = assembly->count; i-- > 0;)
        if (assembly->bodies[i] == body) return true;
    uint32_t before = assembly->collider_count;
    P2_EACH_SHAPE(shape, loop->scene->bodies, loop->scene->shapes, body) {
        P2_EACH_COLLIDER(collider, loop->scene->shapes, shape)
            if (++assembly->collider_count > P2_TOI_MAX_COLLIDERS) return false;
    }
    assembly->collider_count += assembly->collider_count == before;
    if (assembly->collider_count > P2_TOI_MAX_COLLIDERS) return false;
    assembly->bodies[assembly->count++] = body;
    return true;
}

/* False if it is too large. */
static bool find_assembly(const p2_toi_loop_t *loop, uint32_t first, assembly_t *assembly) {
    const p2_joints_t *joints = loop->in.joints;
    assembly->count = assembly->collider_count = 0;
    if (!add_to_assembly(loop, assembly, first)) return false;
    for (uint32_t i = 0; i < assembly->count; i++)
        P2_EACH_JOINT(edge, loop->scene->bodies, joints, assembly->bodies[i]) {
            uint32_t other = p2_other_body(joints, edge);
            const p2_body_t *record = p2_body_at(loop->scene, other);
            if ((joints->all.at[edge / 2].flags & P2_JOINT_BROKEN) || !(record->state & P2_IS_DYNAMIC) ||
                !p2_can_move(record))
                continue;
            if (!add_to_assembly(loop, assembly, other)) return false;
        }
    return true;
}

/* Joints need the direct solver. A body whose forces overflow is left for the solver to report. */
bool p2_can_take(p2_toi_loop_t *loop, uint32_t body) {
    if (loop->slots[body]) return p2_toi_has_taken(loop, body);
    assembly_t assembly;
    if (p2_is_in_pile(loop, body) || !find_assembly(loop, body, &assembly)) return false;
    bool has_joints = loop->scene->bodies->details.at[body].first_joint != P2_NONE;
    if (has_joints && (loop->in.rules->def->flags & P2_WORLD_NO_EXTRA_SUBSTEPS)) return false;
    for (uint32_t i = 0; i < assembly.count; i++) {
        p2_triple_t a = p2_applied_acceleration(p2_body_at(loop->scene, assembly.bodies[i]));
        if (loop->slots[assembly.bodies[i]] || !(fabs(a.x) + fabs(a.y) + fabs(a.angle) < (double)P2_HUGE)) return false;
    }
    return true;
}

/* Slots settle ties between events, so they are given in an order that saving and loading keeps. */
void p2_take(p2_toi_loop_t *loop, uint32_t body, double time) {
    assembly_t assembly;
    if (loop->slots[body] || !find_assembly(loop, body, &assembly)) return;
    p2_keyed_t keys[2 * P2_TOI_MAX_COLLIDERS];
    for (uint32_t i = 0; i < assembly.count; i++) keys[i] = (p2_keyed_t){.first = assembly.bodies[i]};
    const p2_keyed_t *sorted = p2_sort(keys, keys + assembly.count, assembly.count);
    for (uint32_t i = 0; i < assembly.count; i++) {
        p2_toi_body_t *taken = add_body(loop, sorted[i].first, false);
        if (!taken) return;
        enclose(loop, taken);
        p2_schedule(loop, taken, taken->was_asleep ? time : 0);
    }
}
