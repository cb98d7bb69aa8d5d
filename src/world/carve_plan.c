/* Which shapes a carve cuts, and where the joints go. */
#include "joint/kind.h"
#include "narrowphase/distance.h"
#include "narrowphase/surface.h"
#include "world/carve.h"

typedef struct {
    const p2_scene_t *scene;
    uint32_t body, shape; /* `shape` may be P2_NONE, for any */
    p2_bounds_t bounds;   /* in the world */
    p2_bits_t colliders;
} nearby_t;

/* By tight bounds, so that the result does not depend on the kind of broad phase. */
static bool note_if_near(void *context, uint32_t collider) {
    nearby_t *nearby = context;
    const p2_collider_t *record = p2_collider_at(nearby->scene, collider);
    if (record->body == nearby->body && (nearby->shape == P2_NONE || record->shape == nearby->shape) &&
        p2_bounds_intersect(p2_part_bounds(nearby->scene, (p2_part_t){collider, P2_NONE}), nearby->bounds))
        p2_bits_add(&nearby->colliders, collider);
    return true;
}

static p2_bounds_t in_world(p2_bounds_t local, p2_transform_t transform) {
    p2_bounds_t bounds = P2_NO_BOUNDS;
    for (uint32_t i = 0; i < 4; i++) {
        p2_wide_t corner = {i % 2 ? local.upper.x : local.lower.x, i / 2 ? local.upper.y : local.lower.y};
        corner = p2_wide_to_world(transform, corner);
        bounds = p2_bounds_enclosing(bounds, (p2_bounds_t){corner, corner});
    }
    return bounds;
}

/* The margin takes in what may touch those that meet the bounds. */
static p2_indices_t find_pieces(const void *context, uint32_t shape, p2_bounds_t bounds) {
    const p2_carve_plan_t *plan = context;
    const p2_scene_t *scene = &plan->world->scene;
    uint32_t state = p2_body_at(scene, plan->body)->state;
    bounds = in_world(bounds, p2_transform_of(scene, plan->body));
    nearby_t nearby = {scene, plan->body, shape, p2_bounds_grown(bounds, p2_metres(scene, 2 * P2_FLUSH)),
                       p2_bits_empty_like(&scene->shapes->collider_slots.used, plan->cutter.arena)};
    if (plan->cutter.arena->failed) return (p2_indices_t){0};
    if (state & P2_IS_DISABLED) {
        P2_EACH_SHAPE(own, scene->bodies, scene->shapes, plan->body) {
            P2_EACH_COLLIDER(collider, scene->shapes, own) note_if_near(&nearby, collider);
        }
    } else {
        p2_broad_query(scene->broad, state & P2_IS_MOBILE ? P2_IN_MOBILE : P2_IN_STATIC,
                       p2_aabb_around(scene->units, nearby.bounds), NULL, note_if_near, &nearby);
    }
    return p2_bits_list(&nearby.colliders, plan->cutter.arena);
}

static p2_bits_t find_near_shapes(const p2_carve_plan_t *plan) {
    const p2_shapes_t *shapes = &plan->world->shapes;
    p2_indices_t colliders = find_pieces(plan, P2_NONE, plan->cutter.bounds);
    p2_bits_t met = p2_bits_empty_like(&shapes->slots.used, plan->cutter.arena);
    if (plan->cutter.arena->failed) return (p2_bits_t){0};
    for (uint32_t i = 0; i < colliders.count; i++) p2_bits_add(&met, shapes->colliders.at[colliders.at[i]].shape);
    return met;
}

static bool cut_shapes(p2_carve_plan_t *plan, const p2_bits_t *met) {
    p2_bounds_t all = {{0, 0}, {0, 0}};
    P2_EACH_BIT(shape, met) {
        p2_cut_t cut;
        if (!p2_begin_cut(&plan->cutter, shape, &cut) || !P2_PUSH(plan->cutter.arena, &plan->cuts, cut)) return false;
        all = p2_bounds_enclosing(all, cut.bounds);
    }
    double reach = p2_max_d(p2_max_d(-all.lower.x, -all.lower.y), p2_max_d(all.upper.x, all.upper.y));
    if (!p2_set_cutter_grid(&plan->cutter, reach)) return false;
    for (uint32_t i = 0; i < plan->cuts.count; i++)
        if (!p2_finish_cut(&plan->cutter, &plan->cuts.at[i])) return false;
    return true;
}

/* If what is near the cutter still holds together, so does all the rest. */
static bool find_components(p2_carve_plan_t *plan, const p2_bits_t *met) {
    if (!p2_find_components(plan)) return false;
    if (!plan->new_body_count && !plan->is_empty) return true;
    uint32_t near_count = plan->cuts.count;
    P2_EACH_SHAPE(shape, &plan->world->bodies, &plan->world->shapes, plan->body) {
        if (!p2_bits_has(met, shape) && !P2_PUSH(plan->cutter.arena, &plan->cuts, (p2_cut_t){.shape = shape}))
            return false;
    }
    return plan->cuts.count == near_count || p2_find_components(plan);
}

