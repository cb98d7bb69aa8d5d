#include "character/joints.h"

#include "character/momentum.h"
#include "contact/update.h"
#include "joint/kind.h"

typedef struct {
    p2_world_t *world;
    p2_arena_t *arena;
    p2_character_step_t *step;
    p2_character_turn_t *turn;
    const p2_character_t *character;
    const p2_character_move_t *move;
    p2_point_t origin;
    bool is_pressed_down, failed;
} joiner_t;

/* Along the axis, b's velocity less a's is to be `speed`, or at least that unless the row `pulls`. */
typedef struct {
    uint32_t a, b;
    p2_vec2_t point, axis;
    float speed, max_force;
    bool pulls;
    float force; /* to start from */
} row_t;

static p2_vec2_t arm_to(const joiner_t *joiner, uint32_t body, p2_point_t point) {
    return body == P2_GROUND ? p2_vec2(0, 0) : p2_point_sub(point, p2_center_of(&joiner->world->scene, body));
}

static p2_vec2_t anchor_for(const p2_body_t *body, p2_vec2_t r) {
    return p2_unrotate(body->rotation, p2_sub(r, body->to_origin));
}

static void note_pushed(joiner_t *joiner, uint32_t body) {
    if (body != P2_GROUND) joiner->failed |= !P2_PUSH(joiner->arena, &joiner->step->pushed, body);
}

static void add_row(joiner_t *joiner, row_t row) {
    p2_world_t *world = joiner->world;
    p2_joints_t *joints = &world->joints;
    uint32_t index = joiner->step->first_joint + joiner->step->joint_count;
    if (!(row.max_force > 0) || (joiner->failed |= !p2_joints_reserve(&world->heap, joints, index + 1))) return;
    p2_joints_link(joints, &world->bodies, index, row.a, row.b);
    joiner->step->joint_count++;
    p2_joint_t *joint = &joints->all.at[index];
    p2_point_t point = p2_point_add(joiner->origin, row.point);
    p2_vec2_t r_a = arm_to(joiner, row.a, point), r_b = arm_to(joiner, row.b, point),
              force = p2_scale(row.axis, row.force);
    joint->type = P2_JOINT_CHARACTER, joint->flags = P2_JOINT_MOTOR | P2_JOINT_COLLIDE;
    joint->anchor_a = anchor_for(&world->bodies.all.at[row.a], r_a),
    joint->anchor_b = anchor_for(&world->bodies.all.at[row.b], r_b);
    if (row.a == P2_GROUND) joint->position_a = p2_position(&world->units, point);
    joint->arms[0] = r_a, joint->arms[1] = r_b, joint->axis = row.axis, joint->motor_speed = row.speed;
    joint->max_motor_force = p2_min(row.max_force, P2_HUGE), joint->lower = row.pulls ? -1 : 0;
    joint->load = (p2_joint_load_t){force, p2_cross(r_a, force), p2_cross(r_b, force), force, row.force, 0};
    joints->caches.at[index].multipliers[P2_MOTOR_MULTIPLIER] = row.force;
    note_pushed(joiner, row.a), note_pushed(joiner, row.b);
}

void p2_remove_character_joints(p2_world_t *world, const p2_character_step_t *step) {
    for (uint32_t i = 0; i < step->joint_count; i++)
        p2_joints_unlink(&world->joints, &world->bodies, step->first_joint + i);
}

static void override(joiner_t *joiner, uint32_t other, uint32_t what) {
    uint32_t own = joiner->move->collider;
    bool is_first = p2_comes_first(&joiner->world->shapes, own, other);
    joiner->failed |= !P2_PUSH(joiner->arena, &joiner->step->overrides,
                               (p2_keyed_t){is_first ? own : other, is_first ? other : own, P2_NONE, what});
}

float p2_weight_of(const p2_world_t *world, const p2_character_turn_t *turn) {
    float mass = world->bodies.details.at[world->characters.at[turn->character].body].mass;
    return mass * p2_norm(world->def.gravity) * p2_max(turn->gravity_scale, 0);
}

bool p2_counts_on_clearing(const p2_character_contact_t *contact) {
    return -p2_dot(contact->shift, contact->normal) > contact->distance;
}

