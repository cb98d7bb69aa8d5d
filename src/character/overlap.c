/* How a character is moved by what is around it, before it moves of its own accord. */
#include "character/mover.h"

/* Each round costs a query. Too few leave a motion cut short, or an overlap for the next step. */
enum { MAX_SLIDES = 3, MAX_PUSHERS = 3, MAX_NUDGES = 8 };
/* Directions are an eighth of a turn apart. Rings grow by sqrt(2), from an eighth of its size to 8 times it. */
enum { DIRECTIONS = 8, RINGS = 13 };

void p2_mover_shove(p2_mover_t *mover, p2_vec2_t motion) {
    for (int i = 0; i < MAX_SLIDES; i++) {
        p2_mover_hit_t met = p2_mover_advance(mover, motion, P2_SEE_STATIC);
        if (!met.found) return;
        p2_vec2_t along = p2_perp(met.separation.normal);
        motion = p2_scale(along, p2_dot(motion, along) * (1 - met.fraction));
    }
}

/* Ground pushes straight up, or a character at rest would creep down slopes; but by at most twice the depth, which is
 * at 60 degrees. */
static p2_vec2_t way_out(const p2_mover_t *mover, p2_vec2_t normal, float depth) {
    if (!p2_mover_can_stand(mover, normal)) return p2_scale(normal, depth);
    return p2_scale(mover->up, depth / p2_max(p2_dot(normal, mover->up), 0.5f));
}

p2_mover_hit_t p2_mover_give_way(p2_mover_t *mover) {
    p2_mover_hit_t last = {.found = false};
    for (int i = 0; i < MAX_PUSHERS; i++) {
        p2_mover_hit_t met =
            p2_mover_cast(mover, &mover->hull, mover->at, P2_SEE_KINEMATIC | P2_SEE_DYNAMIC | P2_SEE_MOTION);
        if (!met.found) break;
        float closing = p2_dot(p2_sub(met.shift, mover->at), met.separation.normal);
        float depth = closing * (1 - met.fraction) + mover->skin - mover->margin;
        p2_mover_shove(mover, way_out(mover, met.separation.normal, depth));
        last = met;
    }
    return last;
}

/* Keeps `offset` if it is the shortest way yet to a place that is clear of the level. */
static void try_escape(const p2_mover_t *mover, p2_vec2_t offset, p2_vec2_t *best) {
    p2_mover_t trial = *mover;
    p2_hull_t hull;
    trial.at = p2_add(mover->at, offset);
    p2_mover_hull(mover, trial.at, &hull);
    p2_mover_hit_t nearest = p2_mover_nearest(mover, &hull, P2_SEE_STATIC | P2_SEE_BACKS);
    if (nearest.found && nearest.separation.distance < 0) return;
    p2_mover_hit_t back = p2_mover_advance(&trial, p2_neg(offset), P2_SEE_STATIC | P2_SEE_BACKS);
    if (back.found) offset = p2_sub(trial.at, mover->at);
    if (p2_is_zero(*best) || p2_norm(offset) < p2_norm(*best) - mover->margin) *best = offset;
}

/* The shortest way out of one tile usually leads into the next, so rings of places are tried, from the nearest. */
static bool escape(p2_mover_t *mover, p2_separation_t deepest) {
    const p2_rot_t eighth_turn = {0.70710678f, 0.70710678f};
    p2_vec2_t best = {0, 0}, first = p2_is_zero(mover->up) ? p2_vec2(0, 1) : mover->up;
    try_escape(mover, p2_scale(deepest.normal, mover->skin - deepest.distance), &best);
    float radius = mover->size / 8;
    for (int ring = 0; ring < RINGS; ring++) {
        p2_vec2_t offset = p2_scale(first, radius);
        for (int i = 0; i < DIRECTIONS; i++) {
            try_escape(mover, offset, &best);
            offset = p2_rotate(eighth_turn, offset);
        }
        if (!p2_is_zero(best) && p2_norm(best) <= radius) break;
        radius *= eighth_turn.c * 2;
    }
    mover->at = p2_add(mover->at, best), mover->escaped = p2_add(mover->escaped, best);
    return !p2_is_zero(best);
}

/* Dynamic bodies are left to the solver, or one that leant on a character would push it along. A tenth of the skin may
 * stay lost, so that rounding moves nothing. Over three skins deep in the level, the nearest face may be an internal
 * edge, so it searches for a way out. */
void p2_mover_depenetrate(p2_mover_t *mover) {
    p2_vec2_t last_normal = {0, 0};
    for (int i = 0; i < MAX_NUDGES; i++) {
        p2_hull_t hull;
        p2_mover_hull(mover, mover->at, &hull);
        p2_mover_hit_t nearest = p2_mover_nearest(mover, &hull, P2_SEE_STATIC | P2_SEE_KINEMATIC | P2_SEE_PRESSING);
        float depth = mover->skin - nearest.separation.distance;
        if (!nearest.found || depth < 0.1f * mover->skin) return;
        /* Between surfaces within 8 degrees of opposite, it shares the room out. */
        bool squeezed = p2_dot(nearest.separation.normal, last_normal) < -0.99f;
        p2_vec2_t nudge = way_out(mover, nearest.separation.normal, squeezed ? depth / 2 : depth);
        if (nearest.traits & P2_COLLIDER_MOBILE) p2_mover_shove(mover, nudge);
        else if (depth < 3 * mover->skin) mover->at = p2_add(mover->at, nudge);
        else if (!escape(mover, nearest.separation)) return;
        if (squeezed) return;
        last_normal = nearest.separation.normal;
    }
}
