/* Finds the bodies in fields, among the sensors' pairs. */
#include "field/fields.h"

#include "body/bounds.h"
#include "narrowphase/distance.h"

#define SEGMENT_RADIUS 0.001f /* metres given to a bare segment, so that it has an area; too few to see */

/* A part of a sensor, as all of its visitors see it. */
typedef struct {
    p2_part_t part;
    p2_visit_t visit; /* of which only the frame's offset is each visitor's own */
    p2_point_t origin;
    p2_hull_t hull; /* measured from `origin` */
    bool is_plain;  /* it has only gravity, with no reaction */
} zone_t;

enum { KEPT_ZONES = 4 }; /* pairs come by visitor, so zones that overlap alternate; a miss costs only time */

typedef struct {
    uint32_t body;
    p2_visitor_t visitor;
} sleeper_t;

typedef struct {
    zone_t *zones; /* the last that were used, by collider */
    const p2_scene_t *scene;
    const p2_solver_settings_t *settings;
    p2_arena_t *arena;
    P2_ARRAY(sleeper_t) sleepers;
    uint32_t *places; /* by body: its index among those, plus 1 */
} gathering_t;

typedef struct {
    uint32_t collider, body; /* the visitor's */
    p2_part_t zone;
} sides_t;

/* False unless one side has a field, and the other is something that it moves. */
P2_INLINE bool find_sides(const p2_scene_t *scene, const p2_pair_t *pair, sides_t *sides) {
    uint32_t a = p2_collider_at(scene, pair->a)->traits, b = p2_collider_at(scene, pair->b)->traits;
    if (!((a | b) & P2_COLLIDER_FIELD)) return false;
    bool is_a = b & P2_COLLIDER_FIELD;
    *sides =
        is_a ? (sides_t){pair->a, pair->body_a, p2_part_b(pair)} : (sides_t){pair->b, pair->body_b, p2_part_a(pair)};
    return ((is_a ? a : b) & (P2_COLLIDER_SENSOR | P2_COLLIDER_DYNAMIC | P2_COLLIDER_CHARACTER)) == P2_COLLIDER_DYNAMIC;
}

static void visitor_hull(const p2_scene_t *scene, uint32_t collider, const p2_body_t *body, p2_hull_t *hull) {
    p2_part_hull(scene->shapes, (p2_part_t){collider, P2_NONE}, (p2_frame_t){body->to_origin, body->rotation}, hull);
    if (hull->count < 3 && hull->radius == 0) hull->radius = p2_metres(scene, SEGMENT_RADIUS);
}

static p2_area_t area_let_in(const p2_scene_t *scene, uint32_t body, const p2_shape_t *sensor) {
    p2_area_t sum = {0, {0, 0}};
    P2_EACH_SHAPE(shape, scene->bodies, scene->shapes, body) {
        const p2_shape_t *record = &scene->shapes->all.at[shape];
        if ((record->flags & P2_SHAPE_SENSOR) || !p2_filters_pass(record, sensor)) continue;
        P2_EACH_COLLIDER(collider, scene->shapes, shape) {
            p2_hull_t hull;
            visitor_hull(scene, collider, p2_body_at(scene, body), &hull);
            sum = p2_area_sum(sum, p2_hull_area(&hull));
        }
    }
    return sum;
}

/* A dynamic body counts as still below the sleep speed. */
static bool is_moving(const p2_body_t *body, float sleep_speed) {
    if (!(body->state & P2_IS_DYNAMIC)) return p2_is_moving(body);
    return p2_norm(body->velocity) + fabsf(body->angular_velocity) * body->max_extent > sleep_speed;
}

