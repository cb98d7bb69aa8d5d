#include "ccd/time_of_impact.h"

#include "body/bounds.h"
#include "body/search.h"
#include "contact/describe.h"
#include "narrowphase/distance.h"

#define ON_CENTER 0.9999f /* of a core's radius: a centre right on the edge between two pieces is in them */

static bool may_hit(void *context, uint32_t other) {
    const p2_path_t *path = context;
    const p2_scene_t *scene = path->rules->scene;
    return !(p2_collider_at(scene, other)->traits & P2_COLLIDER_SENSOR) &&
           p2_may_pair(path->rules, path->collider, other) && p2_ask_filter(path->rules, path->collider, other);
}

static bool lets_through(const p2_path_t *path, p2_part_t part, p2_vec2_t normal, float start_separation) {
    const p2_scene_t *scene = path->rules->scene;
    const p2_collider_t *collider = p2_collider_at(scene, p2_part_collider(scene->shapes, part));
    const p2_body_t *body = p2_body_at(scene, path->body);
    if (!p2_is_solid_toward(p2_part_sidedness(scene->shapes, part, p2_body_at(scene, collider->body)->rotation),
                            normal))
        return true;
    if (!p2_is_solid_toward(p2_part_sidedness(scene->shapes, (p2_part_t){path->collider, P2_NONE}, body->rotation),
                            p2_neg(normal)))
        return true;
    float margin = p2_metres(scene, P2_MAX_MARGIN);
    return (collider->traits & P2_COLLIDER_ONE_WAY) &&
           start_separation < (body->state & P2_IS_DROPPING ? margin : -margin);
}

p2_pose_t p2_pose_at_impact(const p2_path_t *path, const p2_toi_t *toi) {
    float share = toi->fraction;
    return (p2_pose_t){p2_mul_add(path->from.at, p2_sub(path->to.at, path->from.at), share),
                       path->from.turn + (path->to.turn - path->from.turn) * share,
                       path->from.time + (path->to.time - path->from.time) * share};
}

p2_pair_t p2_pair_of_impact(const p2_path_t *path, const p2_toi_t *toi) {
    return p2_mixed_pair(path->rules, (p2_keyed_t){toi->collider, toi->part.collider, toi->part.cell, P2_NONE});
}

bool p2_manifold_of_impact(const p2_path_t *path, const p2_toi_t *toi, const p2_pair_t *pair,
                           p2_contact_manifold_t *manifold) {
    const p2_scene_t *scene = path->rules->scene;
    *manifold = (p2_contact_manifold_t){p2_neg(toi->normal), 0, P2_HUGE, .friction = pair->friction,
                                        .restitution = pair->restitution};
    if (!(pair->flags & P2_PAIR_PRE_SOLVE) || !path->rules->def->pre_solve) return true;
    p2_contact_t contact = p2_describe_contact(scene, pair, manifold, NULL);
    contact.point = p2_point_add(path->origin, p2_add(p2_pose_at_impact(path, toi).at, toi->r));
    return p2_ask_pre_solve(path->rules, pair, manifold, contact);
}

/* Where a moving body has taken the point, from this share of the step to its end. */
static p2_vec2_t carried(const p2_path_t *path, uint32_t index, p2_vec2_t point, float time) {
    const p2_scene_t *scene = path->rules->scene;
    const p2_body_t *body = p2_body_at(scene, index);
    if (time == 1 || !p2_bits_has(path->awake, index)) return point;
    p2_vec2_t center = p2_point_sub(p2_center_of(scene, index), path->origin);
    float left = 1 - time;
    p2_vec2_t r = p2_sub(point, p2_mul_add(center, body->delta_position, -left));
    return p2_add(center, p2_rotate(p2_rotation_by(body->delta_angle * left), r));
}

static bool is_earliest(const p2_path_t *path, const p2_toi_t *toi) {
    if (!path->has_impact) return true;
    if (toi->fraction != path->first.fraction) return toi->fraction < path->first.fraction;
    return path->first.collider == toi->collider && p2_part_before(toi->part, path->first.part);
}

static bool can_bury(const p2_scene_t *scene, p2_part_t part, const p2_hull_t *hull) {
    uint32_t traits = p2_collider_at(scene, p2_part_collider(scene->shapes, part))->traits;
    return hull->count > 2 && !(traits & (P2_COLLIDER_MOBILE | P2_COLLIDER_ONE_WAY));
}

