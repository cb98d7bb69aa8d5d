#include "contact/neighbors.h"

#include "body/bounds.h"
#include "body/search.h"
#include "math/wide.h"
#include "narrowphase/distance.h"

enum { FEW_SIBLINGS = 16 }; /* about as many AABBs as a query tests */

p2_sidedness_t p2_sidedness_of(const p2_scene_t *scene, p2_part_t part, p2_frame_t motion) {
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
    uint32_t traits = p2_collider_of_part(scene, part)->traits;
    if (!(traits & P2_COLLIDER_SIDED & ~p2_collider_of_part(scene, own->part)->traits)) return true;
    uint32_t state = p2_body_at(scene, p2_collider_at(scene, other->part.collider)->body)->state;
    if ((traits & P2_COLLIDER_ONE_WAY) && (state & P2_IS_DROPPING)) return false;
    p2_sidedness_t sidedness = p2_sidedness_of(scene, part, own->motion);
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

bool p2_is_of_solid(const p2_placed_pair_t *pair, uint32_t side, uint32_t collider) {
    neighbor_search_t search = {pair, .side = side};
    return is_of_same_solid(&search, collider) && is_admitted(&search, (p2_part_t){collider, P2_NONE});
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

void p2_gather_surface(const p2_placed_pair_t *pair, uint32_t side, p2_vec2_t point, p2_surface_t *surface) {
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
