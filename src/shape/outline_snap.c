/* Snap rounding to an outline's own corners. A bent edge stays within the tolerance of where it was, and passes through
 * every corner that is so near, so it sweeps over none: true crossings stay, and those from rounding become touches. */
#include "core/sort.h"
#include "shape/outline_parts.h"

/* Edges that lie along one another are each cut at all their corners, which is quadratic. A touch costs one more edge,
 * so only a tangled outline comes near this. */
enum { MAX_CUTS_PER_EDGE = 16 };

typedef struct {
    const p2_vec2_t *points;
    p2_keyed_t *tree; /* a k-d tree of points' indices: each range is split at its middle, by x and y in turn */
    p2_keyed_t *found, *spare;
    uint32_t count, found_count;
    double tolerance;
    p2_vec2_t from, to; /* the segment that is searched about */
} snapper_t;

static float coordinate(p2_vec2_t point, bool is_y) { return is_y ? point.y : point.x; }

/* NOLINTNEXTLINE(misc-no-recursion): the depth is the logarithm of the count. */
static void build_tree(const snapper_t *snapper, p2_keyed_t *range, uint32_t count, bool is_y) {
    if (count < 2) return;
    for (uint32_t i = 0; i < count; i++)
        range[i].first = p2_float_key(coordinate(snapper->points[range[i].value], is_y));
    memmove(range, p2_sort(range, snapper->spare, count), count * sizeof *range);
    build_tree(snapper, range, count / 2, !is_y);
    build_tree(snapper, range + count / 2 + 1, (count - 1) / 2, !is_y);
}

/* Lists the point, keyed by how far along it is, if it is beside the segment, or near one that has no length. */
static void keep_if_near(snapper_t *snapper, uint32_t index) {
    p2_vec2_t from = snapper->from, point = snapper->points[index];
    double ex = (double)snapper->to.x - from.x, ey = (double)snapper->to.y - from.y;
    double x = (double)point.x - from.x, y = (double)point.y - from.y;
    double square = ex * ex + ey * ey, along = x * ex + y * ey, across = x * ey - y * ex;
    double limit = snapper->tolerance * snapper->tolerance;
    if (square == 0 ? x * x + y * y > limit : along <= 0 || along >= square || across * across > limit * square) return;
    snapper->found[snapper->found_count++] = (p2_keyed_t){p2_float_key((float)along), 0, 0, index};
}

/* Searches about the stretch of the segment between two fractions.
 * NOLINTNEXTLINE(misc-no-recursion): as above. */
static void search(snapper_t *snapper, const p2_keyed_t *range, uint32_t count, bool is_y, double begin, double end) {
    if (!count) return;
    uint32_t middle = range[count / 2].value;
    keep_if_near(snapper, middle);
    double from = coordinate(snapper->from, is_y), run = coordinate(snapper->to, is_y) - from;
    for (uint32_t upper = 0; upper < 2; upper++) {
        /* This half matters at the fractions f with slope * f <= room. */
        double sign = upper ? -1 : 1, slope = sign * run;
        double room = sign * (coordinate(snapper->points[middle], is_y) - from) + snapper->tolerance;
        bool at_begin = slope * begin <= room, at_end = slope * end <= room;
        if (at_begin || at_end)
            search(snapper, range + upper * (count / 2 + 1), (count - upper) / 2, !is_y,
                   at_begin ? begin : room / slope, at_end ? end : room / slope);
    }
}

/* In order from the first point to the second. */
static const p2_keyed_t *find_near(snapper_t *snapper, uint32_t from, uint32_t to) {
    snapper->from = snapper->points[from], snapper->to = snapper->points[to], snapper->found_count = 0;
    search(snapper, snapper->tree, snapper->count, false, 0, 1);
    return p2_sort(snapper->found, snapper->spare, snapper->found_count);
}

/* Makes the tree of the corners that stand for themselves. */
static void index_corners(snapper_t *snapper, const p2_outline_edges_t *edges, const uint32_t *merged) {
    snapper->count = 0;
    for (uint32_t i = 0; i < edges->count; i++) {
        uint32_t corner = edges->at[i].from;
        if (merged[corner] == corner || merged[corner] == P2_NONE)
            snapper->tree[snapper->count++] = (p2_keyed_t){.value = corner};
    }
    build_tree(snapper, snapper->tree, snapper->count, false);
}

/* Each corner that is still free claims the free ones about it, so none moves by more than the tolerance. */
static void merge_corners(snapper_t *snapper, const p2_outline_edges_t *edges, uint32_t *merged) {
    index_corners(snapper, edges, merged);
    for (uint32_t i = 0; i < edges->count; i++) {
        uint32_t corner = edges->at[i].from;
        if (merged[corner] != P2_NONE) continue;
        const p2_keyed_t *near = find_near(snapper, corner, corner);
        for (uint32_t j = 0; j < snapper->found_count; j++)
            if (merged[near[j].value] == P2_NONE) merged[near[j].value] = corner;
    }
    index_corners(snapper, edges, merged);
}

static bool bend_edges(snapper_t *snapper, p2_outline_edges_t *edges, const uint32_t *merged, p2_arena_t *arena) {
    P2_ARRAY(p2_outline_edge_t) bent = {0};
    for (uint32_t i = 0; i < edges->count; i++) {
        p2_outline_edge_t edge = edges->at[i];
        uint32_t from = merged[edge.from], end = merged[edge.to];
        if (from == end) continue;
        const p2_keyed_t *near = find_near(snapper, from, end);
        for (uint32_t j = 0; j <= snapper->found_count; j++, from = edge.to) {
            edge.from = from, edge.to = j < snapper->found_count ? near[j].value : end;
            if (bent.count == MAX_CUTS_PER_EDGE * edges->count || !P2_PUSH(arena, &bent, edge)) return false;
        }
    }
    edges->at = bent.at, edges->count = bent.count;
    return true;
}

bool p2_outline_snap(p2_outline_edges_t *edges, uint32_t point_count, float tolerance, p2_arena_t *arena) {
    uint32_t count = edges->count, *merged = P2_TAKE(arena, uint32_t, point_count);
    p2_keyed_t *lists = P2_TAKE(arena, p2_keyed_t, 3 * count);
    if (!merged || !lists) return false;
    memset(merged, 0xFF, point_count * sizeof *merged);
    snapper_t snapper = {edges->points, lists, lists + count, lists + 2 * count, .tolerance = (double)tolerance};
    merge_corners(&snapper, edges, merged);
    return bend_edges(&snapper, edges, merged, arena);
}