static void load_zone(const gathering_t *gathering, p2_part_t part, zone_t *zone) {
    const p2_scene_t *scene = gathering->scene;
    const p2_collider_t *collider = p2_collider_at(scene, part.collider);
    const p2_body_t *carrier = p2_body_at(scene, collider->body);
    const p2_field_def_t *def = p2_field_of(scene->shapes, collider->shape);
    P2_ASSERT(def);
    zone->part = part, zone->origin = p2_transform_of(scene, collider->body).position;
    zone->visit = (p2_visit_t){.def = def,
                               .frame.rotation = carrier->rotation,
                               .velocity = p2_velocity_at(carrier, carrier->to_origin),
                               .spin = carrier->angular_velocity,
                               .sensor = collider->shape,
                               .carrier = p2_feels_reaction(scene->shapes, collider) ? collider->body : P2_NONE,
                               .is_moving = is_moving(carrier, gathering->settings->sleep_speed)};
    p2_part_hull(scene->shapes, part, zone->visit.frame, &zone->hull);
    zone->is_plain = def->fluid_density == 0 && def->drag == 0 && zone->visit.carrier == P2_NONE;
}

static const zone_t *zone_of(const gathering_t *gathering, sides_t sides) {
    zone_t *zone = &gathering->zones[sides.zone.collider % KEPT_ZONES];
    if (zone->part.collider != sides.zone.collider || zone->part.cell != sides.zone.cell)
        load_zone(gathering, sides.zone, zone);
    zone->visit.frame.offset = p2_point_sub(zone->origin, p2_center_of(gathering->scene, sides.body));
    return zone;
}

/* Whether no other pair is of this body and this sensor. */
static bool is_only_pair(const p2_scene_t *scene, sides_t sides) {
    const p2_collider_t *own = p2_collider_at(scene, sides.collider);
    if ((own->traits | p2_collider_at(scene, sides.zone.collider)->traits) & (P2_COLLIDER_PIECE | P2_COLLIDER_MAP))
        return false;
    P2_EACH_SHAPE(shape, scene->bodies, scene->shapes, sides.body)
        if (shape != own->shape && !(p2_first_collider(scene->shapes, shape)->traits & P2_COLLIDER_SENSOR))
            return false;
    return true;
}

/* Null for lack of memory. */
static p2_visit_t *find_visit(p2_arena_t *arena, p2_visitor_t *visitor, const zone_t *zone, bool is_new) {
    for (p2_visit_t *visit = visitor->visits; visit && !is_new; visit = visit->next)
        if (visit->sensor == zone->visit.sensor) return visit;
    p2_visit_t *visit = P2_TAKE(arena, p2_visit_t, 1);
    if (!visit) return NULL;
    *visit = zone->visit, visit->next = visitor->visits;
    return visitor->visits = visit;
}

static p2_packed_hull_t packed(const p2_hull_t *hull, p2_vec2_t *points) {
    return (p2_packed_hull_t){memcpy(points, hull->points, hull->count * sizeof *points), hull->count, hull->radius};
}

static void add_straddler(p2_arena_t *arena, p2_visit_t *visit, const p2_hull_t *hull, const p2_hull_t *zone) {
    p2_straddler_t *straddler =
        p2_arena_take(arena, 1, sizeof *straddler + (hull->count + zone->count) * sizeof(p2_vec2_t));
    if (!straddler) return;
    p2_vec2_t *points = (p2_vec2_t *)(straddler + 1);
    *straddler = (p2_straddler_t){visit->straddlers, packed(hull, points), packed(zone, points + hull->count)};
    visit->straddlers = straddler;
}

/* How far buoyancy may lift the body in the step. The local gravity is not yet known, and is taken for the Earth's at
 * least. */
static float max_lift(const gathering_t *gathering, const p2_visit_t *visit, const p2_body_t *body) {
    const p2_solver_settings_t *settings = gathering->settings;
    float gravity = p2_max(p2_norm(settings->gravity), p2_metres(gathering->scene, P2_EARTH_GRAVITY));
    float density_ratio = p2_sanitized((double)visit->def->fluid_density * visit->whole.area *
                                       (double)p2_max(body->inverse_mass.x, body->inverse_mass.y));
    return p2_min(density_ratio, P2_MAX_COEFFICIENT) * gravity * settings->dt * settings->dt / 2;
}

