/* Whether a body that leaves its path may meet anything. If not, the solver does as well as the loop. */
#include "ccd/loop.h"

typedef struct {
    p2_toi_loop_t *loop;
    uint32_t body;
    /* For a bounce. */
    uint32_t struck; /* the collider */
    p2_point_t start;
    p2_vec2_t velocity;
    float time;
} mover_t;

static bool cannot_be_hit(void *context, uint32_t other) {
    const mover_t *mover = context;
    const p2_scene_t *scene = mover->loop->scene;
    P2_EACH_SHAPE(shape, scene->bodies, scene->shapes, mover->body) {
        uint32_t own = scene->shapes->all.at[shape].first_collider;
        bool has_sensor =
            (p2_collider_at(scene, own)->traits | p2_collider_at(scene, other)->traits) & P2_COLLIDER_SENSOR;
        if (!has_sensor && p2_toi_may_pair(mover->loop, own, other)) return false;
    }
    return true;
}

static bool query(mover_t *mover, p2_bounds_t bounds, bool (*is_clear)(void *, uint32_t)) {
    const p2_scene_t *scene = mover->loop->scene;
    p2_filter_bits_t ignored = {UINT32_MAX, P2_TYPE_SENSOR, 0};
    P2_EACH_SHAPE(shape, scene->bodies, scene->shapes, mover->body) {
        p2_filter_bits_t own = p2_ignored_by(scene->shapes, scene->shapes->all.at[shape].first_collider);
        bool is_first = shape == scene->bodies->details.at[mover->body].first_shape;
        ignored.categories &= own.categories, ignored.group = is_first || own.group == ignored.group ? own.group : 0;
    }
    return !p2_broad_query(scene->broad, P2_IN_ALL, p2_aabb_around(scene->units, bounds), &ignored, is_clear, mover);
}

bool p2_has_anything_in_reach(p2_toi_loop_t *loop, uint32_t body, float extra) {
    const p2_body_t *record = p2_body_at(loop->scene, body);
    p2_point_t center = p2_center_of(loop->scene, body);
    float speed = p2_min(p2_norm(record->velocity) + extra, loop->in.settings->max_speed);
    p2_bounds_t bounds = p2_bounds_grown((p2_bounds_t){center, center}, record->max_extent + speed * (float)loop->dt);
    return query(&(mover_t){loop, .body = body}, bounds, cannot_be_hit);
}

/* A moving body is treated as its bounding circle. */
static bool is_off_path(void *context, uint32_t other) {
    const mover_t *mover = context;
    const p2_scene_t *scene = mover->loop->scene;
    const p2_collider_t *collider = p2_collider_at(scene, other);
    if (other == mover->struck || collider->body == mover->body) return true;
    if (collider->traits & P2_COLLIDER_MOBILE) {
        const p2_body_t *record = p2_body_at(scene, collider->body);
        p2_vec2_t offset =
            p2_mul_add(p2_point_sub(p2_center_of(scene, collider->body), mover->start), record->velocity, mover->time);
        p2_vec2_t closing = p2_sub(mover->velocity, record->velocity);
        float nearest = p2_clamp(p2_dot(offset, closing) / p2_max(p2_dot(closing, closing), 1e-20f), 0,
                                 (float)mover->loop->dt - mover->time);
        if (p2_norm(p2_mul_add(offset, closing, -nearest)) >
            record->max_extent + p2_body_at(scene, mover->body)->max_extent)
            return true;
    }
    return cannot_be_hit(context, other);
}

bool p2_bounces_into_another(p2_toi_loop_t *loop, uint32_t pair, float time, float change) {
    const p2_pair_t *sides = &loop->in.contacts->pairs.at[pair];
    float seconds = (float)loop->dt - time, slop = p2_slop_for(loop, sides);
    for (uint32_t is_b = 0; is_b < 2; is_b++) {
        uint32_t body = is_b ? sides->body_b : sides->body_a;
        const p2_body_t *own = p2_body_at(loop->scene, body),
                        *other = p2_body_at(loop->scene, is_b ? sides->body_a : sides->body_b);
        float speed = change * p2_share_of_impact(own, other);
        if (speed * seconds <= slop) continue;
        mover_t mover = {loop,
                         body,
                         is_b ? sides->a : sides->b,
                         p2_point_add(p2_center_of(loop->scene, body), p2_scale(own->velocity, time)),
                         p2_mul_add(own->velocity, p2_staged_manifold(loop, pair)->normal, is_b ? speed : -speed),
                         time};
        p2_bounds_t start = p2_bounds_grown((p2_bounds_t){mover.start, mover.start}, own->max_extent);
        if (query(&mover, p2_bounds_swept(start, p2_scale(mover.velocity, seconds)), is_off_path)) return true;
    }
    return false;
}
