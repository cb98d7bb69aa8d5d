#include "character/obstacle.h"

#include "body/search.h"
#include "character/loose.h"

/* Null if the body is no character. */
static const p2_character_move_t *move_of(const p2_mover_t *mover, uint32_t body) {
    uint32_t character = mover->world->bodies.details.at[body].character;
    return character == P2_NONE ? NULL : &mover->moves[character];
}

static const p2_character_t *character_of(const p2_mover_t *mover, uint32_t body) {
    return p2_character_of(&mover->world->characters, &mover->world->bodies, body);
}

bool p2_is_rider(const p2_mover_t *mover, uint32_t body) {
    return move_of(mover, body) &&
           character_of(mover, body)->state.ground_body.bits == p2_body_id_of(&mover->world->bodies, mover->body).bits;
}

/* A character that has yet to move will get clear of this one, as a dynamic body will. */
static uint32_t kind_of(const p2_mover_t *mover, const p2_collider_t *collider) {
    if (!(collider->traits & P2_COLLIDER_MOBILE)) return P2_SEE_STATIC;
    const p2_character_move_t *move = move_of(mover, collider->body);
    bool yields = collider->traits & P2_COLLIDER_DYNAMIC || (move && !move->has_moved);
    return yields && collider->body != mover->carrier ? P2_SEE_DYNAMIC : P2_SEE_KINEMATIC;
}

/* A rider is lifted as far as it has headroom, and is in the way only from there. */
static bool is_seen(const p2_mover_t *mover, uint32_t index, uint32_t see) {
    const p2_world_t *world = mover->world;
    const p2_collider_t *collider = &world->shapes.colliders.at[index];
    const p2_character_move_t *move = move_of(mover, collider->body);
    if (collider->body == mover->body || collider->traits & P2_COLLIDER_SENSOR) return false;
    if (see & P2_SEE_MOTION && (collider->body == mover->carrier || move)) return false;
    if (p2_is_rider(mover, collider->body) && (move->headroom == P2_HUGE || !mover->ahead || see & P2_SEE_PRESSING))
        return false;
    uint32_t kind = see & P2_SEE_PRESSING && move && !(collider->traits & P2_COLLIDER_DYNAMIC)
                        ? P2_SEE_KINEMATIC
                        : kind_of(mover, collider);
    return see & kind && p2_filters_pass(mover->shape, &world->shapes.all.at[collider->shape]) &&
           !p2_joints_filter_collision(&world->joints, &world->bodies, mover->body, collider->body) &&
           p2_ask_filter(&world->rules, mover->shape->first_collider, index);
}

/* Where a character with no mass will walk is not known until it has. */
static void predict(const p2_mover_t *mover, p2_obstacle_t *obstacle) {
    const p2_body_t *body = obstacle->body;
    uint32_t index = obstacle->collider->body;
    const p2_character_move_t *move = move_of(mover, index);
    bool is_unknown = move && !move->has_moved && !(body->state & P2_IS_DYNAMIC);
    obstacle->center = p2_point_sub(p2_center_of(&mover->world->scene, index), mover->origin);
    obstacle->travel =
        p2_scale(is_unknown ? character_of(mover, index)->state.ground_velocity : body->velocity, mover->dt);
    if (move && move->has_moved) obstacle->travel = p2_add(obstacle->travel, move->escaped);
    if (p2_is_rider(mover, index)) obstacle->travel = p2_scale(mover->up, move->headroom);
    obstacle->turn =
        body->angular_velocity != 0 ? p2_rotation_by(body->angular_velocity * mover->dt) : (p2_rot_t){1, 0};
}

p2_vec2_t p2_obstacle_shift(const p2_obstacle_t *obstacle, p2_vec2_t point) {
    p2_vec2_t r = p2_sub(point, obstacle->center);
    return p2_add(obstacle->travel, p2_sub(p2_rotate(obstacle->turn, r), r));
}

p2_vec2_t p2_surface_shift(const p2_mover_t *mover, const p2_obstacle_t *obstacle, p2_separation_t at) {
    p2_vec2_t r = p2_scale(at.normal, obstacle->hull.radius);
    return p2_mul_add(p2_obstacle_shift(obstacle, p2_sub(at.point, r)), p2_perp(r),
                      obstacle->body->angular_velocity * mover->dt);
}

float p2_one_way_tolerance(const p2_mover_t *mover, uint32_t body) {
    return mover->skin + fabsf(mover->world->bodies.all.at[body].angular_velocity) * mover->dt * mover->size;
}

static bool has_entered(const p2_mover_t *mover, const p2_hull_t *probe, const p2_obstacle_t *obstacle) {
    return p2_separation(probe, &obstacle->hull).distance < -p2_one_way_tolerance(mover, obstacle->collider->body);
}

static bool holds_middle_of(const p2_hull_t *hull, const p2_hull_t *other) {
    p2_hull_t middle;
    p2_hull_set_circle(&middle, p2_hull_middle(other), 0);
    return p2_separation(&middle, hull).distance < 0;
}

