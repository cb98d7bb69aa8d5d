#include "contact/placed.h"

#include "body/bounds.h"
#include "body/solid.h"
#include "math/wide.h"

enum { FEW_SIBLINGS = 16 }; /* about as many AABBs as a query tests */
/* How far off the surface is looked for, in a part's sizes. An outline's pieces all reach the surface. For a tile the
 * size is the root of its area, so that a search covers 8,100 cells at most. */
#define MAX_BURIAL 45
#define SAME_FACE 0.999f /* a cosine: normals that differ only by rounding, or by a tilt that rocking gives */

static const p2_collider_t *collider_of(const p2_scene_t *scene, p2_part_t part) {
    return p2_collider_at(scene, p2_part_collider(scene->shapes, part));
}

static p2_sidedness_t sidedness_of(const p2_scene_t *scene, p2_part_t part, p2_frame_t motion) {
    p2_rot_t rotation = p2_body_at(scene, p2_collider_at(scene, part.collider)->body)->rotation;
    return p2_part_sidedness(scene->shapes, part, p2_rot_mul(motion.rotation, rotation));
}

/* The search for one side's neighbours. */
typedef struct {
    const p2_placed_pair_t *pair;
    uint32_t side;
    p2_bounds_t region; /* in the pair's frame */
    p2_surface_t *surface;
    p2_part_t parts[P2_MAX_NEIGHBORS];
} neighbor_search_t;

static bool is_of_same_solid(void *context, uint32_t index) {
    const neighbor_search_t *search = context;
    const p2_scene_t *scene = search->pair->rules->scene;
    const p2_placed_part_t *sides = search->pair->sides;
    const p2_collider_t *neighbor = p2_collider_at(scene, index);
    if (neighbor->traits & P2_COLLIDER_SENSOR) return false;
    if ((neighbor->traits & P2_COLLIDER_MOBILE) &&
        neighbor->body != p2_collider_at(scene, sides[search->side].part.collider)->body)
        return false;
    return p2_may_pair(search->pair->rules, sides[1 - search->side].part.collider, index);
}

/* A one-way or one-sided neighbour hides a solid part's faces only while it holds the other side up. */
static bool bears_other_side(const neighbor_search_t *search, p2_part_t part, const p2_hull_t *hull) {
    const p2_scene_t *scene = search->pair->rules->scene;
    const p2_placed_part_t *own = &search->pair->sides[search->side], *other = &search->pair->sides[1 - search->side];
    uint32_t traits = collider_of(scene, part)->traits;
    if (!(traits & P2_COLLIDER_SIDED & ~collider_of(scene, own->part)->traits)) return true;
    uint32_t state = p2_body_at(scene, p2_collider_at(scene, other->part.collider)->body)->state;
    if ((traits & P2_COLLIDER_ONE_WAY) && (state & P2_IS_DROPPING)) return false;
    p2_sidedness_t sidedness = sidedness_of(scene, part, own->motion);
    p2_vec2_t up = p2_is_zero(sidedness.front) ? sidedness.one_way : sidedness.front;
    float margin = p2_metres(scene, P2_MAX_MARGIN);
    if (-p2_hull_support(other->hull, p2_neg(up)) > p2_hull_support(hull, up) - margin) return true;
    p2_separation_t separation = p2_separation(other->hull, hull);
    return separation.distance > -margin && p2_is_solid_toward(sidedness, separation.normal);
}

/* Neighbours are kept sorted, and with too many the last are left out, so that the order of the search does not matter.
 */
static void add_neighbor(neighbor_search_t *search, p2_part_t part, const p2_hull_t *hull) {
    p2_surface_t *surface = search->surface;
    uint32_t at = surface->neighbor_count;
    if (at < P2_MAX_NEIGHBORS) surface->neighbor_count++;
    else if (p2_part_before(search->parts[--at], part)) return;
    for (; at > 0 && p2_part_before(part, search->parts[at - 1]); at--)
        search->parts[at] = search->parts[at - 1], p2_hull_copy(&surface->neighbors[at], &surface->neighbors[at - 1]);
    search->parts[at] = part, p2_hull_copy(&surface->neighbors[at], hull);
}

static bool is_admitted(const neighbor_search_t *search, p2_part_t part) {
    const p2_placed_pair_t *pair = search->pair;
    uint32_t traits = p2_collider_at(pair->rules->scene, part.collider)->traits |
                      p2_collider_at(pair->rules->scene, pair->sides[1 - search->side].part.collider)->traits;
    bool must_ask = pair->any_gave_way || (traits & (P2_COLLIDER_FILTER_CALLBACK | P2_COLLIDER_PRE_SOLVE));
    return !must_ask || pair->admits(pair->context, search->side, part);
}

