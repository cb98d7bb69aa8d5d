#include "query/query.h"

#include "query/hit_list.h"
#include "query/inside.h"
#include "query/path_probe.h"

#define NEAR_SURFACE 0.1f /* metres: over any rounding tolerance, which is 0.05 at the largest extent */

enum { PREFETCH_AHEAD = 8 }; /* hits: with fewer the memory comes late, and with more it may be evicted unused */

typedef struct {
    p2_search_t search;
    p2_filter_bits_t ignored;
    const p2_query_t *query;
    uint32_t only_shape; /* or P2_NONE */
    bool stop_at_first, lists;
    p2_hit_key_t best;
    p2_impact_t impact;
    /* How far the probe is from the surface of this shape, if near: many pieces may meet where it is. */
    uint32_t measured_shape;
    float from_surface;
    /* For lists. */
    p2_hit_list_t list;
    uint32_t last_shape;
    p2_aabb_t inside; /* of a bounds query */
} finder_t;

static bool passes_filter(void *context, uint32_t collider) {
    const finder_t *finder = context;
    const p2_world_t *world = finder->query->world;
    const p2_collider_t *record = &world->shapes.colliders.at[collider];
    if (finder->only_shape != P2_NONE) return record->shape == finder->only_shape;
    P2_PREFETCH(&world->shapes.all.at[record->shape]);
    P2_PREFETCH(p2_collider_points(&world->shapes, record));
    return p2_filter_finds(world, &finder->query->filter, record);
}

/* Whether a point probe is within the tolerance of an edge of the part that is internal to its shape. */
static bool is_on_internal_edge(finder_t *finder, p2_part_t part, const p2_hull_t *hull, float tolerance) {
    const p2_query_t *query = finder->query;
    const p2_collider_t *collider = p2_collider_at(&query->world->scene, part.collider);
    if (!(collider->traits & (P2_COLLIDER_PIECE | P2_COLLIDER_MAP)) || hull->count < 3) return false;
    for (uint32_t i = 0; i < hull->count; i++)
        if (p2_dot(p2_sub(query->probe.points[0], hull->points[i]), p2_face_normal(hull, i)) > tolerance) return false;
    if (fabsf(p2_separation(&query->probe, hull).distance) > tolerance) return false;
    if (finder->measured_shape != collider->shape) {
        p2_solid_t solid = p2_solid_of(query, part);
        p2_separation_t exit = {.distance = -P2_HUGE};
        p2_find_exit(&solid, &query->probe, p2_metres(&query->world->scene, NEAR_SURFACE), &exit);
        finder->measured_shape = collider->shape, finder->from_surface = -exit.distance;
    }
    return finder->from_surface > 2 * tolerance;
}

/* As if the probe stood still. A point on an internal edge is inside. */
static bool meet_at_start(const finder_t *finder, const p2_hull_t *hull, bool on_internal_edge, p2_impact_t *impact) {
    *impact = (p2_impact_t){0, p2_separation(&finder->query->probe, hull)};
    if (on_internal_edge) impact->separation.distance = p2_min(impact->separation.distance, P2_BARELY_INSIDE);
    return impact->separation.distance <= 0;
}

/* Whether a cast that has come to the part stops there. */
static bool stops_cast(const p2_query_t *query, p2_part_t part, const p2_impact_t *impact) {
    const p2_shapes_t *shapes = &query->world->shapes;
    const p2_collider_t *collider = &shapes->colliders.at[p2_part_collider(shapes, part)];
    bool one_way = (query->filter.flags & P2_QUERY_ONE_WAY) && (collider->traits & P2_COLLIDER_SIDED);
    bool passes_inside = one_way || (query->filter.flags & P2_QUERY_SKIP_INSIDE);
    if (impact->separation.distance < 0) return !passes_inside;
    bool has_internal_edges = part.cell != P2_NONE ? !query->pierces : collider->traits & P2_COLLIDER_PIECE;
    if (!one_way && !has_internal_edges) return true;
    p2_rot_t rotation = query->world->bodies.all.at[collider->body].rotation;
    p2_vec2_t normal = impact->separation.normal;
    if (one_way && !p2_is_solid_toward(p2_part_sidedness(shapes, part, rotation), normal)) return false;
    if (!has_internal_edges) return true;
    if (p2_part_edge_is_internal(shapes, part, p2_unrotate(rotation, normal))) return false;
    /* Each one-way cell of a stack can be landed on. */
    return !passes_inside || (one_way && part.cell != P2_NONE) || !p2_arrives_from_within(query, part, impact);
}

