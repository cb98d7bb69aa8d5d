#include "character/step.h"

#include "character/joints.h"
#include "character/momentum.h"
#include "joint/kind.h"
#include "narrowphase/distance.h"

enum { MAX_STACK = 64 }; /* characters on each other that move in order; it also ends a ring of them */

/* The character that one stood on in the last step, or P2_NONE. */
static uint32_t bearer_of(const p2_world_t *world, uint32_t character) {
    uint32_t ground = p2_body_index(&world->bodies, world->characters.at[character].state.ground_body);
    return ground == P2_NONE ? P2_NONE : world->bodies.details.at[ground].character;
}

static uint32_t level_in_stack(const p2_world_t *world, uint32_t character) {
    uint32_t level = 0;
    while (level < MAX_STACK && (character = bearer_of(world, character)) != P2_NONE) level++;
    return level;
}

static bool list_turns(const p2_world_t *world, p2_arena_t *arena, p2_character_step_t *step) {
    uint32_t all = world->characters.count, count = 0;
    p2_keyed_t *keys = P2_TAKE(arena, p2_keyed_t, 2 * (size_t)all);
    step->moves = P2_TAKE_ZEROED(arena, p2_character_move_t, all);
    if (arena->failed || !P2_GROW(arena, &step->turns, all)) return false;
    for (uint32_t i = 0; i < all; i++) {
        uint32_t body = world->characters.at[i].body;
        step->moves[i].headroom = P2_HUGE;
        if (p2_bits_has(&world->bodies.awake, body)) keys[count++] = (p2_keyed_t){level_in_stack(world, i), body, 0, i};
    }
    keys = p2_sort(keys, keys + all, count);
    for (const p2_keyed_t *key = keys; key < keys + count; key++) {
        const p2_body_t *body = &world->bodies.all.at[key->second];
        step->turns.at[step->turns.count++] =
            (p2_character_turn_t){key->value, body->force, body->gravity_scale, .hold = p2_hold_of(body)};
    }
    return true;
}

/* From the top down. Each bearer starts from the least of its riders'. */
static void find_headrooms(const p2_world_t *world, p2_character_step_t *step) {
    for (uint32_t i = step->turns.count; i-- > 0;) {
        uint32_t rider = step->turns.at[i].character, bearer = bearer_of(world, rider);
        if (bearer == P2_NONE) break;
        float *headroom = &step->moves[rider].headroom;
        *headroom = p2_min(*headroom, p2_find_headroom(world, step->moves, rider, step->dt));
        step->moves[bearer].headroom = p2_min(step->moves[bearer].headroom, *headroom);
        step->moves[bearer].has_rider = true;
    }
}

static p2_body_t *body_of(const p2_world_t *world, const p2_character_turn_t *turn) {
    return &world->bodies.all.at[world->characters.at[turn->character].body];
}

static void set_velocity(const p2_world_t *world, p2_body_t *body, p2_vec2_t velocity) {
    p2_body_store_velocity(body, p2_widened(velocity), 0, p2_metres(&world->scene, world->def.max_speed));
}

/* The game gives it its gravity, so the world's acts only through its feet: not in the step that it lands, or while the
 * character under it flies. */
static bool bears_down(const p2_world_t *world, const p2_character_step_t *step, uint32_t character) {
    uint32_t bearer = bearer_of(world, character);
    return world->characters.at[character].state.flags & P2_CHARACTER_GROUNDED &&
           p2_ground_contact(&step->moves[character]) &&
           (bearer == P2_NONE || step->moves[bearer].state.flags & P2_CHARACTER_GROUNDED);
}

/* The lane solver's soft constraints would spring back under it, so it asks for the direct solver. */
static bool loads_a_body(const p2_character_move_t *move) {
    for (uint32_t i = 0; i < move->contact_count; i++)
        if (move->contacts[i].is_dynamic && move->contacts[i].kind != P2_CONTACT_PASSED) return true;
    return false;
}

static bool holds_what_swings(const p2_world_t *world, uint32_t body) {
    P2_EACH_JOINT(edge, &world->bodies, &world->joints, body) {
        const p2_joint_t *joint = &world->joints.all.at[edge / 2];
        if (!(joint->flags & P2_JOINT_BROKEN) && !p2_joint_kind(joint->type)->is_solid_unless_driven) return true;
    }
    return false;
}