static bool visit_neighbor(void *context, p2_part_t part) {
    neighbor_search_t *search = context;
    const p2_placed_pair_t *pair = search->pair;
    const p2_placed_part_t *own = &pair->sides[search->side];
    if (part.collider == own->part.collider && part.cell == own->part.cell) return true;
    p2_hull_t hull;
    p2_hull_of(pair->rules->scene, part, pair->origin, &hull);
    p2_hull_place(&hull, &hull, own->motion);
    if (!p2_bounds_intersect(p2_hull_bounds(&hull, p2_point(0, 0)), search->region)) return true;
    if (bears_other_side(search, part, &hull) && is_admitted(search, part)) add_neighbor(search, part, &hull);
    return true;
}

/* The stretch of `own` that is nearest to the other hull, or to the point. */
static p2_bounds_t region_between(const p2_hull_t *own, const p2_hull_t *other, p2_vec2_t point, float margin) {
    p2_bounds_t limits = p2_hull_bounds(own, p2_point(0, 0));
    p2_bounds_t near =
        p2_bounds_enclosing(p2_hull_bounds(other, p2_point(0, 0)), (p2_bounds_t){p2_widened(point), p2_widened(point)});
    p2_point_t lower = {p2_clamp_d(near.lower.x, limits.lower.x, limits.upper.x),
                        p2_clamp_d(near.lower.y, limits.lower.y, limits.upper.y)};
    p2_point_t upper = {p2_clamp_d(near.upper.x, limits.lower.x, limits.upper.x),
                        p2_clamp_d(near.upper.y, limits.lower.y, limits.upper.y)};
    return p2_bounds_grown((p2_bounds_t){lower, upper}, margin);
}

/* Where the region is in the world as the step found it, and so in the broad phase. */
static p2_bounds_t bounds_in_world(const neighbor_search_t *search) {
    p2_frame_t back = p2_frame_inverse(search->pair->sides[search->side].motion);
    p2_vec2_t lower = p2_narrowed(search->region.lower), upper = p2_narrowed(search->region.upper);
    p2_vec2_t half = p2_scale(p2_sub(upper, lower), 0.5f);
    p2_point_t middle = p2_point_add(search->pair->origin, p2_frame_apply(back, p2_add(lower, half)));
    float c = fabsf(back.rotation.c), s = fabsf(back.rotation.s);
    half = p2_vec2(c * half.x + s * half.y, s * half.x + c * half.y);
    return (p2_bounds_t){p2_point_add(middle, p2_neg(half)), p2_point_add(middle, half)};
}

/* Finds the body's other colliders without the broad phase. Returns false, having done nothing, if it has many. */
static bool visit_few_siblings(neighbor_search_t *search, p2_aabb_t aabb) {
    const p2_scene_t *scene = search->pair->rules->scene;
    uint32_t own = search->pair->sides[search->side].part.collider, near[FEW_SIBLINGS + 1] = {0}, count = 0, seen = 0;
    P2_EACH_SHAPE(shape, scene->bodies, scene->shapes, p2_collider_at(scene, own)->body) {
        P2_EACH_COLLIDER(collider, scene->shapes, shape) {
            if (++seen > FEW_SIBLINGS) return false;
            near[count] = collider,
            count += collider != own && p2_aabbs_overlap(scene->broad->proxies.at[collider].aabb, aabb);
        }
    }
    for (uint32_t i = 0; i < count; i++)
        if (is_of_same_solid(search, near[i])) visit_neighbor(search, (p2_part_t){near[i], P2_NONE});
    return true;
}

static void gather_surface(const p2_placed_pair_t *pair, uint32_t side, p2_vec2_t point, p2_surface_t *surface) {
    const p2_scene_t *scene = pair->rules->scene;
    const p2_placed_part_t *own = &pair->sides[side];
    const p2_collider_t *collider = p2_collider_at(scene, own->part.collider);
    surface->hull = own->hull, surface->flush = p2_metres(scene, P2_FLUSH), surface->neighbor_count = 0;
    surface->travel = own->travel, surface->is_ground = !(collider->traits & P2_COLLIDER_DYNAMIC);
    if (own->is_alone || !p2_may_lie_flush(collider)) return;
    neighbor_search_t search = {pair,
                                side,
                                region_between(own->hull, pair->sides[1 - side].hull, point, 3 * surface->flush),
                                surface,
                                {{0, 0}}};
    p2_bounds_t bounds = bounds_in_world(&search);
    bool is_mobile = collider->traits & P2_COLLIDER_MOBILE;
    if (is_mobile && visit_few_siblings(&search, p2_aabb_around(scene->units, bounds))) return;
    p2_search_bounds(&(p2_search_t){scene, is_mobile ? P2_IN_MOBILE : P2_IN_STATIC, is_of_same_solid, visit_neighbor,
                                    &search, 1, NULL},
                     bounds);
}