/* One with no width is a segment or a point. */
static void set_box(p2_hull_t *probe, p2_bounds_t box, p2_point_t origin) {
    p2_hull_set_box(probe, p2_point_sub(box.lower, origin), p2_point_sub(box.upper, origin));
    if (probe->points[0].x != probe->points[2].x && probe->points[0].y != probe->points[2].y) return;
    probe->points[1] = probe->points[2];
    probe->count = p2_same(probe->points[0], probe->points[1]) ? 1 : 2;
}

/* A hull whose core is outside the box is near its edge, so the box can be cut down to fit a float. */
static p2_separation_t near_edge_of_bounds(p2_bounds_t box, p2_point_t origin, const p2_hull_t *hull) {
    p2_bounds_t near = p2_hull_bounds(hull, origin);
    if (!p2_bounds_intersect(box, near)) return (p2_separation_t){.distance = P2_HUGE};
    near = p2_bounds_grown(near, p2_norm(p2_point_sub(near.upper, near.lower)));
    box.lower = p2_point(fmax(box.lower.x, near.lower.x), fmax(box.lower.y, near.lower.y));
    box.upper = p2_point(fmin(box.upper.x, near.upper.x), fmin(box.upper.y, near.upper.y));
    p2_hull_t probe;
    set_box(&probe, box, origin);
    return p2_separation(&probe, hull);
}

static bool overlap_bounds(const p2_query_t *query, p2_part_t part, p2_point_t *origin, p2_separation_t *separation) {
    const p2_scene_t *scene = &query->world->scene;
    const p2_collider_t *collider = p2_collider_at(scene, part.collider);
    p2_hull_t hull;
    /* Floats are exact near the origin, and these parts may be far from their body's. */
    if (collider->traits & (P2_COLLIDER_PIECE | P2_COLLIDER_MAP)) {
        *origin = p2_part_bounds(scene, part).lower;
        p2_hull_of(scene, part, *origin, &hull);
    } else {
        p2_transform_t pose = p2_transform_of(scene, collider->body);
        *origin = pose.position;
        p2_part_hull(scene->shapes, part, (p2_frame_t){{0, 0}, pose.rotation}, &hull);
    }
    p2_vec2_t lower = p2_point_sub(query->bounds.lower, *origin), upper = p2_point_sub(query->bounds.upper, *origin);
    if (!p2_penetration_of_box(lower, upper, &hull, separation))
        *separation = near_edge_of_bounds(query->bounds, *origin, &hull);
    return separation->distance <= 0;
}

/* An outline that does not start in a hull first meets it with a leading edge. */
static bool test_path(const p2_query_t *query, p2_part_t part, const p2_hull_t *hull, float limit,
                      p2_impact_t *impact) {
    impact->separation = p2_path_separation(query, hull);
    if (query->kind != P2_QUERY_KIND_CAST) return impact->separation.distance <= 0;
    if (impact->separation.distance < 0) return stops_cast(query, part, impact);
    p2_query_t of_edge = *query;
    p2_bounds_t reach = p2_bounds_swept(p2_hull_bounds(hull, p2_point(0, 0)), p2_scale(query->translation, -limit));
    bool meets = false;
    for (uint32_t edge = 0; p2_next_probe_edge(
             query, p2_bounds_grown(reach, p2_rounding_tolerance(&query->world->scene, query->origin, part, hull)),
             &edge, &of_edge.probe);) {
        p2_impact_t own;
        if (p2_cast(&of_edge.probe, query->translation, limit, hull, &own) &&
            (!meets || own.fraction < impact->fraction) && stops_cast(&of_edge, part, &own) &&
            p2_probe_edge_leads(query, edge, &of_edge.probe))
            *impact = own, meets = true;
    }
    return meets;
}

