/* What a character can meet, and where. */
#include "body/search.h"
#include "character/mover.h"

#define LOOK_AHEAD 8 /* skins past the end of a motion, so that a slow approach is seen before it eats the skin */

typedef struct {
    const p2_mover_t *mover;
    const p2_hull_t *probe;
    p2_vec2_t motion;
    uint32_t see;
    bool casting;
    p2_encounter_t best;
} query_t;

typedef struct {
    p2_part_t part;
    const p2_collider_t *collider;
    const p2_body_t *body;
    p2_vec2_t center, travel; /* of the body's centre of mass */
    p2_rot_t turn;
    bool was_entered; /* before it was moved ahead */
    p2_hull_t hull;
} obstacle_t;

static bool has_face(const p2_hull_t *hull, p2_vec2_t normal) {
    for (uint32_t i = 0; hull->count > 1 && i < hull->count; i++)
        if (p2_dot(p2_outward(hull->points[i], hull->points[p2_after(i, hull->count)]), normal) > 0.99999f) return true;
    return false;
}

static bool is_character(const p2_mover_t *mover, uint32_t body) {
    return mover->world->bodies.all.at[body].state & P2_IS_CHARACTER;
}

static bool rides(const p2_mover_t *mover, uint32_t body) {
    const p2_world_t *world = mover->world;
    const p2_character_t *other = &world->characters.at[world->bodies.details.at[body].character];
    return other->state.ground_body.bits == p2_body_id_of(&world->bodies, mover->body).bits;
}

/* A character that has yet to move, or that stands on this one, will get clear of it as a dynamic body will. */
static uint32_t kind_of(const p2_mover_t *mover, const p2_collider_t *collider) {
    if (!(collider->traits & P2_COLLIDER_MOBILE)) return P2_SEE_STATIC;
    bool yields =
        collider->traits & P2_COLLIDER_DYNAMIC ||
        (is_character(mover, collider->body) && (collider->body > mover->body || rides(mover, collider->body)));
    return yields && collider->body != mover->carrier ? P2_SEE_DYNAMIC : P2_SEE_KINEMATIC;
}

static void predict(const p2_mover_t *mover, obstacle_t *obstacle) {
    const p2_body_t *body = obstacle->body;
    obstacle->center = p2_point_sub(p2_center_of(&mover->world->scene, obstacle->collider->body), mover->origin);
    obstacle->travel = p2_scale(body->velocity, mover->dt);
    obstacle->turn =
        body->angular_velocity != 0 ? p2_rotation_by(body->angular_velocity * mover->dt) : (p2_rot_t){1, 0};
}

static p2_vec2_t shift_at(const obstacle_t *obstacle, p2_vec2_t point) {
    p2_vec2_t r = p2_sub(point, obstacle->center);
    return p2_add(obstacle->travel, p2_sub(p2_rotate(obstacle->turn, r), r));
}

float p2_mover_grace(const p2_mover_t *mover, uint32_t body) {
    return mover->skin + fabsf(mover->world->bodies.all.at[body].angular_velocity) * mover->dt * mover->size;
}

static bool has_entered(const p2_mover_t *mover, const p2_hull_t *probe, const obstacle_t *obstacle) {
    return p2_separation(probe, &obstacle->hull).distance < -p2_mover_grace(mover, obstacle->collider->body);
}

static void place(const p2_mover_t *mover, p2_part_t part, obstacle_t *obstacle) {
    const p2_world_t *world = mover->world;
    obstacle->part = part;
    obstacle->was_entered = false;
    obstacle->collider = &world->shapes.colliders.at[p2_part_collider(&world->shapes, part)];
    obstacle->body = &world->bodies.all.at[obstacle->collider->body];
    predict(mover, obstacle);
    p2_hull_of(&world->scene, part, mover->origin, &obstacle->hull);
    if (!mover->ahead || kind_of(mover, obstacle->collider) != P2_SEE_KINEMATIC) return;
    obstacle->was_entered =
        obstacle->collider->traits & P2_COLLIDER_ONE_WAY && has_entered(mover, &mover->hull, obstacle);
    p2_hull_place(&obstacle->hull, &obstacle->hull, (p2_frame_t){shift_at(obstacle, p2_vec2(0, 0)), obstacle->turn});
    obstacle->center = p2_add(obstacle->center, obstacle->travel);
}

static bool is_behind_chain(const query_t *query, const obstacle_t *obstacle) {
    const p2_vec2_t *ends = obstacle->hull.points;
    return obstacle->collider->traits & P2_COLLIDER_ONE_SIDED && !(query->see & P2_SEE_BACKS) &&
           p2_cross(p2_sub(ends[1], ends[0]), p2_sub(p2_hull_middle(query->probe), ends[0])) < 0;
}

/* Nothing is remembered about one-way pieces: one holds unless the probe is already in it. While it is in any, the
 * corners of others do not count, since those are the internal edges of the platform that it is passing through. */
static bool holds(const query_t *query, const obstacle_t *obstacle, p2_vec2_t normal) {
    const p2_mover_t *mover = query->mover;
    bool wants_entered = query->see & P2_SEE_ENTERED;
    if (!(obstacle->collider->traits & P2_COLLIDER_ONE_WAY)) return !wants_entered;
    if (query->see & P2_SEE_NO_ONE_WAY) return false;
    bool entered = obstacle->was_entered || has_entered(mover, query->probe, obstacle);
    if (entered || wants_entered) return entered && wants_entered;
    if (!p2_is_solid_toward(p2_part_sidedness(&mover->world->shapes, obstacle->part, obstacle->body->rotation), normal))
        return false;
    return !mover->passing || has_face(&obstacle->hull, normal);
}

