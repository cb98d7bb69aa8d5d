#include "world/disturb.h"

#include "body/bounds.h"
#include "body/nearness.h"
#include "body/search.h"
#include "narrowphase/manifold.h"
#include "narrowphase/surface.h"
#include "shape/field.h"
#include "world/edit.h"

typedef struct visit visit_t;

/* Each part of a shape, with each sleeper's collider that is near it. */
struct visit {
    p2_world_t *world;
    void (*meet)(visit_t *visit);
    p2_arena_t *arena;
    p2_survey_t *survey;
    const p2_bits_t *known;   /* sleepers' colliders to pass over; may be null */
    const p2_indices_t *only; /* of the shape's colliders; null for all */
    uint32_t kind;            /* the collider of a kind of tile */

    p2_part_t part;
    uint32_t sleeper;
    p2_point_t origin;           /* the sleeper's centre of mass */
    p2_hull_manifold_t manifold; /* from the sleeper to the part */
};

static float reach_in(const p2_world_t *world) { return p2_metres(&world->scene, P2_MAX_MARGIN); }

static uint32_t body_of(const p2_world_t *world, uint32_t collider) {
    return world->shapes.colliders.at[collider].body;
}

static uint32_t island_of(const p2_world_t *world, uint32_t collider) {
    return world->bodies.details.at[body_of(world, collider)].island;
}

static bool visit_part(void *context, p2_part_t part) {
    visit_t *visit = context;
    const p2_world_t *world = visit->world;
    p2_hull_t sleeper, other;
    visit->part = part, visit->origin = p2_center_of(&world->scene, body_of(world, visit->sleeper));
    p2_hull_of(&world->scene, (p2_part_t){visit->sleeper, P2_NONE}, visit->origin, &sleeper);
    p2_hull_of(&world->scene, part, visit->origin, &other);
    visit->manifold = p2_collide_hulls(&sleeper, &other, p2_metres(&world->scene, P2_FACE_BIAS));
    p2_keyed_t key = {visit->sleeper, part.collider, part.cell, 0};
    if (visit->manifold.separation < reach_in(world) ||
        p2_sleeping_has_contact(&world->sleeping, island_of(world, visit->sleeper), key))
        visit->meet(visit);
    return true;
}

static bool visit_sleeper(void *context, uint32_t sleeper) {
    visit_t *visit = context;
    const p2_world_t *world = visit->world;
    const p2_collider_t *record = &world->shapes.colliders.at[sleeper];
    uint32_t collider = visit->part.collider;
    if (p2_bits_has(&world->bodies.awake, record->body) || record->traits & P2_COLLIDER_SENSOR ||
        !(record->traits & P2_COLLIDER_DYNAMIC) || !p2_may_pair(&world->rules, sleeper, collider))
        return true;
    visit->sleeper = sleeper;
    if (!(world->shapes.colliders.at[collider].traits & P2_COLLIDER_MAP))
        return visit_part(visit, (p2_part_t){collider, P2_NONE});
    return p2_search_cells(&world->scene, collider,
                           p2_aabb_bounds(&world->units, world->broad.proxies.at[sleeper].aabb), visit_part, visit);
}

static void wake(visit_t *visit) { p2_wake(visit->world, body_of(visit->world, visit->sleeper)); }

static void visit_collider(visit_t *visit, uint32_t collider) {
    const p2_broad_t *broad = &visit->world->broad;
    visit->part.collider = collider;
    if (!p2_broad_has(broad, collider)) return;
    p2_filter_bits_t ignored = p2_ignored_by(&visit->world->shapes, collider);
    ignored.types = P2_TYPE_SENSOR | P2_TYPE_OTHER;
    p2_broad_query(broad, P2_IN_RESTING, broad->proxies.at[collider].aabb, &ignored, visit_sleeper, visit);
}

