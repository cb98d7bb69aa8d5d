/* A blast pushes each solid once: away from its nearest point, by the width that it shows. A body's pieces make one
 * solid where their projections across the blast overlap, so neither a cut nor a hidden shape adds anything. */
#include "core/sort.h"
#include "narrowphase/surface.h"
#include "query/inside.h"
#include "world/edit.h"

enum { MAX_HULL_STEPS = 16 }; /* polygons take a few; on a curve each halves the angle that is left */

/* Pieces of one body. The query's probe is the blast's centre, from which all is measured. */
typedef struct {
    const p2_query_t *query;
    uint32_t body;
    float radius;
    p2_keyed_t *pieces; /* the values are colliders */
    uint32_t count;
} target_t;

typedef struct {
    p2_vec2_t away, point; /* the line of action */
    float strength;        /* 0 to 1 */
} push_t;

static float place(const target_t *target, uint32_t index, p2_hull_t *hull) {
    p2_part_t part = {target->pieces[index].value, P2_NONE};
    p2_solid_t solid = p2_solid_of(target->query, part);
    return p2_place_part(&solid, part, hull);
}

/* How far the pieces extend along a unit direction, and with what point. */
static float support(const target_t *target, p2_vec2_t direction, p2_vec2_t *point) {
    float best = -P2_HUGE;
    for (uint32_t i = 0; i < target->count; i++) {
        p2_hull_t hull;
        place(target, i, &hull);
        float extent = p2_hull_support(&hull, direction);
        if (extent <= best) continue;
        best = extent;
        *point = p2_mul_add(hull.points[p2_support_vertex(&hull, direction)], direction, hull.radius);
    }
    return best;
}

static uint32_t find_nearest(const target_t *target, p2_separation_t *nearest) {
    uint32_t best = 0;
    *nearest = (p2_separation_t){.distance = P2_HUGE};
    for (uint32_t i = 0; i < target->count; i++) {
        p2_hull_t hull;
        place(target, i, &hull);
        p2_separation_t separation = p2_separation(&target->query->probe, &hull);
        if (separation.distance < nearest->distance) *nearest = separation, best = i;
    }
    return best;
}

/* Moves to the nearest point of the pieces' convex hull, by GJK, so that a fork is not pushed by one prong.
 * False if the centre is within the hull. */
static bool aim_at_hull(const target_t *target, p2_separation_t *nearest, float tolerance) {
    p2_hull_t edges[2] = {{.count = 2, .points = {nearest->point}}, {.count = 2, .points = {nearest->point}}};
    for (int step = 0;; step++) {
        p2_vec2_t front = {0, 0};
        float clearance = -support(target, nearest->normal, &front);
        if (clearance >= nearest->distance - tolerance || step == MAX_HULL_STEPS) return clearance > 0;
        edges[0].points[1] = edges[1].points[1] = front;
        p2_separation_t first = p2_separation(&target->query->probe, &edges[0]),
                        second = p2_separation(&target->query->probe, &edges[1]);
        *nearest = second.distance < first.distance ? second : first;
        edges[second.distance < first.distance ? 0 : 1].points[0] = front;
    }
}

/* To the first piece in that direction, or P2_HUGE if the blast does not reach one. */
static float distance_along(const target_t *target, p2_vec2_t direction) {
    float distance = P2_HUGE;
    for (uint32_t i = 0; i < target->count; i++) {
        p2_hull_t hull;
        p2_impact_t impact;
        place(target, i, &hull);
        if (p2_cast(&target->query->probe, p2_scale(direction, target->radius), 1, &hull, &impact))
            distance = p2_min(distance, impact.fraction * target->radius);
    }
    return distance;
}

/* In a hollow, the walls behind and to either side push too, each by its nearness. So the nearest rules at its own
 * surface, and walls that face each other cancel midway. */
static void aim_in_hollow(const target_t *target, float distance, push_t *push) {
    p2_vec2_t direction = push->away, sum = direction;
    for (int i = 0; i < 3; i++) {
        direction = p2_perp(direction);
        sum = p2_mul_add(sum, direction, distance / p2_max(distance_along(target, direction), distance));
    }
    *push = (push_t){p2_direction(sum, push->away), {0, 0}, push->strength * p2_min(p2_norm(sum), 1)};
}

/* A blast just under a surface pushes as one just over it. In the middle third of the solid no side is clearly the
 * nearest, so it pushes the centre of mass. */
static push_t aim_from_inside(const target_t *target, p2_separation_t exit) {
    p2_vec2_t inward = p2_neg(exit.normal), far;
    if (-2 * exit.distance <= support(target, inward, &far)) return (push_t){inward, exit.point, 1};
    p2_vec2_t center = p2_point_sub(p2_center_of(&target->query->world->scene, target->body), target->query->origin);
    return (push_t){p2_direction(center, p2_vec2(0, 1)), center, 1};
}

static bool is_of_target(void *context, p2_part_t part) {
    const target_t *target = context;
    const p2_collider_t *record = p2_collider_at(&target->query->world->scene, part.collider);
    return record->body == target->body && p2_filter_finds(target->query->world, &target->query->filter, record);
}

static void find_exit(target_t target, p2_separation_t *exit) {
    const p2_query_t *query = target.query;
    p2_find_exit(&(p2_solid_t){&query->world->scene, query->origin, target.pieces[0].value, is_of_target, &target},
                 &query->probe, P2_HUGE, exit);
}

