/* A character's move: it is carried and pushed first, and then walks or flies. */
#include "character/momentum.h"
#include "character/walker.h"

/* The ground's velocity, without its surface speed. If the ground is a character, its move may include a step up, which
 * must not become a velocity. */
static p2_vec2_t bearer_velocity(const p2_walker_t *walker) {
    const p2_mover_t *mover = &walker->mover;
    uint32_t character = mover->world->bodies.details.at[walker->ground.body].character;
    const p2_character_move_t *bearer = character != P2_NONE ? &mover->moves[character] : NULL;
    if (!bearer || !bearer->has_moved) return p2_scale(walker->ground.shift, 1 / mover->dt);
    const p2_character_state_t *state = &bearer->state;
    if (!(state->flags & P2_CHARACTER_GROUNDED)) return state->velocity;
    return p2_mul_add(state->ground_velocity, bearer->heading, p2_dot(state->velocity, bearer->side));
}

/* Sinks far enough into one-way ground that it no longer holds. */
static void drop(p2_walker_t *walker) {
    p2_mover_t *mover = &walker->mover;
    p2_mover_t trial = *mover;
    p2_mover_hit_t under = p2_mover_advance(&trial, p2_scale(mover->up, -2 * mover->skin), P2_SEE_ALL);
    if (!under.found || !(under.traits & P2_COLLIDER_ONE_WAY)) return;
    float depth = 2 * mover->skin + p2_one_way_tolerance(mover, under.body);
    /* Along `up`, a slope needs more depth: at most 3.3 times as much, which is at 73 degrees. */
    p2_mover_advance(&trial, p2_scale(mover->up, -depth / p2_max(p2_rise_of(walker, under.separation.normal), 0.3f)),
                     P2_SEE_ALL | P2_SEE_NO_ONE_WAY);
    mover->at = trial.at;
    mover->passing = true;
    walker->ground.found = false;
}

/* A dynamic body or a character may not have gone quite where it was expected to. */
static float footing_reach(const p2_walker_t *walker, p2_body_id ground) {
    const p2_world_t *world = walker->mover.world;
    uint32_t body = p2_body_index(&world->bodies, ground);
    bool is_unpredictable = body != P2_NONE && world->bodies.all.at[body].state & (P2_IS_DYNAMIC | P2_IS_CHARACTER);
    return p2_max(is_unpredictable ? walker->snap_distance : 0, 2 * walker->mover.skin);
}

/* A character with a mass has only the speed that it has traded with dynamic ground, but keeps on its surface. */
static void ride(p2_walker_t *walker) {
    p2_mover_t *mover = &walker->mover;
    p2_momentum_t *momentum = &walker->move->momentum;
    walker->move->footing = walker->ground.part.collider;
    mover->carrier = walker->ground.body, mover->carried = walker->ground.shift;
    if (p2_trades_with(mover->world, mover->body, mover->carrier))
        mover->carried = p2_mul_add(mover->carried, mover->side,
                                    p2_run_of(walker, momentum->frame) * mover->dt - p2_run_of(walker, mover->carried));
    else momentum->frame = bearer_velocity(walker);
    walker->carried_at = p2_add(p2_belt_velocity(walker), momentum->frame);
    p2_mover_shove(mover, mover->carried);
}

/* The ground is looked for anew, since it may have been moved or destroyed since the last step. */
static void be_carried(p2_walker_t *walker, const p2_character_state_t *last) {
    p2_mover_t *mover = &walker->mover;
    mover->passing = p2_mover_nearest(mover, &mover->hull, P2_SEE_ALL | P2_SEE_ENTERED).found;
    if (last->flags & P2_CHARACTER_GROUNDED && p2_find_ground(walker, footing_reach(walker, last->ground_body)))
        ride(walker);
    p2_vec2_t carried_to = mover->at;
    p2_mover_hit_t pusher = p2_mover_give_way(mover);
    walker->head_start = p2_sub(mover->at, carried_to);
    if (pusher.found && !p2_mover_can_stand(mover, pusher.separation.normal)) {
        p2_note_obstacle(walker, pusher.part, pusher.separation.normal);
    } else if (pusher.found && p2_rise_of(walker, walker->velocity) * mover->dt < p2_rise_of(walker, pusher.shift)) {
        walker->ground = pusher;
        walker->velocity = p2_scale(mover->side, p2_run_of(walker, walker->velocity));
    }
    if (walker->ground.found)
        walker->ground.separation.point = p2_add(walker->ground.separation.point, walker->ground.shift);
    mover->ahead = true;
}

