/** @file
 * New geometry from old, without a world: clipping, tracing and scaling. With no world there is no error
 * callback, so these calls only return a status.
 *
 * p2_geometry_clip() and p2_bitmap_trace() write **a block of outlines** to `outlines`, which has `capacity` bytes
 * and is aligned as malloc would: first `*count` structs of `size` bytes each, and then the arrays that they point
 * to. `needed`, which may be null, gets the bytes of the whole block, even with #P2_ERROR_BUFFER_TOO_SMALL. A null
 * `outlines` gets only `*needed` and `*count`. The block may overwrite the input.
 *
 * Each outline is one connected area, which p2_shape_create() accepts. Its boundary runs anticlockwise and its holes
 * clockwise. Outlines may touch themselves and each other at corners. One that would have more than
 * #P2_MAX_PATH_POINTS points gives #P2_ERROR_LIMIT. */
#ifndef P2D_CLIP_H
#define P2D_CLIP_H

#include <p2d/geometry.h>

#define P2_MAX_CLIP_EDGES 524288    /**< Edges of one clip or trace, once cut where they meet and before simplifying. */
#define P2_MAX_CLIP_TESTS 134217728 /**< Comparisons of an edge with what is near it, in one clip or trace. */
#define P2_MAX_BITMAP_SIDE 16384    /**< Pixels of a bitmap's width or height. */

/** Which area p2_geometry_clip() keeps. */
typedef uint32_t p2_clip_operation_t;
/** Values of #p2_clip_operation_t. */
enum {
    P2_CLIP_UNION = 0,       /**< What is in either geometry. */
    P2_CLIP_DIFFERENCE = 1,  /**< What is in the first and not in the second. */
    P2_CLIP_INTERSECTION = 2 /**< What is in both. */
};

/** Combines the areas of `a` and `b` into a block of outlines in the frame of `a`, where `transform` places `b`.
 * A null `b` has no area. An outline may cross itself: all that its boundary winds round is solid, less all that
 * its holes wind round. Curves become chords within 0.5% of their radius. Corners that the other geometry does not
 * touch keep their bits, and features under a two-millionth of the result's greatest coordinate may be lost.
 * A segment, chain or tile map gives #P2_ERROR_WRONG_TYPE, a result that could reach past #P2_MAX_EXTENT gives
 * #P2_ERROR_OUT_OF_RANGE, and passing #P2_MAX_CLIP_EDGES or #P2_MAX_CLIP_TESTS gives #P2_ERROR_LIMIT. */
P2_API p2_status_t p2_geometry_clip(p2_clip_operation_t operation, const p2_geometry_t *a, const p2_geometry_t *b,
                                    p2_transform_t transform, p2_geometry_t *outlines, size_t size, size_t capacity,
                                    size_t *needed, int32_t *count);

/** How to read and trace a bitmap, whose rows run from the top. */
typedef struct p2_bitmap_def_t {
    uint32_t struct_size; /**< Set by p2_bitmap_def_init(). */
    int32_t width;        /**< In pixels, from 1. */
    int32_t height;       /**< Likewise. */
    int32_t stride;       /**< Bytes from one pixel to the next, 1 to 16. Default 1. */
    int32_t pitch;        /**< Bytes from one row to the next: at least `width * stride`, which 0 stands for. */
    int32_t threshold;    /**< The least value of a solid pixel, 1 to 255. Default 128. */
    float pixel_size;     /**< The side of a pixel's square. Default 1. */
    float tolerance;      /**< How many pixels the outlines may stray from the squares' edges. Default 1. */
} p2_bitmap_def_t;

/** Fills `size` bytes with the defaults. */
P2_API p2_status_t p2_bitmap_def_init(p2_bitmap_def_t *def, size_t size);

/** The default def for a bitmap of this size. */
static inline p2_bitmap_def_t p2_bitmap_def(int32_t width, int32_t height) {
    p2_bitmap_def_t def;
    p2_bitmap_def_init(&def, sizeof def);
    def.width = width;
    def.height = height;
    return def;
}

/** Traces the solid pixels into a block of outlines, with the bitmap's lower left corner at the origin. The outlines
 * never cross, and keep every island and hole. Passing #P2_MAX_BITMAP_SIDE, #P2_MAX_CLIP_EDGES or
 * #P2_MAX_CLIP_TESTS gives #P2_ERROR_LIMIT. */
P2_API p2_status_t p2_bitmap_trace(const uint8_t *pixels, const p2_bitmap_def_t *def, p2_geometry_t *outlines,
                                   size_t size, size_t capacity, size_t *needed, int32_t *count);

/** Scales a geometry about the origin of its frame. A negative factor mirrors, and a one-sided chain keeps its solid
 * side. Factors of unequal size make a polygon of a turned box, and give #P2_ERROR_WRONG_TYPE for geometry with a
 * radius. A factor of 0 gives #P2_ERROR_OUT_OF_RANGE, and geometry that p2_geometry_check() would refuse, before or
 * after, gives that status. The result is copied out as by p2_shape_get_geometry(), and may overwrite the input. */
P2_API p2_status_t p2_geometry_scale(const p2_geometry_t *geometry, p2_vec2_t scale, p2_geometry_t *scaled, size_t size,
                                     void *buffer, size_t capacity, size_t *needed);

#endif
