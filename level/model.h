/* A level as the readers of every format describe it. Pixels count right and down, as in the editors.
 * What is marked "while loading" points into memory that the load gives back. */
#ifndef P2L_MODEL_H
#define P2L_MODEL_H

#include "affine.h"
#include "arena.h"

#include <p2d/level.h>

/* A growing array. P2L_LIST(t) gives its elements a type. */
#define P2L_LIST(type)                                                                                                 \
    struct {                                                                                                           \
        type *at; /* NOLINT(bugprone-macro-parentheses): a type */                                                     \
        int32_t count, capacity;                                                                                       \
    }

typedef struct property_t {
    const char *name, *text;
    double number;
    p2_level_value_t type;
    bool is_number;
    int32_t order; /* In the file. */
} property_t;

/* Sorted by name. */
typedef struct properties_t {
    const property_t *at;
    int32_t count;
} properties_t;

/* An item's own, then its template's, its tile's and its tileset's. */
enum { OWN_PROPERTIES, TEMPLATE_PROPERTIES, TILE_PROPERTIES, TILESET_PROPERTIES, PROPERTY_SOURCES };

/* What was drawn. One with no points fills the rectangle from (0, 0) to `size`. */
typedef struct figure_t {
    p2_level_form_t form;
    int32_t point_count;
    const p2_point_t *points;
    p2_point_t size;
} figure_t;

/* One of a tile's collision shapes. */
typedef struct collider_t {
    figure_t figure;
    affine_t to_tile;
    properties_t properties;
    const char *class_name;
} collider_t;

/* What the conventions and the game made of an object, or of a tile in one layer. */
typedef struct choice_t {
    bool builds;
    p2_body_def_t body;
    p2_shape_def_t shape;
} choice_t;

typedef enum mark_t { MARK_NONE, MARK_HOLLOW, MARK_SENSOR, MARK_SOLID } mark_t;

/* The properties of each tile of a tileset that has an entry, whether or not it is placed. */
typedef struct siblings_t {
    P2L_LIST(properties_t) list;
    bool is_searched;
} siblings_t;

typedef struct item_t {
    p2_level_item_t info;
    properties_t properties[PROPERTY_SOURCES];
    struct item_t *parent; /* The layer or group that it is in. */
    struct item_t *tile;
    figure_t figure;    /* An object's; or the rectangle of a tile's picture. */
    affine_t to_body;   /* From the pixels of `figure`, or of `tile`, to pixels about the body's origin. */
    affine_t to_world;  /* From the pixels of `figure`. */
    mark_t mark;        /* Of a layer, with its groups'; or of a tile. */
    bool has_body_type; /* A layer, or a group that it is in. */
    bool has_parallax;  /* A layer. */
    bool is_isometric;  /* A tile's collision shapes are drawn on a slant. */
    int32_t collider_count;
    collider_t *colliders; /* While loading. */
    siblings_t *siblings;  /* While loading. */
    choice_t *choice;      /* While loading. */
    struct grid_t *grid;   /* While loading. */
} item_t;

/* A tile as one layer shows it. */
typedef struct usage_t {
    item_t *tile;
    affine_t to_cell; /* From the tile's pixels to those of the cell. */
    int32_t cell_count;
    choice_t choice;
} usage_t;

/* A rectangle of cells, in rows from the top. Each is 0, or an index into the usages plus 1. */
typedef struct chunk_t {
    int32_t x, y, columns, rows;
    int32_t order; /* In the file. */
    uint32_t *cells;
    const struct cJSON *data; /* What the cells are read from. */
} chunk_t;

static inline p2_bounds_t chunk_bounds(const chunk_t *chunk) {
    return (p2_bounds_t){{chunk->x, chunk->y}, {(double)chunk->x + chunk->columns, (double)chunk->y + chunk->rows}};
}

typedef struct grid_t {
    p2_point_t offset, cell_size; /* In pixels. */
    p2_bounds_t extent;           /* Of its chunks, in cells. */
    P2L_LIST(chunk_t) chunks;
    P2L_LIST(usage_t) usages;
} grid_t;

/* What a shape was built from: `item`, or for a tile map one of `tiles`, by the kind in a cell. */
typedef struct source_t {
    p2_shape_id shape;
    const item_t *item, *layer;
    const item_t **tiles;
    int32_t kind_count;
} source_t;

static inline int compare_sources(const void *a, const void *b) {
    const source_t *first = a, *second = b;
    return (first->shape.bits > second->shape.bits) - (first->shape.bits < second->shape.bits);
}

/* An id is laid out as the world's are: a generation, a kind that follows theirs, and an index. */
enum { ID_KIND = 4 << 24, ID_INDEX_MASK = 0xFFFFFF };

typedef struct reporter_t {
    p2_error_fn *error;
    void *context;
} reporter_t;

struct p2_level {
    arena_t memory;
    reporter_t reporter;
    P2L_LIST(item_t *) items;
    P2L_LIST(p2_body_id) bodies;
    P2L_LIST(source_t) sources; /* Sorted by shape. */
};

#endif