/* `travel` is how far the body's centre goes in the step, as the sensor sees it. */
static void add_collider(const gathering_t *gathering, p2_visit_t *visit, sides_t sides, float travel) {
    const p2_scene_t *scene = gathering->scene;
    const p2_body_t *body = p2_body_at(scene, sides.body);
    p2_hull_t hull, zone;
    visitor_hull(scene, sides.collider, body, &hull);
    p2_hull_of(scene, sides.zone, p2_center_of(scene, sides.body), &zone);
    if (visit->whole.area == 0) visit->whole = area_let_in(scene, sides.body, &scene->shapes->all.at[visit->sensor]);
    travel += fabsf(body->angular_velocity - visit->spin) * body->max_extent * gathering->settings->dt +
              max_lift(gathering, visit, body);
    p2_vec2_t middle = p2_hull_middle(&hull);
    if (p2_depth_in_zone(&zone, middle) > p2_hull_max_extent(&hull, middle) + hull.radius + travel)
        visit->inside = p2_area_sum(visit->inside, p2_hull_area(&hull));
    else if (p2_separation(&hull, &zone).distance < travel + p2_metres(scene, P2_MAX_MARGIN))
        add_straddler(gathering->arena, visit, &hull, &zone);
}

/* Deep in a field that is no fluid, a body's areas do not matter. If this is its only pair with the sensor, it may need
 * no visit either. */
static void add_pair(const gathering_t *gathering, p2_visitor_t *visitor, sides_t sides) {
    const zone_t *zone = zone_of(gathering, sides);
    const p2_body_t *body = p2_body_at(gathering->scene, sides.body);
    float travel = p2_norm(p2_sub(body->velocity, p2_sensor_velocity(&zone->visit))) * gathering->settings->dt;
    float clearance = zone->visit.def->fluid_density > 0
                          ? 0
                          : p2_depth_in_zone(&zone->hull, p2_neg(zone->visit.frame.offset)) - body->max_extent;
    bool is_only = is_only_pair(gathering->scene, sides);
    if (clearance > travel && zone->is_plain && is_only &&
        !(p2_collider_at(gathering->scene, sides.collider)->traits & P2_COLLIDER_COMPOUND) &&
        p2_add_steady_gravity(gathering->settings, body, &zone->visit, visitor)) {
        visitor->steady_sensor = zone->visit.sensor, visitor->clearance = clearance;
        return;
    }
    p2_visit_t *visit = find_visit(gathering->arena, visitor, zone, is_only);
    if (!visit || visit->is_deep) return;
    visit->is_deep = clearance > travel;
    if (!visit->is_deep) add_collider(gathering, visit, sides, travel);
}

static p2_fields_t *take_fields(const p2_awake_bodies_t *awake, p2_arena_t *arena) {
    p2_fields_t *fields = P2_TAKE(arena, p2_fields_t, 1);
    if (fields) *fields = (p2_fields_t){P2_TAKE_ZEROED(arena, p2_visitor_t, awake->list.count), .awake = *awake};
    return fields;
}

/* A body that sleeps still bears on an awake carrier, which would else jump each time that it fell asleep. Null if the
 * field has no reaction, or for lack of memory. */
static p2_visitor_t *sleeping_visitor(gathering_t *gathering, sides_t sides) {
    const p2_scene_t *scene = gathering->scene;
    if (!p2_feels_reaction(scene->shapes, p2_collider_at(scene, sides.zone.collider))) return NULL;
    if (!gathering->places) gathering->places = P2_TAKE_ZEROED(gathering->arena, uint32_t, scene->bodies->all.count);
    if (!gathering->places) return NULL;
    uint32_t *place = &gathering->places[sides.body];
    if (!*place && P2_PUSH(gathering->arena, &gathering->sleepers, (sleeper_t){.body = sides.body}))
        *place = gathering->sleepers.count;
    return *place ? &gathering->sleepers.at[*place - 1].visitor : NULL;
}