/* The impact's point is measured from `origin`. */
static bool test(finder_t *finder, p2_part_t part, float limit, p2_point_t *origin, p2_impact_t *impact) {
    const p2_query_t *query = finder->query;
    *origin = query->origin;
    *impact = (p2_impact_t){0};
    if (query->kind == P2_QUERY_KIND_BOUNDS) return overlap_bounds(query, part, origin, &impact->separation);
    p2_hull_t hull;
    p2_hull_of(&query->world->scene, part, query->origin, &hull);
    if (query->path) return test_path(query, part, &hull, limit, impact);
    bool is_ray = p2_is_ray_at_edges(&query->probe, &hull), is_cast = query->kind == P2_QUERY_KIND_CAST;
    float tolerance = is_ray ? p2_rounding_tolerance(&query->world->scene, query->origin, part, &hull) : 0;
    /* A list of the cells at a point has only those that hold it. */
    bool lists_cells = !is_cast && part.cell != P2_NONE && finder->lists;
    bool on_internal_edge = is_ray && !lists_cells && is_on_internal_edge(finder, part, &hull, tolerance), meets;
    if (on_internal_edge || !is_cast) meets = meet_at_start(finder, &hull, on_internal_edge, impact);
    else if (is_ray) meets = p2_cast_ray(query->probe.points[0], query->translation, limit, tolerance, &hull, impact);
    else meets = p2_cast(&query->probe, query->translation, limit, &hull, impact);
    return meets && (!is_cast || stops_cast(query, part, impact));
}

/* Turns an overlap with a part into one with all of its shape. In a list, each cell stands for itself. */
static void widen_to_shape(const finder_t *finder, p2_part_t part, p2_point_t origin, p2_impact_t *impact) {
    const p2_query_t *query = finder->query;
    uint32_t traits = p2_collider_at(&query->world->scene, part.collider)->traits;
    if (query->path || (!(traits & P2_COLLIDER_PIECE) && (part.cell == P2_NONE || finder->lists))) return;
    if (query->kind == P2_QUERY_KIND_CAST && impact->separation.distance >= 0) return;
    p2_query_t of_box;
    if (query->kind == P2_QUERY_KIND_BOUNDS) {
        of_box = *query, of_box.origin = origin, query = &of_box;
        set_box(&of_box.probe, query->bounds, origin);
    }
    impact->separation = p2_minimum_translation(query, part, impact->separation);
}

static void write_hit(const p2_query_t *query, p2_part_t part, p2_point_t origin, const p2_impact_t *impact, void *to,
                      size_t size) {
    const p2_world_t *world = query->world;
    const p2_collider_t *collider = &world->shapes.colliders.at[part.collider];
    bool travelled = query->kind == P2_QUERY_KIND_CAST && impact->separation.distance >= 0;
    p2_hit_t hit = {.shape = p2_shape_id_of(&world->shapes, collider->shape),
                    .body = p2_body_id_of(&world->bodies, collider->body),
                    .shape_data = world->shapes.all.at[collider->shape].user_data,
                    .body_data = world->bodies.details.at[collider->body].user_data,
                    .point = p2_point_add(origin, impact->separation.point),
                    .normal = impact->separation.normal,
                    .fraction = impact->fraction,
                    .distance =
                        travelled ? impact->fraction * p2_norm(query->translation) : impact->separation.distance,
                    .flags = impact->separation.distance < 0 ? P2_HIT_STARTS_INSIDE : 0};
    p2_part_locate(&world->shapes, part, &hit.column, &hit.row);
    hit.edge =
        collider->traits & P2_COLLIDER_PIECE ? p2_edge_met(&world->scene, part.collider, hit.point, p2_vec2(0, 0)) : -1;
    p2_copy_out(to, size, &hit, sizeof hit);
}