/* A field wakes all that is in it, whatever `meet` is. */
static void visit_shape(visit_t visit, uint32_t shape) {
    p2_world_t *world = visit.world;
    uint32_t traits = p2_first_collider(&world->shapes, shape)->traits;
    if (traits & P2_COLLIDER_FIELD) visit.meet = wake;
    else if (traits & P2_COLLIDER_SENSOR) return;
    if (visit.only)
        for (uint32_t i = 0; i < visit.only->count; i++) visit_collider(&visit, visit.only->at[i]);
    else
        P2_EACH_COLLIDER(collider, &world->shapes, shape) visit_collider(&visit, collider);
}

static bool wake_carrier(void *world, uint32_t sensor) {
    const p2_shapes_t *shapes = &((p2_world_t *)world)->shapes;
    if (p2_feels_reaction(shapes, &shapes->colliders.at[sensor])) p2_wake(world, body_of(world, sensor));
    return true;
}

/* A body may hang by the reaction of its own field on the shape, or of the shape's field on others. */
static void wake_carriers(p2_world_t *world, uint32_t shape) {
    const p2_collider_t *first = p2_first_collider(&world->shapes, shape);
    wake_carrier(world, world->shapes.all.at[shape].first_collider);
    if ((first->traits & (P2_COLLIDER_DYNAMIC | P2_COLLIDER_SENSOR)) != P2_COLLIDER_DYNAMIC) return;
    P2_EACH_COLLIDER(collider, &world->shapes, shape) {
        if (!p2_broad_has(&world->broad, collider)) continue;
        p2_filter_bits_t ignored = p2_ignored_by(&world->shapes, collider);
        ignored.types = P2_TYPE_DYNAMIC | P2_TYPE_OTHER;
        p2_broad_query(&world->broad, P2_IN_RESTING, world->broad.proxies.at[collider].aabb, &ignored, wake_carrier,
                       world);
    }
}

void p2_wake_supported(p2_world_t *world, uint32_t shape) {
    visit_shape((visit_t){world, .meet = wake}, shape);
    if (world->shapes.had_sensors) wake_carriers(world, shape);
}

void p2_wake_on_collider(p2_world_t *world, uint32_t collider) {
    visit_shape((visit_t){world, wake, .only = &(p2_indices_t){&collider, 1}},
                world->shapes.colliders.at[collider].shape);
}

static void wake_if_of_kind(visit_t *visit) {
    if (p2_part_collider(&visit->world->shapes, visit->part) == visit->kind) wake(visit);
}

void p2_wake_on_kind(p2_world_t *world, uint32_t map, uint32_t kind) {
    uint32_t collider = p2_kind_collider(p2_tile_map(&world->shapes, map), kind);
    visit_shape((visit_t){world, wake_if_of_kind, .kind = collider}, map);
}

/* A shape that only touches a sleeper cannot move it, unless it has a surface speed. */
static void wake_if_overlapped(visit_t *visit) {
    const p2_world_t *world = visit->world;
    const p2_bits_t *known = visit->known;
    if (known && p2_bits_covers(known, visit->sleeper) && p2_bits_has(known, visit->sleeper)) return;
    const p2_collider_t *other = &world->shapes.colliders.at[p2_part_collider(&world->shapes, visit->part)];
    float depth = p2_metres(&world->scene, p2_max(world->def.allowed_penetration, P2_FLUSH));
    if (visit->manifold.separation < -depth || other->material.surface_speed != 0) wake(visit);
}

/* A dynamic body is awake, and the next step finds whom it touches. */
static void wake_overlapped(p2_world_t *world, uint32_t shape, const p2_bits_t *known) {
    if ((p2_first_collider(&world->shapes, shape)->traits & (P2_COLLIDER_DYNAMIC | P2_COLLIDER_FIELD)) !=
        P2_COLLIDER_DYNAMIC)
        visit_shape((visit_t){world, wake_if_overlapped, .known = known}, shape);
}

void p2_wake_overlapped(p2_world_t *world, uint32_t shape) { wake_overlapped(world, shape, NULL); }

