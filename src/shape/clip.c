/* The order of clipping's stages. */
#include "shape/clip_parts.h"
#include "shape/geometry.h"

/* Only a vertex with this many edges may be simplified away. One with two is the caller's, and stays however flat. */
enum { TOUCHED_DEGREE = 3 };

/* Crossings are sought before welding too, since their number soon exposes a tangled input, which is slow to weld. */
static bool weld_and_cross(p2_clipper_t *clipper) {
    bool has_changed = false;
    return p2_find_crossings(clipper) && p2_weld_rings(clipper, &has_changed) &&
           (!has_changed || p2_find_crossings(clipper));
}

/* The true result is within the limit, but rounding may have taken a corner a few cells past it. */
static void keep_within(p2_clipper_t *clipper, float limit) {
    for (uint32_t side = 0; side < clipper->side_count; side++) {
        p2_vec2_t *point = &clipper->vertices[clipper->sides[side].vertex].corner.exact;
        *point = p2_vec2(p2_clamp(point->x, -limit, limit), p2_clamp(point->y, -limit, limit));
    }
}

bool p2_clip(const p2_clip_input_t *input, float metre, p2_arena_t *arena, p2_outlines_t *outlines, p2_error_t *error) {
    p2_clipper_t clipper = {.arena = arena, .error = error, .window = input->window};
    if (!p2_clip_to_grid(&clipper, input, metre) || !weld_and_cross(&clipper) || !p2_snap_round(&clipper) ||
        !p2_find_loops(&clipper, input->operation))
        return p2_refuse_memory(error);
    p2_simplify_loops(&clipper, P2_GRID_ROUNDING, TOUCHED_DEGREE);
    p2_pin_crowded_corners(&clipper);
    if (!input->window) keep_within(&clipper, (float)p2_max_extent(metre));
    return p2_gather_outlines(&clipper, P2_GRID_ROUNDING, outlines) || p2_refuse_memory(error);
}
