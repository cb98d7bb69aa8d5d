#include "ccd/backstop_path.h"

#include "body/bounds.h"
#include "body/search.h"
#include "narrowphase/distance.h"
#include "solver/context.h"

/* The cosine between a surface's normal and a body's one free axis, under which the way out is ten times the depth. */
#define MIN_FREEDOM 0.1f

/* Two surfaces make a corner, and the rest let a body settle into a sharp one. Kinematic ones have the first half. */
enum { MAX_ROUNDS = 8 };

/* One body, measured from where the step has left its centre. */
typedef struct {
    const p2_backstop_t *backstop;
    const p2_contacts_t *contacts;
    const p2_scene_t *scene;
    uint32_t body;
    p2_point_t origin;
    p2_triple_t travel;
    uint32_t carrier; /* the body in whose frame the search is made, or P2_GROUND */
    /* The collider that is being followed. */
    uint32_t collider;
    p2_hull_t hull;
    p2_vec2_t start, end; /* of its middle */
    float skin;           /* the separation that the middle is put back at: half its depth in the collider */
    float min_skin;
    bool in_static, in_kinematic; /* it starts in a solid, and so is on its way out */
    uint32_t unseen;              /* the traits of colliders that are no surface in this round */
    /* The first impact of that middle. */
    float fraction, depth;
    p2_part_t part;
    p2_vec2_t normal, velocity; /* of the surface */
} path_t;

/* Where a surface that has moved meanwhile has taken the point. */
static p2_vec2_t carried(const path_t *path, uint32_t index, p2_vec2_t point) {
    const p2_body_t *body = p2_body_at(path->scene, index);
    if (p2_awake_index(path->backstop->awake->map, index) == P2_NONE) return point;
    p2_vec2_t center = p2_point_sub(p2_center_of(path->scene, index), path->origin);
    p2_vec2_t r = p2_sub(point, p2_sub(center, body->delta_position));
    return p2_add(center, p2_rotate(p2_rotation_by(body->delta_angle), r));
}

/* The reverse: where the step found what is now at the point. */
static p2_vec2_t carried_back(const path_t *path, uint32_t index, p2_vec2_t point) {
    const p2_body_t *body = p2_body_at(path->scene, index);
    if (p2_awake_index(path->backstop->awake->map, index) == P2_NONE) return point;
    p2_vec2_t center = p2_point_sub(p2_center_of(path->scene, index), path->origin);
    return p2_add(p2_sub(center, body->delta_position),
                  p2_rotate(p2_rotation_by(-body->delta_angle), p2_sub(point, center)));
}

static bool has_given_way(const path_t *path, uint32_t collider) {
    const p2_bits_t *broken = path->backstop->broken;
    return broken->count && p2_bits_has(broken, p2_collider_at(path->backstop->rules->scene, collider)->shape);
}

bool p2_is_wall_to(const p2_scene_t *scene, uint32_t large, uint32_t small) {
    const p2_body_details_t *details = scene->bodies->details.at;
    return p2_body_at(scene, large)->max_extent > P2_UNLIKE_MASSES * p2_body_at(scene, small)->max_extent &&
           details[large].mass > P2_UNLIKE_MASSES * details[small].mass &&
           !(p2_body_at(scene, small)->state & P2_IS_CHARACTER);
}

/* A character is no surface to be put back behind. It gives way to what comes up under it, so that would only tear a
 * plank out of its bridge. */
static bool accept(void *context, uint32_t other) {
    const path_t *path = context;
    const p2_collider_t *collider = p2_collider_at(path->scene, other);
    if (collider->traits & (path->unseen | P2_COLLIDER_SENSOR)) return false;
    return (!(collider->traits & P2_COLLIDER_DYNAMIC) || p2_is_wall_to(path->scene, collider->body, path->body)) &&
           !(p2_body_at(path->scene, collider->body)->state & P2_IS_CHARACTER) &&
           p2_may_pair(path->backstop->rules, path->collider, other) && !has_given_way(path, other) &&
           !has_given_way(path, path->collider);
}