/* Velocities on the ground are relative to it, and a sinking platform does not weaken a jump. */
static void report_flight(p2_walker_t *walker) {
    p2_mover_t *mover = &walker->mover;
    p2_character_move_t *move = walker->move;
    float sinking = p2_rise_of(walker, walker->velocity) > 0 ? p2_min(p2_rise_of(walker, walker->carried_at), 0) : 0;
    move->state.velocity = p2_mul_add(p2_add(walker->velocity, walker->carried_at), mover->up, -sinking);
    if (mover->carrier != P2_NONE) p2_take_off(p2_trades_with(mover->world, mover->body, mover->carrier), move);
}

/* On landing, the ground's speed is taken off the character's only down to 0, so that a fall onto a platform does not
 * become a skid. */
static void report_ground(p2_walker_t *walker) {
    p2_mover_t *mover = &walker->mover;
    p2_character_move_t *move = walker->move;
    p2_character_state_t *state = &move->state;
    state->flags |= P2_CHARACTER_GROUNDED;
    state->ground_normal = walker->ground.separation.normal;
    state->ground_velocity = p2_add(p2_belt_velocity(walker), bearer_velocity(walker));
    state->ground_body = p2_body_id_of(&mover->world->bodies, walker->ground.body);
    state->ground_shape = p2_locate(walker, walker->ground.part, &state->ground_column, &state->ground_row);
    move->heading = p2_along_ground(walker, state->ground_normal, 1);
    float run = p2_run_of(walker, walker->velocity);
    if (mover->carrier == P2_NONE) {
        float shared = p2_up_to(p2_run_of(walker, state->ground_velocity), run);
        run -= shared, move->carried_at = p2_scale(mover->side, shared);
        move->momentum.frame = p2_mul_add(p2_scale(mover->side, shared), mover->up, p2_rise_of(walker, move->incoming));
        move->momentum.velocity = p2_scale(mover->side, run);
        move->momentum.knock = p2_scale(mover->side, p2_up_to(p2_run_of(walker, move->momentum.knock) - shared, run));
    }
    state->velocity = p2_scale(mover->side, run);
}

static p2_vec2_t in_world(const p2_walker_t *walker, p2_vec2_t velocity) {
    return p2_add(walker->carried_at,
                  walker->ground.found ? p2_scale(walker->move->heading, p2_run_of(walker, velocity)) : velocity);
}

/* The sideways part is also tested alone, so that a fast fall does not hide a push to the side. */
static bool leads_into(const p2_walker_t *walker, p2_vec2_t velocity, p2_vec2_t normal) {
    p2_vec2_t own = p2_sub(velocity, walker->carried_at);
    float run = p2_run_of(walker, own), closing = -p2_dot(own, normal);
    return closing > P2_LEANING * p2_norm(own) ||
           (closing > 0 && -run * p2_run_of(walker, normal) > P2_LEANING * fabsf(run));
}

/* It pushes only what it moves into or would, and not its own ground. */
static p2_character_contact_kind_t kind_of(const p2_walker_t *walker, const p2_character_contact_t *contact) {
    /* With no mass it would crush what has come up into its feet, or drive down what it falls toward. */
    if (contact->kind == P2_CONTACT_SUPPORT && !walker->ground.found) {
        bool presses = contact->distance < 0 || p2_dot(walker->mover.at, contact->normal) < 0;
        return presses && !(walker->mover.world->bodies.all.at[walker->mover.body].state & P2_IS_DYNAMIC)
                   ? P2_CONTACT_PASSED
                   : P2_CONTACT_BESIDE;
    }
    /* It lands by its own move. The solver would have a slope throw it up. */
    if (contact->kind == P2_CONTACT_WALL && !walker->ground.found &&
        p2_mover_can_stand(&walker->mover, contact->normal))
        return P2_CONTACT_BESIDE;
    if (contact->kind != P2_CONTACT_PUSHED) return contact->kind;
    bool is_pushed =
        contact->body != walker->mover.carrier && (leads_into(walker, walker->move->wish, contact->normal) ||
                                                   leads_into(walker, walker->move->incoming, contact->normal));
    return is_pushed ? P2_CONTACT_PUSHED : P2_CONTACT_BESIDE;
}

static void list_contacts(p2_walker_t *walker) {
    p2_character_move_t *move = walker->move;
    p2_mover_list_contacts(&walker->mover, walker->ground.found ? walker->ground.part : (p2_part_t){P2_NONE, P2_NONE},
                           move);
    for (p2_character_contact_t *contact = move->contacts; contact < move->contacts + move->contact_count; contact++) {
        contact->kind = kind_of(walker, contact);
        if (contact->kind == P2_CONTACT_PUSHED) p2_note_obstacle(walker, contact->part, contact->normal);
    }
}

