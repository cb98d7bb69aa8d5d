#include "query/query.h"

#include "query/path_probe.h"
#include "query/solid.h"

#define NEAR_SURFACE 0.1f /* metres: over any gap from rounding, which is 0.05 at the largest extent */

enum {
    KNOWN_FLAGS = P2_QUERY_SENSORS | P2_QUERY_SKIP_STATIC | P2_QUERY_SKIP_KINEMATIC | P2_QUERY_SKIP_DYNAMIC |
                  P2_QUERY_SKIP_INSIDE | P2_QUERY_ANY_HIT | P2_QUERY_ONE_WAY
};

#define ROWS(X)                                                                                                        \
    X(flags, (0), P2_NOT_SAVED, P2_BITS(KNOWN_FLAGS))                                                                  \
    X(category, (0), P2_NOT_SAVED, P2_ANY_VALUE)                                                                       \
    X(mask, (UINT64_MAX), P2_NOT_SAVED, P2_ANY_VALUE)                                                                  \
    X(exclude, ({0}), P2_NOT_SAVED, P2_ANY_VALUE)                                                                      \
    X(only, ({0}), P2_NOT_SAVED, P2_ANY_VALUE)                                                                         \
    X(accept, (NULL), P2_NOT_SAVED, P2_ANY_VALUE)                                                                      \
    X(accept_context, (NULL), P2_NOT_SAVED, P2_ANY_VALUE)

P2_DEFINE_DEF(p2_query_filter, ROWS);

bool p2_ask_accept(const p2_world_t *world, const p2_query_filter_t *filter, uint32_t shape) {
    p2_enter_callbacks(world);
    bool accepts = filter->accept(filter->accept_context, p2_shape_id_of(&world->shapes, shape));
    p2_leave_callbacks(world);
    return accepts;
}

/* The order of results: by rank, which follows a cast's fraction, then by shape and cell. */
typedef struct {
    float rank;
    uint32_t shape;
    p2_part_t part;
} entry_t;

/* A list is sorted in the caller's array, as a heap of these. */
typedef struct {
    float rank;
    p2_part_t part;
} heap_entry_t;

_Static_assert(sizeof(heap_entry_t) <= P2_MIN_STRUCT_SIZE, "it must fit any element");

typedef struct {
    p2_search_t search;
    const p2_query_t *query;
    uint32_t only_shape; /* or P2_NONE */
    bool stop_at_first, lists;
    entry_t best;
    p2_impact_t impact;
    /* How far the probe is from the surface of this shape, if near: many pieces may meet where it is. */
    uint32_t measured_shape;
    float from_surface;
    /* For lists. */
    char *heap;
    uint32_t capacity, count, last_shape;
} finder_t;

P2_INLINE bool entry_before(entry_t a, entry_t b) {
    if (a.rank != b.rank) return a.rank < b.rank;
    return a.shape != b.shape ? a.shape < b.shape : p2_part_before(a.part, b.part);
}

static bool passes_filter(void *context, uint32_t collider) {
    const finder_t *finder = context;
    const p2_world_t *world = finder->query->world;
    const p2_collider_t *record = &world->shapes.colliders.at[collider];
    if (finder->only_shape != P2_NONE) return record->shape == finder->only_shape;
    P2_PREFETCH(&world->shapes.all.at[record->shape]);
    P2_PREFETCH(p2_collider_points(&world->shapes, record));
    return p2_filter_finds(world, &finder->query->filter, record);
}

/* Whether a point is on the part's edge, give or take the gap, but only where that is a cut within its shape. */
static bool is_on_cut(finder_t *finder, p2_part_t part, const p2_hull_t *hull, float gap) {
    const p2_query_t *query = finder->query;
    const p2_collider_t *collider = p2_collider_at(&query->world->scene, part.collider);
    if (!(collider->traits & (P2_COLLIDER_PIECE | P2_COLLIDER_MAP)) || hull->count < 3) return false;
    for (uint32_t i = 0; i < hull->count; i++)
        if (p2_dot(p2_sub(query->probe.points[0], hull->points[i]), p2_face_normal(hull, i)) > gap) return false;
    if (fabsf(p2_separation(&query->probe, hull).distance) > gap) return false;
    if (finder->measured_shape != collider->shape) {
        p2_solid_t solid = p2_solid_of(query, part);
        p2_separation_t exit = {.distance = -P2_HUGE};
        p2_find_exit(&solid, p2_metres(&query->world->scene, NEAR_SURFACE), &exit);
        finder->measured_shape = collider->shape, finder->from_surface = -exit.distance;
    }
    return finder->from_surface > 2 * gap;
}