/* What the step's own pair says of the callbacks and of one-way sides, if it had one. */
static bool is_solid(const path_t *path, p2_part_t part, p2_vec2_t normal, float start_separation) {
    const p2_scene_t *scene = path->scene;
    const p2_collider_t *own = p2_collider_at(scene, path->collider), *other = p2_collider_at(scene, part.collider);
    p2_part_t own_part = {path->collider, P2_NONE};
    const p2_body_t *body = p2_body_at(scene, path->body);
    if (!p2_is_solid_toward(p2_part_sidedness(scene->shapes, part, p2_body_at(scene, other->body)->rotation), normal) ||
        !p2_is_solid_toward(p2_part_sidedness(scene->shapes, own_part, body->rotation), p2_neg(normal)))
        return false;
    const p2_pair_t *pairs = path->contacts->pairs.at;
    p2_keyed_t key = {path->collider, part.collider, part.cell, 0};
    if (!p2_comes_first(scene->shapes, key.first, key.second)) key.first = part.collider, key.second = path->collider;
    uint32_t pair = p2_find_pair(pairs, path->contacts->pairs.count, key);
    if (pair != P2_NONE && pairs[pair].contact != P2_NONE) return true;
    uint32_t traits = own->traits | p2_collider_at(scene, p2_part_collider(scene->shapes, part))->traits;
    const p2_proxy_t *proxies = scene->broad->proxies.at;
    bool was_near = p2_aabbs_overlap(proxies[path->collider].aabb, proxies[part.collider].aabb);
    if (pair != P2_NONE ? traits & P2_COLLIDER_PRE_SOLVE : was_near && (traits & P2_COLLIDER_FILTER_CALLBACK))
        return false;
    float clearance = start_separation - p2_hull_support(&path->hull, p2_neg(normal)) - p2_dot(path->end, normal);
    float margin = p2_metres(scene, P2_MAX_MARGIN);
    return !(traits & P2_COLLIDER_ONE_WAY) || clearance > (body->state & P2_IS_DROPPING ? margin : -margin);
}

/* Between the middle and the surface. A one-way side would let go of a shape that is left deeper than its margin. */
static float separation_to_keep(const path_t *path, const p2_collider_t *other, p2_vec2_t normal) {
    if (!((other->traits | p2_collider_at(path->scene, path->collider)->traits) & P2_COLLIDER_ONE_WAY))
        return path->skin;
    return p2_max(path->skin, p2_hull_support(&path->hull, p2_neg(normal)) + p2_dot(path->end, normal));
}

static bool try_part(void *context, p2_part_t part) {
    path_t *path = context;
    const p2_collider_t *collider = p2_collider_at(path->scene, p2_part_collider(path->scene->shapes, part));
    p2_vec2_t start = carried(path, collider->body, path->start), translation = p2_sub(path->end, start);
    p2_hull_t middle, target;
    p2_hull_set_circle(&middle, start, 0);
    p2_hull_of(path->scene, part, path->origin, &target);
    float distance = p2_separation(&middle, &target).distance;
    if (distance <= 0 && target.count > 2 && !(collider->traits & P2_COLLIDER_ONE_WAY))
        *(collider->traits & P2_COLLIDER_MOBILE ? &path->in_kinematic : &path->in_static) = true;
    middle.radius = p2_min(distance, path->skin) / 2;
    p2_impact_t impact;
    if (!(distance > 0) || !p2_cast(&middle, translation, 1, &target, &impact)) return true;
    if (impact.fraction > path->fraction || (impact.fraction == path->fraction && !p2_part_before(part, path->part)))
        return true;

    /* A shape that is already on the far side from its body's centre may come back. */
    p2_vec2_t normal = impact.separation.normal, point = impact.separation.point;
    p2_vec2_t center = carried(path, collider->body, p2_neg(p2_narrowed(p2_linear(path->travel))));
    if (p2_dot(p2_sub(center, point), normal) < 0) return true;
    if (!is_solid(path, part, normal, p2_dot(p2_sub(start, point), normal))) return true;
    p2_vec2_t r = p2_sub(point, p2_point_sub(p2_center_of(path->scene, collider->body), path->origin));
    path->fraction = impact.fraction, path->part = part, path->normal = normal;
    path->depth = separation_to_keep(path, collider, normal) - p2_dot(p2_sub(path->end, point), normal);
    path->velocity = p2_velocity_at(p2_body_at(path->scene, collider->body), r);
    return true;
}

static void follow_collider(path_t *path, uint32_t collider) {
    const p2_scene_t *scene = path->scene;
    path->collider = collider;
    p2_hull_of(scene, (p2_part_t){collider, P2_NONE}, path->origin, &path->hull);
    p2_hull_t middle;
    p2_hull_set_circle(&middle, p2_hull_middle(&path->hull), 0);
    path->skin = p2_max(-p2_separation(&middle, &path->hull).distance / 2, path->min_skin);
    path->end = middle.points[0];
    path->start =
        p2_sub(p2_rotate(p2_rotation_by((float)-path->travel.angle), path->end), p2_narrowed(p2_linear(path->travel)));
    p2_point_t start = p2_point_add(path->origin, path->start);
    const p2_filter_bits_t ignored = p2_ignored_by(scene->shapes, collider);
    p2_search_sweep(&(p2_search_t){scene, 0, accept, try_part, path, 1, &ignored},
                    p2_bounds_grown((p2_bounds_t){start, start}, path->skin),
                    p2_sub(carried_back(path, path->carrier, path->end), path->start),
                    p2_flag_if(!(path->unseen & P2_COLLIDER_KINEMATIC), P2_IN_MOBILE));
}

static bool find_first_impact(path_t *path) {
    const p2_scene_t *scene = path->scene;
    path->origin = p2_center_of(scene, path->body), path->fraction = P2_HUGE,
    path->in_static = path->in_kinematic = false;
    P2_EACH_SHAPE(shape, scene->bodies, scene->shapes, path->body) {
        if (p2_first_collider(scene->shapes, shape)->traits & P2_COLLIDER_SENSOR) continue;
        P2_EACH_COLLIDER(collider, scene->shapes, shape) follow_collider(path, collider);
    }
    return path->fraction < P2_HUGE;
}

