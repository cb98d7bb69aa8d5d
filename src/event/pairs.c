#include "event/pairs.h"

#include "body/nearness.h"

/* Each reported pair may end, and each touching one may both begin and hit. Each side of one that is listed before
 * the solve may pass its force threshold, and may break. */
bool p2_reserve_pair_events(p2_event_budget_t *budget, const p2_touching_t *touching, const p2_shapes_t *shapes,
                            p2_event_room_t *room) {
    uint64_t reported = budget->events->reported.count, more = 0;
    for (const p2_touching_pair_t *touched = touching->at; touched < touching->at + touching->count; touched++)
        more += (uint64_t)(shapes->all.at[touched->shape_a].force_threshold > 0) +
                (shapes->all.at[touched->shape_b].force_threshold > 0) + 2 * (uint64_t)(touched->blow.limit > 0);
    return p2_reserve_events(budget, reported + more + 2 * (uint64_t)touching->capacity, room) &&
           P2_RESERVE(budget->heap, &budget->events->reported, reported + touching->capacity);
}

/* One for each pair of shapes, in the order of reported pairs. Each key's value is an index into `all`. */
typedef struct {
    p2_touching_pair_t *all;
    const p2_keyed_t *keys;
    uint32_t count;
} merged_t;

static void flip(p2_touching_pair_t *touched) {
    uint32_t shape = touched->shape_a, collider = touched->collider_a;
    touched->shape_a = touched->shape_b, touched->collider_a = touched->collider_b;
    int32_t edge = touched->edge_a;
    touched->edge_a = touched->edge_b, touched->edge_b = edge;
    touched->shape_b = shape, touched->collider_b = collider, touched->normal = p2_neg(touched->normal);
}

static p2_keyed_t *sort_by_shapes(p2_touching_t *touching) {
    for (uint32_t i = 0; i < touching->count; i++) {
        p2_touching_pair_t *touched = &touching->at[i];
        if (!touched->is_sensor && touched->shape_a > touched->shape_b) flip(touched);
        touching->keys[i] = (p2_keyed_t){touched->shape_a, touched->shape_b, touched->is_sensor + touched->kind, i};
    }
    return p2_sort(touching->keys, touching->keys + touching->count, touching->count);
}

/* Merges the touching pairs of the same two shapes into the strongest. */
static merged_t merge_by_shapes(p2_touching_t *touching) {
    p2_keyed_t *keys = sort_by_shapes(touching);
    uint32_t count = 0;
    for (uint32_t i = 0; i < touching->count;) {
        p2_keyed_t key = keys[i];
        p2_touching_pair_t *best = &touching->at[key.value], sum = *best;
        for (i++; i < touching->count && p2_keyed_equal(&keys[i], &key); i++) {
            p2_touching_pair_t *other = &touching->at[keys[i].value];
            sum.impulse += other->impulse, sum.begins |= other->begins, sum.lasts |= other->lasts;
            if (other->blow.gave_way > 0) sum.blow = other->blow;
            bool is_sooner = other->begins == best->begins && other->entry_time < best->entry_time;
            if (other->begins > best->begins || other->impulse > best->impulse || is_sooner)
                best = other, key.value = keys[i].value;
        }
        best->impulse = sum.impulse, best->begins = sum.begins, best->lasts = sum.lasts, best->blow = sum.blow;
        keys[count++] = key;
    }
    return (merged_t){touching->at, keys, count};
}

static p2_event_t *emit_for_pair(p2_event_room_t *room, p2_event_type_t type, const p2_reported_pair_t *pair) {
    p2_event_t *event = p2_emit(room, type);
    memcpy((char *)event + offsetof(p2_event_t, shape_a), &pair->sides, sizeof pair->sides);
    event->column = pair->column, event->row = pair->row;
    return event;
}

/* Why an edit has ended the pair, if one has. The filter callback is asked only if `ask`. */
static p2_reason_t ended_by_edit(const p2_pair_rules_t *rules, const p2_reported_pair_t *pair, bool ask) {
    const p2_scene_t *scene = rules->scene;
    uint32_t index_a = p2_shape_index(scene->shapes, pair->sides.shape_a),
             index_b = p2_shape_index(scene->shapes, pair->sides.shape_b);
    if (index_a == P2_NONE || index_b == P2_NONE) return P2_REASON_DESTROYED;
    const p2_shape_t *a = &scene->shapes->all.at[index_a], *b = &scene->shapes->all.at[index_b];
    if ((p2_body_at(scene, a->body)->state | p2_body_at(scene, b->body)->state) & P2_IS_DISABLED)
        return P2_REASON_DISABLED;
    uint32_t either = a->flags | b->flags;
    bool wanted = pair->is_sensor ? a->flags & P2_SHAPE_SENSOR
                                  : !(either & P2_SHAPE_SENSOR) && (either & P2_SHAPE_CONTACT_EVENTS);
    bool allowed = wanted && p2_may_pair(rules, a->first_collider, b->first_collider) &&
                   (!ask || p2_ask_filter(rules, a->first_collider, b->first_collider));
    return allowed ? P2_REASON_NONE : P2_REASON_FILTERED;
}

