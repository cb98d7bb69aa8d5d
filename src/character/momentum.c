#include "character/momentum.h"

static p2_vec2_t level_part(const p2_character_move_t *move, p2_vec2_t vector) {
    return p2_mul_add(vector, move->up, -p2_dot(vector, move->up));
}

/* The speed that `push_force` gives it in a step. */
static float speed_gain_of(const p2_world_t *world, const p2_character_t *character, float dt) {
    return p2_push_force(world, character) * dt / world->bodies.details.at[character->body].mass;
}

/* Speed that a joint has taken comes back only by `push_force`. Taken back at once, it would jerk the joint in every
 * step. */
static p2_vec2_t held_back(p2_vec2_t velocity, p2_vec2_t desired, float speed_gain, p2_momentum_t *m) {
    float max_speed = p2_max(p2_dot(m->velocity, m->held), 0) + speed_gain;
    if (p2_dot(desired, m->held) <= max_speed) m->held = p2_vec2(0, 0);
    return p2_mul_add(velocity, m->held, -p2_max(p2_dot(velocity, m->held) - max_speed, 0));
}

/* The game's own speed along a knock. It cannot steer against one, unless that is only the speed of the ground that it
 * has hopped off, give or take what a step brakes. */
static float own_speed(const p2_momentum_t *m, p2_vec2_t knock, float asked, bool flies, float speed_gain) {
    bool is_grounds = p2_norm(knock) - speed_gain <= p2_dot(m->frame, p2_direction(knock, p2_vec2(0, 0)));
    return flies && is_grounds ? asked : p2_max(asked, 0);
}

/* Games overwrite the sideways velocity in every step, so along a knock the game can add speed, and take only its own.
 * One that passes the state's velocity back has made the knock its own. With no ground, `push_force` brakes it, down to
 * the speed of the ground that it left. */
p2_vec2_t p2_start_velocity(const p2_world_t *world, const p2_character_t *character, float dt,
                            p2_character_move_t *move) {
    p2_vec2_t velocity = character->desired_velocity;
    if (character->def.mass == 0) return velocity;
    p2_momentum_t *m = &move->momentum;
    *m = character->momentum;
    float speed_gain = speed_gain_of(world, character, dt);
    velocity = p2_mul_add(velocity, move->up, p2_dot(m->delta_velocity, move->up));
    m->velocity = p2_add(m->velocity, m->delta_velocity);
    p2_vec2_t knock = level_part(move, p2_add(m->knock, m->delta_velocity)), way = p2_direction(knock, p2_vec2(0, 0));
    bool flies = !(character->state.flags & P2_CHARACTER_GROUNDED);
    if (flies) m->rise = 0;
    float asked = p2_dot(velocity, way), own = own_speed(m, knock, asked, flies, speed_gain);
    float left = p2_min(p2_dot(m->velocity, way) - own, p2_norm(knock));
    if (flies) left -= p2_clamp(left - p2_dot(m->frame, way), 0, speed_gain);
    m->knock = p2_scale(way, p2_max(left, 0)), m->delta_velocity = p2_vec2(0, 0);
    return held_back(left > 0 ? p2_mul_add(velocity, way, own + left - asked) : velocity, character->desired_velocity,
                     speed_gain, m);
}

/* Momentum that it has taken from a wagon must go back to it, so that is kept as a knock is. */
void p2_take_off(bool has_traded, p2_character_move_t *move) {
    p2_momentum_t *m = &move->momentum;
    m->frame = has_traded ? level_part(move, m->frame) : p2_vec2(0, 0), m->rise = 0;
    m->knock = p2_add(m->knock, m->frame);
}

static p2_vec2_t physical_velocity(const p2_character_move_t *move) {
    if (!(move->state.flags & P2_CHARACTER_GROUNDED)) return move->state.velocity;
    return p2_mul_add(move->momentum.frame, move->heading, p2_dot(move->state.velocity, move->side));
}

/* Its velocity along `into` is to be `max_speed` at most, and is cut along `way`. */
typedef struct {
    p2_vec2_t into, way;
    float max_speed, cut;
} limit_t;

/* It meets a body at its full speed, and their contact shares that out. From then on it has only the speed that it
 * kept, or that of the body if that is more: the rest must come by `push_force`. */
