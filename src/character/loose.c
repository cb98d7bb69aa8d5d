#include "character/loose.h"

#include "body/search.h"

typedef struct {
    const p2_mover_t *mover;
    const p2_obstacle_t *obstacle;
    p2_vec2_t normal; /* toward the character */
    bool is_open;     /* nothing else is near it */
    float backing;    /* how far something near it, that it cannot stop, comes along the normal */
} surroundings_t;

static bool is_third_solid(void *context, uint32_t other) {
    const surroundings_t *around = context;
    const p2_world_t *world = around->mover->world;
    const p2_collider_t *collider = p2_collider_at(&world->scene, other);
    return !(collider->traits & P2_COLLIDER_SENSOR) && collider->body != around->mover->body &&
           p2_may_pair(&world->rules, around->obstacle->part.collider, other);
}

static bool note_if_near(void *context, p2_part_t part) {
    surroundings_t *around = context;
    const p2_mover_t *mover = around->mover;
    const p2_scene_t *scene = &mover->world->scene;
    p2_hull_t hull;
    p2_hull_of(scene, part, mover->origin, &hull);
    p2_separation_t gap = p2_separation(&around->obstacle->hull, &hull);
    if (gap.distance > P2_CHARACTER_REACH * mover->size) return true;
    around->is_open = false;
    const p2_body_t *body = p2_body_at(scene, p2_collider_at(scene, part.collider)->body);
    if (p2_dot(gap.normal, around->normal) > P2_LEANING && 2 * body->max_extent > mover->size)
        around->backing = p2_max(around->backing,
                                 p2_dot(p2_mul_add(p2_neg(mover->carried), body->velocity, mover->dt), around->normal) -
                                     gap.distance);
    return true;
}

static surroundings_t look_around(const p2_mover_t *mover, const p2_obstacle_t *obstacle, p2_vec2_t normal) {
    surroundings_t around = {mover, obstacle, normal, true, 0};
    p2_search_bounds(&(p2_search_t){&mover->world->scene, P2_IN_ALL, is_third_solid, note_if_near, &around, 1, NULL},
                     p2_bounds_grown(p2_hull_bounds(&obstacle->hull, mover->origin), P2_CHARACTER_REACH * mover->size));
    return around;
}

/* Small and unjointed, and it flies by or will bounce off. One that overlaps the character may be trapped. */
static bool may_be_missile(const p2_mover_t *mover, const p2_obstacle_t *obstacle, float distance) {
    const p2_body_t *body = obstacle->body;
    bool is_fast = p2_norm(p2_sub(obstacle->travel, mover->carried)) > body->thickness;
    bool bounces = obstacle->strikes && obstacle->collider->material.restitution > 0;
    bool is_loose = !(body->state & P2_IS_CHARACTER) &&
                    mover->world->bodies.details.at[obstacle->collider->body].first_joint == P2_NONE;
    return (is_fast || bounces) && is_loose && distance > -mover->margin && 2 * body->max_extent < mover->size;
}

/* One that comes at the character will be stopped by their contact, unless it is a lift or stands on one. A missile
 * must be in the open: cargo on a train is fast too, and a ball at a wall is trapped, and the character would crush
 * either. */
void p2_predict_loose_body(const p2_mover_t *mover, p2_obstacle_t *obstacle) {
    p2_separation_t start = p2_separation(&mover->hull, &obstacle->hull);
    if (p2_is_lift(mover, obstacle, start.normal)) return;
    float approach = p2_dot(p2_sub(p2_surface_shift(mover, obstacle, start), mover->carried), start.normal);
    obstacle->strikes = approach > p2_metres(&mover->world->scene, mover->world->def.bounce_threshold) * mover->dt;
    bool may_fly = may_be_missile(mover, obstacle, start.distance),
         may_rise = obstacle->strikes && p2_mover_can_stand(mover, start.normal);
    if (may_fly || may_rise) {
        surroundings_t around = look_around(mover, obstacle, start.normal);
        obstacle->is_missile = may_fly && around.is_open;
        if (may_rise) approach -= around.backing;
    }
    obstacle->travel = p2_mul_add(obstacle->travel, start.normal, -p2_max(approach, 0));
}
