/* A sweep over fragments that do not cross. It counts the winding numbers between them, and links those that part
 * solid from empty into loops. Vertices come in order of x and then y, as if vertical edges leant to the right. */
#include "shape/clip_parts.h"

/* Moving this many entries of a list takes about as long as one test of a search. */
enum { MOVES_PER_TEST = 64 };

/* All the fragments between two vertices. */
typedef struct {
    uint32_t left, right, source;
    int32_t windings[P2_RING_ROLES]; /* the change across it, and once it is on the sweep line, the numbers above it */
    uint32_t side;                   /* its own if it bounds the solid, or else that of the edge below */
    bool is_solid_above, is_boundary;
} edge_t;

typedef struct {
    p2_clipper_t *clipper;
    p2_clip_operation_t operation;
    edge_t *edges;
    uint32_t *active; /* the edges on the sweep line, from the bottom, after edge 0, which lies below everything */
    uint32_t *fan;    /* those that start at the vertex, from the bottom */
    uint32_t edge_count, active_count, fan_count, next_fragment;
} sweep_t;

static bool is_solid(const int32_t windings[P2_RING_ROLES], p2_clip_operation_t operation) {
    bool in_first = windings[0] && !windings[P2_RING_HOLE];
    bool in_second = windings[P2_RING_SECOND] && !windings[P2_RING_SECOND + P2_RING_HOLE];
    if (operation == P2_CLIP_UNION) return in_first || in_second;
    return in_first && in_second == (operation == P2_CLIP_INTERSECTION);
}

/* Positive if the vertex is above the edge. */
static int64_t side_of(const sweep_t *sweep, uint32_t edge, uint32_t vertex) {
    const p2_vertex_t *vertices = sweep->clipper->vertices;
    return p2_grid_turn(vertices[sweep->edges[edge].left].corner.at, vertices[sweep->edges[edge].right].corner.at,
                        vertices[vertex].corner.at);
}

/* How many of the edges, listed from the bottom, pass below the vertex. */
static uint32_t count_below(const sweep_t *sweep, const uint32_t *list, uint32_t count, uint32_t vertex) {
    uint32_t low = 0;
    while (low < count) {
        uint32_t middle = (low + count) / 2;
        if (side_of(sweep, list[middle], vertex) > 0) low = middle + 1;
        else count = middle;
    }
    return low;
}

static void move_entries(sweep_t *sweep, uint32_t *to, const uint32_t *from, uint32_t count) {
    if (to == from) return;
    memmove(to, from, count * sizeof *to);
    sweep->clipper->tests += count / MOVES_PER_TEST;
}

static bool gather_fan(sweep_t *sweep, uint32_t vertex) {
    sweep->fan_count = 0;
    for (; sweep->next_fragment < sweep->clipper->fragments.count; sweep->next_fragment++) {
        const p2_keyed_t *fragment = &sweep->clipper->fragments.at[sweep->next_fragment];
        if (fragment->first != vertex) break;
        if (!sweep->fan_count || sweep->edges[sweep->edge_count - 1].right != fragment->second) {
            uint32_t place = count_below(sweep, sweep->fan, sweep->fan_count, fragment->second);
            move_entries(sweep, sweep->fan + place + 1, sweep->fan + place, sweep->fan_count++ - place);
            sweep->fan[place] = sweep->edge_count;
            sweep->edges[sweep->edge_count++] =
                (edge_t){.left = vertex, .right = fragment->second, .source = fragment->third};
        }
        sweep->edges[sweep->edge_count - 1].windings[fragment->value / 2] += fragment->value % 2 ? -1 : 1;
        if (!p2_clip_within_limits(sweep->clipper, 0)) return false;
    }
    return true;
}

static void classify(sweep_t *sweep, edge_t *edge, const edge_t *below) {
    p2_clipper_t *clipper = sweep->clipper;
    for (uint32_t role = 0; role < P2_RING_ROLES; role++) edge->windings[role] += below->windings[role];
    edge->is_solid_above = is_solid(edge->windings, sweep->operation);
    edge->is_boundary = edge->is_solid_above != below->is_solid_above;
    edge->side = edge->is_boundary ? clipper->side_count++ : below->side;
    if (!edge->is_boundary) return;
    uint32_t start = edge->is_solid_above ? edge->left : edge->right;
    clipper->sides[edge->side] = (p2_clip_side_t){.vertex = start,
                                                  .source = edge->source,
                                                  .floor = edge->is_solid_above ? P2_NONE : below->side,
                                                  .loop = P2_NONE};
    clipper->vertices[start].uses++;
}