/* It gets no nearer to the part than its move would take it, and than its skin. */
static row_t barrier(const joiner_t *joiner, const p2_character_contact_t *contact, p2_vec2_t axis) {
    const p2_character_move_t *move = joiner->move;
    p2_vec2_t planned = p2_sub(move->translation, joiner->turn->leap);
    if (contact->is_dynamic) planned = p2_sub(planned, contact->shift);
    return (row_t){contact->is_dynamic ? contact->body : P2_GROUND,
                   joiner->character->body,
                   contact->point,
                   axis,
                   (p2_dot(planned, axis) - p2_slack_of(move, contact)) / joiner->step->dt,
                   .max_force = P2_HUGE};
}

/* A character with no mass stops it, but drives it only by its own limited push. */
static row_t wall(const joiner_t *joiner, const p2_character_contact_t *contact) {
    row_t row = barrier(joiner, contact, contact->normal);
    if (joiner->world->bodies.all.at[contact->body].state & P2_IS_CHARACTER) row.speed = p2_min(row.speed, 0);
    return row;
}

/* Its feet brake a knock, with friction and `push_force`, and take up at once any change in the speed of dynamic
 * ground. While it pushes they only keep it from being driven back, or they would add to the push. */
static row_t grip(const joiner_t *joiner, const p2_character_contact_t *ground) {
    const p2_world_t *world = joiner->world;
    const p2_character_move_t *move = joiner->move;
    const p2_character_contact_t *pushed = p2_first_pushed(move, P2_NONE);
    p2_keyed_t key = {move->collider, ground->part.collider, ground->part.cell, 0};
    float friction = p2_make_pair(&world->shapes, key, world->def.friction_rule, P2_MIX_MIN).friction,
          dt = joiner->step->dt;
    p2_vec2_t axis = pushed && p2_dot(pushed->normal, move->side) > 0 ? p2_neg(move->side) : move->side;
    p2_vec2_t velocity = p2_sub(joiner->turn->solver_velocity, pushed ? move->state.velocity : move->momentum.knock);
    row_t row = {P2_GROUND,
                 joiner->character->body,
                 ground->point,
                 axis,
                 p2_dot(velocity, axis),
                 friction * p2_weight_of(world, joiner->turn) + p2_push_force(world, joiner->character),
                 .pulls = !pushed};
    if (!p2_trades_with(world, row.b, ground->body)) return row;
    row.a = ground->body, row.speed -= p2_dot(move->momentum.frame, axis);
    float slip = p2_dot(p2_mul_add(move->momentum.frame, ground->shift, -1 / dt), axis);
    row.max_force += world->bodies.details.at[row.b].mass * fabsf(slip) / dt;
    return row;
}

/* Half of any gap is left to close in this step: with the move a step behind the body, all of it would ring. The
 * reaction is on the ground that it trades with, or else on the world. */
static row_t push(const joiner_t *joiner, const p2_character_contact_t *contact) {
    const p2_character_move_t *move = joiner->move;
    const p2_character_contact_t *ground = p2_ground_contact(move);
    p2_vec2_t axis = p2_neg(contact->normal);
    row_t row = {P2_GROUND,
                 contact->body,
                 contact->point,
                 axis,
                 p2_dot(move->wish, axis) - p2_slack_of(move, contact) / (2 * joiner->step->dt),
                 .max_force = p2_push_force(joiner->world, joiner->character)};
    if (ground && ground->body != contact->body && p2_trades_with(joiner->world, joiner->character->body, ground->body))
        row.a = ground->body, row.speed -= p2_dot(move->momentum.frame, axis);
    return row;
}

/* Behind the plane of a nearer one, as the next piece of a flat surface is. */
static bool is_hidden(const p2_character_move_t *move, const p2_character_contact_t *wall) {
    for (const p2_character_contact_t *contact = move->contacts; contact < wall; contact++)
        if (!contact->is_dynamic && contact->kind != P2_CONTACT_PASSED &&
            p2_dot(p2_sub(wall->point, contact->point), contact->normal) < move->skin / 4)
            return true;
    return false;
}

static bool is_pressed_down(const p2_character_move_t *move) {
    for (const p2_character_contact_t *contact = move->contacts; contact < move->contacts + move->contact_count;
         contact++)
        if (contact->is_dynamic && contact->kind != P2_CONTACT_PASSED && contact->distance < move->skin &&
            p2_dot(contact->normal, move->up) < -P2_LEANING)
            return true;
    return false;
}

