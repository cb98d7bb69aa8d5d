#include "event/sensors.h"

#include "body/search.h"
#include "narrowphase/distance.h"

uint32_t p2_describe_overlap(const p2_shapes_t *shapes, uint32_t a, p2_part_t b, p2_overlap_t overlap,
                             p2_touching_pair_t *to) {
    const p2_collider_t *colliders = shapes->colliders.at;
    uint32_t count = 0;
    for (uint32_t side = 0; side < 2; side++) {
        if (!(colliders[side ? b.collider : a].traits & P2_COLLIDER_SENSOR)) continue;
        p2_touching_pair_t *touched = &to[count++];
        *touched = p2_touching_pair(shapes, a, b);
        touched->is_sensor = true, touched->begins = overlap.begins, touched->lasts = overlap.lasts;
        touched->entry_time = overlap.entry_time;
        if (side) touched->shape_a = colliders[b.collider].shape, touched->shape_b = colliders[a].shape;
        if (side && b.cell != P2_NONE) touched->kind = p2_tile_kind(p2_map_of(shapes, b.collider), b.cell);
    }
    return count;
}

p2_toi_t p2_time_of_overlap(const p2_scene_t *scene, const p2_sweep_t *a, const p2_sweep_t *b, double from, double to) {
    p2_hull_t hull_a, hull_b;
    p2_hull_place(&hull_a, &a->hull, p2_sweep_frame(a, from));
    p2_hull_place(&hull_b, &b->hull, p2_sweep_frame(b, from));
    float slop = p2_metres(scene, P2_SENSOR_SLOP);
    if (p2_separation(&hull_a, &hull_b).distance < -slop / 2) return (p2_toi_t){from, true};
    return p2_time_of_impact(a, b, &(p2_toi_query_t){from, to, .slop = slop});
}

/* Back from where the step has left the part. */
static void sweep_of(const p2_scene_t *scene, p2_part_t part, p2_point_t origin, float dt, p2_sweep_t *sweep) {
    uint32_t index = p2_collider_at(scene, part.collider)->body;
    const p2_body_t *body = p2_body_at(scene, index);
    p2_point_t center = body->delta_angle != 0 ? p2_center_of(scene, index) : origin;
    p2_hull_of(scene, part, center, &sweep->hull);
    sweep->center = p2_wide_sub(center, origin);
    sweep->leg =
        (p2_leg_t){(double)dt, .velocity = {(double)(body->delta_position.x / dt),
                                            (double)(body->delta_position.y / dt), (double)(body->delta_angle / dt)}};
}

/* A cheap test that settles most of the pairs in a large round sensor. */
static bool is_in_disc(const p2_scene_t *scene, const p2_pair_t *pair) {
    const p2_collider_t *a = p2_collider_at(scene, pair->a), *b = p2_collider_at(scene, pair->b);
    if (b->count != 1 || pair->cell != P2_NONE) return false;
    const p2_body_t *first = p2_body_at(scene, pair->body_a), *second = p2_body_at(scene, pair->body_b);
    p2_vec2_t apart = p2_point_sub(p2_center_of(scene, pair->body_a), p2_center_of(scene, pair->body_b));
    apart = p2_sub(p2_frame_apply((p2_frame_t){p2_add(apart, first->to_origin), first->rotation}, a->first_point),
                   p2_frame_apply((p2_frame_t){second->to_origin, second->rotation}, b->first_point));
    return 1.01f * p2_dot(apart, apart) < b->radius * b->radius; /* well clear of rounding */
}

static p2_overlap_t find_overlap(const p2_scene_t *scene, const p2_pair_t *pair, float horizon) {
    const p2_body_t *a = p2_body_at(scene, pair->body_a), *b = p2_body_at(scene, pair->body_b);
    p2_point_t origin = p2_center_of(scene, pair->body_a);
    p2_sweep_t first, second;
    p2_hull_of(scene, p2_part_a(pair), origin, &first.hull);
    p2_hull_of(scene, p2_part_b(pair), origin, &second.hull);
    float distance = p2_separation(&first.hull, &second.hull).distance;
    float travel = p2_norm(p2_sub(a->delta_position, b->delta_position)) + fabsf(a->delta_angle) * a->max_extent +
                   fabsf(b->delta_angle) * b->max_extent;
    p2_overlap_t overlap = {distance < 0, distance < p2_metres(scene, P2_SENSOR_SLOP), P2_HUGE};
    if ((!overlap.begins || pair->cell != P2_NONE) && distance < travel && horizon > 0) {
        sweep_of(scene, p2_part_a(pair), origin, horizon, &first);
        sweep_of(scene, p2_part_b(pair), origin, horizon, &second);
        p2_toi_t toi = p2_time_of_overlap(scene, &first, &second, 0, (double)horizon);
        if (toi.is_impact) overlap.begins = true, overlap.entry_time = (float)toi.time;
    }
    return overlap;
}

/* The cells of a solid map that a sensor may overlap, in rising order. */
typedef struct {
    const p2_scene_t *scene;
    p2_pair_t pair;
    float horizon;
    p2_point_t middle; /* in the map's frame, of a circle that holds the corners of all those cells */
    double reach;
    uint32_t cell; /* that it entered first */
    p2_overlap_t overlap;
} scan_t;

