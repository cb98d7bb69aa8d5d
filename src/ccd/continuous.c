/* The loop from start to end, and its results. */
#include "body/mass.h"
#include "ccd/loop.h"
#include "contact/describe.h"

/* Where the pair is as the step ends. */
static void finish_pair(p2_toi_loop_t *loop, p2_toi_pair_t *record) {
    p2_contact_manifold_t old = record->manifold, *manifold = &record->manifold;
    p2_end_forces(record, loop->dt);
    p2_swept_pair_t swept;
    p2_leg_t leg = p2_leg_of(loop, record->pair.body_a);
    p2_point_t origin =
        p2_wide_add(p2_center_of(loop->scene, record->pair.body_a), p2_linear(p2_leg_pose(&leg, loop->dt)));
    p2_hull_t hulls[2];
    p2_sweep_pair(loop, p2_pair_key(&record->pair), origin, &swept);
    if (p2_collide_at(&swept, loop->dt, p2_metres(loop->scene, P2_MAX_MARGIN), manifold, hulls)) {
        p2_copy_material(manifold, &old);
        if (record->bears_load) p2_warm_start_from(manifold, &old);
        if (record->impact.closes) return;
        p2_place_impact(loop, record, loop->dt, p2_point_add(origin, p2_manifold_anchor_a(manifold)), manifold->normal);
    } else *manifold = (p2_contact_manifold_t){old.normal, P2_HUGE, .second_separation = P2_HUGE};
}

static void report_pair(p2_toi_loop_t *loop, const p2_toi_pair_t *record) {
    if (!P2_GROW(loop->arena, &loop->touched, loop->touched.count + 1)) return;
    p2_touching_pair_t *touched = &loop->touched.at[loop->touched.count++];
    *touched = p2_touching_pair(loop->scene->shapes, record->pair.a, p2_part_b(&record->pair));
    touched->point = record->impact.point, touched->normal = record->impact.normal;
    touched->edge_a = record->impact.edge_a, touched->edge_b = record->impact.edge_b;
    touched->speed = record->impact.speed, touched->closes = record->impact.closes;
    touched->impulse = p2_sanitized(record->impulse), touched->blow = record->blow;
    p2_judge_touching(loop->scene, &record->manifold, touched);
}

/* Each contact that the solver will not see gets a record. */
static void finish_pairs(p2_toi_loop_t *loop) {
    p2_constraints_t contacts = loop->in.graph->contacts;
    p2_bits_t known = p2_bits_empty(loop->in.contacts->pairs.count, loop->scratch);
    if (p2_toi_failed(loop)) return;
    for (uint32_t i = 0; i < loop->pairs.count; i++)
        if (loop->pairs.at[i]->staged != P2_NONE) p2_bits_add(&known, loop->pairs.at[i]->staged);
    for (const p2_constraint_t *c = contacts.at; c < contacts.at + contacts.count; c++) {
        const p2_pair_t *pair = &loop->in.contacts->pairs.at[c->index];
        if ((p2_toi_has_taken(loop, pair->body_a) || p2_toi_has_taken(loop, pair->body_b)) &&
            !p2_bits_has(&known, c->index))
            p2_add_toi_pair(loop, p2_pair_key(pair));
    }
    for (uint32_t i = 0; i < loop->pairs.count && !p2_toi_failed(loop); i++) {
        p2_toi_pair_t *record = loop->pairs.at[i];
        bool reports = record->pair.flags & P2_PAIR_REPORTS;
        if (record->is_disabled || (!reports && record->staged == P2_NONE)) continue;
        finish_pair(loop, record);
        if (reports) report_pair(loop, record);
    }
}

static bool is_slow(const p2_toi_loop_t *loop, const p2_body_t *body) {
    float rim = p2_sleep_radius(body, loop->scene->units),
          speed = p2_norm(body->velocity) + fabsf(body->angular_velocity) * rim;
    float travel = p2_norm(body->delta_position) + fabsf(body->delta_angle) * rim;
    return p2_max(speed, travel / (float)loop->dt) <= loop->in.settings->sleep_speed &&
           !(body->state & (P2_NEVER_SLEEPS | P2_IS_CHARACTER));
}

