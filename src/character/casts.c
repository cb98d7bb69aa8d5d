/* What a character can meet, and where. */
#include "character/obstacle.h"

/* Skins past the end of a motion, so that a flat approach is seen before it eats the skin: down to 3/4 / 32 radians. */
#define LOOK_AHEAD 32

typedef struct {
    const p2_mover_t *mover;
    const p2_hull_t *probe;
    p2_vec2_t motion;
    uint32_t see;
    bool casting;
    p2_mover_hit_t best;
} query_t;

/* Ties go by index, since the order of visits depends on the broad phase. */
static bool comes_first(const p2_impact_t *impact, p2_part_t part, const p2_mover_hit_t *best) {
    if (!best->found) return true;
    if (impact->fraction != best->fraction) return impact->fraction < best->fraction;
    if (impact->separation.distance != best->separation.distance)
        return impact->separation.distance < best->separation.distance;
    return p2_part_before(part, best->part);
}

static bool cast_at(const query_t *query, const p2_obstacle_t *obstacle, p2_impact_t *impact) {
    p2_vec2_t motion = query->motion;
    if (query->see & P2_SEE_MOTION) motion = p2_sub(motion, p2_obstacle_shift(obstacle, p2_hull_middle(query->probe)));
    p2_hull_t grown;
    p2_hull_place(&grown, query->probe, (p2_frame_t){{0, 0}, {1, 0}});
    grown.radius += query->mover->margin;
    if (!p2_cast(&grown, motion, 1, &obstacle->hull, impact)) return false;
    if (impact->separation.distance >= 0) return true;
    /* What is already this near stops only a motion into it, by more than the error of a normal. That of a
     * dynamic body is larger, but must not let it work its way in. */
    bool may_lean =
        obstacle->collider->traits & P2_COLLIDER_DYNAMIC && impact->separation.distance > -query->mover->skin;
    float min_cosine = may_lean ? P2_LEANING : 1e-3f;
    return -p2_dot(motion, impact->separation.normal) > min_cosine * p2_norm(motion);
}

/* One with no mass gives way to another as far as that has come at it, as when a wall sweeps both along. One with a
 * mass only takes back what its own ground has carried it by. */
static bool is_pressing(const p2_mover_t *mover, const p2_obstacle_t *obstacle, p2_separation_t *separation) {
    if (!(obstacle->body->state & P2_IS_CHARACTER) || p2_mover_can_stand(mover, separation->normal)) return true;
    float approach = p2_dot(p2_sub(p2_scale(obstacle->body->velocity, mover->dt), mover->at), separation->normal);
    if (mover->world->bodies.all.at[mover->body].state & P2_IS_DYNAMIC)
        approach = p2_min(approach, -p2_dot(mover->at, separation->normal));
    separation->distance = p2_max(separation->distance, mover->skin - approach);
    return approach > 0;
}

static void consider(void *context, const p2_obstacle_t *obstacle) {
    query_t *query = context;
    p2_part_t part = obstacle->part;
    if (obstacle->is_merged) return;
    p2_impact_t impact = {.fraction = 0};
    if (!query->casting) impact.separation = p2_separation(query->probe, &obstacle->hull);
    if (query->casting ? !cast_at(query, obstacle, &impact) : impact.separation.distance >= query->mover->skin) return;
    if (query->see & P2_SEE_PRESSING && !is_pressing(query->mover, obstacle, &impact.separation)) return;
    if (query->see & P2_SEE_MOTION && obstacle->collider->traits & P2_COLLIDER_DYNAMIC &&
        !p2_is_lift(query->mover, obstacle, impact.separation.normal))
        return;
    if (!comes_first(&impact, part, &query->best) ||
        !p2_obstacle_holds(query->mover, obstacle, query->probe, query->see, impact.separation.normal))
        return;
    query->best = (p2_mover_hit_t){.found = true,
                                   .on_face = p2_has_face(&obstacle->hull, impact.separation.normal),
                                   .part = part,
                                   .body = obstacle->collider->body,
                                   .traits = obstacle->collider->traits,
                                   .fraction = impact.fraction,
                                   .separation = impact.separation,
                                   .shift = p2_surface_shift(query->mover, obstacle, impact.separation)};
}

static p2_mover_hit_t run(query_t query) {
    p2_bounds_t bounds = p2_bounds_swept(p2_hull_bounds(query.probe, query.mover->origin), query.motion);
    p2_visit_obstacles(query.mover, p2_bounds_grown(bounds, query.mover->skin), query.see, consider, &query);
    return query.best;
}

p2_mover_hit_t p2_mover_cast(const p2_mover_t *mover, const p2_hull_t *probe, p2_vec2_t motion, uint32_t see) {
    return run((query_t){mover, probe, motion, see, .casting = true});
}

p2_mover_hit_t p2_mover_nearest(const p2_mover_t *mover, const p2_hull_t *probe, uint32_t see) {
    return run((query_t){mover, probe, .see = see});
}

p2_mover_hit_t p2_mover_advance(p2_mover_t *mover, p2_vec2_t motion, uint32_t see) {
    const p2_mover_hit_t nothing = {.fraction = 1};
    float length = p2_norm(motion), reach = length + LOOK_AHEAD * mover->skin;
    /* A motion this short would not show, and has no reliable direction. */
    if (length < 1e-5f * mover->skin) return nothing;
    p2_vec2_t direction = p2_vec2(motion.x / length, motion.y / length);
    p2_hull_t hull;
    p2_mover_hull(mover, mover->at, &hull);
    p2_mover_hit_t met = p2_mover_cast(mover, &hull, p2_scale(direction, reach), see);
    float closing = p2_max(-p2_dot(direction, met.separation.normal), 1e-6f);
    float room = met.fraction * reach - (mover->skin - mover->margin) / closing;
    if (met.found && room < length) met.fraction = p2_max(room, 0) / length;
    else met = nothing;
    mover->at = p2_mul_add(mover->at, motion, met.fraction);
    return met;
}
