#include "event/touching.h"

#include "contact/describe.h"

/* Metres. A wider separation makes an impact new, even under load. If less, a resting body's jitter reports hits; if
 * more, small bounces do not. */
#define CLOSED_SEPARATION 0.0005f

p2_touching_pair_t p2_touching_pair(const p2_shapes_t *shapes, uint32_t collider, p2_part_t part) {
    p2_touching_pair_t touched = {shapes->colliders.at[collider].shape, shapes->colliders.at[part.collider].shape,
                                  collider, part.collider, .pair = P2_NONE};
    p2_part_locate(shapes, part, &touched.column, &touched.row);
    return touched;
}

void p2_judge_touching(const p2_scene_t *scene, const p2_contact_manifold_t *manifold, p2_touching_pair_t *touched) {
    touched->begins = p2_is_touching(scene, manifold, &(p2_contact_load_t){.force = touched->impulse});
    touched->lasts = touched->begins || p2_min_separation(manifold) < p2_metres(scene, P2_END_SEPARATION);
}

/* The speed at which the faster point will meet, counting gravity over the separation. */
static void note_approach(const p2_collide_job_t *job, p2_vec2_t gravity, const p2_pair_t *pair,
                          const p2_contact_manifold_t *manifold, p2_touching_pair_t *touched) {
    const p2_scene_t *scene = &job->scene;
    const p2_body_t *a = p2_body_at(scene, pair->body_a), *b = p2_body_at(scene, pair->body_b);
    float speeds[] = {-p2_normal_velocity(manifold, a, b, false),
                      manifold->span != 0 ? -p2_normal_velocity(manifold, a, b, true) : 0};
    /* The second point must be faster by more than rounding. */
    bool second = speeds[1] > p2_max(speeds[0], 0) * 1.001f && manifold->second_separation < speeds[1] * job->dt;
    float separation = second ? manifold->second_separation : manifold->separation, speed = p2_max(speeds[second], 0);
    float falling = pair->flags & P2_PAIR_B_DYNAMIC ? 0 : a->gravity_scale * p2_dot(gravity, manifold->normal);
    touched->speed = sqrtf(p2_max(speed * speed + 2 * falling * p2_max(separation, 0), 0));
    touched->closes = separation > p2_metres(scene, CLOSED_SEPARATION) || pair->contact == P2_NONE ||
                      job->loads[pair->contact].force == 0 || manifold->restitution > 0;

    /* Two faces that meet flat do so at their middle. */
    bool flat = manifold->span != 0 &&
                fabsf(manifold->second_separation - manifold->separation) < p2_metres(scene, CLOSED_SEPARATION);
    p2_vec2_t r = p2_mul_add(p2_manifold_anchor_a(manifold), p2_perp(manifold->normal),
                             manifold->span * (flat ? 0.5f : (float)second));
    float wait = separation > 0 && speed > 0 ? p2_min(separation / speed, job->dt) : 0;
    p2_point_t center = p2_center_of(scene, pair->body_a);
    touched->point = p2_point_add(center, p2_mul_add(r, a->velocity, wait));
    touched->normal = manifold->normal;
    touched->edge_a = p2_edge_met(scene, pair->a, p2_point_add(center, r), manifold->normal);
    touched->edge_b = p2_edge_met(scene, pair->b, p2_point_add(center, p2_mul_add(r, manifold->normal, separation)),
                                  p2_neg(manifold->normal));
}

P2_INLINE bool is_reported(const p2_staged_contacts_t *contacts, const p2_bits_t *taken, uint32_t index) {
    const p2_pair_t *pair = &contacts->pairs.at[index];
    return (pair->flags & P2_PAIR_REPORTS) && p2_is_manifold(contacts->manifold_of[index]) &&
           !(taken && (p2_bits_has(taken, pair->body_a) || p2_bits_has(taken, pair->body_b)));
}