/* Whether the step ran the narrow phase on the pair, if it was near. */
static bool was_looked_at(const p2_scene_t *scene, const p2_bits_t *awake, const p2_reported_pair_t *pair) {
    const p2_body_id bodies[] = {pair->sides.body_a, pair->sides.body_b};
    for (size_t i = 0; i < 2; i++) {
        uint32_t body = p2_id_index(bodies[i].bits);
        if (p2_bits_has(awake, body) && (pair->is_sensor || (p2_body_at(scene, body)->state & P2_IS_DYNAMIC)))
            return true;
    }
    return false;
}

static bool are_within(const p2_scene_t *scene, uint32_t mobile, uint32_t other, float metres) {
    P2_EACH_COLLIDER(collider, scene->shapes, mobile)
        if (p2_nearest_part_to(scene, other, collider, p2_metres(scene, metres)).part.collider != P2_NONE) return true;
    return false;
}

static bool is_all_edited(const p2_shapes_t *shapes, const p2_bits_t *edited, uint32_t shape) {
    P2_EACH_COLLIDER(collider, shapes, shape) {
        if (shapes->colliders.at[collider].traits & P2_COLLIDER_KIND) break;
        if (!p2_bits_has(edited, collider)) return false;
    }
    return true;
}

/* For two shapes that exist, and that the step did not find together. While they sleep it looks only at the sensor
 * pairs of edited colliders. An edit that changes a shape's form always marks its first. */
static bool have_separated(const p2_scene_t *scene, p2_step_scope_t scope, const p2_reported_pair_t *pair) {
    if (was_looked_at(scene, scope.awake, pair)) return true;
    if (!scope.edited) return false;
    uint32_t a = p2_id_index(pair->sides.shape_a.bits), b = p2_id_index(pair->sides.shape_b.bits);
    const p2_shapes_t *shapes = scene->shapes;
    if (!p2_bits_has(scope.edited, shapes->all.at[a].first_collider) &&
        !p2_bits_has(scope.edited, shapes->all.at[b].first_collider))
        return false;
    if (pair->is_sensor && (is_all_edited(shapes, scope.edited, a) || is_all_edited(shapes, scope.edited, b)))
        return true;
    bool a_moves = p2_first_collider(shapes, a)->traits & (pair->is_sensor ? P2_COLLIDER_MOBILE : P2_COLLIDER_DYNAMIC);
    return !are_within(scene, a_moves ? a : b, a_moves ? b : a, pair->is_sensor ? P2_SENSOR_SLOP : P2_END_SEPARATION);
}

/* `touched` is this step's touching pair for the same shapes, or null. If the reported pair goes on, it clears `begins`
 * there. */
static p2_reason_t reason_to_end(const p2_pair_rules_t *rules, p2_step_scope_t scope, const p2_reported_pair_t *pair,
                                 p2_touching_pair_t *touched) {
    p2_reason_t reason = scope.edited ? ended_by_edit(rules, pair, false) : P2_REASON_NONE;
    if (reason) return reason;
    if (pair->has_left) return P2_REASON_SEPARATED;
    if (touched) touched->begins = false;
    if (pair->stays || (touched && touched->lasts) || !have_separated(rules->scene, scope, pair)) return P2_REASON_NONE;
    reason = scope.edited ? ended_by_edit(rules, pair, true) : P2_REASON_NONE;
    return reason ? reason : P2_REASON_SEPARATED;
}

static void refresh_user_data(const p2_scene_t *scene, p2_reported_pair_t *pair) {
    uint32_t a = p2_shape_index(scene->shapes, pair->sides.shape_a),
             b = p2_shape_index(scene->shapes, pair->sides.shape_b);
    if (a != P2_NONE && b != P2_NONE) pair->sides = p2_sides_of(scene, a, b);
}

static void emit_ends(p2_event_room_t *room, merged_t touching, const p2_pair_rules_t *rules, p2_step_scope_t scope) {
    p2_events_t *events = room->events;
    uint32_t kept = 0, next = 0;
    for (uint32_t i = 0; i < events->reported.count; i++) {
        p2_reported_pair_t *pair = &events->reported.at[i];
        p2_keyed_t key = p2_reported_pair_key(pair);
        while (next < touching.count && p2_keyed_before(&touching.keys[next], &key)) next++;
        bool touches = next < touching.count && p2_keyed_equal(&touching.keys[next], &key);
        p2_reason_t reason =
            reason_to_end(rules, scope, pair, touches ? &touching.all[touching.keys[next].value] : NULL);
        if (reason || touches || pair->stays) refresh_user_data(rules->scene, pair);
        pair->stays = false;
        if (reason)
            emit_for_pair(room, pair->is_sensor ? P2_EVENT_SENSOR_END : P2_EVENT_CONTACT_END, pair)->reason = reason;
        else if (kept++ != i) events->reported.at[kept - 1] = *pair;
    }
    events->reported.count = kept;
}

