/* From loops on the grid to outlines of floats. */
#include "shape/clip_parts.h"
#include "shape/geometry.h"

/* Reading an outline merges corners that are 4 cells apart on each axis, and straightens edges by 4 more: under 10 in
 * all, from either side. Only an outline that is thinner than that on average can be read as having no area. */
enum { SURELY_WIDE = 20 };

static void pin(p2_clipper_t *clipper, uint32_t vertex) {
    p2_corner_t *corner = &clipper->vertices[vertex].corner;
    *corner = p2_grid_corner(clipper, corner->at.x, corner->at.y);
}

/* Restoring exact coordinates moves each corner and edge by up to half a cell on each axis. So only a corner within
 * one cell of an edge could pass through it, and there all three points stay on the grid. */
void p2_pin_crowded_corners(p2_clipper_t *clipper) {
    for (uint32_t side = 0; side < clipper->side_count; side++) {
        uint32_t after = clipper->sides[side].after;
        uint32_t from = clipper->sides[side].vertex, to = clipper->sides[after].vertex;
        if (!clipper->vertices[from].uses) continue;
        p2_grid_search_t search =
            p2_grid_search(clipper, p2_side_start(clipper, side), p2_side_start(clipper, after), 1);
        for (uint32_t found; p2_grid_search_next(&search, &found);)
            if (found != from && found != to && clipper->vertices[found].uses)
                pin(clipper, found), pin(clipper, from), pin(clipper, to);
    }
}

/* Twice the area over the perimeter is the mean width of something long and thin. */
typedef struct {
    double twice_area, perimeter;
} measure_t;

static measure_t measure(const p2_clipper_t *clipper, const p2_loop_t *loop) {
    measure_t sum = {0, 0};
    for (uint32_t i = 0, side = loop->first; i < loop->count; i++, side = clipper->sides[side].after) {
        p2_grid_point_t from = p2_side_start(clipper, side), to = p2_side_start(clipper, clipper->sides[side].after);
        sum.twice_area += (double)p2_grid_turn(p2_side_start(clipper, loop->first), from, to);
        sum.perimeter += sqrt((double)p2_grid_dot(from, to, to));
    }
    return sum;
}

/* Where the next outline's arrays go. */
typedef struct {
    p2_vec2_t *points;
    uint32_t *sources;
    int32_t *hole_starts;
} room_t;

/* Writes a boundary and its holes. Returns the mean width. */
static double write_outline(const p2_clipper_t *clipper, uint32_t boundary, double min_width, room_t room,
                            p2_geometry_t *outline) {
    measure_t total = {0, 0};
    *outline = p2_geometry_defaults;
    outline->type = P2_GEOMETRY_OUTLINE, outline->points = room.points, outline->hole_starts = room.hole_starts;
    for (uint32_t index = boundary; index != P2_NONE; index = clipper->loops.at[index].next_hole) {
        const p2_loop_t *loop = &clipper->loops.at[index];
        measure_t own = measure(clipper, loop);
        if (index != boundary && -own.twice_area < min_width * own.perimeter) continue;
        if (index != boundary) room.hole_starts[outline->hole_count++] = outline->point_count;
        total.twice_area += own.twice_area, total.perimeter += own.perimeter;
        for (uint32_t i = 0, side = loop->first; i < loop->count; i++, side = clipper->sides[side].after) {
            room.sources[outline->point_count] = clipper->sides[side].source;
            room.points[outline->point_count++] = clipper->vertices[clipper->sides[side].vertex].corner.exact;
        }
    }
    return total.twice_area / total.perimeter;
}

static bool is_readable(const p2_geometry_t *outline, p2_arena_t *arena) {
    p2_arena_t mark = *arena;
    p2_error_t error = {.status = P2_OK};
    p2_piece_t *pieces;
    uint32_t count;
    bool has_pieces = p2_outline_split(outline, arena, &pieces, &count, &error);
    p2_arena_rewind(arena, &mark);
    return has_pieces;
}

bool p2_gather_outlines(p2_clipper_t *clipper, double min_width, p2_outlines_t *outlines) {
    p2_arena_t *arena = clipper->arena;
    room_t room;
    room.points = P2_TAKE(arena, p2_vec2_t, clipper->side_count);
    room.sources = P2_TAKE(arena, uint32_t, clipper->side_count);
    room.hole_starts = P2_TAKE(arena, int32_t, clipper->loops.count);
    *outlines = (p2_outlines_t){P2_TAKE(arena, p2_clipped_t, clipper->loops.count), 0};
    if (!room.points || !room.sources || !room.hole_starts || !outlines->at || !p2_clip_within_limits(clipper, 0))
        return false;
    for (uint32_t index = 0; index < clipper->loops.count; index++) {
        if (clipper->loops.at[index].boundary != index) continue;
        p2_geometry_t outline;
        double width = write_outline(clipper, index, min_width, room, &outline);
        if (width < min_width) continue;
        if (!p2_check_count(clipper->error, "an outline's point_count", outline.point_count, 3, P2_MAX_PATH_POINTS))
            return false;
        if (min_width > 0 && width < SURELY_WIDE && !is_readable(&outline, arena)) continue;
        outlines->at[outlines->count++] = (p2_clipped_t){outline, room.sources};
        room.points += outline.point_count, room.sources += outline.point_count;
        room.hole_starts += outline.hole_count;
    }
    return !arena->failed;
}