/* No callback is asked about cells that are too far off to have pairs, so they go as their map does. */
static bool buries(void *context, p2_part_t part) {
    const neighbor_search_t *search = context;
    return !(collider_of(search->pair->rules->scene, part)->traits & P2_COLLIDER_SIDED) &&
           (part.cell != P2_NONE || (is_of_same_solid(context, part.collider) && is_admitted(search, part)));
}

/* From a point inside one side to the nearest surface of all its solid, in the pair's frame. */
static bool find_exit(const p2_placed_pair_t *pair, uint32_t side, p2_vec2_t point, p2_separation_t *exit) {
    const p2_placed_part_t *own = &pair->sides[side];
    p2_solid_t solid = {pair->rules->scene, pair->origin, own->part.collider, buries,
                        &(neighbor_search_t){pair, .side = side}};
    p2_hull_t probe;
    p2_hull_set_circle(&probe, p2_frame_apply(p2_frame_inverse(own->motion), point), 0);
    p2_bounds_t bounds = p2_hull_bounds(own->hull, p2_point(0, 0));
    p2_vec2_t size = p2_point_sub(bounds.upper, bounds.lower);
    float range = MAX_BURIAL * (own->part.cell != P2_NONE ? sqrtf(size.x * size.y) : p2_max(size.x, size.y));
    if (!p2_find_exit(&solid, &probe, range, exit)) return false;
    exit->normal = p2_rotate(own->motion.rotation, exit->normal);
    return true;
}

static bool may_bury(const p2_placed_pair_t *pair, const p2_surface_t *surface, uint32_t side) {
    const p2_scene_t *scene = pair->rules->scene;
    uint32_t other = collider_of(scene, pair->sides[1 - side].part)->traits;
    return p2_is_sharp_polygon(surface->hull) && (other & P2_COLLIDER_DYNAMIC) &&
           !((collider_of(scene, pair->sides[side].part)->traits | other) & P2_COLLIDER_SIDED);
}

static bool holds_point(const p2_surface_t *surface, p2_vec2_t point) {
    for (uint32_t i = 0; i < surface->hull->count; i++)
        if (p2_dot(p2_sub(point, surface->hull->points[i]), p2_face_normal(surface->hull, i)) > surface->flush)
            return false;
    return true;
}

/* The faces of a part and its neighbours do not show the way out to a hull whose middle is inside it: they may all be
 * hidden, or on the far side of the solid. So the middle is led to the nearest surface, where faces take over. A piece
 * of a larger body is left to the rest until it is deeper than any that slid in, and goes the way of the body's centre
 * if that is sure to be inside too. */
static void lead_out(const p2_placed_pair_t *pair, const p2_surface_t surfaces[2], uint32_t side, p2_fit_t *fit) {
    const p2_scene_t *scene = pair->rules->scene;
    const p2_placed_part_t *buried = &pair->sides[1 - side];
    p2_vec2_t middle = p2_hull_middle(buried->hull);
    p2_separation_t exit;
    if (!may_bury(pair, &surfaces[side], side) || !holds_point(&surfaces[side], middle) ||
        !find_exit(pair, side, middle, &exit))
        return;
    const p2_collider_t *collider = p2_collider_at(scene, buried->part.collider);
    if (p2_may_lie_flush(collider)) {
        if (exit.distance > -p2_metres(scene, P2_MAX_MARGIN)) return;
        p2_vec2_t center =
            p2_frame_apply(buried->motion, p2_point_sub(p2_center_of(scene, collider->body), pair->origin));
        if (p2_norm(p2_sub(center, middle)) < -exit.distance) find_exit(pair, side, center, &exit);
    }
    p2_vec2_t normal = side ? p2_neg(exit.normal) : exit.normal;
    if (fit->verdict == P2_FIT_MOVED && p2_dot(fit->moved.normal, normal) > SAME_FACE) return;
    p2_vec2_t point = side ? middle : p2_mul_add(middle, normal, -exit.distance);
    fit->verdict = P2_FIT_MOVED, fit->leads_out = true;
    fit->moved = (p2_hull_manifold_t){normal, point, 0, exit.distance, P2_HUGE};
}

/* A plank that lies right through a slab meets both of its surfaces, and leaves by the one that its middle is nearer.
 */
static bool is_on_far_surface(const p2_placed_pair_t *pair, const p2_surface_t surfaces[2], uint32_t side,
                              p2_witness_t on) {
    p2_vec2_t middle = p2_hull_middle(surfaces[1 - side].hull);
    p2_separation_t exit;
    return surfaces[side].neighbor_count &&
           p2_dot(p2_sub(on.point, middle), on.outward) > p2_metres(pair->rules->scene, P2_MAX_MARGIN) &&
           may_bury(pair, &surfaces[side], side) && find_exit(pair, side, middle, &exit) &&
           p2_dot(exit.normal, on.outward) < 0;
}