static p2_reported_pair_t as_reported(const p2_scene_t *scene, const p2_touching_pair_t *touched) {
    return (p2_reported_pair_t){p2_sides_of(scene, touched->shape_a, touched->shape_b),
                                touched->column,
                                touched->row,
                                touched->is_sensor,
                                touched->kind,
                                .has_left = touched->is_sensor && !touched->lasts};
}

static p2_event_t *emit_for_touched(p2_event_room_t *room, p2_event_type_t type, const p2_scene_t *scene,
                                    const p2_touching_pair_t *touched) {
    p2_reported_pair_t pair = as_reported(scene, touched);
    p2_event_t *event = emit_for_pair(room, type, &pair);
    event->point = touched->point, event->normal = touched->normal;
    event->speed = touched->speed, event->impulse = touched->impulse;
    if (!touched->is_sensor) event->edge_a = touched->edge_a, event->edge_b = touched->edge_b;
    return event;
}

/* The shape that is the event's subject is side a. One that gave way to several strikers at once reports the first. */
static void emit_loads(p2_event_room_t *room, p2_touching_pair_t touched, const p2_scene_t *scene,
                       p2_step_scope_t scope) {
    for (uint32_t side = 0; side < 2; side++, flip(&touched)) {
        float threshold = scene->shapes->all.at[touched.shape_a].force_threshold,
              force = p2_min(touched.impulse / scope.dt, P2_HUGE);
        if (threshold > 0 && force > threshold) emit_for_touched(room, P2_EVENT_FORCE, scene, &touched)->force = force;
        if (!p2_gave_way(scene->shapes, touched.shape_a, &touched.blow) ||
            !p2_bits_has(scope.unreported_breaks, touched.shape_a))
            continue;
        p2_bits_remove(scope.unreported_breaks, touched.shape_a);
        emit_for_touched(room, P2_EVENT_SHAPE_BROKEN, scene, &touched)->impulse = touched.blow.limit;
    }
}

/* Returns how many begin. */
static uint32_t emit_begins_and_hits(p2_event_room_t *room, merged_t touching, const p2_scene_t *scene,
                                     float hit_speed) {
    uint32_t begun = 0;
    for (uint32_t i = 0; i < touching.count; i++) {
        p2_touching_pair_t *touched = &touching.all[touching.keys[i].value];
        bool hits = touched->closes && touched->impulse > 0 && touched->speed > hit_speed;
        if (!touched->begins && !hits) continue;
        uint32_t flags = scene->shapes->all.at[touched->shape_a].flags | scene->shapes->all.at[touched->shape_b].flags;
        touched->begins &= touched->is_sensor || ((flags & P2_SHAPE_CONTACT_EVENTS) && touched->blow.gave_way == 0);
        begun += touched->begins;
        if (touched->begins)
            emit_for_touched(room, touched->is_sensor ? P2_EVENT_SENSOR_BEGIN : P2_EVENT_CONTACT_BEGIN, scene, touched);
        if (hits && (flags & P2_SHAPE_HIT_EVENTS)) emit_for_touched(room, P2_EVENT_HIT, scene, touched);
    }
    return begun;
}

/* Merges from the back, in place. */
static void remember_begins(p2_events_t *events, merged_t touching, const p2_scene_t *scene, uint32_t begun) {
    p2_reported_pair_t *reported = events->reported.at;
    uint32_t old = events->reported.count, end = old + begun;
    events->reported.count = end;
    for (uint32_t i = touching.count; end > old && i-- > 0;) {
        const p2_touching_pair_t *touched = &touching.all[touching.keys[i].value];
        if (!touched->begins) continue;
        for (p2_keyed_t key;
             old && (key = p2_reported_pair_key(&reported[old - 1]), p2_keyed_before(&touching.keys[i], &key));)
            reported[--end] = reported[--old];
        reported[--end] = as_reported(scene, touched);
    }
}

void p2_emit_pair_events(p2_event_room_t *room, p2_touching_t *touching, const p2_pair_rules_t *rules,
                         p2_step_scope_t scope, float hit_speed) {
    merged_t merged = merge_by_shapes(touching);
    emit_ends(room, merged, rules, scope);
    for (uint32_t i = 0; i < merged.count; i++) {
        const p2_touching_pair_t *touched = &merged.all[merged.keys[i].value];
        if (touched->impulse > 0 || touched->blow.gave_way > 0) emit_loads(room, *touched, rules->scene, scope);
    }
    remember_begins(room->events, merged, rules->scene, emit_begins_and_hits(room, merged, rules->scene, hit_speed));
}