static bool try_part(void *context, p2_part_t part) {
    p2_path_t *path = context;
    const p2_scene_t *scene = path->rules->scene;
    const p2_collider_t *colliders = scene->shapes->colliders.at;
    p2_vec2_t start = carried(path, colliders[part.collider].body, path->start, path->from.time);
    p2_vec2_t translation = p2_sub(carried(path, colliders[part.collider].body, path->end, path->to.time), start);
    p2_hull_t core, target;
    p2_hull_set_circle(&core, start, path->core_radius);
    p2_hull_of(scene, part, path->origin, &target);
    p2_impact_t impact;
    if (!p2_cast(&core, translation, 1, &target, &impact)) return true;
    /* One that is pressed in past its core keeps a last sliver, so that its centre never comes to lie on a thin wall.
     */
    float sliver = path->core_radius / 16;
    core.radius = impact.separation.distance + path->core_radius > sliver ? sliver : 0;

    path->is_buried |= impact.separation.distance < -ON_CENTER * path->core_radius && can_bury(scene, part, &target);
    if (impact.separation.distance < 0 &&
        (!p2_cast(&core, translation, 1, &target, &impact) || impact.separation.distance < 0))
        return true;

    /* Back from the core's impact to where the surface first reached the same plane. */
    p2_vec2_t normal = impact.separation.normal;
    float depth = p2_hull_support(&path->hull, p2_neg(normal)) + p2_dot(path->core, normal),
          closing = -p2_dot(translation, normal);
    float start_separation = p2_dot(p2_sub(start, impact.separation.point), normal) - depth;
    if (!(closing > 0) || lets_through(path, part, normal, start_separation)) return true;
    p2_toi_t toi = {part,
                    path->collider,
                    p2_clamp(start_separation / closing, 0, impact.fraction),
                    closing - p2_max(start_separation, 0),
                    normal,
                    p2_mul_add(path->core, normal, -depth),
                    p2_sub(start, path->start)};
    if (!is_earliest(path, &toi)) return true;
    if ((colliders[part.collider].traits | colliders[path->collider].traits) & P2_COLLIDER_PRE_SOLVE) {
        p2_pair_t pair = p2_pair_of_impact(path, &toi);
        p2_contact_manifold_t manifold;
        if (!p2_manifold_of_impact(path, &toi, &pair, &manifold)) return true;
    }
    path->first = toi, path->has_impact = true;
    return true;
}

static void take_collider(p2_path_t *path, uint32_t collider) {
    path->collider = collider;
    p2_hull_of(path->rules->scene, (p2_part_t){collider, P2_NONE}, path->origin, &path->hull);
    p2_hull_t middle;
    p2_hull_set_circle(&middle, p2_vec2(0, 0), 0);
    for (uint32_t i = 0; i < path->hull.count; i++)
        middle.points[0] = p2_mul_add(middle.points[0], path->hull.points[i], 1 / (float)path->hull.count);
    path->core = middle.points[0];
    path->core_radius = p2_max(-p2_separation(&middle, &path->hull).distance, 0) / 2;
    path->start = p2_add(path->from.at, p2_rotate(p2_rotation_by(path->from.turn), path->core));
    path->end = p2_add(path->to.at, p2_rotate(p2_rotation_by(path->to.turn), path->core));
}

/* Moving colliders' fat AABBs still hold their way through the step. */
bool p2_find_time_of_impact(p2_path_t *path, bool with_mobile) {
    const p2_scene_t *scene = path->rules->scene;
    p2_search_t search = {scene, 0, may_hit, try_part, path, 1};
    path->has_impact = path->is_buried = false;
    P2_EACH_SHAPE(shape, scene->bodies, scene->shapes, path->body) {
        if (p2_first_collider(scene->shapes, shape)->traits & P2_COLLIDER_SENSOR) continue;
        P2_EACH_COLLIDER(collider, scene->shapes, shape) {
            take_collider(path, collider);
            p2_point_t start = p2_point_add(path->origin, path->start);
            p2_bounds_t bounds = p2_bounds_grown((p2_bounds_t){start, start}, 2 * path->core_radius);
            p2_search_after_solve(&search, bounds, p2_sub(path->end, path->start), with_mobile);
        }
    }
    /* A buried body eases out through the pieces above it. */
    bool is_slow = p2_norm(p2_sub(path->to.at, path->from.at)) < p2_body_at(scene, path->body)->thickness / 2;
    return path->has_impact && !(path->is_buried && is_slow);
}
