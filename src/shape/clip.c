/* The order of clipping's stages. */
#include "shape/clip_parts.h"

/* Only a vertex with this many edges may be simplified away. One with two is the caller's, and stays however flat. */
enum { TOUCHED_DEGREE = 3 };

/* Crossings are sought before welding too, since their number soon exposes a tangled input, which is slow to weld. */
static bool weld_and_cross(p2_clipper_t *clipper) {
    bool has_changed = false;
    return p2_find_crossings(clipper) && p2_weld_rings(clipper, &has_changed) &&
           (!has_changed || p2_find_crossings(clipper));
}

bool p2_clip(const p2_clip_input_t *input, float metre, p2_arena_t *arena, p2_outlines_t *outlines, p2_error_t *error) {
    p2_clipper_t clipper = {.arena = arena, .error = error, .window = input->window};
    if (!p2_clip_to_grid(&clipper, input, metre) || !weld_and_cross(&clipper) || !p2_snap_round(&clipper) ||
        !p2_find_loops(&clipper, input->operation))
        return p2_refuse_memory(error);
    p2_simplify_loops(&clipper, P2_GRID_ROUNDING, TOUCHED_DEGREE);
    p2_pin_crowded_corners(&clipper);
    return p2_gather_outlines(&clipper, P2_GRID_ROUNDING, outlines) || p2_refuse_memory(error);
}
