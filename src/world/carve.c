/* Carrying out the plan of a carve. */
#include "world/carve.h"
#include "body/integrate.h"
#include "body/mass.h"
#include "event/objects.h"
#include "world/disturb.h"
#include "world/edit.h"

typedef struct {
    p2_world_t *world;
    p2_carve_plan_t plan;
    p2_survey_t *surveys; /* by cut */
    uint32_t *bodies;     /* by destination */
    /* The body as it was. */
    p2_body_t old;
    p2_body_details_t old_details;
    p2_mass_sum_t old_mass; /* of its shapes, if its def gives a mass or an inertia */
    bool is_uniform;        /* those have no density */
} carving_t;

/* A dynamic body needs no survey of sleepers, since it wakes all that it touches. */
static bool reserve(carving_t *carving, p2_arena_t *arena, p2_error_t *error) {
    p2_world_t *world = carving->world;
    const p2_carve_plan_t *plan = &carving->plan;
    carving->surveys = P2_TAKE_ZEROED(arena, p2_survey_t, plan->cuts.count);
    carving->bodies = P2_TAKE(arena, uint32_t, plan->new_body_count + 1);
    p2_shape_room_t room = {0};
    uint32_t replaced = 0;
    for (uint32_t i = 0; !arena->failed && i < plan->cuts.count; i++) {
        const p2_cut_t *cut = &plan->cuts.at[i];
        replaced += cut->removed.count;
        for (uint32_t k = 0; k < cut->fragments.count; k++) p2_add_shape_room(&room, &cut->fragments.at[k].geometry);
        if (cut->fragments.count && !(carving->old.state & P2_IS_DYNAMIC))
            p2_survey_sleepers(world, cut->shape, &cut->removed, arena, &carving->surveys[i]);
    }
    return !arena->failed && p2_check_room(error, "bodies", world->bodies.slots.count - 1, plan->new_body_count) &&
           p2_bodies_reserve(&world->heap, &world->bodies, world->bodies.slots.count + plan->new_body_count) &&
           p2_reserve_shapes(world, plan->body, room, replaced, error);
}

/* New bodies have exactly the old one's frame, so geometry and anchors pass over unchanged. A custom centre of mass was
 * for the whole, and is dropped. */
static void add_bodies(carving_t *carving, p2_error_t *error) {
    p2_world_t *world = carving->world;
    p2_bodies_t *bodies = &world->bodies;
    p2_body_def_t def = p2_bodies_get_def(bodies, &world->units, carving->plan.body);
    def.flags &= ~(uint32_t)P2_BODY_CUSTOM_CENTER;
    carving->bodies[0] = carving->plan.body;
    if (carving->plan.new_body_count) p2_bodies_store_def(bodies, carving->plan.body, &def);
    for (uint32_t i = 1; i <= carving->plan.new_body_count; i++) {
        uint32_t body = carving->bodies[i] = p2_add_body(world, &def, error);
        p2_body_t *record = &bodies->all.at[body];
        record->angle = carving->old.angle, record->rotation = carving->old.rotation;
        record->state |= carving->old.state & P2_HAS_TARGET;
        bodies->details.at[body].time_to_target = carving->old_details.time_to_target;
        p2_bits_put(&bodies->controlled, body, record->state & P2_HAS_TARGET);
    }
}

static void patch_shape(carving_t *carving, const p2_cut_t *cut) {
    p2_world_t *world = carving->world;
    const p2_survey_t *survey = &carving->surveys[cut - carving->plan.cuts.at];
    const p2_prepared_t *geometry = &cut->fragments.at[0].geometry;
    if (carving->old.state & P2_IS_DYNAMIC) p2_wake_supported(world, cut->shape);
    p2_detach_sleepers(world, cut->shape, survey);
    for (uint32_t i = 0; i < cut->removed.count; i++) p2_remove_proxy(world, cut->removed.at[i]);
    p2_shapes_patch(&world->shapes, cut->shape, cut->removed, geometry);
    /* The new pieces come first. With none, an old one shows that the shape was edited. */
    uint32_t left = geometry->collider_count;
    P2_EACH_COLLIDER(collider, &world->shapes, cut->shape) {
        if (carving->old.state & P2_IS_DISABLED) break;
        if (!geometry->collider_count) p2_refilter_collider(world, collider);
        if (!left--) break;
        p2_insert_proxy(world, collider, true);
    }
    p2_wake_unsettled(world, cut->shape, survey);
}

/* A shape that is cut becomes its first fragment, which may then move like any other shape. */
static void place_node(carving_t *carving, const p2_carve_node_t *node) {
    p2_world_t *world = carving->world;
    uint32_t shape = node->cut->shape, body = carving->bodies[node->destination];
    if (!(node->when & P2_AFTER_CUT)) {
        if (node->cut->fragments.count) patch_shape(carving, node->cut);
        else p2_discard_shape(world, shape);
    } else if (node->fragment && node->fragment != node->cut->fragments.at) {
        p2_shape_def_t def = p2_shapes_get_def(&world->shapes, shape);
        p2_insert_proxies_quietly(world, p2_attach_shape(world, body, &def, &node->fragment->geometry), true);
    } else if (node->destination) {
        p2_relink_shape(world, shape, body);
        p2_insert_proxies_quietly(world, shape, true);
    }
}

/* A piece's centre takes the velocity that the whole had at that point, and its last step's motion, for
 * interpolation. */
