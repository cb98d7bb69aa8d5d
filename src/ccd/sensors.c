/* Sensors read the legs once the loop is over, and so cannot change them. */
#include "event/sensors.h"
#include "ccd/loop.h"

static p2_past_leg_t last_leg(const p2_toi_loop_t *loop, uint32_t index) {
    const p2_toi_body_t *body = p2_toi_body(loop, index);
    return (p2_past_leg_t){p2_leg_of(loop, index), loop->dt, body ? body->past : NULL};
}

/* When the two first overlap during this leg of the body, or a negative time. */
static double time_of_entry(const p2_toi_loop_t *loop, const p2_toi_body_t *body, const p2_past_leg_t *own,
                            p2_keyed_t key) {
    const p2_part_t parts[] = {{key.first, P2_NONE}, {key.second, key.third}};
    bool is_b = p2_collider_at(loop->scene, key.first)->body != body->index;
    p2_point_t origin = p2_wide_add(p2_center_of(loop->scene, body->index), p2_linear(own->leg.pose));
    p2_past_leg_t last = last_leg(loop, p2_collider_at(loop->scene, parts[!is_b].collider)->body);
    p2_sweep_t ours, theirs;
    p2_sweep_of(loop, parts[is_b], &own->leg, origin, &ours);
    p2_sweep_of(loop, parts[!is_b], &last.leg, origin, &theirs);
    double entry = -1;
    for (const p2_past_leg_t *other = &last; other && other->end > own->leg.start; other = other->earlier) {
        double from = p2_max_d(own->leg.start, other->leg.start), to = p2_min_d(own->end, other->end);
        if (!(from < to)) continue;
        theirs.leg = other->leg;
        p2_toi_t toi = p2_time_of_overlap(loop->scene, &ours, &theirs, from, to);
        if (toi.is_impact) entry = toi.time;
    }
    return entry;
}

void p2_find_sensors_on_legs(p2_toi_loop_t *loop) {
    for (uint32_t slot = 0; loop->scene->shapes->had_sensors && slot < loop->bodies.count; slot++) {
        const p2_toi_body_t *body = loop->bodies.at[slot];
        p2_past_leg_t last = last_leg(loop, body->index);
        for (const p2_past_leg_t *leg = &last; leg && !body->is_guest; leg = leg->earlier) {
            p2_find_near_parts(loop, body, &leg->leg, leg->leg.start, leg->end, true);
            /* A solid map, of which no later cell can be entered sooner. */
            p2_keyed_t settled = {P2_NONE, P2_NONE, 0, 0};
            for (uint32_t i = 0; i < loop->found.count; i++) {
                p2_keyed_t key = loop->found.at[i];
                if (key.first == settled.first && key.second == settled.second) continue;
                double time = time_of_entry(loop, body, leg, key);
                if (time < 0 || !p2_ask_filter(loop->in.rules, key.first, key.second)) continue;
                if (time == leg->leg.start &&
                    !p2_pairs_by_cell(p2_collider_at(loop->scene, key.first), p2_collider_at(loop->scene, key.second)))
                    settled = key;
                if (!P2_GROW(loop->arena, &loop->touched, loop->touched.count + 2)) return;
                loop->touched.count += p2_describe_overlap(
                    loop->scene->shapes, key.first, (p2_part_t){key.second, key.third},
                    (p2_overlap_t){true, false, (float)time}, loop->touched.at + loop->touched.count);
            }
        }
    }
}