static push_t aim(const target_t *target) {
    p2_separation_t nearest;
    p2_hull_t hull;
    float tolerance = place(target, find_nearest(target, &nearest), &hull), distance = nearest.distance;
    if (distance >= target->radius) return (push_t){{0, 1}, {0, 0}, 0};
    if (distance <= tolerance) {
        if (target->count > 1 && p2_is_sharp_polygon(&hull)) find_exit(*target, &nearest);
        return aim_from_inside(target, nearest);
    }
    push_t push = {p2_neg(nearest.normal), nearest.point, 1 - distance / target->radius};
    if (target->count == 1) return push;
    if (aim_at_hull(target, &nearest, tolerance)) push.away = p2_neg(nearest.normal), push.point = nearest.point;
    else aim_in_hollow(target, distance, &push);
    return push;
}

static void apply(p2_world_t *world, const target_t *target, push_t push, float impulse) {
    if (!(push.strength > 0)) return;
    p2_vec2_t across = p2_perp(push.away), far;
    p2_vec2_t center = p2_point_sub(p2_center_of(&world->scene, target->body), target->query->origin);
    float width = support(target, across, &far) + support(target, p2_neg(across), &far);
    double size = (double)impulse * (double)(width * push.strength);
    p2_add_impulse(world, target->body, p2_point(size * (double)push.away.x, size * (double)push.away.y),
                   size * (double)p2_cross(p2_sub(push.point, center), push.away));
}

/* Keys each piece by where its projection begins, and puts where it ends in the third word. Flush ones join. */
static p2_keyed_t *sort_projections(const target_t *target, p2_vec2_t across, p2_keyed_t *spare) {
    float flush = p2_metres(&target->query->world->scene, P2_FLUSH);
    for (uint32_t i = 0; i < target->count; i++) {
        p2_hull_t hull;
        float tolerance = place(target, i, &hull);
        target->pieces[i].first = p2_float_key(-p2_hull_support(&hull, p2_neg(across)));
        target->pieces[i].third = p2_float_key(p2_hull_support(&hull, across) + flush + tolerance);
    }
    return p2_sort(target->pieces, spare, target->count);
}

static void blast(p2_world_t *world, const target_t *whole, p2_keyed_t *spare, float impulse) {
    if (!whole->count) return;
    push_t push = aim(whole);
    target_t solid = *whole;
    solid.pieces = sort_projections(whole, p2_perp(push.away), spare);
    for (uint32_t left = whole->count; left; left -= solid.count, solid.pieces += solid.count) {
        uint32_t end = solid.pieces[0].third;
        for (solid.count = 1; solid.count < left && solid.pieces[solid.count].first <= end; solid.count++)
            end = p2_max_u(end, solid.pieces[solid.count].third);
        apply(world, &solid, solid.count == whole->count ? push : aim(&solid), impulse);
    }
}

/* Lists the body's pieces that the filter finds. With null `pieces` it counts them all, since a callback may change its
 * answer. */
static uint32_t list_pieces(const p2_query_t *query, uint32_t body, p2_keyed_t *pieces) {
    const p2_world_t *world = query->world;
    uint32_t count = 0;
    P2_EACH_SHAPE(shape, &world->bodies, &world->shapes, body) {
        if (pieces && !p2_filter_finds(world, &query->filter, p2_first_collider(&world->shapes, shape))) continue;
        P2_EACH_COLLIDER(collider, &world->shapes, shape) {
            if (pieces) pieces[count] = (p2_keyed_t){.second = collider, .value = collider};
            count++;
        }
    }
    return count;
}

typedef struct {
    const p2_query_t *query;
    p2_bits_t bodies;
} nearby_t;

static bool add_body(void *context, uint32_t collider) {
    nearby_t *nearby = context;
    const p2_world_t *world = nearby->query->world;
    const p2_collider_t *record = &world->shapes.colliders.at[collider];
    if ((record->traits & P2_COLLIDER_DYNAMIC) && p2_filter_finds(world, &nearby->query->filter, record))
        p2_bits_add(&nearby->bodies, record->body);
    return true;
}

/* Bodies are pushed in the order of their indices, since the broad phase's order is not part of the simulation. */
bool p2_explode(p2_world_t *world, const p2_query_t *query, float radius, float impulse, p2_error_t *error) {
    nearby_t nearby = {query, p2_bits_empty_like(&world->bodies.awake, &world->arena)};
    if (world->arena.failed) return p2_refuse_memory(error);
    p2_bounds_t reach = p2_bounds_grown((p2_bounds_t){query->origin, query->origin}, radius);
    p2_broad_query(&world->broad, P2_IN_MOBILE, p2_aabb_around(&world->units, reach), NULL, add_body, &nearby);
    uint32_t most = 0;
    P2_EACH_BIT(body, &nearby.bodies) most = p2_max_u(most, list_pieces(query, body, NULL));
    p2_keyed_t *pieces = P2_TAKE(&world->arena, p2_keyed_t, 2 * (size_t)most);
    if (!pieces) return p2_refuse_memory(error);
    P2_EACH_BIT(body, &nearby.bodies)
        blast(world, &(target_t){query, body, radius, pieces, list_pieces(query, body, pieces)}, pieces + most,
              impulse);
    return true;
}