static void take_motion_of_whole(const carving_t *carving, uint32_t body) {
    p2_world_t *world = carving->world;
    const p2_body_t *old = &carving->old;
    p2_body_t *record = &world->bodies.all.at[body];
    p2_vec2_t r = p2_sub(old->to_origin, record->to_origin);
    p2_body_store_velocity(record, p2_widened(p2_velocity_at(old, r)), (double)old->angular_velocity,
                           p2_speed_cap(world));
    record->delta_position = p2_add(old->delta_position, p2_sub(r, p2_rotate(p2_rotation_by(-old->delta_angle), r)));
    record->delta_angle = old->delta_angle;
    record->state = (record->state & ~(uint32_t)P2_IS_AS_GIVEN) | (old->state & (P2_IS_AS_GIVEN | P2_WAS_TELEPORTED));
    if (p2_can_move(record)) p2_bits_add(&world->bodies.dirty, body);
}

/* A force and torque on the whole become those that give the piece the same accelerations. */
static void share_force(const carving_t *carving, uint32_t body, p2_spatial_t whole, p2_vec2_t *force, float *torque) {
    const p2_body_t *old = &carving->old;
    const p2_body_details_t *details = &carving->world->bodies.details.at[body];
    p2_wide_t r = p2_widened(p2_sub(old->to_origin, carving->world->bodies.all.at[body].to_origin));
    double alpha = (double)whole.angular * (double)old->inverse_inertia, mass = (double)details->mass;
    p2_wide_t a = p2_wide_mul_add(p2_wide_scale(p2_widened(whole.linear), 1 / (double)carving->old_details.mass),
                                  p2_wide_perp(r), alpha);
    *force = p2_vec2(p2_sanitized(mass * a.x), p2_sanitized(mass * a.y)),
    *torque = p2_sanitized(alpha * (double)details->inertia);
}

static void share_forces(const carving_t *carving, uint32_t body) {
    p2_body_t *record = &carving->world->bodies.all.at[body];
    p2_body_details_t *details = &carving->world->bodies.details.at[body];
    const p2_body_details_t *old = &carving->old_details;
    share_force(carving, body, (p2_spatial_t){carving->old.force, carving->old.torque}, &record->force,
                &record->torque);
    share_force(carving, body, (p2_spatial_t){old->held_force, old->held_torque}, &details->held_force,
                &details->held_torque);
}

static float share_of(float given, double part, double whole, double low, double high) {
    return given > 0 && whole > 0 ? (float)p2_clamp_d((double)given * part / whole, low, high) : given;
}

/* A mass or inertia that the def gives is shared out as the shapes' own would be. */
static void update_mass(carving_t *carving, uint32_t body) {
    p2_world_t *world = carving->world;
    p2_body_details_t *details = &world->bodies.details.at[body];
    p2_body_t *record = p2_bodies_edit(&world->bodies, body);
    if (carving->old_mass.mass > 0) {
        p2_mass_sum_t own = p2_bodies_sum_mass(&world->bodies, &world->shapes, body, carving->is_uniform);
        details->given_mass = share_of(details->given_mass, own.mass, carving->old_mass.mass, P2_MIN_MASS, P2_MAX_MASS);
        details->given_inertia =
            share_of(details->given_inertia, own.inertia, carving->old_mass.inertia, 0, P2_MAX_INERTIA);
    }
    p2_after_shapes_change(world, body, false);
    if (record->state & P2_IS_MOBILE) take_motion_of_whole(carving, body);
    if (record->state & P2_IS_DYNAMIC) share_forces(carving, body);
}

static void move_joints(carving_t *carving) {
    p2_world_t *world = carving->world;
    uint32_t first_lost = world->events.lost_count;
    for (uint32_t i = 0; i < carving->plan.joints.count; i++) {
        p2_joint_move_t move = carving->plan.joints.at[i];
        if (move.destination == P2_NONE) p2_lose_joint(world, move.edge / 2);
        else p2_move_joint(world, move.edge, carving->bodies[move.destination]);
    }
    p2_order_lost_joints(&world->events, first_lost);
}

static void commit(carving_t *carving, p2_error_t *error) {
    p2_world_t *world = carving->world;
    const p2_carve_plan_t *plan = &carving->plan;
    if (carving->old_details.given_mass > 0 || carving->old_details.given_inertia > 0) {
        carving->is_uniform = p2_bodies_sum_mass(&world->bodies, &world->shapes, plan->body, false).mass == 0;
        carving->old_mass = p2_bodies_sum_mass(&world->bodies, &world->shapes, plan->body, carving->is_uniform);
    }
    p2_wake(world, plan->body);
    add_bodies(carving, error);
    for (uint32_t i = 0; i < plan->nodes.count; i++) place_node(carving, &plan->nodes.at[i]);
    for (uint32_t i = 0; i <= plan->new_body_count; i++) update_mass(carving, carving->bodies[i]);
    move_joints(carving);
}

static bool changes_anything(const p2_carve_plan_t *plan) {
    for (uint32_t i = 0; i < plan->cuts.count; i++)
        if (plan->cuts.at[i].is_cut) return true;
    return plan->new_body_count;
}

bool p2_carve(p2_world_t *world, uint32_t body, const p2_geometry_t *cutter, p2_transform_t transform,
              p2_arena_t *arena, p2_indices_t *made, p2_error_t *error) {
    carving_t carving = {world,
                         {world, body, .cutter = {.arena = arena, .error = error}},
                         .old = world->bodies.all.at[body],
                         .old_details = world->bodies.details.at[body]};
    if (!p2_plan_carve(&carving.plan, cutter, transform) || arena->failed) return p2_refuse_memory(error);
    if (!changes_anything(&carving.plan)) return true;
    if (carving.plan.is_empty) return p2_remove_body(world, body), true;
    if (!reserve(&carving, arena, error)) return p2_refuse_memory(error);
    uint64_t allocations = world->heap.allocations;
    commit(&carving, error);
    P2_ASSERT(world->heap.allocations == allocations);
    *made = (p2_indices_t){carving.bodies + 1, carving.plan.new_body_count};
    return true;
}
