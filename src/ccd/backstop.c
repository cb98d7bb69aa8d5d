#include "ccd/backstop.h"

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

/* A dynamic body is a wall to one that is much lighter and smaller, as a door or a cup is. A small one would carry it
 * along as if it were a plane. A character finds its own way among those. */
static bool is_wall_to(const p2_scene_t *scene, uint32_t large, uint32_t small) {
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
    return (!(collider->traits & P2_COLLIDER_DYNAMIC) || is_wall_to(path->scene, collider->body, path->body)) &&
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

/* Static surfaces are checked last, so a press goes through what it cannot move. A body that finds no room at all
 * goes back to where it began. Returns whether it moved. */
static bool hold_body_back(path_t *path, p2_body_t *body) {
    if (!find_first_impact(path)) return false;
    if (hold_off(path, body)) return true;
    for (uint32_t round = 0; round < MAX_ROUNDS; round++) {
        bool sees_kinematic = round < MAX_ROUNDS / 2;
        path->unseen = sees_kinematic ? P2_COLLIDER_DYNAMIC : P2_COLLIDER_MOBILE;
        if (!find_first_impact(path) || (path->in_static && is_slow(path, body))) return round > 0;
        if ((path->in_kinematic && is_slow(path, body)) || !push_out(path, body))
            round = p2_max_u(round, sees_kinematic ? MAX_ROUNDS / 2 - 1 : MAX_ROUNDS);
    }
    move(path, body, p2_triple_mul_add((p2_triple_t){0, 0, 0}, path->travel, -1));
    return true;
}

/* Within 1%, for rounding. */
static bool is_at_own_cap(const p2_body_t *body) {
    return body->max_speed > 0 && p2_norm(body->velocity) > 0.99f * body->max_speed;
}

static bool is_squeezed(const p2_body_t *body, const p2_contact_manifold_t *manifold) {
    float depth = -p2_min_separation(manifold);
    return depth > 0 && depth > P2_SQUEEZED * body->thickness;
}

/* A body that is pressed deep into one that cannot yield may be through it, however little it has left its path. So
 * may one whose own speed cap has taken back a kinematic body's push. */
static void add_squeezed(p2_backstop_t *backstop, const p2_contacts_t *contacts) {
    bool any_kinematic = backstop->awake->any_state & P2_IS_KINEMATIC;
    for (const p2_constraint_t *c = backstop->contacts.at; c < backstop->contacts.at + backstop->contacts.count; c++) {
        if (p2_both_dynamic(c)) continue;
        uint32_t body = backstop->awake->list.at[p2_dynamic_index(c)];
        const p2_body_t *record = p2_body_at(backstop->rules->scene, body);
        if (is_squeezed(record, &contacts->manifolds.at[backstop->manifold_of[c->index]]) ||
            (any_kinematic && is_at_own_cap(record)))
            p2_bits_add(&backstop->strays, body);
    }
}

static void begin_path(path_t *path, uint32_t index, uint32_t carrier) {
    const p2_body_t *body = p2_body_at(path->scene, index);
    path->body = index, path->carrier = carrier, path->unseen = 0;
    path->min_skin = p2_metres(path->scene, P2_MIN_MARGIN / 4);
    path->travel =
        (p2_triple_t){(double)body->delta_position.x, (double)body->delta_position.y, (double)body->delta_angle};
}

/* In the other's frame, by so much that a middle which was clear of a wall may be in it. */
static bool has_travelled(path_t *path, const p2_body_t *body) {
    path->origin = p2_center_of(path->scene, path->body);
    p2_vec2_t travel = p2_add(carried_back(path, path->carrier, p2_vec2(0, 0)), body->delta_position);
    float turn = body->delta_angle - p2_body_at(path->scene, path->carrier)->delta_angle;
    return p2_norm(travel) + p2_rim_speed(body, turn) > P2_MAX_DEVIATION * body->thickness;
}

/* A dynamic body that has left its path, as a shaken cup does, is no longer in its proxies, and may have run over a
 * lighter one that kept to its own, or that the loop bounced off where it was expected. So that one is followed in its
 * frame. */
static void hold_off_large_bodies(path_t *path, p2_backstop_t *backstop, p2_bodies_t *bodies) {
    const p2_bits_t *strays = &backstop->strays;
    p2_pairs_t pairs = {path->contacts->pairs.at, p2_bits_any(strays) ? path->contacts->pairs.count : 0};
    for (const p2_pair_t *pair = pairs.at; pair < pairs.at + pairs.count; pair++) {
        uint32_t a = pair->body_a, b = pair->body_b;
        if (!(pair->flags & P2_PAIR_B_DYNAMIC) || !(p2_bits_has(strays, a) || p2_bits_has(strays, b))) continue;
        uint32_t large = is_wall_to(path->scene, a, b) ? a : b, small = a + b - large;
        if (!p2_bits_has(strays, large) || p2_bits_has(&backstop->cleared, small) ||
            !is_wall_to(path->scene, large, small) || p2_awake_index(backstop->awake->map, small) == P2_NONE)
            continue;
        p2_body_t *body = &bodies->all.at[small];
        begin_path(path, small, large);
        bool is_sunk = pair->contact != P2_NONE && is_squeezed(body, &path->contacts->manifolds.at[pair->contact]);
        if (!is_sunk && !has_travelled(path, body)) continue;
        bool has_moved = find_first_impact(path) && hold_off(path, body);
        p2_bits_add(has_moved ? &backstop->moved : &backstop->cleared, small);
    }
}

/* In the order of the bodies' indices, however the solver grouped them. What the solver noted of a body that the loop
 * took is void. But one that is jammed there sinks anew in each step, and is found as squeezed. */
uint32_t p2_hold_back(p2_backstop_t *backstop, p2_bodies_t *bodies, p2_contacts_t *contacts) {
    const p2_continuous_t *continuous = backstop->continuous;
    path_t path = {backstop, contacts, .scene = backstop->rules->scene};
    uint32_t count = 0;
    p2_collect_noted(backstop->motion, P2_NOTE_MAY_TUNNEL, &backstop->strays);
    P2_EACH_BIT(index, &backstop->strays) p2_bits_put(&backstop->strays, index, !p2_was_taken(continuous, index));
    add_squeezed(backstop, contacts);
    p2_add_awake_guests(continuous, &backstop->strays);
    hold_off_large_bodies(&path, backstop, bodies);
    P2_EACH_BIT(index, &backstop->strays) {
        begin_path(&path, index, P2_GROUND);
        if (hold_body_back(&path, &bodies->all.at[index])) p2_bits_add(&backstop->moved, index);
        count += !p2_was_taken(continuous, index);
    }
    bool any = p2_bits_any(&backstop->moved);
    for (p2_pair_t *pair = contacts->pairs.at; any && pair < contacts->pairs.at + contacts->pairs.count; pair++)
        if (p2_bits_has(&backstop->moved, pair->body_a) || p2_bits_has(&backstop->moved, pair->body_b))
            pair->flags |= P2_PAIR_STALE;
    return count;
}