static void move(path_t *path, p2_body_t *body, p2_triple_t by) {
    p2_body_move(body, path->scene->units, by);
    body->rest_time = 0;
    path->travel = p2_triple_mul_add(path->travel, by, 1);
}

/* Along the axes that are free, and with no speed left into the surface. Returns false if none leads out. */
static bool push_out(path_t *path, p2_body_t *body) {
    p2_vec2_t direction = {body->inverse_mass.x > 0 ? path->normal.x : 0,
                           body->inverse_mass.y > 0 ? path->normal.y : 0};
    float square = p2_dot(direction, direction), closing = p2_dot(p2_sub(path->velocity, body->velocity), path->normal);
    if (square < MIN_FREEDOM * MIN_FREEDOM) return false;
    direction = p2_scale(direction, 1 / square);
    body->velocity = p2_mul_add(body->velocity, direction, p2_max(closing, 0));
    move(path, body, (p2_triple_t){(double)(direction.x * path->depth), (double)(direction.y * path->depth), 0});
    return true;
}

/* By its velocity, since position correction takes a small body further than that. */
static bool is_slow(const path_t *path, const p2_body_t *body) {
    return p2_norm(p2_sub(body->velocity, path->velocity)) * path->backstop->dt < body->thickness / 2;
}

/* From the dynamic surface that it has met, if that is one. It keeps its velocity, and their contact shares that out in
 * the next step. Where that would take it to a fixed surface it stays, as under a press. Returns whether it moved. */
static bool hold_off(path_t *path, p2_body_t *body) {
    if (!(p2_collider_at(path->scene, path->part.collider)->traits & P2_COLLIDER_DYNAMIC)) return false;
    p2_body_t before = *body;
    path_t trial = *path;
    if (!push_out(&trial, body)) return false;
    body->velocity = before.velocity;
    trial.unseen = P2_COLLIDER_DYNAMIC, trial.carrier = P2_GROUND, trial.min_skin = 2 * body->max_extent;
    if (!find_first_impact(&trial)) return true;
    *body = before;
    return false;
}

static path_t begin_path(const p2_backstop_t *backstop, const p2_contacts_t *contacts, uint32_t index,
                         uint32_t carrier) {
    const p2_scene_t *scene = backstop->rules->scene;
    const p2_body_t *body = p2_body_at(scene, index);
    p2_triple_t travel = {(double)body->delta_position.x, (double)body->delta_position.y, (double)body->delta_angle};
    return (path_t){backstop,
                    contacts,
                    scene,
                    index,
                    p2_center_of(scene, index),
                    travel,
                    carrier,
                    .min_skin = p2_metres(scene, P2_MIN_MARGIN / 4)};
}

/* Static surfaces are checked last, so a press goes through what it cannot move. A body that finds no room at all
 * goes back to where it began. */
bool p2_put_back(const p2_backstop_t *backstop, const p2_contacts_t *contacts, p2_bodies_t *bodies, uint32_t index) {
    p2_body_t *body = &bodies->all.at[index];
    path_t path = begin_path(backstop, contacts, index, P2_GROUND);
    if (!find_first_impact(&path)) return false;
    if (hold_off(&path, body)) return true;
    for (uint32_t round = 0; round < MAX_ROUNDS; round++) {
        bool sees_kinematic = round < MAX_ROUNDS / 2;
        path.unseen = sees_kinematic ? P2_COLLIDER_DYNAMIC : P2_COLLIDER_MOBILE;
        if (!find_first_impact(&path) || (path.in_static && is_slow(&path, body))) return round > 0;
        if ((path.in_kinematic && is_slow(&path, body)) || !push_out(&path, body))
            round = p2_max_u(round, sees_kinematic ? MAX_ROUNDS / 2 - 1 : MAX_ROUNDS);
    }
    move(&path, body, p2_triple_mul_add((p2_triple_t){0, 0, 0}, path.travel, -1));
    return true;
}

bool p2_has_travelled_in(const p2_backstop_t *backstop, uint32_t small, uint32_t large) {
    path_t path = begin_path(backstop, NULL, small, large);
    const p2_body_t *body = p2_body_at(path.scene, small);
    p2_vec2_t travel = p2_add(carried_back(&path, large, p2_vec2(0, 0)), body->delta_position);
    float turn = body->delta_angle - p2_body_at(path.scene, large)->delta_angle;
    return p2_norm(travel) + p2_rim_speed(body, turn) > P2_MAX_DEVIATION * body->thickness;
}

bool p2_put_back_in(const p2_backstop_t *backstop, const p2_contacts_t *contacts, p2_bodies_t *bodies, uint32_t small,
                    uint32_t large) {
    path_t path = begin_path(backstop, contacts, small, large);
    return find_first_impact(&path) && hold_off(&path, &bodies->all.at[small]);
}