static p2_witness_t witness_of(const p2_hull_manifold_t *m, uint32_t side) {
    return side ? (p2_witness_t){p2_neg(m->normal), p2_mul_add(m->point, m->normal, m->separation)}
                : (p2_witness_t){m->normal, m->point};
}

p2_fit_t p2_fit_to_surfaces(const p2_placed_pair_t *pair, const p2_witness_t witnesses[2]) {
    p2_fit_t fit = {.verdict = P2_FIT_DROPPED};
    p2_hull_t neighbors[2][P2_MAX_NEIGHBORS];
    p2_surface_t surfaces[2] = {{.neighbors = neighbors[0]}, {.neighbors = neighbors[1]}};
    bool is_ghost = false, is_solid = true;
    for (uint32_t side = 0; side < 2; side++) {
        surfaces[side].sidedness = sidedness_of(pair->rules->scene, pair->sides[side].part, pair->sides[side].motion);
        is_solid = is_solid && p2_is_solid_toward(surfaces[side].sidedness, witnesses[side].outward);
        const p2_witness_t *witness = &witnesses[side];
        const p2_hull_t *other = pair->sides[1 - side].hull;
        gather_surface(pair, side, witness->point, &surfaces[side]);
        is_ghost = is_ghost || p2_surface_hides(&surfaces[side], witness->outward, witness->point, other);
        if (!p2_is_zero(surfaces[side].sidedness.one_way))
            fit.depth_beside = p2_depth_in_neighbors(&surfaces[side], other);
    }
    is_ghost = is_ghost || (is_solid && p2_is_on_far_side(&surfaces[1], witnesses[1].outward, &surfaces[0]) &&
                            p2_separation(surfaces[0].hull, surfaces[1].hull).distance < 0);
    if (!is_ghost) fit.verdict = is_solid ? P2_FIT_KEPT : P2_FIT_DROPPED;
    else if (p2_collide_surfaces(&surfaces[0], &surfaces[1], &fit.moved)) fit.verdict = P2_FIT_MOVED;
    for (uint32_t side = 0; fit.verdict != P2_FIT_DROPPED && side < 2; side++)
        if (is_on_far_surface(pair, surfaces, side, is_ghost ? witness_of(&fit.moved, side) : witnesses[side]))
            fit.verdict = P2_FIT_DROPPED;
    for (uint32_t side = 0; is_ghost && side < 2; side++) lead_out(pair, surfaces, side, &fit);
    return fit;
}

p2_one_way_t p2_check_one_way(const p2_scene_t *scene, const p2_pair_t *pair, float separation, float max_depth) {
    bool is_b = collider_of(scene, p2_part_b(pair))->traits & P2_COLLIDER_ONE_WAY;
    if (!is_b && !(p2_collider_at(scene, pair->a)->traits & P2_COLLIDER_ONE_WAY)) return P2_ONE_WAY_HOLDS;
    float margin = p2_metres(scene, P2_MAX_MARGIN);
    if (separation < -max_depth - margin) return P2_ONE_WAY_IS_ENTERED;
    bool is_dropping = p2_body_at(scene, is_b ? pair->body_a : pair->body_b)->state & P2_IS_DROPPING;
    return is_dropping && separation < margin ? P2_ONE_WAY_IS_DROPPED_THROUGH : P2_ONE_WAY_HOLDS;
}

void p2_add_surface_material(const p2_shapes_t *shapes, const p2_pair_t *pair, p2_contact_manifold_t *manifold) {
    const p2_material_t *a = &shapes->colliders.at[pair->a].material,
                        *b = &shapes->colliders.at[p2_part_collider(shapes, p2_part_b(pair))].material;
    manifold->surface_speed = a->surface_speed + b->surface_speed;
    manifold->rolling_coefficient =
        p2_max(a->rolling_resistance, b->rolling_resistance) * p2_rolling_radius(shapes, pair);
}

p2_contact_manifold_t p2_make_manifold(const p2_shapes_t *shapes, const p2_pair_t *pair, const p2_hull_manifold_t *m,
                                       p2_vec2_t center_a, p2_vec2_t center_b) {
    p2_vec2_t n = m->normal, r_a = p2_sub(m->point, center_a),
              r_b = p2_sub(p2_mul_add(m->point, n, m->separation), center_b);
    p2_contact_manifold_t manifold = {n,
                                      m->separation,
                                      m->second_separation,
                                      p2_cross(r_a, n),
                                      p2_cross(r_b, n),
                                      p2_dot(r_a, n),
                                      p2_dot(r_b, n),
                                      m->span,
                                      .friction = pair->friction,
                                      .restitution = pair->restitution};
    p2_add_surface_material(shapes, pair, &manifold);
    return manifold;
}