/* A step up or down is made within one step of the world. As a velocity it would fling what hangs from the character,
 * and lead straight through edges that the move goes round, with unlimited force. So it is added after the solve, and
 * joints close by position correction. That would leave a rider or what is welded on behind, so a character with only
 * those keeps the velocity. */
static p2_vec2_t stair_of(const p2_world_t *world, uint32_t body, const p2_character_move_t *move, float dt) {
    if (!(move->state.flags & P2_CHARACTER_GROUNDED)) return p2_vec2(0, 0);
    float rise = p2_dot(p2_mul_add(move->walked, move->heading, -p2_dot(move->walked, move->side)), move->up);
    /* What is left must be no faster than the whole move, as it would be where the slope changes. */
    rise = p2_up_to(rise, p2_dot(p2_mul_add(move->translation, move->state.ground_velocity, -dt), move->up));
    bool leaps =
        holds_what_swings(world, body) || (!move->has_rider && world->bodies.details.at[body].first_joint == P2_NONE);
    return p2_scale(move->up, leaps && fabsf(rise) > move->skin ? rise : 0);
}

/* The part of its own move that leads on into dynamic bodies that it overlaps, as when it grazes one. As a velocity
 * that would wedge them with any force, so it too is added after the solve. */
static p2_vec2_t graze_of(const p2_character_move_t *move, float dt) {
    p2_vec2_t own = p2_mul_add(p2_sub(move->translation, move->escaped), move->carried_at, -dt), graze = {0, 0};
    for (const p2_character_contact_t *contact = move->contacts; contact < move->contacts + move->contact_count;
         contact++)
        if (contact->is_dynamic && contact->distance < 0 &&
            (contact->kind == P2_CONTACT_BESIDE || contact->kind == P2_CONTACT_PUSHED))
            graze = p2_mul_add(graze, contact->normal, p2_min(p2_dot(p2_sub(own, graze), contact->normal), 0));
    return graze;
}

static void hand_to_solver(p2_world_t *world, p2_character_turn_t *turn, p2_character_step_t *step) {
    p2_character_move_t *move = &step->moves[turn->character];
    p2_body_t *body = body_of(world, turn);
    move->translation = p2_mul_add(move->escaped, body->velocity, step->dt);
    p2_vec2_t stair = stair_of(world, world->characters.at[turn->character].body, move, step->dt);
    p2_vec2_t later = body->state & P2_IS_DYNAMIC ? stair : p2_add(stair, graze_of(move, step->dt));
    body->velocity = p2_mul_add(body->velocity, later, -1 / step->dt);
    turn->leap = p2_add(later, move->escaped);
    if (body->state & P2_IS_DYNAMIC) {
        p2_vec2_t extra = p2_restore_momentum(world, &world->characters.at[turn->character], step->dt, move);
        set_velocity(world, body, p2_add(body->velocity, extra));
        if (bears_down(world, step, turn->character))
            body->force = p2_mul_add(body->force, move->up, -p2_weight_of(world, turn));
        body->gravity_scale = 0;
        if (loads_a_body(move)) p2_set_hold(body, p2_max_u(turn->hold, P2_BLOW_HOLD));
    }
    turn->solver_velocity = body->velocity;
}

/* Each sees where those before it are going, so no two end up overlapping. */
bool p2_start_characters(p2_world_t *world, float dt, p2_arena_t *arena, p2_character_step_t *step) {
    step->dt = dt;
    if (!world->characters.count) return true;
    if (!list_turns(world, arena, step)) return false;
    find_headrooms(world, step);
    step->first_joint = p2_bits_end(&world->joints.slots.used);
    p2_character_turn_t *turns = step->turns.at, *end = turns + step->turns.count;
    for (p2_character_turn_t *turn = turns; turn < end; turn++) {
        p2_character_move(world, step->moves, turn->character, dt);
        const p2_character_move_t *move = &step->moves[turn->character];
        set_velocity(world, body_of(world, turn), p2_scale(p2_sub(move->translation, move->escaped), 1 / dt));
    }
    for (p2_character_turn_t *turn = turns; turn < end; turn++) hand_to_solver(world, turn, step);
    for (p2_character_turn_t *turn = turns; turn < end; turn++)
        if (!p2_join_character(world, turn, arena, step)) return false;
    return true;
}