static limit_t limit_of(const p2_character_move_t *move, const p2_character_contact_t *contact, float dt) {
    const p2_momentum_t *m = &move->momentum;
    p2_vec2_t into = p2_neg(contact->normal);
    bool is_wall = fabsf(p2_dot(into, move->side)) > -P2_CEILING_COSINE;
    p2_vec2_t way = !p2_is_zero(move->heading) ? move->heading : is_wall ? move->side : into;
    float share = p2_dot(way, into), kept = p2_dot(m->is_force_limited ? m->limited_velocity : move->incoming, into);
    return (limit_t){into, fabsf(share) > P2_LEANING ? p2_scale(way, 1 / share) : p2_vec2(0, 0),
                     p2_max(contact->kind == P2_CONTACT_PUSHED ? kept : -P2_HUGE, p2_dot(contact->shift, into) / dt),
                     0};
}

/* The nearest velocity to the incoming one within every limit, by Hildreth's method. */
static p2_vec2_t pushing_velocity(const p2_character_move_t *move, float dt) {
    /* One limit takes one round. Fewer leave a narrow wedge unconverged; more cost only time. */
    enum { ROUNDS = 16 };
    limit_t limits[P2_MAX_CHARACTER_CONTACTS], *end = limits;
    for (const p2_character_contact_t *contact = move->contacts; contact < move->contacts + move->contact_count;
         contact++)
        if (contact->kind == P2_CONTACT_PUSHED ||
            (contact->kind == P2_CONTACT_WALL && contact->distance < 2 * move->skin &&
             p2_dot(contact->normal, move->up) < -P2_CEILING_COSINE))
            *end++ = limit_of(move, contact, dt);
    p2_vec2_t velocity = move->incoming;
    for (int round = 0; round < ROUNDS; round++)
        for (limit_t *limit = limits; limit < end; limit++) {
            float more = p2_max(p2_dot(velocity, limit->into) - limit->max_speed, -limit->cut);
            velocity = p2_mul_add(velocity, limit->way, -more), limit->cut += more;
        }
    return velocity;
}

/* The move stopped at what it pushes, but the solver is to see it arrive. Returns the velocity to add. */
static p2_vec2_t run_into(p2_vec2_t planned, float dt, p2_character_move_t *move) {
    p2_vec2_t velocity = pushing_velocity(move, dt);
    if (p2_is_zero(move->heading)) return move->state.velocity = velocity, p2_sub(velocity, planned);
    move->state.velocity = level_part(move, p2_sub(velocity, move->carried_at));
    float run = p2_dot(p2_sub(velocity, planned), move->side);
    if (run * p2_dot(planned, move->side) < 0) move->lost_rise = p2_min(run * p2_dot(move->heading, move->up), 0);
    return p2_scale(move->heading, run);
}

/* Starting and stopping push dynamic ground back, but only as fast as `push_force` allows: at once, the impulse would
 * shoot a crate out from under it. Returns the velocity to add. */
static p2_vec2_t pay_ground(const p2_world_t *world, const p2_character_t *character, float dt,
                            p2_character_move_t *move) {
    p2_momentum_t *m = &move->momentum;
    float mass = world->bodies.details.at[character->body].mass, max_impulse = p2_push_force(world, character) * dt;
    m->debt += mass * p2_dot(p2_sub(move->state.velocity, m->velocity), move->side);
    float paid = p2_clamp(m->debt, -max_impulse, max_impulse);
    m->debt -= paid;
    m->frame = p2_mul_add(m->frame, move->side, -paid / mass);
    return p2_scale(move->side, -paid / mass);
}

/* How far the move would lift it, were all that it may stand on to keep still. A light plank's velocity says little of
 * what it will do under a foot. The side of a spinning ball seems to rise, so it sinks no further than the move does.
 */
static float climb_of(const p2_character_move_t *move, float dt) {
    float climb =
        p2_min(p2_dot(move->translation, move->up) - p2_max(p2_dot(move->momentum.frame, move->up), 0) * dt, 0);
    for (const p2_character_contact_t *contact = move->contacts; contact < move->contacts + move->contact_count;
         contact++)
        if (p2_may_bear(contact))
            climb =
                p2_max(climb, p2_dot(p2_sub(move->translation, contact->shift), move->up) - p2_slack_of(move, contact));
    return climb;
}

p2_vec2_t p2_restore_momentum(const p2_world_t *world, const p2_character_t *character, float dt,
                              p2_character_move_t *move) {
    p2_momentum_t *m = &move->momentum;
    const p2_character_contact_t *ground = p2_ground_contact(move);
    bool trades = ground && p2_trades_with(world, character->body, ground->body);
    p2_vec2_t planned = p2_scale(move->translation, 1 / dt), extra = {0, 0};
    if (trades) extra = p2_scale(move->up, p2_dot(p2_sub(m->frame, planned), move->up) + climb_of(move, dt) / dt);
    else if (ground) extra = p2_scale(move->up, m->rise), m->frame = p2_add(extra, move->state.ground_velocity);
    bool pushes = p2_first_pushed(move, P2_NONE);
    if (pushes) extra = p2_add(extra, run_into(planned, dt, move));
    m->is_pushing = pushes;
    if (!trades) m->debt = 0;
    return trades ? p2_add(extra, pay_ground(world, character, dt, move)) : extra;
}