P2_INLINE void start_finder(finder_t *finder, const p2_query_t *query, p2_part_fn *visit) {
    const uint32_t mobile = P2_QUERY_SKIP_KINEMATIC | P2_QUERY_SKIP_DYNAMIC, flags = query->filter.flags;
    uint32_t where =
        (flags & P2_QUERY_SKIP_STATIC ? 0u : P2_IN_STATIC) | ((flags & mobile) == mobile ? 0u : P2_IN_MOBILE);
    bool is_masked = query->filter.mask != UINT64_MAX;
    finder->ignored = (p2_filter_bits_t){.categories = ~p2_fold_categories(query->filter.mask)};
    finder->search = (p2_search_t){
        &query->world->scene, where, passes_filter, visit, finder, 1, is_masked ? &finder->ignored : NULL};
    finder->query = query;
    finder->only_shape = finder->last_shape = finder->measured_shape = P2_NONE;
    finder->best = (p2_hit_key_t){P2_HUGE, P2_NONE, {P2_NONE, P2_NONE}};
    finder->stop_at_first = finder->lists = false;
}

P2_INLINE void run(finder_t *finder) {
    const p2_query_t *query = finder->query;
    if (query->kind == P2_QUERY_KIND_BOUNDS) p2_search_bounds(&finder->search, query->bounds);
    else if (query->kind == P2_QUERY_KIND_OVERLAP)
        p2_search_bounds(&finder->search, p2_hull_bounds(&query->probe, query->origin));
    else p2_search_path(&finder->search, p2_hull_bounds(&query->probe, query->origin), query->translation);
}

static p2_hit_key_t key_of(const finder_t *finder, p2_part_t part, float rank) {
    return (p2_hit_key_t){rank, finder->query->world->shapes.colliders.at[part.collider].shape, part};
}

/* A cast that starts on one part and inside another starts inside. */
static float rank_of(const finder_t *finder, const p2_impact_t *impact) {
    return finder->query->kind == P2_QUERY_KIND_CAST && impact->separation.distance < 0 ? -1 : impact->fraction;
}

static bool keep_best(void *context, p2_part_t part) {
    finder_t *finder = context;
    p2_impact_t impact;
    p2_point_t origin;
    if (!test(finder, part, finder->search.limit, &origin, &impact)) return true;
    p2_hit_key_t key = key_of(finder, part, rank_of(finder, &impact));
    if (p2_hit_key_before(key, finder->best))
        finder->best = key, finder->impact = impact, finder->search.limit = impact.fraction;
    return !finder->stop_at_first;
}

void p2_cast_first(const p2_query_t *query, void *hit, size_t size) {
    finder_t finder;
    start_finder(&finder, query, keep_best);
    finder.stop_at_first = query->filter.flags & P2_QUERY_ANY_HIT;
    run(&finder);
    if (finder.best.shape == P2_NONE) {
        p2_write_miss(hit, size);
        return;
    }
    widen_to_shape(&finder, finder.best.part, query->origin, &finder.impact);
    write_hit(query, finder.best.part, query->origin, &finder.impact, hit, size);
}

static p2_hit_key_t search_shape(const p2_query_t *query, uint32_t shape, bool stop_at_first) {
    finder_t finder;
    start_finder(&finder, query, keep_best);
    finder.only_shape = shape, finder.stop_at_first = stop_at_first, finder.search.ignored = NULL;
    run(&finder);
    return finder.best;
}

/* A part whose fat AABB is within the box needs no test. */
static bool is_found(finder_t *finder, p2_part_t part, p2_impact_t *impact) {
    p2_point_t origin;
    *impact = (p2_impact_t){0};
    return (finder->query->kind == P2_QUERY_KIND_BOUNDS &&
            p2_aabb_contains(finder->inside, finder->query->world->broad.proxies.at[part.collider].aabb)) ||
           test(finder, part, 1, &origin, impact);
}