/* Two that were put inside each other pass through until they are quite apart. */
static bool is_merged(const p2_mover_t *mover, const p2_obstacle_t *other) {
    if (character_of(mover, mover->body)->is_merged && character_of(mover, other->collider->body)->is_merged)
        return p2_separation(&mover->hull, &other->hull).distance < 0;
    return holds_middle_of(&other->hull, &mover->hull) || holds_middle_of(&mover->hull, &other->hull);
}

bool p2_is_lift(const p2_mover_t *mover, const p2_obstacle_t *obstacle, p2_vec2_t normal) {
    return !(mover->world->bodies.all.at[mover->body].state & P2_IS_DYNAMIC) && p2_mover_can_stand(mover, normal) &&
           2 * obstacle->body->max_extent > mover->size;
}

static void place(const p2_mover_t *mover, p2_part_t part, p2_obstacle_t *obstacle) {
    const p2_world_t *world = mover->world;
    const p2_collider_t *collider = &world->shapes.colliders.at[p2_part_collider(&world->shapes, part)];
    obstacle->part = part, obstacle->collider = collider, obstacle->body = &world->bodies.all.at[collider->body];
    predict(mover, obstacle);
    p2_hull_of(&world->scene, part, mover->origin, &obstacle->hull);
    obstacle->is_merged = (obstacle->body->state & P2_IS_CHARACTER) && is_merged(mover, obstacle);
    obstacle->was_entered = obstacle->strikes = obstacle->is_missile = false;
    if (!mover->ahead || !(collider->traits & P2_COLLIDER_MOBILE)) return;
    obstacle->was_entered = collider->traits & P2_COLLIDER_ONE_WAY && has_entered(mover, &mover->hull, obstacle);
    if (collider->traits & P2_COLLIDER_DYNAMIC && collider->body != mover->carrier)
        p2_predict_loose_body(mover, obstacle);
    p2_hull_place(&obstacle->hull, &obstacle->hull,
                  (p2_frame_t){p2_obstacle_shift(obstacle, p2_vec2(0, 0)), obstacle->turn});
    obstacle->center = p2_add(obstacle->center, obstacle->travel);
}

typedef struct {
    const p2_mover_t *mover;
    uint32_t see;
    p2_obstacle_fn *visit;
    void *context;
} visitor_t;

static bool accept(void *context, uint32_t collider) {
    const visitor_t *visitor = context;
    return is_seen(visitor->mover, collider, visitor->see);
}

static bool visit_part(void *context, p2_part_t part) {
    const visitor_t *visitor = context;
    p2_obstacle_t obstacle;
    place(visitor->mover, part, &obstacle);
    if (!obstacle.is_missile) visitor->visit(visitor->context, &obstacle);
    return true;
}

/* Moving things have their proxies where the step found them, so the search for those reaches back to there. */
void p2_visit_obstacles(const p2_mover_t *mover, p2_bounds_t bounds, uint32_t see, p2_obstacle_fn *visit,
                        void *context) {
    p2_search_t search = {
        &mover->world->scene, P2_IN_STATIC, accept, visit_part, &(visitor_t){mover, see, visit, context}, 1, NULL};
    if (see & P2_SEE_STATIC) p2_search_bounds(&search, bounds);
    search.where = P2_IN_MOBILE;
    if (see & (P2_SEE_KINEMATIC | P2_SEE_DYNAMIC))
        p2_search_bounds(&search, p2_bounds_grown(p2_bounds_swept(bounds, p2_neg(mover->at)), mover->size));
}

/* Nothing is remembered about one-way pieces: one holds unless the probe is already in it. While it is in any, the
 * corners of others do not count, since those are the internal edges of the platform that it is passing through. */
bool p2_obstacle_holds(const p2_mover_t *mover, const p2_obstacle_t *obstacle, const p2_hull_t *probe, uint32_t see,
                       p2_vec2_t normal) {
    const p2_vec2_t *ends = obstacle->hull.points;
    if (obstacle->collider->traits & P2_COLLIDER_ONE_SIDED && !(see & P2_SEE_BACKS) &&
        p2_cross(p2_sub(ends[1], ends[0]), p2_sub(p2_hull_middle(probe), ends[0])) < 0)
        return false;
    bool wants_entered = see & P2_SEE_ENTERED;
    if (!(obstacle->collider->traits & P2_COLLIDER_ONE_WAY)) return !wants_entered;
    if (see & P2_SEE_NO_ONE_WAY) return false;
    bool entered = obstacle->was_entered || has_entered(mover, probe, obstacle);
    if (entered || wants_entered) return entered && wants_entered;
    if (!p2_is_solid_toward(p2_part_sidedness(&mover->world->shapes, obstacle->part, obstacle->body->rotation), normal))
        return false;
    return !mover->passing || p2_has_face(&obstacle->hull, normal);
}