/* Ties go by index, since the order of visits depends on the broad phase. */
static bool comes_first(const p2_impact_t *impact, p2_part_t part, const p2_encounter_t *best) {
    if (!best->found) return true;
    if (impact->fraction != best->fraction) return impact->fraction < best->fraction;
    if (impact->separation.distance != best->separation.distance)
        return impact->separation.distance < best->separation.distance;
    return p2_part_before(part, best->part);
}

static bool cast_at(const query_t *query, const obstacle_t *obstacle, p2_impact_t *impact) {
    p2_vec2_t motion = query->motion;
    if (query->see & P2_SEE_MOTION) motion = p2_sub(motion, shift_at(obstacle, p2_hull_middle(query->probe)));
    p2_hull_t grown;
    p2_hull_place(&grown, query->probe, (p2_frame_t){{0, 0}, {1, 0}});
    grown.radius += query->mover->margin;
    if (!p2_cast(&grown, motion, 1, &obstacle->hull, impact)) return false;
    if (impact->separation.distance >= 0) return true;
    /* What is already this near stops only a motion into it. A crate that leans on a character is never quite square.
     */
    float min_cosine = obstacle->collider->traits & P2_COLLIDER_DYNAMIC ? 0.1f : 1e-3f;
    return -p2_dot(motion, impact->separation.normal) > min_cosine * p2_norm(motion);
}

static void consider(query_t *query, p2_part_t part) {
    obstacle_t obstacle;
    place(query->mover, part, &obstacle);
    if (is_behind_chain(query, &obstacle)) return;
    p2_impact_t impact = {.fraction = 0};
    if (!query->casting) impact.separation = p2_separation(query->probe, &obstacle.hull);
    if (query->casting ? !cast_at(query, &obstacle, &impact) : impact.separation.distance >= query->mover->skin) return;
    if (!comes_first(&impact, part, &query->best) || !holds(query, &obstacle, impact.separation.normal)) return;
    query->best = (p2_encounter_t){.found = true,
                                   .on_face = has_face(&obstacle.hull, impact.separation.normal),
                                   .part = part,
                                   .body = obstacle.collider->body,
                                   .traits = obstacle.collider->traits,
                                   .fraction = impact.fraction,
                                   .separation = impact.separation,
                                   .shift = shift_at(&obstacle, impact.separation.point)};
}

static bool visit(void *context, p2_part_t part) {
    consider(context, part);
    return true;
}

static bool accept(void *context, uint32_t index) {
    const query_t *query = context;
    const p2_mover_t *mover = query->mover;
    const p2_collider_t *collider = &mover->world->shapes.colliders.at[index];
    if (collider->body == mover->body || collider->traits & P2_COLLIDER_SENSOR) return false;
    if (query->see & P2_SEE_MOTION && (collider->body == mover->carrier || is_character(mover, collider->body)))
        return false;
    return query->see & kind_of(mover, collider) &&
           p2_filters_pass(mover->shape, &mover->world->shapes.all.at[collider->shape]) &&
           p2_ask_filter(&mover->world->rules, mover->shape->first_collider, index);
}

/* Moving things have their proxies where the step found them, so the search for those reaches back to there. */
static p2_encounter_t run(query_t query) {
    const p2_mover_t *mover = query.mover;
    p2_bounds_t bounds = p2_bounds_swept(p2_hull_bounds(query.probe, mover->origin), query.motion);
    p2_search_t search = {&mover->world->scene, P2_IN_STATIC, accept, visit, &query, 1};
    if (query.see & P2_SEE_STATIC) p2_search_bounds(&search, p2_bounds_grown(bounds, mover->skin));
    search.where = P2_IN_MOBILE;
    if (query.see & (P2_SEE_KINEMATIC | P2_SEE_DYNAMIC))
        p2_search_bounds(&search,
                         p2_bounds_grown(p2_bounds_swept(bounds, p2_neg(mover->at)), mover->size + mover->skin));
    return query.best;
}

p2_encounter_t p2_mover_cast(const p2_mover_t *mover, const p2_hull_t *probe, p2_vec2_t motion, uint32_t see) {
    return run((query_t){mover, probe, motion, see, .casting = true});
}

p2_encounter_t p2_mover_nearest(const p2_mover_t *mover, const p2_hull_t *probe, uint32_t see) {
    return run((query_t){mover, probe, .see = see});
}

p2_encounter_t p2_mover_advance(p2_mover_t *mover, p2_vec2_t motion, uint32_t see) {
    const p2_encounter_t nothing = {.fraction = 1};
    float length = p2_norm(motion), reach = length + LOOK_AHEAD * mover->skin;
    if (length < 1e-5f * mover->skin) return nothing;
    p2_vec2_t direction = p2_vec2(motion.x / length, motion.y / length);
    p2_hull_t hull;
    p2_mover_hull(mover, mover->at, &hull);
    p2_encounter_t met = p2_mover_cast(mover, &hull, p2_scale(direction, reach), see);
    float closing = p2_max(-p2_dot(direction, met.separation.normal), 1e-6f);
    float room = met.fraction * reach - (mover->skin - mover->margin) / closing;
    if (met.found && room < length) met.fraction = p2_max(room, 0) / length;
    else met = nothing;
    mover->at = p2_mul_add(mover->at, motion, met.fraction);
    return met;
}