/* The record as the step will leave it. A guest only changes its velocity, and does so before the solve. */
static p2_body_t final_record(const p2_toi_loop_t *loop, const p2_toi_body_t *body) {
    p2_body_t record = *p2_body_at(loop->scene, body->index);
    p2_triple_t velocity = p2_triple_mul_add(p2_toi_velocity(body, loop->dt), p2_velocity_lag(loop, body), -1);
    p2_body_store_velocity(&record, p2_point((double)p2_sanitized(velocity.x), (double)p2_sanitized(velocity.y)),
                           (double)p2_sanitized(velocity.angle), loop->in.settings->max_speed);
    if (p2_is_jointed_point(loop->scene->bodies, body->index)) record.angular_velocity = 0;
    if (body->is_guest) return record;
    record.delta_position = record.force = p2_vec2(0, 0), record.delta_angle = record.torque = 0;
    p2_body_move(&record, loop->scene->units, p2_leg_pose(&body->leg, loop->dt));
    /* Its joints' last forces may be those of a blow, which the lanes could not start from. */
    if (loop->scene->bodies->details.at[body->index].first_joint != P2_NONE && p2_hold_of(&record) < P2_BLOW_HOLD)
        p2_set_hold(&record, P2_BLOW_HOLD);
    record.rest_time = is_slow(loop, &record) ? record.rest_time + (float)loop->dt : 0;
    return record;
}

/* A body that would leave the world, or the range of numbers, is left for the solver to move and to report. */
static bool is_sound(const p2_toi_loop_t *loop, const p2_toi_body_t *body) {
    p2_point_t center = p2_toi_center(loop, body, loop->dt);
    double limit = P2_MAX_COORDINATE * (double)loop->scene->units->metre -
                   p2_wide_norm(p2_body_at(loop->scene, body->index)->local_center);
    return fabs(center.x) < limit && fabs(center.y) < limit && isfinite(p2_leg_pose(&body->leg, loop->dt).angle);
}

static void drop_joints_handed_back(p2_toi_loop_t *loop) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < loop->joints.count; i++) {
        const uint32_t *sides = loop->joints.at[i]->record.bodies;
        loop->joints.at[kept] = loop->joints.at[i];
        kept += p2_toi_has_taken(loop, sides[0]) || p2_toi_has_taken(loop, sides[1]);
    }
    loop->joints.count = kept;
}

static void list_results(p2_toi_loop_t *loop, p2_continuous_t *result) {
    p2_arena_t *arena = loop->arena;
    uint32_t count = loop->bodies.count;
    *result = (p2_continuous_t){loop, p2_bits_empty_like(loop->in.awake, arena), .touched = loop->touched.at,
                                .touched_count = loop->touched.count, .has_broken_shapes = loop->breaks.count > 0};
    result->broken_joints.at = P2_TAKE(arena, uint32_t, loop->joints.count);
    result->woken.at = P2_TAKE(arena, uint32_t, count);
    loop->records = P2_TAKE(arena, p2_body_t, count);
    if (arena->failed) return;
    for (uint32_t i = 0; i < loop->joints.count; i++)
        if (loop->joints.at[i]->is_broken)
            result->broken_joints.at[result->broken_joints.count++] = loop->joints.at[i]->index;
    for (uint32_t slot = 0; slot < count; slot++) {
        p2_toi_body_t *body = loop->bodies.at[slot];
        if (!body->is_guest) p2_bits_add(&result->taken, body->index), result->taken_count++;
        body->is_sound = is_sound(loop, body);
        if (body->is_sound) loop->records[slot] = final_record(loop, body);
        if (body->was_asleep) result->woken.at[result->woken.count++] = body->index;
    }
}

bool p2_solve_continuous(const p2_continuous_input_t *input, const p2_resources_t *resources, p2_continuous_t *result) {
    const p2_solver_settings_t *settings = input->settings;
    p2_toi_loop_t *loop = P2_TAKE(resources->arena, p2_toi_loop_t, 1);
    if (!loop) return false;
    *loop = (p2_toi_loop_t){*input,
                            input->rules->scene,
                            resources->arena,
                            resources->staging,
                            (double)settings->dt,
                            (double)settings->dt / settings->substeps,
                            .touching = P2_TOI_TOUCHING * settings->units.metre};
    p2_select_fast_bodies(loop);
    if (!loop->bodies.count) return !p2_toi_failed(loop);
    double time;
    for (p2_toi_body_t *body; !p2_toi_failed(loop) && (body = p2_next_event(loop, &time)) != NULL;)
        p2_handle_event(loop, body, time);
    drop_joints_handed_back(loop);
    if (!p2_toi_failed(loop)) finish_pairs(loop);
    if (!p2_toi_failed(loop)) p2_find_sensors_on_legs(loop);
    if (!p2_toi_failed(loop)) list_results(loop, result);
    return !p2_toi_failed(loop);
}