static bool scan_cell(void *context, p2_part_t part) {
    scan_t *scan = context;
    p2_vec2_t corner = p2_cell_corner(p2_map_of(scan->scene->shapes, part.collider), part.cell);
    if (p2_wide_length(p2_wide_sub(p2_widened(corner), scan->middle)) > scan->reach) return true;
    scan->pair.cell = part.cell;
    p2_overlap_t own = find_overlap(scan->scene, &scan->pair, scan->horizon), *best = &scan->overlap;
    bool is_sooner = own.begins && (!best->begins || own.entry_time < best->entry_time);
    if (is_sooner || (own.lasts && scan->cell == P2_NONE))
        scan->cell = part.cell, best->begins = own.begins, best->entry_time = own.entry_time;
    best->lasts |= own.lasts;
    return !(best->begins && best->lasts && (best->entry_time == 0 || scan->horizon == 0));
}

static p2_overlap_t find_overlap_with_map(const p2_scene_t *scene, const p2_pair_t *pair, float horizon,
                                          uint32_t *cell) {
    const p2_body_t *body = p2_body_at(scene, pair->body_a);
    p2_point_t origin = p2_center_of(scene, pair->body_a);
    p2_transform_t map = p2_transform_of(scene, pair->body_b);
    p2_hull_t hull;
    p2_hull_of(scene, p2_part_a(pair), origin, &hull);
    p2_vec2_t middle = p2_hull_middle(&hull);
    /* A turn moves a point by at most its angle times its radius, and never by more than twice the radius. */
    float margin = p2_metres(scene, 2 * P2_SENSOR_SLOP) +
                   p2_min(fabsf(body->delta_angle), 2) * p2_hull_max_extent(&hull, p2_vec2(0, 0));
    float reach = p2_hull_max_extent(&hull, middle) + hull.radius + margin + p2_norm(body->delta_position) +
                  2 * p2_norm(p2_map_of(scene->shapes, pair->b)->cell_size);
    p2_vec2_t local = p2_unrotate(map.rotation, p2_add(p2_point_sub(origin, map.position), middle));
    scan_t scan = {scene, *pair, horizon, p2_widened(local), (double)reach, P2_NONE, {false, false, P2_HUGE}};
    p2_search_cells(
        scene, pair->b,
        p2_bounds_swept(p2_bounds_grown(p2_hull_bounds(&hull, origin), margin), p2_neg(body->delta_position)),
        scan_cell, &scan);
    *cell = scan.cell;
    return scan.overlap;
}

static void check_pair(p2_touching_t *touching, const p2_scene_t *scene, const p2_pair_t *pair, float horizon) {
    p2_part_t part = p2_part_b(pair);
    bool is_whole_map = part.cell == P2_NONE && (p2_collider_at(scene, pair->b)->traits & P2_COLLIDER_MAP);
    p2_overlap_t overlap = is_whole_map              ? find_overlap_with_map(scene, pair, horizon, &part.cell)
                           : is_in_disc(scene, pair) ? (p2_overlap_t){true, true, P2_HUGE}
                                                     : find_overlap(scene, pair, horizon);
    if (!overlap.begins && !overlap.lasts) return;
    touching->count += p2_describe_overlap(scene->shapes, pair->a, part, overlap, touching->at + touching->count);
    P2_ASSERT(touching->count <= touching->capacity);
}

/* A body in a steady field has one shape. Its clearance is halved to be well clear of rounding. */
void p2_keep_deep_overlaps(p2_events_t *events, const p2_scene_t *scene, const p2_solver_settings_t *settings) {
    for (uint32_t i = 0; settings->fields && i < events->reported.count; i++) {
        p2_reported_pair_t *pair = &events->reported.at[i];
        uint32_t sensor = p2_shape_index(scene->shapes, pair->sides.shape_a),
                 shape = p2_shape_index(scene->shapes, pair->sides.shape_b);
        if (!pair->is_sensor || pair->has_left || sensor == P2_NONE || shape == P2_NONE) continue;
        p2_visitor_t *visitor = p2_visitor_of(settings, scene->shapes->all.at[shape].body);
        if (!visitor || visitor->steady_sensor != sensor) continue;
        const p2_body_t *body = p2_body_at(scene, scene->shapes->all.at[shape].body),
                        *carrier = p2_body_at(scene, scene->shapes->all.at[sensor].body);
        p2_vec2_t travel = p2_sub(body->delta_position, carrier->delta_position);
        pair->stays = visitor->stays_in_sensor =
            fabsf(travel.x) + fabsf(travel.y) + fabsf(carrier->delta_angle) * carrier->max_extent <
            visitor->clearance / 2;
    }
}

static bool is_known_to_stay(const p2_scene_t *scene, const p2_solver_settings_t *settings, const p2_pair_t *pair) {
    const p2_visitor_t *visitor = p2_visitor_of(settings, pair->body_a);
    return visitor && visitor->stays_in_sensor && visitor->steady_sensor == p2_collider_at(scene, pair->b)->shape;
}

void p2_find_sensor_overlaps(p2_touching_t *touching, const p2_scene_t *scene, const p2_contacts_t *contacts,
                             const p2_solver_settings_t *settings, const p2_bits_t *taken, float horizon) {
    for (const p2_pair_t *pair = contacts->pairs.at; pair < contacts->pairs.at + contacts->pairs.count; pair++) {
        if (!(pair->flags & P2_PAIR_SENSOR) || is_known_to_stay(scene, settings, pair)) continue;
        bool is_taken = taken && (p2_bits_has(taken, pair->body_a) || p2_bits_has(taken, pair->body_b));
        check_pair(touching, scene, pair, is_taken ? 0 : horizon);
    }
}