typedef struct {
    float distance; /* 0 inside */
    uint32_t destination;
} nearest_t;

/* Among the nodes that exist `when`. A tie goes to the heavier piece. With nothing in reach, the distance is
 * P2_HUGE. */
static nearest_t nearest_solid(const p2_carve_plan_t *plan, p2_vec2_t point, uint32_t when, float reach) {
    nearest_t nearest = {P2_HUGE, 0};
    p2_hull_t dot, hull;
    p2_hull_set_circle(&dot, point, 0);
    p2_bounds_t at = p2_points_bounds(&point, 1), near = p2_bounds_grown(at, reach);
    for (uint32_t n = 0; n < plan->nodes.count; n++) {
        const p2_carve_node_t *node = &plan->nodes.at[n];
        if (!(node->when & when) || node->is_sensor) continue;
        const p2_compound_t *compound = p2_carve_compound(plan, n);
        for (uint32_t i = 0; p2_next_piece(&plan->world->shapes, compound, near, &i, &hull);) {
            nearest_t found = {p2_max(p2_separation(&dot, &hull).distance, 0), node->destination};
            bool wins_tie = found.distance == nearest.distance && found.destination < nearest.destination;
            if (found.distance <= reach && (found.distance < nearest.distance || wins_tie))
                nearest = found, near = p2_bounds_grown(at, found.distance);
        }
    }
    return nearest;
}

/* The search widens until it finds one, so that it need not read all of a tile map. A smaller factor takes more rounds,
 * and a larger one reads more cells in the last. */
static nearest_t nearest_after(const p2_carve_plan_t *plan, p2_vec2_t point, float reach) {
    nearest_t nearest = {P2_HUGE, 0};
    while (nearest.distance == P2_HUGE && reach < P2_HUGE / 16) {
        nearest = nearest_solid(plan, point, P2_AFTER_CUT, reach);
        reach *= 16;
    }
    return nearest;
}

/* An anchor is lost only if it is farther from the solid than a kerf and twice P2_FLUSH: a cut moves a surface by half
 * a kerf, and replaces arcs by chords. */
static bool place_joints(p2_carve_plan_t *plan) {
    const p2_world_t *world = plan->world;
    float flush = p2_metres(&world->scene, P2_FLUSH), lost = 2 * flush + P2_KERF * plan->cutter.cell;
    p2_bounds_t changed = P2_NO_BOUNDS;
    for (uint32_t i = 0; i < plan->cuts.count; i++)
        if (plan->cuts.at[i].is_cut) changed = p2_bounds_enclosing(changed, plan->cuts.at[i].changed);
    P2_EACH_JOINT(edge, &world->bodies, &world->joints, plan->body) {
        const p2_joint_t *joint = &world->joints.all.at[edge / 2];
        p2_vec2_t anchor = edge % 2 ? joint->anchor_b : joint->anchor_a;
        bool may_be_lost = p2_bounds_intersect(p2_points_bounds(&anchor, 1), p2_bounds_grown(changed, flush));
        if (p2_joint_kind(joint->type)->has_no_anchors || (!may_be_lost && !plan->new_body_count)) continue;
        nearest_t after = nearest_after(plan, anchor, lost);
        if (may_be_lost && after.distance > lost && nearest_solid(plan, anchor, P2_BEFORE_CUT, flush).distance <= flush)
            after.destination = P2_NONE;
        if (after.destination &&
            !P2_PUSH(plan->cutter.arena, &plan->joints, (p2_joint_move_t){edge, after.destination}))
            return false;
    }
    return true;
}

static bool has_area(const p2_world_t *world, uint32_t body) {
    P2_EACH_SHAPE(shape, &world->bodies, &world->shapes, body) {
        if (p2_can_be_cut(&world->shapes, shape)) return true;
    }
    return false;
}

bool p2_plan_carve(p2_carve_plan_t *plan, const p2_geometry_t *cutter, p2_transform_t transform) {
    p2_transform_t own = p2_transform_of(&plan->world->scene, plan->body);
    plan->cutter.shapes = &plan->world->shapes, plan->cutter.metre = plan->world->units.metre;
    plan->cutter.find_pieces = find_pieces, plan->cutter.context = plan;
    p2_rot_t inverse = {own.rotation.c, -own.rotation.s};
    plan->cutter.placed =
        (p2_transform_t){p2_wide_rotate(p2_widened_rotation(inverse), p2_wide_sub(transform.position, own.position)),
                         p2_rot_mul(inverse, transform.rotation)};
    if (!p2_place_cutter(&plan->cutter, cutter)) return false;
    if (!has_area(plan->world, plan->body))
        return p2_refuse(plan->cutter.error, P2_ERROR_WRONG_TYPE,
                         "body has no area to carve: sensors, segments, chains and tile maps are not cut");
    p2_bits_t met = find_near_shapes(plan);
    if (!p2_bits_any(&met)) return !plan->cutter.arena->failed;
    return cut_shapes(plan, &met) && find_components(plan, &met) && place_joints(plan);
}
