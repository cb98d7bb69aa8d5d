/* The public queries, on checked arguments. */
#ifndef P2_QUERY_QUERY_H
#define P2_QUERY_QUERY_H

#include "body/search.h"
#include "world/world.h"

#include <p2d/query.h>

P2_DECLARE_DEF(p2_query_filter);

typedef enum { P2_QUERY_KIND_CAST, P2_QUERY_KIND_OVERLAP, P2_QUERY_KIND_BOUNDS } p2_query_kind_t;

typedef struct {
    const p2_world_t *world;
    p2_query_filter_t filter;
    p2_query_kind_t kind;
    bool pierces; /* a cast also finds the cells that it enters from other cells */
    p2_point_t origin;
    p2_vec2_t translation;     /* of a cast */
    p2_bounds_t bounds;        /* of a bounds query, which has no probe */
    p2_hull_t probe;           /* measured from the origin; of a path, its bounds */
    const p2_geometry_t *path; /* a probe that is a chain or outline, or null */
    p2_rot_t path_rotation;
} p2_query_t;

P2_INLINE void p2_write_miss(void *hit, size_t size) {
    static const p2_hit_t miss = {.fraction = 1, .column = -1, .row = -1, .edge = -1};
    p2_copy_out(hit, size, &miss, sizeof miss);
}

bool p2_ask_accept(const p2_world_t *world, const p2_query_filter_t *filter, uint32_t shape);

P2_INLINE bool p2_filter_finds(const p2_world_t *world, const p2_query_filter_t *filter,
                               const p2_collider_t *collider) {
    uint32_t skip = p2_is_of_dynamic_type(collider)         ? P2_QUERY_SKIP_DYNAMIC
                    : collider->traits & P2_COLLIDER_MOBILE ? P2_QUERY_SKIP_KINEMATIC
                                                            : P2_QUERY_SKIP_STATIC;
    bool is_wanted = filter->only.bits ? filter->only.bits == p2_shape_id_of(&world->shapes, collider->shape).bits
                                       : !(collider->traits & P2_COLLIDER_SENSOR) || (filter->flags & P2_QUERY_SENSORS);
    if ((filter->flags & skip) || !is_wanted) return false;
    if (filter->exclude.bits && filter->exclude.bits == p2_body_id_of(&world->bodies, collider->body).bits)
        return false;
    const p2_shape_t *shape = &world->shapes.all.at[collider->shape];
    if ((collider->traits & P2_COLLIDER_FILTERED) && (shape->flags & P2_SHAPE_BROKEN)) return false;
    return (filter->mask == UINT64_MAX || (shape->category & filter->mask)) &&
           (!filter->category || (shape->mask & filter->category)) &&
           (!filter->accept || p2_ask_accept(world, filter, collider->shape));
}

/* In these, `size` is that of the caller's hit struct. */
void p2_cast_first(const p2_query_t *query, void *hit, size_t size);
/* The query gives the filter, and each ray takes its turn as the probe. */
void p2_cast_batch(const p2_query_t *query, const p2_ray_t *rays, uint32_t count, void *hits, size_t size);
/* Returns how many there are in all. */
uint32_t p2_query_all(const p2_query_t *query, void *hits, size_t size, uint32_t capacity);
void p2_find_nearest(const p2_query_t *query, float max_distance, void *hit, size_t size);

/* As the last step left them, with the body as side a. Returns how many there are in all. */
uint32_t p2_list_contacts(const p2_world_t *world, uint32_t body, void *contacts, size_t size, uint32_t capacity);

/* The one call here that changes the world. The query is of the point at the blast's centre. */
bool p2_explode(p2_world_t *world, const p2_query_t *query, float radius, float impulse, p2_error_t *error);

#endif