/* As if the probe stood still. A point on a cut is inside. */
static bool meet_at_start(const finder_t *finder, const p2_hull_t *hull, bool on_cut, p2_impact_t *impact) {
    *impact = (p2_impact_t){0, p2_separation(&finder->query->probe, hull)};
    if (on_cut) impact->separation.distance = p2_min(impact->separation.distance, P2_BARELY_INSIDE);
    return impact->separation.distance <= 0;
}

/* Whether a cast that has come to the part stops there. */
static bool stops_cast(const p2_query_t *query, p2_part_t part, const p2_impact_t *impact) {
    const p2_shapes_t *shapes = &query->world->shapes;
    const p2_collider_t *collider = &shapes->colliders.at[p2_part_collider(shapes, part)];
    bool one_way = (query->filter.flags & P2_QUERY_ONE_WAY) && (collider->traits & P2_COLLIDER_SIDED);
    bool passes_inside = one_way || (query->filter.flags & P2_QUERY_SKIP_INSIDE);
    if (impact->separation.distance < 0) return !passes_inside;
    bool has_cuts = part.cell != P2_NONE ? !query->pierces : collider->traits & P2_COLLIDER_PIECE;
    if (!one_way && !has_cuts) return true;
    p2_rot_t rotation = query->world->bodies.all.at[collider->body].rotation;
    p2_vec2_t normal = impact->separation.normal;
    if (one_way && !p2_is_solid_toward(p2_part_sidedness(shapes, part, rotation), normal)) return false;
    if (!has_cuts) return true;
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

/* The AABB is first cut down to near the part, so that it fits a float. */
static bool overlap_bounds(const p2_query_t *query, p2_part_t part, p2_point_t *origin, p2_separation_t *separation) {
    p2_bounds_t near = p2_part_bounds(&query->world->scene, part), aabb = query->bounds;
    if (aabb.lower.x > near.upper.x || aabb.upper.x < near.lower.x || aabb.lower.y > near.upper.y ||
        aabb.upper.y < near.lower.y)
        return false;
    *origin = near.lower;
    near = p2_bounds_grown(near, p2_norm(p2_point_sub(near.upper, near.lower)));
    p2_hull_t probe, hull;
    aabb.lower = p2_point(fmax(aabb.lower.x, near.lower.x), fmax(aabb.lower.y, near.lower.y));
    aabb.upper = p2_point(fmin(aabb.upper.x, near.upper.x), fmin(aabb.upper.y, near.upper.y));
    set_box(&probe, aabb, *origin);
    p2_hull_of(&query->world->scene, part, *origin, &hull);
    *separation = p2_separation(&probe, &hull);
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
    for (uint32_t edge = 0; p2_next_probe_edge(query, p2_bounds_grown(reach, p2_rounding_gap(query, part, hull)), &edge,
                                               &of_edge.probe);) {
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
    float gap = is_ray ? p2_rounding_gap(query, part, &hull) : 0;
    /* A list of the cells at a point has only those that hold it. */
    bool lists_cells = !is_cast && part.cell != P2_NONE && finder->lists;
    bool on_cut = is_ray && !lists_cells && is_on_cut(finder, part, &hull, gap), meets;
    if (on_cut || !is_cast) meets = meet_at_start(finder, &hull, on_cut, impact);
    else if (is_ray) meets = p2_cast_ray(query->probe.points[0], query->translation, limit, gap, &hull, impact);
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
    impact->separation = p2_way_out(query, part, impact->separation);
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
    finder->search = (p2_search_t){&query->world->scene, where, passes_filter, visit, finder, 1};
    finder->query = query;
    finder->only_shape = finder->last_shape = finder->measured_shape = P2_NONE;
    finder->best = (entry_t){P2_HUGE, P2_NONE, {P2_NONE, P2_NONE}};
    finder->stop_at_first = finder->lists = false;
}

P2_INLINE void run(finder_t *finder) {
    const p2_query_t *query = finder->query;
    if (query->kind == P2_QUERY_KIND_BOUNDS) p2_search_bounds(&finder->search, query->bounds);
    else if (query->kind == P2_QUERY_KIND_OVERLAP)
        p2_search_bounds(&finder->search, p2_hull_bounds(&query->probe, query->origin));
    else p2_search_path(&finder->search, p2_hull_bounds(&query->probe, query->origin), query->translation);
}

static entry_t entry_for(const finder_t *finder, p2_part_t part, float rank) {
    return (entry_t){rank, finder->query->world->shapes.colliders.at[part.collider].shape, part};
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
    entry_t entry = entry_for(finder, part, rank_of(finder, &impact));
    if (entry_before(entry, finder->best))
        finder->best = entry, finder->impact = impact, finder->search.limit = impact.fraction;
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

static entry_t heap_get(const finder_t *finder, uint32_t index) {
    heap_entry_t entry;
    memcpy(&entry, finder->heap + index * sizeof entry, sizeof entry);
    return entry_for(finder, entry.part, entry.rank);
}

static void heap_set(const finder_t *finder, uint32_t index, entry_t entry) {
    heap_entry_t kept = {entry.rank, entry.part};
    memcpy(finder->heap + index * sizeof kept, &kept, sizeof kept);
}

/* Replaces the top of the heap, which is the last in order. */
static void heap_sink(const finder_t *finder, entry_t entry, uint32_t count) {
    uint32_t at = 0;
    for (uint32_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && entry_before(heap_get(finder, child), heap_get(finder, child + 1));
        if (!entry_before(entry, heap_get(finder, child))) break;
        heap_set(finder, at, heap_get(finder, child));
    }
    heap_set(finder, at, entry);
}

static void heap_offer(finder_t *finder, entry_t entry) {
    uint32_t at = finder->count++;
    if (at >= finder->capacity) {
        if (finder->capacity && entry_before(entry, heap_get(finder, 0))) heap_sink(finder, entry, finder->capacity);
        return;
    }
    for (; at && entry_before(heap_get(finder, (at - 1) / 2), entry); at = (at - 1) / 2)
        heap_set(finder, at, heap_get(finder, (at - 1) / 2));
    heap_set(finder, at, entry);
}

static entry_t search_shape(const p2_query_t *query, uint32_t shape, bool stop_at_first) {
    finder_t finder;
    start_finder(&finder, query, keep_best);
    finder.only_shape = shape, finder.stop_at_first = stop_at_first;
    run(&finder);
    return finder.best;
}

/* A shape of several pieces is listed when the search meets the first of them, which a second search can tell. */
static bool keep_all(void *context, p2_part_t part) {
    finder_t *finder = context;
    const p2_collider_t *collider = &finder->query->world->shapes.colliders.at[part.collider];
    p2_impact_t impact;
    p2_point_t origin;
    if (collider->shape == finder->last_shape || !test(finder, part, 1, &origin, &impact)) return true;
    if (!(collider->traits & P2_COLLIDER_PIECE)) heap_offer(finder, entry_for(finder, part, rank_of(finder, &impact)));
    else {
        if (search_shape(finder->query, collider->shape, true).part.collider == part.collider)
            heap_offer(finder, search_shape(finder->query, collider->shape, false));
        finder->last_shape = collider->shape;
    }
    return true;
}

uint32_t p2_query_all(const p2_query_t *query, void *hits, size_t size, uint32_t capacity) {
    finder_t finder;
    start_finder(&finder, query, keep_all);
    finder.heap = hits, finder.capacity = capacity, finder.count = 0, finder.lists = true;
    run(&finder);
    /* From the last back, so that a hit overwrites only entries that are done with. */
    for (uint32_t left = p2_min_u(finder.count, capacity); left-- > 0;) {
        entry_t last = heap_get(&finder, 0);
        heap_sink(&finder, heap_get(&finder, left), left);
        p2_impact_t impact;
        p2_point_t origin;
        char *hit = (char *)hits + left * size;
        test(&finder, last.part, 1, &origin, &impact);
        widen_to_shape(&finder, last.part, origin, &impact);
        write_hit(query, last.part, origin, &impact, hit, size);
    }
    return finder.count;
}

static bool keep_nearest(void *context, p2_part_t part) {
    finder_t *finder = context;
    p2_impact_t impact;
    p2_point_t origin;
    test(finder, part, 1, &origin, &impact);
    if (impact.separation.distance < 0) widen_to_shape(finder, part, origin, &impact);
    entry_t entry = entry_for(finder, part, impact.separation.distance);
    if (entry_before(entry, finder->best)) finder->best = entry, finder->impact = impact;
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
    /* On the surface, the nearest part may show a cut that ends there. */
    if (finder.best.shape != P2_NONE && finder.best.rank >= 0)
        widen_to_shape(&finder, finder.best.part, query->origin, &finder.impact);
    if (finder.best.shape == P2_NONE || finder.best.rank > max_distance) p2_write_miss(hit, size);
    else write_hit(query, finder.best.part, query->origin, &finder.impact, hit, size);
}
