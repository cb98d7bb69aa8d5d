/* Cutting one shape: what is left of its outline, and of its convex pieces. All is in its body's frame and in an arena.
 * Only what meets a window about the cutter is clipped, and the rest is copied. */
#ifndef P2_SHAPE_CUT_H
#define P2_SHAPE_CUT_H

#include "core/sort.h"
#include "shape/clip.h"
#include "shape/store.h"

/* Lists, in rising order, the shape's colliders that meet the bounds, and maybe more. Test the arena afterwards. */
typedef p2_indices_t p2_find_pieces_fn(const void *context, uint32_t shape, p2_bounds_t bounds);

typedef struct {
    const p2_shapes_t *shapes;
    p2_find_pieces_fn *find_pieces;
    const void *context;
    float metre;
    p2_arena_t *arena;
    p2_error_t *error;

    p2_clip_input_t area;  /* as a second operand */
    p2_prepared_t blade;   /* the segments of one that slices; else it has no colliders */
    p2_transform_t placed; /* in the body's frame */
    p2_bounds_t bounds;
    float cell; /* of the coarsest grid that it cuts on */
} p2_cutter_t;

enum {
    /* Cells across a slice. Clipping welds edges that are 4 apart, and reading an outline moves each by up to 4. */
    P2_KERF = 16,
    /* Cells from the cutter to the window's border, so that neither welding nor a kerf reaches that. */
    P2_WINDOW_MARGIN = 4 * P2_KERF
};

/* cutter.c. The first checks the geometry, and fills the bounds. The second takes the greatest coordinate of what is to
 * be cut, and gives a blade its area. */
bool p2_place_cutter(p2_cutter_t *cutter, const p2_geometry_t *geometry);
bool p2_set_cutter_grid(p2_cutter_t *cutter, double reach);
/* Whether the line between the points crosses a blade. */
bool p2_crosses_blade(const p2_cutter_t *cutter, p2_vec2_t from, p2_vec2_t to);
/* Clips the rings, as a first operand, by the cutter. The window may be null. */
typedef P2_ARRAY(p2_ring_t) p2_rings_t;
bool p2_clip_by_cutter(const p2_cutter_t *cutter, p2_clip_operation_t operation, p2_rings_t rings,
                       const p2_bounds_t *window, p2_outlines_t *outlines);

/* splice.c. Rings have the solid on their left. */
typedef enum { P2_SPLICE_FAILED, P2_SPLICE_AMBIGUOUS, P2_SPLICE_MISSED, P2_SPLICE_DONE } p2_splice_t;
/* Ambiguous if rounding changed what crosses the window's border, which cannot be once it holds all the rings. */
p2_splice_t p2_splice(const p2_cutter_t *cutter, p2_rings_t rings, p2_bounds_t window, p2_rings_t *left);
/* Whether a convex polygon or a segment has any part inside the window. It may say so of one that just misses. */
bool p2_meets_window(const p2_vec2_t *points, uint32_t count, const p2_bounds_t *window);

/* nesting.c. Probes are points whose winding numbers are found together. */
typedef struct {
    const p2_vec2_t *points;
    const p2_keyed_t *by_x;
    int32_t *windings;
    uint32_t count;
} p2_probes_t;

/* The windings start at zero. False for lack of memory. */
bool p2_make_probes(const p2_vec2_t *points, uint32_t count, p2_arena_t *arena, p2_probes_t *probes);
/* Adds the number of times that the ring winds anticlockwise about each. */
void p2_wind_about_probes(const p2_ring_t *ring, const p2_probes_t *probes);

typedef struct {
    p2_geometry_t outline;
    double area, perimeter;
} p2_region_t;

typedef struct {
    p2_region_t *at; /* from the largest */
    uint32_t count;
} p2_regions_t;

/* Gives each hole to the boundary about it. False for lack of memory. */
bool p2_nest_rings(p2_rings_t rings, p2_arena_t *arena, p2_regions_t *regions);

/* cut.c */
typedef struct {
    p2_prepared_t geometry; /* of the first fragment, it has only the pieces that are new */
    double area;
} p2_fragment_t;

typedef struct {
    uint32_t shape;
    p2_rings_t rings; /* none if it cannot be cut */
    p2_bounds_t bounds;
    bool is_cut;
    p2_bounds_t changed;               /* holds all that the first fragment lacks */
    p2_indices_t removed;              /* the colliders that it lacks, in rising order */
    P2_ARRAY(p2_fragment_t) fragments; /* from the largest; dust is left out */
    float sag;                         /* of the chords that stand for its rounding */
} p2_cut_t;

/* Whether it is solid, and has an area. */
bool p2_can_be_cut(const p2_shapes_t *shapes, uint32_t shape);
/* Fills the first three fields. False for lack of memory. */
bool p2_begin_cut(const p2_cutter_t *cutter, uint32_t shape, p2_cut_t *cut);
bool p2_finish_cut(const p2_cutter_t *cutter, p2_cut_t *cut);

/* patch_pieces.c: gives the first fragment its pieces by cutting those that meet the window, unless that is too many.
 */
bool p2_patch_pieces(const p2_cutter_t *cutter, p2_bounds_t window, p2_cut_t *cut);

#endif