/* The part of a knock that it shares with dynamic ground passes to `frame`. */
static void stay_on_ground(const p2_world_t *world, const p2_character_t *character, p2_solved_t solved,
                           p2_character_move_t *move) {
    p2_momentum_t *m = &move->momentum;
    bool trades = p2_trades_with(world, character->body, p2_ground_contact(move)->body);
    float ride =
        trades ? p2_up_to(p2_dot(p2_sub(solved.ground_velocity, m->frame), move->side), p2_dot(m->knock, move->side))
               : 0;
    float rise = p2_dot(solved.change, move->up);
    m->frame = p2_mul_add(p2_mul_add(m->frame, move->side, ride), move->up, rise);
    m->rise = trades ? 0 : p2_max(m->rise + rise, 0);
    m->knock = p2_mul_add(m->knock, move->side, -ride);
    move->state.velocity = p2_mul_add(p2_add(move->state.velocity, level_part(move, solved.change)), move->side, -ride);
}

static void leave_ground(const p2_world_t *world, const p2_character_t *character, p2_vec2_t velocity,
                         p2_character_move_t *move) {
    p2_character_state_t *state = &move->state;
    p2_take_off(p2_trades_with(world, character->body, p2_ground_contact(move)->body), move);
    state->flags &= ~(uint32_t)P2_CHARACTER_GROUNDED;
    state->ground_body.bits = state->ground_shape.bits = 0, state->ground_column = state->ground_row = -1;
    state->ground_normal = state->ground_velocity = p2_vec2(0, 0), state->velocity = velocity;
}

/* While it pushes, speed that the game sets at once counts as momentum only as fast as `push_force` could give it.
 * Otherwise a crowd would never settle. */
static void limit_by_force(p2_vec2_t start, p2_vec2_t change, float speed_gain, p2_momentum_t *m) {
    p2_vec2_t lack = m->is_force_limited ? p2_sub(start, m->limited_velocity) : p2_vec2(0, 0);
    float size = p2_norm(lack);
    m->is_force_limited = m->is_pushing || size > speed_gain;
    m->limited_velocity = p2_mul_add(p2_add(start, change), lack, size > speed_gain ? speed_gain / size - 1 : 0);
}

static void note_slowing(const p2_world_t *world, const p2_character_t *character, p2_vec2_t change,
                         p2_character_move_t *move) {
    p2_momentum_t *m = &move->momentum;
    p2_vec2_t way = p2_direction(level_part(move, character->desired_velocity), p2_vec2(0, 0));
    if (world->bodies.details.at[character->body].first_joint != P2_NONE && p2_dot(change, way) < 0) m->held = way;
}

/* Ground that falls away is followed, as far as it snaps. */
p2_vec2_t p2_take_knock(const p2_world_t *world, const p2_character_t *character, p2_solved_t solved,
                        p2_character_move_t *move) {
    p2_momentum_t *m = &move->momentum;
    p2_vec2_t velocity = p2_add(physical_velocity(move), solved.change);
    float speed_gain = speed_gain_of(world, character, solved.dt);
    limit_by_force(physical_velocity(move), solved.change, speed_gain, m);
    m->knock = p2_add(m->knock, level_part(move, solved.change));
    if (!p2_ground_contact(move)) move->state.velocity = velocity;
    else if (solved.lift > move->skin && p2_dot(velocity, move->up) > 0) leave_ground(world, character, velocity, move);
    else stay_on_ground(world, character, solved, move);
    note_slowing(world, character, solved.change, move);
    /* What only slowed it, or what a wall has since taken, is no knock. */
    p2_vec2_t way = p2_direction(m->knock, p2_vec2(0, 0));
    m->velocity = move->state.velocity;
    bool flies_free = !(move->state.flags & (P2_CHARACTER_GROUNDED | P2_CHARACTER_WALL));
    float steered = p2_min(own_speed(m, m->knock, p2_dot(character->desired_velocity, way), flies_free, speed_gain), 0);
    m->knock = p2_scale(way, p2_sanitized((double)p2_clamp(p2_dot(m->velocity, way) - steered, 0, p2_norm(m->knock))));
    return velocity;
}
