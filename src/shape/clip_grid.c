/* From rings of floats to segments on a grid. The grid covers only where the result can be, so a vast or distant
 * cutter costs no precision. Its cell is a power of two, so a point of one result is on the grid of the next. */
#include "math/wide.h"
#include "shape/clip_parts.h"

/* A corner, and the input edge that leaves it. */
typedef struct {
    double at[2];
    uint32_t source;
} placed_t;

typedef P2_ARRAY(placed_t) path_t;

static placed_t place(const p2_clip_input_t *input, const p2_ring_t *ring, uint32_t index) {
    p2_wide_t at = p2_widened(ring->points[index]);
    if (ring->role & P2_RING_SECOND) at = p2_wide_to_world(input->transform, at);
    return (placed_t){{at.x, at.y}, index};
}

/* The greatest coordinate along one way of one axis that the result can have. */
static double result_support(const p2_clip_input_t *input, uint32_t axis, double sign) {
    double support[2] = {-DBL_MAX, -DBL_MAX};
    for (uint32_t r = 0; r < input->rings.count; r++) {
        const p2_ring_t *ring = &input->rings.at[r];
        double *own = &support[ring->role / P2_RING_SECOND];
        for (uint32_t i = 0; i < ring->count && !(ring->role & P2_RING_HOLE); i++) {
            double coordinate = sign * place(input, ring, i).at[axis];
            if (coordinate > *own) *own = coordinate;
        }
    }
    if (input->operation == P2_CLIP_DIFFERENCE) return support[0];
    return support[(support[1] > support[0]) == (input->operation == P2_CLIP_UNION)];
}

static double border_of(const p2_bounds_t *bounds, uint32_t axis, double sign) {
    p2_point_t corner = sign < 0 ? bounds->lower : bounds->upper;
    return axis ? corner.y : corner.x;
}

/* The greatest size of a coordinate of the result, or a negative number if the result is plainly empty. */
static double result_reach(const p2_clip_input_t *input) {
    double reach = 0;
    for (uint32_t axis = 0; axis < 2; axis++) {
        double lower = -result_support(input, axis, -1), upper = result_support(input, axis, 1);
        if (lower >= upper) return -1;
        if (input->window) lower = border_of(input->window, axis, -1), upper = border_of(input->window, axis, 1);
        if (upper > reach) reach = upper;
        if (-lower > reach) reach = -lower;
    }
    return reach;
}

/* Sutherland and Hodgman's clipping to one border, which keeps the winding number of every point within it. */
static bool crop(const path_t *path, path_t *cropped, uint32_t axis, double sign, const p2_bounds_t *window,
                 p2_arena_t *arena) {
    double border = border_of(window, axis, sign);
    cropped->count = 0;
    if (!P2_GROW(arena, cropped, 2 * path->count)) return false;
    for (uint32_t i = 0; i < path->count; i++) {
        placed_t from = path->at[i], to = path->at[i + 1 < path->count ? i + 1 : 0];
        bool is_within = sign * from.at[axis] <= sign * border;
        if (is_within) cropped->at[cropped->count++] = from;
        if (is_within == (sign * to.at[axis] <= sign * border)) continue;
        double share = (border - from.at[axis]) / (to.at[axis] - from.at[axis]);
        from.at[!axis] += share * (to.at[!axis] - from.at[!axis]);
        from.at[axis] = border;
        cropped->at[cropped->count++] = from;
    }
    return true;
}

static int32_t nearest_cell(float metres, float cell) { return (int32_t)floor((double)metres / (double)cell + 0.5); }

/* Leaves the ring in the first path, placed and cropped to the grid. */
static bool read_ring(p2_clipper_t *clipper, const p2_clip_input_t *input, const p2_ring_t *ring, path_t paths[2]) {
    double border = (double)clipper->cell * P2_GRID_REACH;
    const p2_bounds_t grid = {{-border, -border}, {border, border}}, *window = input->window ? input->window : &grid;
    paths[0].count = 0;
    if (!P2_GROW(clipper->arena, &paths[0], ring->count)) return false;
    for (uint32_t i = 0; i < ring->count; i++) paths[0].at[paths[0].count++] = place(input, ring, i);
    for (uint32_t side = 0; side < 4; side++)
        if (!crop(&paths[side % 2], &paths[1 - side % 2], side / 2, side % 2 ? 1 : -1, window, clipper->arena))
            return false;
    return true;
}

/* `segment` has all that the ring's segments share, and the number of the ring's first edge. */
static bool add_segments(p2_clipper_t *clipper, const path_t *path, p2_segment_t segment) {
    uint32_t first_source = segment.source, total = clipper->segments.count + path->count;
    if (!p2_clip_within_limits(clipper, total) || !P2_GROW(clipper->arena, &clipper->segments, total)) return false;
    for (uint32_t i = 0; i < path->count; i++) {
        p2_vec2_t exact = {(float)path->at[i].at[0], (float)path->at[i].at[1]};
        segment.from =
            (p2_corner_t){{nearest_cell(exact.x, clipper->cell), nearest_cell(exact.y, clipper->cell)}, exact};
        segment.source = first_source + path->at[i].source;
        /* Of points in one cell, the last has the edge that leaves it. */
        if (i && p2_grid_same(clipper->segments.at[clipper->segments.count - 1].from.at, segment.from.at))
            clipper->segments.count--;
        clipper->segments.at[clipper->segments.count++] = segment;
    }
    return true;
}

void p2_close_rings(p2_clipper_t *clipper) {
    p2_segment_t *segments = clipper->segments.at;
    for (uint32_t i = 0, first = 0; i < clipper->segments.count; i++) {
        bool is_last = i + 1 == clipper->segments.count || segments[i + 1].ring != segments[i].ring;
        segments[i].to = segments[is_last ? first : i + 1].from;
        if (is_last) first = i + 1;
    }
}

/* The least border is the power of two next above P2_MIN_EXTENT: no geometry needs a finer grid. */
float p2_clip_cell(double reach) {
    double border = 1.0 / 8192;
    while (border <= reach) border *= 2;
    return (float)(border / P2_GRID_REACH);
}

bool p2_clip_to_grid(p2_clipper_t *clipper, const p2_clip_input_t *input, float metre) {
    double reach = result_reach(input);
    if (reach < 0) return true;
    if (!input->window &&
        !p2_check_range(clipper->error, "the result's greatest coordinate", reach, 0, P2_MAX_EXTENT * (double)metre))
        return false;
    clipper->cell = p2_clip_cell(reach);

    path_t paths[2] = {0};
    for (uint32_t r = 0, source = 0; r < input->rings.count; source += input->rings.at[r++].count) {
        const p2_ring_t *ring = &input->rings.at[r];
        p2_segment_t shared = {.ring = r, .source = source, .role = (uint8_t)ring->role};
        shared.is_reversed = p2_ring_area(ring) < 0;
        if (!read_ring(clipper, input, ring, paths) || !add_segments(clipper, &paths[0], shared)) return false;
    }
    p2_close_rings(clipper);
    return true;
}