/* Anticlockwise about a vertex, solid lies between each side that leaves and the next, which arrives. Linking those
 * two keeps apart areas that touch only here. The fan comes first, and then the edges that end, from the top. */
static void link_sides(sweep_t *sweep, uint32_t vertex, uint32_t begin, uint32_t end) {
    p2_clip_side_t *sides = sweep->clipper->sides;
    uint32_t *spokes = sweep->fan + sweep->fan_count, count = 0;
    for (uint32_t i = 0; i < sweep->fan_count + end - begin; i++) {
        uint32_t edge = i < sweep->fan_count ? sweep->fan[i] : sweep->active[end - 1 - (i - sweep->fan_count)];
        if (sweep->edges[edge].is_boundary) spokes[count++] = sweep->edges[edge].side;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t leaving = spokes[i], arriving = spokes[i + 1 < count ? i + 1 : 0];
        P2_ASSERT((sides[leaving].vertex == vertex) != (sides[arriving].vertex == vertex));
        if (sides[leaving].vertex != vertex) continue;
        sides[arriving].next = sides[arriving].after = leaving;
        sides[leaving].before = arriving;
    }
}

static bool pass_vertex(sweep_t *sweep, uint32_t vertex) {
    uint32_t *active = sweep->active;
    uint32_t begin = 1 + count_below(sweep, active + 1, sweep->active_count - 1, vertex), end = begin;
    while (end < sweep->active_count && sweep->edges[active[end]].right == vertex) end++;
    P2_ASSERT(end == sweep->active_count || side_of(sweep, active[end], vertex) < 0);
    if (!gather_fan(sweep, vertex)) return false;
    for (uint32_t i = 0, below = active[begin - 1]; i < sweep->fan_count; below = sweep->fan[i++])
        classify(sweep, &sweep->edges[sweep->fan[i]], &sweep->edges[below]);
    link_sides(sweep, vertex, begin, end);
    move_entries(sweep, active + begin + sweep->fan_count, active + end, sweep->active_count - end);
    p2_copy_bytes(active + begin, sweep->fan, sweep->fan_count * sizeof *active);
    sweep->active_count += sweep->fan_count - (end - begin);
    return p2_clip_within_limits(sweep->clipper, 0);
}

/* A loop's first side is the lowest at its leftmost corner, so it has solid below only if the loop is a hole. */
static bool add_loop(p2_clipper_t *clipper, uint32_t first) {
    p2_clip_side_t *sides = clipper->sides;
    uint32_t index = clipper->loops.count;
    p2_loop_t loop = {first, 0, index, P2_NONE};
    if (sides[first].floor != P2_NONE) {
        loop.boundary = clipper->loops.at[sides[sides[first].floor].loop].boundary;
        loop.next_hole = clipper->loops.at[loop.boundary].next_hole;
        clipper->loops.at[loop.boundary].next_hole = index;
    }
    for (uint32_t side = first; sides[side].loop == P2_NONE; side = sides[side].next)
        sides[side].loop = index, loop.count++;
    return P2_PUSH(clipper->arena, &clipper->loops, loop);
}

bool p2_find_loops(p2_clipper_t *clipper, p2_clip_operation_t operation) {
    uint32_t count = clipper->fragments.count;
    sweep_t sweep = {clipper, operation, .edge_count = 1, .active_count = 1};
    sweep.edges = P2_TAKE(clipper->arena, edge_t, count + 1);
    sweep.active = P2_TAKE(clipper->arena, uint32_t, count + 1);
    sweep.fan = P2_TAKE(clipper->arena, uint32_t, 2 * count); /* and a vertex's spokes after it */
    clipper->sides = P2_TAKE(clipper->arena, p2_clip_side_t, count);
    if (!sweep.edges || !sweep.active || !sweep.fan || !clipper->sides) return false;
    sweep.edges[0] = (edge_t){.side = P2_NONE};
    sweep.active[0] = 0;
    for (uint32_t vertex = 0; vertex < clipper->vertex_count; vertex++)
        if (!pass_vertex(&sweep, vertex)) return false;
    for (uint32_t side = 0; side < clipper->side_count; side++)
        if (clipper->sides[side].loop == P2_NONE && !add_loop(clipper, side)) return false;
    return true;
}
