/* One sweep from left to right finds crossings and cuts the inside into triangles.
 *
 * An outline is sound if no two edges cross and it winds 0 or 1 times round every place. That lets rings touch
 * themselves and each other, at points or along edges. Edges that lie on one another share a pair of sides.
 *
 * Each stretch of the sweep line that is inside has an open face behind it: an edge above, an edge below, and
 * between them a chain with no convex corner. A new point joins the chain and cuts off the corners that it sees. */
#include "core/sort.h"
#include "shape/outline_parts.h"

typedef struct {
    p2_vec2_t left, right; /* in the order of the sweep: by x, then by y */
    int32_t step;          /* in the winding, going up through it */
    int32_t winding;       /* above it, and above any that lie on it */
    uint32_t side;         /* the rightward one, from the last point that the sweep met on it */
    uint32_t newest;       /* the side that leaves the newest point of the open face above */
} span_t;

/* A sweep event: all that meets at one point. */
typedef struct {
    uint32_t point;
    p2_vec2_t at;
    uint32_t begin, end; /* of the active edges that reach it */
    uint32_t *fan;       /* edges that go on from it, from the bottom */
    uint32_t fan_count;
    uint32_t *spokes; /* sides that leave it, anticlockwise from the bottom */
    uint32_t spoke_count;
} event_t;

typedef struct {
    const p2_outline_edges_t *edges;
    p2_mesh_t *mesh;
    p2_error_t *error;
    span_t *spans;    /* one for each edge */
    uint32_t *active; /* edges on the sweep line, from the bottom */
    uint32_t active_count;
    uint32_t stray; /* the first edge with a wrong winding. It is reported only if no crossing explains it. */
    event_t event;
} sweep_t;

static bool refuse_crossing(const sweep_t *sweep, uint32_t one, uint32_t other) {
    const p2_outline_edge_t *edges = sweep->edges->at;
    bool in_order = edges[one].high < edges[other].high;
    p2_outline_edge_t a = edges[in_order ? one : other], b = edges[in_order ? other : one];
    return p2_refuse(sweep->error, P2_ERROR_SELF_INTERSECTING,
                     "the edge from points[%u] to points[%u] crosses the edge from points[%u] to points[%u]",
                     (unsigned)a.low, (unsigned)a.high, (unsigned)b.low, (unsigned)b.high);
}

static int side_of(const span_t *span, p2_vec2_t point) { return p2_outline_turn(span->left, span->right, point); }

static bool straddles(const span_t *a, const span_t *b) { return side_of(a, b->left) * side_of(a, b->right) < 0; }

/* Two edges are neighbours on the sweep line before they cross. */
static bool check_neighbours(const sweep_t *sweep, uint32_t upper) {
    if (upper == 0 || upper >= sweep->active_count) return true;
    uint32_t a = sweep->active[upper - 1], b = sweep->active[upper];
    bool cross = straddles(&sweep->spans[a], &sweep->spans[b]) && straddles(&sweep->spans[b], &sweep->spans[a]);
    return !cross || refuse_crossing(sweep, a, b);
}

/* How many of the edges, listed from the bottom, pass below the point. */
static uint32_t count_below(const sweep_t *sweep, const uint32_t *edges, uint32_t count, p2_vec2_t point) {
    uint32_t low = 0;
    while (low < count) {
        uint32_t middle = (low + count) / 2;
        if (side_of(&sweep->spans[edges[middle]], point) > 0) low = middle + 1;
        else count = middle;
    }
    return low;
}

static span_t *active_span(const sweep_t *sweep, uint32_t place) { return &sweep->spans[sweep->active[place]]; }

static int32_t winding_below(const sweep_t *sweep) {
    return sweep->event.begin ? active_span(sweep, sweep->event.begin - 1)->winding : 0;
}

static void add_to_fan(sweep_t *sweep, uint32_t edge) {
    event_t *event = &sweep->event;
    if (p2_same(sweep->spans[edge].right, event->at)) return;
    uint32_t place = count_below(sweep, event->fan, event->fan_count, sweep->spans[edge].right);
    memmove(event->fan + place + 1, event->fan + place, (event->fan_count++ - place) * sizeof *event->fan);
    event->fan[place] = edge;
}

static void begin_event(sweep_t *sweep, uint32_t point) {
    event_t *event = &sweep->event;
    event->point = point;
    event->at = sweep->edges->points[point];
    event->fan_count = event->spoke_count = 0;
    event->begin = event->end = count_below(sweep, sweep->active, sweep->active_count, event->at);
    while (event->end < sweep->active_count && !side_of(active_span(sweep, event->end), event->at))
        add_to_fan(sweep, sweep->active[event->end++]);
}

static uint32_t add_sides(p2_mesh_t *mesh, uint32_t from, uint32_t to, bool inside_left, bool inside_right) {
    mesh->sides[mesh->count++] = (p2_half_edge_t){from, P2_NONE, P2_NONE, inside_left};
    mesh->sides[mesh->count++] = (p2_half_edge_t){to, P2_NONE, P2_NONE, inside_right};
    return mesh->count - 2;
}