void p2_undo_characters(p2_world_t *world, const p2_character_step_t *step) {
    p2_remove_character_joints(world, step);
    for (uint32_t i = 0; i < step->turns.count; i++) {
        const p2_character_turn_t *turn = &step->turns.at[i];
        body_of(world, turn)->force = turn->force, body_of(world, turn)->gravity_scale = turn->gravity_scale;
        p2_set_hold(body_of(world, turn), turn->hold);
    }
}

/* What the step has done to the point of a contact. */
typedef struct {
    p2_vec2_t deviation; /* how much further it has gone than the move expected */
    p2_vec2_t velocity;
} outcome_t;

static outcome_t outcome_of(const p2_world_t *world, p2_point_t start, const p2_character_contact_t *contact) {
    const p2_body_t *body = &world->bodies.all.at[contact->body];
    if (!(body->state & (P2_IS_DYNAMIC | P2_IS_CHARACTER))) return (outcome_t){{0, 0}, {0, 0}};
    p2_vec2_t center = p2_sub(p2_point_sub(p2_center_of(&world->scene, contact->body), start), body->delta_position);
    p2_vec2_t r = p2_sub(contact->point, center),
              shift = p2_mul_add(body->delta_position, p2_perp(r), body->delta_angle);
    return (outcome_t){p2_sub(shift, contact->shift), p2_velocity_at(body, r)};
}

static void slide(p2_world_t *world, const p2_character_step_t *step, uint32_t character, p2_vec2_t from,
                  p2_vec2_t motion) {
    /* A thousandth of the skin is not worth a cast. */
    if (p2_norm(motion) < 1e-3f * step->moves[character].skin) return;
    p2_vec2_t by = p2_character_slide(world, step->moves, character, from, motion);
    p2_body_move(&world->bodies.all.at[world->characters.at[character].body], &world->units,
                 (p2_triple_t){(double)by.x, (double)by.y, 0});
}

/* The solver knows only the walls that it touched, so the way from its move to the solver's is gone over again. */
static void finish_with_mass(p2_world_t *world, const p2_character_step_t *step, const p2_character_turn_t *turn,
                             p2_point_t start) {
    p2_character_t *character = &world->characters.at[turn->character];
    p2_character_move_t *move = &step->moves[turn->character];
    p2_body_t *body = body_of(world, turn);
    p2_vec2_t solver_offset = p2_sub(body->delta_position, move->translation);
    slide(world, step, turn->character, p2_neg(solver_offset), solver_offset);
    p2_solved_t solved = {step->dt, p2_sub(body->velocity, turn->solver_velocity), .lift = P2_HUGE};
    for (const p2_character_contact_t *contact = move->contacts; contact < move->contacts + move->contact_count;
         contact++) {
        if (!p2_may_bear(contact)) continue;
        outcome_t outcome = outcome_of(world, start, contact);
        if (contact->kind == P2_CONTACT_GROUND) solved.ground_velocity = outcome.velocity;
        solved.lift = p2_min(solved.lift, p2_dot(p2_sub(solver_offset, outcome.deviation), contact->normal) +
                                              p2_slack_of(move, contact));
    }
    set_velocity(world, body, p2_take_knock(world, character, solved, move));
    /* A landing is no load to start from, so it grows by one weight in a step at most. */
    float load = p2_ground_contact(move) ? world->joints.all.at[turn->ground_joint].load.motor_load : 0;
    move->momentum.load = p2_clamp(load, 0, p2_min(move->momentum.load + p2_weight_of(world, turn), P2_HUGE));
    character->momentum = move->momentum;
}

/* It keeps its speed against a body that is still gathering some, so that a crate on its head does not end a jump.
 * The speed comes back the way that it was taken, which at a wall is sideways. */
static void keep_pushing(const p2_character_contact_t *contact, outcome_t outcome, p2_character_move_t *move) {
    p2_vec2_t into = p2_neg(contact->normal);
    float wished = p2_dot(move->wish, into), gain = p2_dot(outcome.velocity, into) - contact->start_speed;
    if (gain <= 1e-3f * fabsf(wished)) return;
    bool is_wall = !p2_is_zero(move->up) && p2_dot(contact->normal, move->up) >= P2_CEILING_COSINE;
    p2_vec2_t lost = p2_sub(p2_sub(move->wish, move->state.ground_velocity), move->state.velocity);
    p2_vec2_t way = is_wall || (move->state.flags & P2_CHARACTER_GROUNDED) ? move->side : into;
    move->state.velocity = p2_mul_add(move->state.velocity, way, p2_dot(lost, way));
}