/* Returns whether the body has a shape to move. */
static bool take_shape(p2_mover_t *mover) {
    const p2_world_t *world = mover->world;
    P2_EACH_SHAPE(index, &world->bodies, &world->shapes, mover->body) {
        mover->shape = &world->shapes.all.at[index];
        if (!p2_is_convex(mover->shape->type) || p2_first_collider(&world->shapes, index)->traits & P2_COLLIDER_SENSOR)
            continue;
        p2_part_t part = {mover->shape->first_collider, P2_NONE};
        p2_hull_of(&world->scene, part, mover->origin, &mover->hull);
        p2_bounds_t bounds = p2_hull_bounds(&mover->hull, p2_point(0, 0));
        mover->size = p2_norm(p2_point_sub(bounds.upper, bounds.lower));
        return true;
    }
    return false;
}

/* False if the body has no shape to move. */
static bool start_mover(p2_mover_t *mover, const p2_world_t *world, const p2_character_move_t *moves,
                        uint32_t character, float dt) {
    const p2_character_def_t *def = &world->characters.at[character].def;
    *mover = (p2_mover_t){world, moves, dt, world->characters.at[character].body, .carrier = P2_NONE};
    mover->origin = p2_transform_of(&world->scene, mover->body).position;
    mover->up = p2_direction(def->up, p2_vec2(0, 0));
    mover->side = p2_neg(p2_perp(mover->up));
    mover->skin = p2_metres(&world->scene, def->skin);
    mover->margin = mover->skin / 4;
    /* A slope of exactly `max_slope` is walkable despite rounding. The floor keeps the tangent within 100. */
    mover->min_cosine = p2_max(p2_rotation_by(def->max_slope).c - 1e-4f, 0.01f);
    return take_shape(mover);
}

static void run_move(p2_walker_t *walker, const p2_character_t *character) {
    p2_mover_t *mover = &walker->mover;
    p2_character_move_t *move = walker->move;
    p2_vec2_t velocity = walker->velocity;
    move->collider = mover->shape->first_collider;
    be_carried(walker, &character->state);
    p2_mover_depenetrate(mover);
    if (mover->world->bodies.all.at[mover->body].state & P2_IS_DROPPING) drop(walker);
    move->incoming = p2_add(walker->carried_at, velocity);
    move->carried_at = walker->carried_at;
    p2_travel(walker);
    if (walker->ground.found) report_ground(walker);
    else report_flight(walker);
    move->wish = in_world(walker, character->desired_velocity), move->incoming = in_world(walker, velocity);
    list_contacts(walker);
}

void p2_character_move(const p2_world_t *world, p2_character_move_t *moves, uint32_t index, float dt) {
    const p2_character_t *character = &world->characters.at[index];
    p2_character_move_t *move = &moves[index];
    p2_walker_t walker = {.step_height = p2_metres(&world->scene, character->def.step_height),
                          .snap_distance = p2_metres(&world->scene, character->def.snap_distance),
                          .move = move};
    p2_mover_t *mover = &walker.mover;
    bool has_shape = start_mover(mover, world, moves, index, dt);
    walker.steepest = p2_rotation_by(character->def.max_slope).s / mover->min_cosine;
    move->state = P2_NOTHING_MET, move->footing = P2_NONE, move->up = mover->up, move->side = mover->side,
    move->skin = mover->skin;
    walker.velocity = move->state.velocity = p2_start_velocity(world, character, dt, move);
    if (has_shape) run_move(&walker, character);
    move->translation = has_shape ? mover->at : p2_scale(walker.velocity, dt);
    move->escaped = mover->escaped, move->has_moved = true;
}

/* No step lifts it by more than its size. */
float p2_find_headroom(const p2_world_t *world, const p2_character_move_t *moves, uint32_t character, float dt) {
    p2_mover_t mover;
    if (!start_mover(&mover, world, moves, character, dt)) return P2_HUGE;
    p2_mover_hit_t ceiling = p2_mover_advance(&mover, p2_scale(mover.up, mover.size), P2_SEE_ALL);
    return ceiling.found ? ceiling.fraction * mover.size : P2_HUGE;
}

p2_vec2_t p2_character_slide(const p2_world_t *world, const p2_character_move_t *moves, uint32_t character,
                             p2_vec2_t from, p2_vec2_t motion) {
    p2_mover_t mover;
    if (!start_mover(&mover, world, moves, character, 0)) return p2_add(from, motion);
    mover.at = from;
    p2_mover_shove(&mover, motion);
    return mover.at;
}