typedef struct {
    int32_t min, max;
} range_t;

static void widen(range_t *range, int32_t winding) {
    *range = (range_t){p2_min_i(range->min, winding), p2_max_i(range->max, winding)};
}

/* Ends the sides that arrive, and lists them from the top. */
static uint32_t close_sides(sweep_t *sweep, uint32_t *arrivals, range_t *windings) {
    uint32_t count = 0;
    for (uint32_t place = sweep->event.end; place-- > sweep->event.begin;) {
        const span_t *span = active_span(sweep, place);
        widen(windings, span->winding);
        if (count && arrivals[count - 1] == (span->side ^ 1)) continue;
        sweep->mesh->sides[span->side ^ 1].origin = sweep->event.point;
        arrivals[count++] = span->side ^ 1;
    }
    return count;
}

/* Starts a pair of sides for each direction in the fan. */
static void open_sides(sweep_t *sweep, range_t *windings) {
    event_t *event = &sweep->event;
    int32_t below = winding_below(sweep);
    for (uint32_t first = 0, end = 0; first < event->fan_count; first = end) {
        const span_t *lead = &sweep->spans[event->fan[first]];
        int32_t above = below;
        for (; end < event->fan_count && !side_of(lead, sweep->spans[event->fan[end]].right); end++)
            above += sweep->spans[event->fan[end]].step;
        uint32_t side = add_sides(sweep->mesh, event->point, P2_NONE, above == 1, below == 1);
        for (uint32_t i = first; i < end; i++) {
            span_t *span = &sweep->spans[event->fan[i]];
            span->winding = above;
            span->side = span->newest = side;
        }
        if (above != 0 && above != 1 && sweep->stray == P2_NONE) sweep->stray = event->fan[first];
        event->spokes[event->spoke_count++] = side;
        widen(windings, above);
        below = above;
    }
}

/* Each ring that passes through the event's point has one edge that leaves it. */
static bool refuse_crossing_at_event(const sweep_t *sweep) {
    const event_t *event = &sweep->event;
    uint32_t found[2] = {0, 0}, count = 0;
    for (uint32_t i = 0; i < event->fan_count && count < 2; i++)
        if (sweep->spans[event->fan[i]].step > 0) found[count++] = event->fan[i];
    for (uint32_t place = event->begin; place < event->end && count < 2; place++)
        if (active_span(sweep, place)->step < 0) found[count++] = sweep->active[place];
    return refuse_crossing(sweep, found[0], found[1]);
}

static bool is_closed(const p2_mesh_t *mesh, uint32_t side) {
    return mesh->sides[side].origin != P2_NONE && mesh->sides[side ^ 1].origin != P2_NONE;
}

/* Cuts off the corner at the end of `side` if it is convex. Returns the new diagonal, or P2_NONE. */
static uint32_t clip_ear(p2_mesh_t *mesh, uint32_t side) {
    uint32_t next = mesh->sides[side].next;
    if (!is_closed(mesh, side) || !is_closed(mesh, next)) return P2_NONE;
    uint32_t before = mesh->sides[side].previous, after = mesh->sides[next].next;
    if (before == after) return P2_NONE;
    if (p2_outline_turn(p2_mesh_origin(mesh, side), p2_mesh_origin(mesh, next), p2_mesh_origin(mesh, after)) <= 0)
        return P2_NONE;
    uint32_t diagonal = add_sides(mesh, mesh->sides[side].origin, mesh->sides[after].origin, true, true);
    p2_mesh_link(mesh, before, diagonal);
    p2_mesh_link(mesh, diagonal, after);
    p2_mesh_link(mesh, next, diagonal ^ 1);
    p2_mesh_link(mesh, diagonal ^ 1, side);
    return diagonal;
}

/* Cuts off all that the origin of `side` sees in its face. Returns the side that then leaves that point. */
static uint32_t clip_visible_ears(p2_mesh_t *mesh, uint32_t side) {
    for (uint32_t cut = clip_ear(mesh, side); cut != P2_NONE; cut = clip_ear(mesh, side)) side = cut;
    for (uint32_t last = mesh->sides[side].previous; last != P2_NONE && is_closed(mesh, last);)
        last = clip_ear(mesh, mesh->sides[last].previous);
    return side;
}

/* A point in the midst of an open face splits it, along a line to the face's newest point. */
static uint32_t split_face(p2_mesh_t *mesh, uint32_t newest, uint32_t point) {
    uint32_t side = add_sides(mesh, point, mesh->sides[newest].origin, true, true);
    p2_mesh_link(mesh, mesh->sides[newest].previous, side ^ 1);
    p2_mesh_link(mesh, side, newest);
    return side;
}