/* Its feet have unlimited force, so between dynamic bodies under it and over it they only hold. Climbing would wedge
 * those apart at any speed. The manifold then keeps it from walking on into a slope. */
static void stand_on(joiner_t *joiner, const p2_character_contact_t *contact) {
    row_t row = barrier(joiner, contact, joiner->move->up);
    row.speed += joiner->move->lost_rise;
    if (contact->is_dynamic && joiner->is_pressed_down) row.speed = p2_min(row.speed, 0);
    if (contact->kind == P2_CONTACT_GROUND) {
        row.force = joiner->move->momentum.load;
        joiner->turn->ground_joint = joiner->step->first_joint + joiner->step->joint_count;
    }
    add_row(joiner, row);
    if (contact->kind == P2_CONTACT_GROUND) add_row(joiner, grip(joiner, contact));
}

/* The manifold takes an impact, which a push would begin from afar, with no bounce and no hit event. With a mass, its
 * momentum does the pushing until the two have about the same speed. */
static bool is_impact(const joiner_t *joiner, const p2_character_contact_t *contact) {
    if (joiner->character->def.mass == 0) return contact->strikes;
    float closing = -p2_dot(joiner->turn->solver_velocity, contact->normal) - contact->start_speed;
    return !joiner->character->momentum.is_pushing ||
           closing > p2_metres(&joiner->world->scene, joiner->world->def.bounce_threshold);
}

/* Adds the joints for one contact. The narrow phase's manifold is dropped where it would take a step up or down, or a
 * move into space that a body is yet to clear, for an impact. A move never ends in what it could keep out of, so a body
 * that overlaps it has come in by itself, and needs the manifold to get out. Returns whether that is kept. */
static bool join(joiner_t *joiner, const p2_character_contact_t *contact) {
    bool has_mass = joiner->character->def.mass > 0, keeps_manifold = !contact->is_dynamic;
    switch (contact->kind) {
    case P2_CONTACT_GROUND:
    case P2_CONTACT_SUPPORT:
        if (has_mass) stand_on(joiner, contact);
        keeps_manifold |= has_mass && (contact->distance < 0 || joiner->is_pressed_down);
        break;
    case P2_CONTACT_WALL:
        if (has_mass && !is_hidden(joiner->move, contact)) add_row(joiner, wall(joiner, contact));
        break;
    case P2_CONTACT_PUSHED:
        if (p2_first_pushed(joiner->move, contact->body) == contact && !is_impact(joiner, contact))
            add_row(joiner, push(joiner, contact));
        keeps_manifold = has_mass || contact->strikes || contact->distance < 0 || !p2_counts_on_clearing(contact);
        break;
    case P2_CONTACT_BESIDE: keeps_manifold = true; break;
    default: break;
    }
    /* In the air, a wall leaves its vertical speed alone. */
    if (!p2_ground_contact(joiner->move) && keeps_manifold && has_mass && contact->is_dynamic &&
        p2_dot(contact->normal, joiner->move->up) > P2_CEILING_COSINE)
        override(joiner, contact->part.collider, P2_OVERRIDE_FRICTION);
    if (!keeps_manifold) override(joiner, contact->part.collider, P2_OVERRIDE_CONTACT);
    return keeps_manifold;
}

bool p2_join_character(p2_world_t *world, p2_character_turn_t *turn, p2_arena_t *arena, p2_character_step_t *step) {
    const p2_character_t *character = &world->characters.at[turn->character];
    const p2_character_move_t *move = &step->moves[turn->character];
    p2_point_t origin = p2_transform_of(&world->scene, character->body).position;
    joiner_t joiner = {world, arena, step, turn, character, move, origin, is_pressed_down(move), false};
    bool drops_footing = move->footing != P2_NONE;
    for (const p2_character_contact_t *contact = move->contacts; contact < move->contacts + move->contact_count;
         contact++)
        if (join(&joiner, contact) && contact->part.collider == move->footing &&
            (contact->distance < 0 || (contact->is_dynamic && joiner.is_pressed_down)))
            drops_footing = false;
    if (drops_footing) override(&joiner, move->footing, P2_OVERRIDE_CONTACT);
    return !joiner.failed;
}