void p2_wake_newly_overlapped(p2_world_t *world, uint32_t shape, const p2_survey_t *survey) {
    wake_overlapped(world, shape, &survey->colliders);
}

static p2_nearest_part_t nearest_to_sample(const p2_world_t *world, uint32_t shape,
                                           const p2_distance_sample_t *sample) {
    if (!sample->is_point) return p2_nearest_part_to(&world->scene, shape, sample->collider, reach_in(world));
    p2_hull_t dot;
    p2_hull_set_circle(&dot, sample->point, 0);
    return p2_nearest_part(&world->scene, shape, &dot, p2_center_of(&world->scene, body_of(world, sample->collider)),
                           reach_in(world));
}

static void add_sample(visit_t *visit, bool is_point, p2_vec2_t point) {
    p2_distance_sample_t sample = {visit->sleeper, is_point, point, 0};
    sample.distance =
        nearest_to_sample(visit->world, visit->world->shapes.colliders.at[visit->part.collider].shape, &sample)
            .distance;
    (void)P2_PUSH(visit->arena, &visit->survey->samples, sample);
}

/* Samples at the manifold's points show whether support is removed, and one of the whole collider whether any is added.
 * The points are moved back to the surface, since a depth would be measured to an internal edge. */
static void take_samples(visit_t *visit) {
    const p2_hull_manifold_t *m = &visit->manifold;
    if (!p2_bits_has(&visit->survey->colliders, visit->sleeper)) add_sample(visit, false, m->point);
    p2_bits_add(&visit->survey->colliders, visit->sleeper);
    add_sample(visit, true, p2_mul_add(m->point, m->normal, p2_min(m->separation, 0)));
    if (m->span == 0) return;
    p2_vec2_t second = p2_mul_add(m->point, p2_perp(m->normal), m->span);
    add_sample(visit, true, p2_mul_add(second, m->normal, m->separation - p2_max(m->second_separation, 0)));
}

bool p2_survey_sleepers(p2_world_t *world, uint32_t shape, const p2_indices_t *colliders, p2_arena_t *arena,
                        p2_survey_t *survey) {
    *survey = (p2_survey_t){.colliders = p2_bits_empty_like(&world->broad.resting, arena)};
    if (!arena->failed) visit_shape((visit_t){world, take_samples, arena, survey, .only = colliders}, shape);
    return !arena->failed;
}

void p2_detach_sleepers(p2_world_t *world, uint32_t shape, const p2_survey_t *survey) {
    P2_EACH_BIT(collider, &survey->colliders)
        p2_sleeping_detach(&world->sleeping, &world->shapes, island_of(world, collider), collider, shape);
}

typedef struct {
    const p2_world_t *world;
    uint32_t shape;
} replacement_search_t;

/* The part that has taken the place of a contact's side b. */
static p2_part_t find_replacement(void *context, const p2_sleeping_contact_t *contact) {
    const replacement_search_t *search = context;
    const p2_contact_manifold_t *m = &contact->manifold;
    p2_vec2_t middle = p2_mul_add(p2_manifold_anchor_a(m), p2_perp(m->normal), m->span / 2);
    return nearest_to_sample(search->world, search->shape, &(p2_distance_sample_t){contact->pair.a, true, middle, 0})
        .part;
}

void p2_wake_unsettled(p2_world_t *world, uint32_t shape, const p2_survey_t *survey) {
    float flush = p2_metres(&world->scene, P2_FLUSH);
    for (uint32_t i = 0; i < survey->samples.count; i++) {
        const p2_distance_sample_t *sample = &survey->samples.at[i];
        float change = nearest_to_sample(world, shape, sample).distance - sample->distance;
        if ((sample->is_point ? change : -change) > flush) p2_wake(world, body_of(world, sample->collider));
    }
    P2_EACH_BIT(collider, &survey->colliders)
        p2_sleeping_reattach(&world->sleeping, island_of(world, collider), collider, find_replacement,
                             &(replacement_search_t){world, shape});
}
