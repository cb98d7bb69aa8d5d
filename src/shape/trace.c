/* Outlines of a bitmap: the straight runs of its solid pixels' edges, linked and simplified as a clip's are. */
#include "shape/clip_parts.h"
#include "shape/geometry.h"

enum { MAX_STRIDE = 16 }; /* four channels of four bytes */

#define ROWS(X)                                                                                                        \
    X(width, (0), P2_NOT_SAVED, P2_ANY_VALUE)                                                                          \
    X(height, (0), P2_NOT_SAVED, P2_ANY_VALUE)                                                                         \
    X(stride, (1), P2_NOT_SAVED, P2_RANGE(1, MAX_STRIDE))                                                              \
    X(pitch, (0), P2_NOT_SAVED, P2_ANY_VALUE)                                                                          \
    X(threshold, (128), P2_NOT_SAVED, P2_RANGE(1, UINT8_MAX))                                                          \
    X(pixel_size, (1), P2_NOT_SAVED, P2_RANGE(P2_MIN_EXTENT, P2_MAX_EXTENT))                                           \
    X(tolerance, (1), P2_NOT_SAVED, P2_RANGE(0, P2_MAX_BITMAP_SIDE))

P2_DEFINE_DEF(p2_bitmap_def, ROWS);

static bool check_bitmap(const p2_bitmap_def_t *bitmap, p2_error_t *error) {
    float side = bitmap->pixel_size * (float)p2_max_i(bitmap->width, bitmap->height);
    return p2_check_count(error, "width", bitmap->width, 1, P2_MAX_BITMAP_SIDE) &&
           p2_check_count(error, "height", bitmap->height, 1, P2_MAX_BITMAP_SIDE) &&
           p2_def_check(&p2_bitmap_def_table, bitmap, 1, error) &&
           p2_check_float(error, "the longer side", side, 0, P2_MAX_EXTENT) &&
           (!bitmap->pitch || p2_check_range(error, "pitch", bitmap->pitch, bitmap->width * bitmap->stride,
                                             P2_MAX_BITMAP_SIDE * MAX_STRIDE));
}

/* Adds the run between two corners, unless neither side of it is solid or both are. */
static bool add_run(p2_clipper_t *clipper, p2_corner_t from, p2_corner_t to, bool is_left_solid, bool is_right_solid) {
    if (is_left_solid == is_right_solid) return true;
    p2_segment_t run = {.from = is_left_solid ? from : to, .to = is_left_solid ? to : from};
    return P2_PUSH(clipper->arena, &clipper->segments, run);
}

/* What is known of each vertical line of the grid. */
typedef struct {
    int32_t corner_y; /* of its last corner */
    bool is_solid;    /* the pixel to its right, in the last row */
} column_t;

/* Walks the horizontal line under one row of pixels, which is null above the top. A corner is where the four pixels
 * about a point are not two alike rows or columns. It ends the run from its left, and the run from below. */
static bool scan_line(p2_clipper_t *clipper, const p2_bitmap_def_t *bitmap, const uint8_t *row, int32_t y,
                      column_t *columns) {
    bool upper_left = false, lower_left = false;
    for (int32_t x = 0, corner_x = 0; x <= bitmap->width; x++) {
        bool upper_right = row && x < bitmap->width && row[x * bitmap->stride] >= bitmap->threshold;
        bool lower_right = columns[x].is_solid;
        if (upper_right - lower_right != upper_left - lower_left) {
            p2_corner_t corner = p2_grid_corner(clipper, x, y);
            if (!add_run(clipper, p2_grid_corner(clipper, corner_x, y), corner, upper_left, lower_left) ||
                !add_run(clipper, p2_grid_corner(clipper, x, columns[x].corner_y), corner, lower_left, lower_right))
                return false;
            corner_x = x, columns[x].corner_y = y;
        }
        columns[x].is_solid = upper_left = upper_right;
        lower_left = lower_right;
    }
    return p2_clip_within_limits(clipper, clipper->segments.count);
}

static bool scan(p2_clipper_t *clipper, const uint8_t *pixels, const p2_bitmap_def_t *bitmap) {
    column_t *columns = P2_TAKE_ZEROED(clipper->arena, column_t, (size_t)bitmap->width + 1);
    size_t row_size = (size_t)(bitmap->pitch ? bitmap->pitch : bitmap->width * bitmap->stride);
    if (!columns) return false;
    for (int32_t y = 0; y <= bitmap->height; y++) {
        const uint8_t *row = y < bitmap->height ? pixels + (size_t)(bitmap->height - 1 - y) * row_size : NULL;
        if (!scan_line(clipper, bitmap, row, y, columns)) return false;
    }
    return true;
}

bool p2_trace(const uint8_t *pixels, const p2_bitmap_def_t *bitmap, p2_arena_t *arena, p2_outlines_t *outlines,
              p2_error_t *error) {
    p2_clipper_t clipper = {.arena = arena, .error = error, .cell = bitmap->pixel_size};
    if (!check_bitmap(bitmap, error)) return false;
    if (!scan(&clipper, pixels, bitmap) || !p2_snap_round(&clipper) || !p2_find_loops(&clipper, P2_CLIP_UNION))
        return p2_refuse_memory(error);
    p2_simplify_loops(&clipper, (double)bitmap->tolerance, 0);
    return p2_gather_outlines(&clipper, 0, outlines) || p2_refuse_memory(error);
}