/* A shape of several pieces is listed when the search meets the first of them, which a second search can tell. */
static bool keep_all(void *context, p2_part_t part) {
    finder_t *finder = context;
    const p2_collider_t *collider = &finder->query->world->shapes.colliders.at[part.collider];
    p2_impact_t impact;
    if (collider->shape == finder->last_shape || !is_found(finder, part, &impact)) return true;
    if (!(collider->traits & P2_COLLIDER_PIECE))
        p2_hit_list_offer(&finder->list, key_of(finder, part, rank_of(finder, &impact)));
    else {
        if (search_shape(finder->query, collider->shape, true).part.collider == part.collider)
            p2_hit_list_offer(&finder->list, search_shape(finder->query, collider->shape, false));
        finder->last_shape = collider->shape;
    }
    return true;
}

static p2_aabb_t aabb_within(const p2_units_t *units, p2_bounds_t bounds) {
    p2_aabb_t around = p2_aabb_around(units, bounds);
    return (p2_aabb_t){around.min_x + 1, around.min_y + 1, around.max_x - 1, around.max_y - 1};
}

static void prefetch_owners(const p2_world_t *world, p2_part_t part) {
    const p2_collider_t *collider = &world->shapes.colliders.at[part.collider];
    P2_PREFETCH(&world->bodies.all.at[collider->body]);
    P2_PREFETCH(&world->bodies.details.at[collider->body].user_data);
}

uint32_t p2_query_all(const p2_query_t *query, void *hits, size_t size, uint32_t capacity) {
    finder_t finder;
    start_finder(&finder, query, keep_all);
    finder.list = (p2_hit_list_t){&query->world->shapes, hits, size, capacity, 0}, finder.lists = true;
    if (query->kind == P2_QUERY_KIND_BOUNDS) finder.inside = aabb_within(&query->world->units, query->bounds);
    run(&finder);
    for (uint32_t i = p2_hit_list_sort(&finder.list); i-- > 0;) {
        if (i >= PREFETCH_AHEAD) prefetch_owners(query->world, p2_hit_list_part(&finder.list, i - PREFETCH_AHEAD));
        p2_part_t part = p2_hit_list_part(&finder.list, i);
        p2_impact_t impact;
        p2_point_t origin;
        test(&finder, part, 1, &origin, &impact);
        widen_to_shape(&finder, part, origin, &impact);
        write_hit(query, part, origin, &impact, (char *)hits + i * size, size);
    }
    return finder.list.count;
}

static bool keep_nearest(void *context, p2_part_t part) {
    finder_t *finder = context;
    p2_impact_t impact;
    p2_point_t origin;
    test(finder, part, 1, &origin, &impact);
    if (impact.separation.distance < 0) widen_to_shape(finder, part, origin, &impact);
    p2_hit_key_t key = key_of(finder, part, impact.separation.distance);
    if (p2_hit_key_before(key, finder->best)) finder->best = key, finder->impact = impact;
    return true;
}

/* Searches ever wider, until the best so far is within what has been searched. */
void p2_find_nearest(const p2_query_t *query, float max_distance, void *hit, size_t size) {
    finder_t finder;
    start_finder(&finder, query, keep_nearest);
    float radius = p2_min(query->world->units.metre, max_distance),
          whole_range = 4 * (float)P2_MAX_COORDINATE * query->world->units.metre;
    for (;;) {
        p2_search_bounds(&finder.search, p2_bounds_grown((p2_bounds_t){query->origin, query->origin}, radius));
        if (finder.best.rank <= radius || radius >= p2_min(max_distance, whole_range)) break;
        radius = p2_min(p2_min(4 * radius, finder.best.rank), max_distance);
    }
    /* On the surface, the nearest part may show an internal edge that ends there. */
    if (finder.best.shape != P2_NONE && finder.best.rank >= 0)
        widen_to_shape(&finder, finder.best.part, query->origin, &finder.impact);
    if (finder.best.shape == P2_NONE || finder.best.rank > max_distance) p2_write_miss(hit, size);
    else write_hit(query, finder.best.part, query->origin, &finder.impact, hit, size);
}
