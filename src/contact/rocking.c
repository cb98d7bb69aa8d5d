#include "contact/rocking.h"

#include "contact/neighbors.h"

/* Radians of the circle that count as flat, each way. On a planet the rocking is faster than steps can follow, and only
 * a facet holds it still. This one stands off the circle by half a millionth of the radius. */
#define FACET 0.001f

/* The ends of the face that meets the other side, along perp(normal) from its body's centre of mass. */
static bool find_face(const p2_scene_t *scene, const p2_pair_t *pair, bool is_b, p2_vec2_t normal, float *low,
                      float *high) {
    const p2_body_t *body = p2_body_at(scene, is_b ? pair->body_b : pair->body_a);
    p2_hull_t hull;
    p2_part_hull(scene->shapes, is_b ? p2_part_b(pair) : p2_part_a(pair), (p2_frame_t){body->to_origin, body->rotation},
                 &hull);
    for (uint32_t i = 0; i < hull.count; i++) {
        if (p2_dot(p2_face_normal(&hull, i), is_b ? p2_neg(normal) : normal) < P2_ALIGNED) continue;
        float from = p2_cross(normal, hull.points[i]), to = p2_cross(normal, hull.points[p2_after(i, hull.count)]);
        *low = p2_min(from, to), *high = p2_max(from, to);
        return true;
    }
    return false;
}

/* The second point lands halfway through the step, so on average the body is held where it truly is. */
void p2_widen_for_rocking(const p2_collide_job_t *job, const p2_pair_t *pair, p2_contact_manifold_t *manifold) {
    const p2_scene_t *scene = &job->scene;
    bool b_has_face = (pair->flags & P2_PAIR_KIND_BITS) == P2_CIRCLE_HULL;
    float low, high, at = b_has_face ? -manifold->rn_b : -manifold->rn_a;
    if (!p2_held_last_step(job, pair) || manifold->span != 0 || manifold->slide != 0 || manifold->turn_a != 0 ||
        !find_face(scene, pair, b_has_face, manifold->normal, &low, &high) || !(low < at && at < high))
        return;
    float radius = p2_collider_of_part(scene, b_has_face ? p2_part_a(pair) : p2_part_b(pair))->radius;
    const p2_body_t *a = p2_body_at(scene, pair->body_a), *b = p2_body_at(scene, pair->body_b);
    p2_vec2_t r_a = p2_manifold_anchor_a(manifold),
              r_b = p2_add(r_a, p2_point_sub(p2_center_of(scene, pair->body_a), p2_center_of(scene, pair->body_b)));
    float slip = p2_cross(manifold->normal, p2_sub(p2_velocity_at(b, r_b), p2_velocity_at(a, r_a))) * job->dt;
    /* One that slips off the facet within the step is not rolling to the second point. */
    if (fabsf(slip) > radius * FACET) return;
    float turn = (b->angular_velocity - a->angular_velocity) * job->dt;
    float sign = turn < 0 ? -1.0f : 1.0f;
    float first = p2_clamp(at - sign * radius * FACET, low, high),
          second = p2_clamp(at + radius * (sign * FACET + turn), low, high);
    /* Each may have been stopped short by the face's end. */
    float travel = p2_max(sign * (second - at) - radius * FACET, 0);
    manifold->rn_a -= first - at, manifold->rn_b -= first - at;
    manifold->span = second - first;
    manifold->second_separation = manifold->separation + fabsf(manifold->span) * travel / (2 * radius);
    p2_warm_start_from(manifold, &job->manifolds[pair->contact]);
}
