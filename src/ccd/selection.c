/* Which seeds the loop takes, the soonest first. It is some twenty times dearer than the solver for a body with
 * contacts, so it takes a mild seed only if few bodies come with it. The solver and the backstop see to the others. */
#include "ccd/loop.h"

/* Of a guest's mass. The loop treats a guest as a free body, which is wrong by about the striker's share of the two
 * masses. */
#define LIGHT 0.25f

static bool may_take(p2_toi_loop_t *loop, uint32_t body, uint32_t kind) {
    const p2_toi_island_t *island = p2_toi_island(loop, body);
    if ((kind & P2_SEED_MILD) && island && !loop->slots[body] &&
        (island->is_pile || island->loaded_count + island->joint_count > P2_TOI_MAX_LOADED ||
         p2_is_in_crowd(loop, body)))
        return false;
    return p2_can_take(loop, body);
}

static bool meets_in_step(p2_toi_loop_t *loop, const p2_pair_t *pair) {
    p2_swept_pair_t swept;
    p2_sweep_pair(loop, p2_pair_key(pair), p2_center_of(loop->scene, pair->body_a), &swept);
    return p2_first_impact(&swept, 0, loop->dt, p2_slop_for(loop, pair)).time < loop->dt;
}

static bool has_one_constraint(const p2_toi_loop_t *loop, uint32_t body) {
    return loop->degrees[p2_awake_index(loop->in.graph->bodies.map, body)] < 2;
}

/* A body whose first impact is with a pile, and that is heavy enough to move it, becomes part of the pile. So does
 * one that the pile comes to, at a mild speed: it may be a support, and the solver would not see it. */
static bool joins_pile(p2_toi_loop_t *loop, uint32_t striker, uint32_t struck, uint32_t kind) {
    const p2_body_details_t *details = loop->scene->bodies->details.at;
    p2_toi_island_t *island = p2_toi_island(loop, striker);
    bool joins = details[striker].mass * (float)(island ? island->body_count : 1) > LIGHT * details[struck].mass;
    joins |= (kind & P2_SEED_MILD) &&
             p2_norm(p2_body_at(loop->scene, striker)->velocity) < p2_norm(p2_body_at(loop->scene, struck)->velocity);
    if (joins && island) island->is_pile = true;
    return joins;
}

static void take_pair(p2_toi_loop_t *loop, const p2_pair_t *pair, uint32_t kind) {
    uint32_t a = pair->body_a, b = pair->body_b;
    bool has_b = pair->flags & P2_PAIR_B_DYNAMIC;
    if (p2_toi_has_taken(loop, a) || (has_b && p2_toi_has_taken(loop, b))) return;
    bool takes_a = may_take(loop, a, kind), takes_b = has_b && may_take(loop, b, kind);
    if (!(takes_a || takes_b) || ((kind & P2_SEED_IN_DOUBT) && !meets_in_step(loop, pair))) return;
    if (has_b && takes_a != takes_b && joins_pile(loop, takes_a ? a : b, takes_a ? b : a, kind)) return;
    if (takes_a) p2_take(loop, a, 0);
    if (takes_b) p2_take(loop, b, 0);
}

static bool is_lone_bounce(p2_toi_loop_t *loop, uint32_t index, float time, float change) {
    const p2_pair_t *pair = &loop->in.contacts->pairs.at[index];
    return has_one_constraint(loop, pair->body_a) &&
           (!(pair->flags & P2_PAIR_B_DYNAMIC) || has_one_constraint(loop, pair->body_b)) &&
           !p2_bounces_into_another(loop, index, time, change);
}

static void take_seed(p2_toi_loop_t *loop, p2_keyed_t seed) {
    float time, speed;
    memcpy(&time, &seed.first, sizeof time), memcpy(&speed, &seed.value, sizeof speed);
    uint32_t kind = seed.second, index = seed.third;
    if (kind & P2_SEED_FLUNG) {
        if (loop->slots[index] || p2_is_in_pile(loop, index)) return;
        if ((speed == 0 || p2_has_anything_in_reach(loop, index, speed)) && may_take(loop, index, kind))
            p2_take(loop, index, 0);
    } else if (!(kind & P2_SEED_BOUNCE) || !is_lone_bounce(loop, index, time, speed))
        take_pair(loop, &loop->in.contacts->pairs.at[index], kind);
}

/* In a world with a large pile most seeds are within it, and would be sorted for nothing. */
static void drop_seeds_within_piles(p2_toi_loop_t *loop) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < loop->seeds.count; i++) {
        p2_keyed_t seed = loop->seeds.at[kept] = loop->seeds.at[i];
        const p2_pair_t *pair = seed.second & P2_SEED_FLUNG ? NULL : &loop->in.contacts->pairs.at[seed.third];
        kept += !pair || !p2_is_in_pile(loop, pair->body_a) ||
                ((pair->flags & P2_PAIR_B_DYNAMIC) && !p2_is_in_pile(loop, pair->body_b));
    }
    loop->seeds.count = kept;
}

static void take_seeds(p2_toi_loop_t *loop) {
    drop_seeds_within_piles(loop);
    uint32_t count = loop->seeds.count;
    p2_keyed_t *spare = P2_TAKE(loop->scratch, p2_keyed_t, count);
    loop->slots = P2_TAKE_ZEROED(loop->arena, uint32_t, loop->scene->bodies->all.count);
    if (p2_toi_failed(loop)) return;
    const p2_keyed_t *seeds = p2_sort(loop->seeds.at, spare, count);
    for (uint32_t i = 0; i < count && !p2_toi_failed(loop); i++) take_seed(loop, seeds[i]);
}

void p2_select_fast_bodies(p2_toi_loop_t *loop) {
    p2_arena_t mark = *loop->scratch;
    p2_bits_t impacts = p2_bits_empty(loop->in.contacts->constraints.count, loop->scratch);
    if (p2_toi_failed(loop)) return;
    p2_find_seeds(loop, &impacts);
    if (loop->seeds.count && p2_find_piles(loop, &impacts)) take_seeds(loop);
    p2_arena_rewind(loop->scratch, &mark);
}