/* How much too near the move has come, by counting on the part to get out of its way. What its ground carries it into
 * may come a skin into it, so that a body which only leans on it moves it nowhere. The part may have gone another way,
 * as a bullet does, so the gap is measured too. */
static float overshoot_of(const p2_world_t *world, const p2_character_move_t *move,
                          const p2_character_contact_t *contact, p2_vec2_t deviation, p2_vec2_t correction) {
    bool is_pushed = contact->kind == P2_CONTACT_PUSHED;
    if (!p2_counts_on_clearing(contact) || (!is_pushed && contact->kind != P2_CONTACT_BESIDE)) return 0;
    float lack = p2_dot(p2_sub(deviation, correction), contact->normal) -
                 (is_pushed ? p2_slack_of(move, contact) : contact->distance + move->skin);
    if (!(lack > 0)) return 0;
    p2_point_t origin = p2_center_of(&world->scene, world->shapes.colliders.at[move->collider].body);
    p2_hull_t own, other;
    p2_hull_of(&world->scene, (p2_part_t){move->collider, P2_NONE}, origin, &own);
    p2_hull_of(&world->scene, contact->part, p2_point_add(origin, correction), &other);
    return p2_min(lack, (is_pushed ? move->skin : -move->skin) - p2_separation(&own, &other).distance);
}

/* It goes where its ground really went, and stops short by as much as what was in its way did. */
static void finish_without_mass(p2_world_t *world, const p2_character_step_t *step, uint32_t character,
                                p2_point_t start) {
    p2_character_move_t *move = &step->moves[character];
    p2_vec2_t correction = {0, 0};
    for (const p2_character_contact_t *contact = move->contacts; contact < move->contacts + move->contact_count;
         contact++) {
        outcome_t outcome = outcome_of(world, start, contact);
        if (contact->kind == P2_CONTACT_GROUND) correction = outcome.deviation;
        if (contact->kind == P2_CONTACT_PUSHED) keep_pushing(contact, outcome, move);
        p2_vec2_t way = p2_is_zero(move->heading) ? contact->normal : move->heading;
        float overshoot = overshoot_of(world, move, contact, outcome.deviation, correction),
              share = p2_dot(way, contact->normal);
        if (!(overshoot > 0) || fabsf(share) <= P2_LEANING) continue;
        /* It takes back its travel that way, and from deep in it backs out as fast as it came. */
        way = p2_scale(way, share > 0 ? 1 : -1);
        float travel = p2_max(-p2_dot(move->translation, way), 0) / p2_dot(way, way);
        correction = p2_mul_add(
            correction, way, p2_min(overshoot / fabsf(share), (contact->kind == P2_CONTACT_PUSHED ? 1 : 2) * travel));
    }
    slide(world, step, character, p2_vec2(0, 0), correction);
}

static bool passes_a_character(const p2_world_t *world, const p2_character_move_t *move) {
    for (const p2_character_contact_t *contact = move->contacts; contact < move->contacts + move->contact_count;
         contact++)
        if (contact->kind == P2_CONTACT_PASSED && world->bodies.all.at[contact->body].state & P2_IS_CHARACTER)
            return true;
    return false;
}

void p2_finish_characters(p2_world_t *world, const p2_character_step_t *step) {
    p2_remove_character_joints(world, step);
    for (uint32_t i = 0; i < step->pushed.count; i++) world->bodies.all.at[step->pushed.at[i]].rest_time = 0;
    for (uint32_t i = 0; i < step->turns.count; i++) {
        const p2_character_turn_t *turn = &step->turns.at[i];
        p2_character_t *character = &world->characters.at[turn->character];
        p2_body_t *body = body_of(world, turn);
        if (!p2_is_zero(turn->leap))
            p2_body_move(body, &world->units, (p2_triple_t){(double)turn->leap.x, (double)turn->leap.y, 0});
        p2_point_t start =
            p2_point_add(p2_transform_of(&world->scene, character->body).position, p2_neg(body->delta_position));
        body->gravity_scale = turn->gravity_scale;
        if (body->state & P2_IS_DYNAMIC) finish_with_mass(world, step, turn, start);
        else finish_without_mass(world, step, turn->character, start);
        const p2_character_move_t *move = &step->moves[turn->character];
        character->state = move->state, character->is_merged = passes_a_character(world, move);
    }
}