static void join_faces(sweep_t *sweep) {
    event_t *event = &sweep->event;
    p2_mesh_t *mesh = sweep->mesh;
    span_t *floor = winding_below(sweep) == 1 ? active_span(sweep, event->begin - 1) : NULL;
    if (floor && event->begin == event->end)
        event->spokes[event->spoke_count++] = split_face(mesh, floor->newest, event->point);
    for (uint32_t i = 0; i < event->spoke_count; i++)
        if (mesh->sides[event->spokes[i]].inside)
            p2_mesh_link(mesh, event->spokes[(i + 1) % event->spoke_count] ^ 1, event->spokes[i]);
    for (uint32_t i = 0; i < event->spoke_count; i++)
        if (mesh->sides[event->spokes[i]].inside) event->spokes[i] = clip_visible_ears(mesh, event->spokes[i]);
    if (floor) floor->newest = event->spokes[event->spoke_count - 1];
}

/* A plain list is fast enough at any size that an outline can have. */
static void replace_active(sweep_t *sweep) {
    const event_t *event = &sweep->event;
    uint32_t above = sweep->active_count - event->end, new_end = event->begin + event->fan_count;
    if (new_end != event->end) memmove(sweep->active + new_end, sweep->active + event->end, above * sizeof(uint32_t));
    p2_copy_bytes(sweep->active + event->begin, event->fan, event->fan_count * sizeof(uint32_t));
    sweep->active_count = new_end + above;
}

static bool process_event(sweep_t *sweep) {
    event_t *event = &sweep->event;
    range_t windings = {winding_below(sweep), winding_below(sweep)};
    uint32_t *arrivals = event->spokes + event->fan_count, arrival_count = close_sides(sweep, arrivals, &windings);
    open_sides(sweep, &windings);
    if (windings.max - windings.min > 1) return refuse_crossing_at_event(sweep);
    memmove(event->spokes + event->spoke_count, arrivals, arrival_count * sizeof *arrivals);
    event->spoke_count += arrival_count;
    if (sweep->stray == P2_NONE) join_faces(sweep);
    replace_active(sweep);
    return check_neighbours(sweep, event->begin) && check_neighbours(sweep, event->begin + event->fan_count);
}

static p2_keyed_t keyed_end(const p2_outline_edges_t *edges, uint32_t edge, uint32_t point) {
    p2_vec2_t at = edges->points[point];
    return (p2_keyed_t){p2_float_key(at.x), p2_float_key(at.y), edge, point};
}

/* Fills the spans, and lists both ends of each edge in the order of the sweep. */
static const p2_keyed_t *sort_ends(sweep_t *sweep, p2_keyed_t *ends) {
    const p2_outline_edges_t *edges = sweep->edges;
    for (uint32_t edge = 0; edge < edges->count; edge++) {
        p2_outline_edge_t indices = edges->at[edge];
        p2_vec2_t from = edges->points[indices.from], to = edges->points[indices.to];
        ends[2 * edge] = keyed_end(edges, edge, indices.from);
        ends[2 * edge + 1] = keyed_end(edges, edge, indices.to);
        bool rightward = p2_keyed_before(&ends[2 * edge], &ends[2 * edge + 1]);
        sweep->spans[edge] = rightward ? (span_t){from, to, .step = 1} : (span_t){to, from, .step = -1};
    }
    return p2_sort(ends, ends + 2 * edges->count, 2 * edges->count);
}

bool p2_outline_triangulate(const p2_outline_edges_t *edges, p2_arena_t *arena, p2_mesh_t *mesh, p2_error_t *error) {
    uint32_t count = edges->count;
    /* A plane graph has under three edges a point. */
    *mesh = (p2_mesh_t){edges->points, P2_TAKE(arena, p2_half_edge_t, 6 * count), 0};
    p2_arena_t mark = *arena;
    sweep_t sweep = {edges, mesh, error, .stray = P2_NONE};
    sweep.spans = P2_TAKE(arena, span_t, count);
    sweep.active = P2_TAKE(arena, uint32_t, count);
    sweep.event.fan = P2_TAKE(arena, uint32_t, count);
    sweep.event.spokes = P2_TAKE(arena, uint32_t, 2 * count);
    p2_keyed_t *unsorted = P2_TAKE(arena, p2_keyed_t, 4 * count);
    if (arena->failed) return p2_refuse_memory(error);

    const p2_keyed_t *ends = sort_ends(&sweep, unsorted);
    for (uint32_t i = 0; i < 2 * count;) {
        begin_event(&sweep, ends[i].value);
        for (; i < 2 * count && p2_same(edges->points[ends[i].value], sweep.event.at); i++)
            add_to_fan(&sweep, ends[i].third);
        if (!process_event(&sweep)) return false;
    }
    p2_arena_rewind(arena, &mark);
    if (sweep.stray == P2_NONE) return true;
    p2_outline_edge_t stray = edges->at[sweep.stray];
    return p2_refuse(error, P2_ERROR_SELF_INTERSECTING,
                     "the edge from points[%u] to points[%u] bounds a hole outside the outline, or an area twice",
                     (unsigned)stray.low, (unsigned)stray.high);
}