static void add_reactions(const gathering_t *gathering, const p2_fields_t *fields) {
    p2_indices_t awake = fields->awake.list;
    for (uint32_t i = 0; i < gathering->sleepers.count; i++) {
        sleeper_t *sleeper = &gathering->sleepers.at[i];
        p2_predict_fields(gathering->settings, p2_body_at(gathering->scene, sleeper->body), &sleeper->visitor);
        p2_list_with_carriers(fields, sleeper->body, &sleeper->visitor);
    }
    for (uint32_t i = 0; i < awake.count; i++) p2_list_with_carriers(fields, awake.at[i], &fields->visitors[i]);
    float *shares = P2_TAKE_ZEROED(gathering->arena, float, gathering->scene->bodies->all.count);
    for (uint32_t i = 0; shares && i < awake.count; i++)
        p2_add_reactions(gathering->scene, gathering->settings, awake.at[i], &fields->visitors[i], shares);
}

bool p2_gather_fields(const p2_scene_t *scene, p2_pairs_t pairs, const p2_awake_bodies_t *awake, p2_arena_t *arena,
                      p2_solver_settings_t *settings) {
    zone_t zones[KEPT_ZONES];
    for (uint32_t i = 0; i < KEPT_ZONES; i++) zones[i].part = (p2_part_t){P2_NONE, P2_NONE};
    gathering_t gathering = {zones, scene, settings, .arena = arena};
    p2_fields_t *fields = NULL;
    for (const p2_pair_t *pair = pairs.at; pair < pairs.at + pairs.count; pair++) {
        sides_t sides = {0};
        if (!(pair->flags & P2_PAIR_SENSOR) || !find_sides(scene, pair, &sides)) continue;
        uint32_t index = p2_awake_index(awake->map, sides.body);
        p2_visitor_t *visitor = p2_is_dynamic_index(index) ? NULL : sleeping_visitor(&gathering, sides);
        if (!p2_is_dynamic_index(index) && !visitor) continue;
        if (!fields) fields = take_fields(awake, arena);
        if (arena->failed) return false;
        if (!visitor) visitor = &fields->visitors[index];
        add_pair(&gathering, visitor, sides);
        fields->any_reacts |= visitor->visits && visitor->visits->carrier != P2_NONE;
    }
    for (uint32_t i = 0; fields && i < awake->list.count; i++) {
        p2_visitor_t *visitor = &fields->visitors[i];
        if (p2_is_in_field(visitor)) p2_predict_fields(settings, p2_body_at(scene, awake->list.at[i]), visitor);
        fields->any_varies |= visitor->varies, fields->any_moves |= visitor->in_moving_field;
    }
    settings->fields = fields;
    if (fields && fields->any_reacts && !arena->failed) add_reactions(&gathering, fields);
    return !arena->failed;
}

uint32_t p2_sleeper_of_field(const p2_scene_t *scene, const p2_pair_t *pair, const p2_bits_t *awake, float sleep_speed,
                             float dt) {
    sides_t sides;
    if (!find_sides(scene, pair, &sides)) return P2_NONE;
    const p2_collider_t *sensor = p2_collider_at(scene, sides.zone.collider);
    bool is_awake = p2_bits_has(awake, sides.body);
    if (is_awake && (p2_bits_has(awake, sensor->body) || !p2_feels_reaction(scene->shapes, sensor))) return P2_NONE;
    uint32_t mover = is_awake ? sides.body : sensor->body;
    if (!is_moving(p2_body_at(scene, mover), sleep_speed)) return P2_NONE;
    p2_point_t center = p2_center_of(scene, sides.body);
    p2_vec2_t velocity = p2_velocity_at(p2_body_at(scene, mover), p2_point_sub(center, p2_center_of(scene, mover)));
    p2_hull_t hull, zone;
    visitor_hull(scene, sides.collider, p2_body_at(scene, sides.body), &hull);
    p2_hull_of(scene, sides.zone, center, &zone);
    bool meets = p2_separation(&hull, &zone).distance < 0 ||
                 p2_cast(&hull, p2_scale(velocity, is_awake ? dt : -dt), 1, &zone, &(p2_impact_t){0});
    return !meets ? P2_NONE : is_awake ? sensor->body : sides.body;
}

void p2_keep_awake_in_moving_fields(const p2_fields_t *fields, p2_bodies_t *bodies) {
    for (uint32_t i = 0; fields && fields->any_moves && i < fields->awake.list.count; i++)
        if (fields->visitors[i].in_moving_field) bodies->all.at[fields->awake.list.at[i]].rest_time = 0;
}
