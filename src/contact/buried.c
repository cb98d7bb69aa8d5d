#include "contact/buried.h"

#include "body/bounds.h"
#include "body/solid.h"

/* How far off the surface is looked for, in a part's sizes. An outline's pieces all reach the surface. For a tile the
 * size is the root of its area, so that a search covers 8,100 cells at most. */
#define MAX_BURIAL 45
#define SAME_FACE 0.999f /* a cosine: normals that differ only by rounding, or by a tilt that rocking gives */

typedef struct {
    const p2_placed_pair_t *pair;
    uint32_t side;
} side_t;

/* No callback is asked about cells that are too far off to have pairs, so they go as their map does. */
static bool buries(void *context, p2_part_t part) {
    const side_t *solid = context;
    return !(p2_collider_of_part(solid->pair->rules->scene, part)->traits & P2_COLLIDER_SIDED) &&
           (part.cell != P2_NONE || p2_is_of_solid(solid->pair, solid->side, part.collider));
}

/* From a point inside one side to the nearest surface of all its solid, in the pair's frame. */
static bool find_exit(const p2_placed_pair_t *pair, uint32_t side, p2_vec2_t point, p2_separation_t *exit) {
    const p2_placed_part_t *own = &pair->sides[side];
    p2_solid_t solid = {pair->rules->scene, pair->origin, own->part.collider, buries, &(side_t){pair, side}};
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
    uint32_t other = p2_collider_of_part(scene, pair->sides[1 - side].part)->traits;
    return p2_is_sharp_polygon(surface->hull) && (other & P2_COLLIDER_DYNAMIC) &&
           !((p2_collider_of_part(scene, pair->sides[side].part)->traits | other) & P2_COLLIDER_SIDED);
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
void p2_lead_out(const p2_placed_pair_t *pair, const p2_surface_t surfaces[2], uint32_t side, p2_fit_t *fit) {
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
 * A contact on the plank's own face is with a corner that has pierced it, and must hold. */
bool p2_is_on_far_surface(const p2_placed_pair_t *pair, const p2_surface_t surfaces[2], uint32_t side,
                          p2_witness_t on) {
    p2_vec2_t middle = p2_hull_middle(surfaces[1 - side].hull);
    p2_separation_t exit;
    return surfaces[side].neighbor_count &&
           p2_dot(p2_sub(on.point, middle), on.outward) > p2_metres(pair->rules->scene, P2_MAX_MARGIN) &&
           may_bury(pair, &surfaces[side], side) && p2_has_face(surfaces[side].hull, on.outward) &&
           find_exit(pair, side, middle, &exit) && p2_dot(exit.normal, on.outward) < 0;
}