bool p2_list_touching_pairs(const p2_staged_contacts_t *contacts, const p2_solver_settings_t *settings,
                            p2_found_touching_t found, p2_arena_t *arena, p2_touching_t *touching) {
    uint32_t pair_count = contacts->pair_flags & (P2_PAIR_SENSOR | P2_PAIR_REPORTS) ? contacts->pairs.count : 0;
    touching->count = touching->capacity = found.count;
    for (uint32_t i = 0; i < pair_count; i++)
        touching->capacity += contacts->pairs.at[i].flags & P2_PAIR_SENSOR ? 2u : is_reported(contacts, found.taken, i);
    touching->at = P2_TAKE(arena, p2_touching_pair_t, touching->capacity);
    touching->keys = P2_TAKE(arena, p2_keyed_t, 2 * (size_t)touching->capacity);
    if (arena->failed) return false;
    p2_copy_bytes(touching->at, found.at, found.count * sizeof *found.at);
    for (uint32_t i = 0; (contacts->pair_flags & P2_PAIR_REPORTS) && i < pair_count; i++) {
        if (!is_reported(contacts, found.taken, i)) continue;
        const p2_pair_t *pair = &contacts->pairs.at[i];
        p2_touching_pair_t *touched = &touching->at[touching->count++];
        *touched = p2_touching_pair(contacts->job.scene.shapes, pair->a, p2_part_b(pair));
        touched->pair = i;
        const p2_contact_manifold_t *manifold = p2_manifold_at(&contacts->job, contacts->manifold_of[i]);
        note_approach(&contacts->job, p2_gravity_at(settings, pair->body_a), pair, manifold, touched);
        touched->blow =
            p2_begin_blow(contacts->job.scene.shapes, pair, manifold, settings->dt / (float)settings->substeps);
    }
    return true;
}

void p2_lay_out_blows(const p2_touching_t *touching, const uint32_t *manifold_of, p2_blow_t *blows) {
    for (const p2_touching_pair_t *touched = touching->at; touched < touching->at + touching->count; touched++)
        if (touched->pair != P2_NONE) blows[manifold_of[touched->pair]] = touched->blow;
}

void p2_collect_blows(p2_touching_t *touching, const uint32_t *manifold_of, const p2_blow_t *blows,
                      const p2_shapes_t *shapes, p2_bits_t *broken) {
    for (p2_touching_pair_t *touched = touching->at; touched < touching->at + touching->count; touched++) {
        if (touched->pair != P2_NONE) touched->blow = blows[manifold_of[touched->pair]];
        if (p2_gave_way(shapes, touched->shape_a, &touched->blow)) p2_bits_add(broken, touched->shape_a);
        if (p2_gave_way(shapes, touched->shape_b, &touched->blow)) p2_bits_add(broken, touched->shape_b);
    }
}

/* An impact at the very end of a step is finished by the next. */
static float remaining_impulse(const p2_scene_t *scene, const p2_touching_pair_t *touched,
                               const p2_contact_manifold_t *manifold) {
    const p2_body_t *a = p2_body_at(scene, scene->shapes->all.at[touched->shape_a].body);
    const p2_body_t *b = p2_body_at(scene, scene->shapes->all.at[touched->shape_b].body);
    /* Two points that are both closed act as one between them, as near as may be to the line of the centres of mass. */
    float closed = p2_metres(scene, CLOSED_SEPARATION),
          span = manifold->second_separation < closed ? manifold->span : 0;
    float turning = a->inverse_inertia + b->inverse_inertia;
    float best =
        turning > 0 ? (manifold->rn_a * a->inverse_inertia + manifold->rn_b * b->inverse_inertia) / turning : 0;
    float along = p2_clamp(best, p2_min(span, 0), p2_max(span, 0)), rn_a = manifold->rn_a - along,
          rn_b = manifold->rn_b - along;
    p2_vec2_t n = manifold->normal, linear = p2_add(a->inverse_mass, b->inverse_mass);
    float inverse = n.x * n.x * linear.x + n.y * n.y * linear.y + rn_a * rn_a * a->inverse_inertia +
                    rn_b * rn_b * b->inverse_inertia;
    float closing = along * (b->angular_velocity - a->angular_velocity) - p2_normal_velocity(manifold, a, b, false);
    bool is_unfinished = closing > 0 && manifold->separation < closed && inverse > 1e-30f;
    return is_unfinished ? p2_min(closing / inverse, P2_HUGE) : 0;
}

void p2_complete_touching_pairs(p2_touching_t *touching, const p2_scene_t *scene, const p2_contacts_t *contacts,
                                const uint32_t *manifold_of, float dt) {
    const p2_touching_pair_t *counted = NULL;
    for (p2_touching_pair_t *touched = touching->at; touched < touching->at + touching->count; touched++) {
        if (touched->pair == P2_NONE) continue;
        const p2_contact_manifold_t *manifold = &contacts->manifolds.at[manifold_of[touched->pair]];
        const p2_contact_load_t *load = &contacts->loads.at[manifold_of[touched->pair]];
        touched->impulse = load->force * dt;
        /* Flush parts, whose normals are within 8 degrees, are side by side in the list, and stop a shape only once. */
        bool is_counted =
            counted && counted->shape_a == touched->shape_a && p2_dot(counted->normal, touched->normal) > 0.99f;
        float rest = touched->impulse > 0 && !is_counted && touched->blow.gave_way == 0
                         ? remaining_impulse(scene, touched, manifold)
                         : 0;
        if (rest > 0) touched->impulse += rest, counted = touched;
        p2_judge_touching(scene, manifold, touched);
    }
}
