/** @file
 * Builds a level from a Tiled map (TMX or JSON) or an LDtk project. This is a library of its own, `p2d::level`, which
 * p2d.h does not include.
 *
 * A #p2_level_t lists what the file held, as **items**: maps, layers, tiles and objects. It never changes, and does not
 * refer to the world, so it serves any copy or save of that world that was made after the load. Its text is UTF-8,
 * never null, and lasts until p2_level_destroy(). Names match whatever their ASCII case, spaces, hyphens and
 * underscores.
 * Refusals go to the error callback that the world had when the level was loaded. */
#ifndef P2D_LEVEL_H
#define P2D_LEVEL_H

#include <p2d/body.h>
#include <p2d/shape.h>

/** @name Limits of one load
 * Passing one gives #P2_ERROR_LIMIT. @{ */
#define P2_LEVEL_MAX_BYTES 134217728    /**< Of all its files together. */
#define P2_LEVEL_MAX_NESTING 100        /**< Of XML elements, or of JSON arrays and objects. */
#define P2_LEVEL_MAX_CELLS 67108864     /**< Of all layers, which is 256 MiB decompressed; and of all tile maps. */
#define P2_LEVEL_MAX_ITEMS 1000000      /**< Each of items, different tiles summed over the layers, and shapes. */
#define P2_LEVEL_MAX_POINTS 16000000    /**< Of all objects and collision shapes. */
#define P2_LEVEL_MAX_PROPERTIES 4000000 /**< Of all items, with what is nested in them. */
#define P2_LEVEL_MAX_NAME 255           /**< Bytes of a property's name, with those of what it is nested in. */
/** @} */

/** What a level file held. */
typedef struct p2_level p2_level_t;

/** Names an item in every load of one level. A level whose list of items differs refuses it. */
typedef struct p2_level_id {
    uint64_t bits; /**< Zero is null. */
} p2_level_id;

/** What an item is. */
typedef uint32_t p2_level_kind_t;
/** Values of #p2_level_kind_t. */
enum {
    P2_LEVEL_OBJECT = 0, /**< A Tiled object, or an LDtk entity. */
    P2_LEVEL_TILE = 1,   /**< A tile, or a value of an integer grid, that is used. It is listed once. */
    P2_LEVEL_LAYER = 2,  /**< A layer, or a group of them. */
    P2_LEVEL_MAP = 3     /**< The Tiled map, or one of LDtk's levels. */
};

/** How an object was drawn. */
typedef uint32_t p2_level_form_t;
/** Values of #p2_level_form_t. */
enum {
    P2_LEVEL_RECTANGLE = 0, /**< A rectangle. Also every item that is no object. */
    P2_LEVEL_ELLIPSE = 1,   /**< A circle, or a polygon of 32 sides. */
    P2_LEVEL_CAPSULE = 2,   /**< A capsule. */
    P2_LEVEL_POLYGON = 3,   /**< A polygon or an outline. */
    P2_LEVEL_POLYLINE = 4,  /**< A chain. */
    P2_LEVEL_POINT = 5,     /**< A point, or an object with no size. It never has a body. */
    P2_LEVEL_TEXT = 6,      /**< Text. It never has a body. */
    P2_LEVEL_SPRITE = 7     /**< A tile object. It has its tile's collision shapes, or else its rectangle. */
};

/** Flags of a #p2_level_item_t. */
enum {
    P2_LEVEL_HIDDEN = 1 << 0,   /**< The editor hides it. That changes nothing that is built. */
    P2_LEVEL_FLIP_X = 1 << 1,   /**< A tile object is mirrored left to right. */
    P2_LEVEL_FLIP_Y = 1 << 2,   /**< A tile object is mirrored top to bottom. */
    P2_LEVEL_NOT_SOLID = 1 << 3 /**< It or its layer is marked as not solid, or its layer has parallax. */
};

/** An object, tile, layer or map. Places and sizes are in the world's units, as at loading. */
typedef struct p2_level_item_t {
    p2_level_id id;         /**< Its own. */
    p2_level_id map;        /**< The map that an object or layer is in. */
    p2_level_id layer;      /**< The layer or group that it is in. A tile has one only where it was found in one. */
    p2_level_id tile;       /**< What a tile object shows. */
    p2_body_id body;        /**< An object's body, or that of a layer's `shape`. Null if none was built. */
    p2_shape_id shape;      /**< An object's first shape, or a layer's first tile map. */
    p2_point_t position;    /**< An object's centre, or the anchor of a polygon or polyline: its body's origin. */
    p2_point_t anchor;      /**< The point that the editor shows as its x and y. */
    p2_bounds_t bounds;     /**< Of an object, a map, or a layer of cells. */
    p2_vec2_t size;         /**< Width and height, before it is turned. Zero for a polygon or polyline. */
    float angle;            /**< Of an object and its body. */
    p2_level_kind_t kind;   /**< What it is. */
    p2_level_form_t form;   /**< How an object was drawn. */
    uint32_t flags;         /**< `P2_LEVEL_*`. */
    int32_t number;         /**< Tiled's id of an object, layer or tile, or an integer grid's value. */
    float pixel_size;       /**< Your units in a pixel of the file, for properties that are in pixels. */
    const char *name;       /**< For a tile, its tileset's or integer grid's; for an entity, its iid. */
    const char *class_name; /**< Tiled's class or type; LDtk's identifier of an entity or value. */
    const char *text;       /**< Of a text object. */
    const char *image;      /**< The picture of a Tiled tile or image layer, as the file spells its path. */
} p2_level_item_t;

/** What a property holds. */
typedef uint32_t p2_level_value_t;
/** Values of #p2_level_value_t. */
enum {
    P2_LEVEL_STRING = 0, /**< Text, a colour, a path, an enum, or the iid of an entity. */
    P2_LEVEL_NUMBER = 1, /**< A number, or the `number` of a Tiled object. */
    P2_LEVEL_BOOL = 2,   /**< 0 or 1. */
    P2_LEVEL_LIST = 3    /**< `number` values, which are the properties `name.0`, `name.1` and so on. */
};

/** A custom property or field. A member of a nested value is named `outer.inner`. */
typedef struct p2_level_property_t {
    double number;         /**< The value, also of text that spells a number, true or false. Else 0. */
    p2_level_value_t type; /**< What it holds. */
    uint32_t filler;       /**< Zero. */
    const char *name;      /**< As typed. */
    const char *text;      /**< The value as text. */
} p2_level_property_t;

/** Returns whether to build an object, or the cells of one layer that show a tile. `builds`, `body` and `shape` hold
 * what the conventions gave; change the defs as you like. For a tile, `body` is null. Called on the loading thread,
 * before anything is built, for each tile and for each object but points and text. You may read `level`. */
typedef bool p2_level_choose_fn(void *context, const p2_level_t *level, const p2_level_item_t *item, bool builds,
                                p2_body_def_t *body, p2_shape_def_t *shape);

/** Hears, on the loading thread and after a load that worked, of each kind of thing that was skipped. */
typedef void p2_level_warning_fn(void *context, const char *message);

/** Flags of a #p2_level_def_t. With neither of a pair, the loader decides. */
enum {
    P2_LEVEL_Y_UP = 1 << 8,             /**< The map's top is toward +y. Default unless gravity points to +y. */
    P2_LEVEL_Y_DOWN = 1 << 9,           /**< The map's top is toward -y. */
    P2_LEVEL_UNMARKED_SOLID = 1 << 10,  /**< Plain tiles and shapes are solid, even if others are marked solid. */
    P2_LEVEL_UNMARKED_HOLLOW = 1 << 11, /**< Plain tiles and shapes are never solid. */
    P2_LEVEL_ALL_DEPTHS = 1 << 12       /**< Loads LDtk's levels at every world depth, not only the first one's. */
};

/** How to build a level. Each list is of names between commas; null is the default, and "" is none. */
typedef struct p2_level_def_t {
    uint32_t struct_size;             /**< Set by p2_level_def_init(). */
    uint32_t flags;                   /**< `P2_LEVEL_*`. */
    p2_point_t origin;                /**< Where the map's top left corner, or LDtk's world origin, goes. */
    double pixel_size;                /**< Your units in a pixel. 0 makes a cell of the map's grid one metre tall. */
    const char *map;                  /**< The identifier or iid of the one LDtk level to load. Null: all. */
    const char *solid_properties;     /**< Default "solid,collides,collidable,collision,collider". */
    const char *sensor_properties;    /**< Default "sensor,is_sensor". */
    const char *body_type_properties; /**< Default "body_type". */
    /** Default "solid,collision,collider,ground,terrain,floor,wall,ceiling,platform,ramp,slope". */
    const char *solid_words;
    const char *sensor_words;     /**< Default "sensor,trigger,ladder,water". */
    p2_level_choose_fn *choose;   /**< Optional. */
    void *choose_context;         /**< Passed to `choose`. */
    p2_level_warning_fn *warning; /**< Null prints to stderr. */
    void *warning_context;        /**< Passed to `warning`. */
} p2_level_def_t;

/** Fills `size` bytes with the defaults. */
P2_API p2_status_t p2_level_def_init(p2_level_def_t *def, size_t size);

/** The default level def. */
static inline p2_level_def_t p2_level_def(void) {
    p2_level_def_t def;
    p2_level_def_init(&def, sizeof def);
    return def;
}

/** Reads the file at the UTF-8 `path`, with those that it refers to, and adds its bodies to the world. A null `def`
 * means the defaults; `level` may be null. It builds in a copy of the world, so it also takes the time and memory of
 * p2_world_copy(). A refusal names the file and the cause, leaves the world as it was, and writes a null level:
 * #P2_ERROR_FILE, #P2_ERROR_DAMAGED, #P2_ERROR_UNSUPPORTED, #P2_ERROR_LIMIT, or what the world made of a shape. */
P2_API p2_status_t p2_level_load(p2_world_t *world, const char *path, const p2_level_def_t *def, p2_level_t **level);

/** Gives the level's memory back to the world's allocator, and leaves its bodies. The world may be gone. Null is fine.
 */
P2_API p2_status_t p2_level_destroy(p2_level_t *level);

/** Lists the items of a kind in the file's order: those whose name or class is `name`, or all if that is null. */
P2_API p2_status_t p2_level_items(const p2_level_t *level, p2_level_kind_t kind, const char *name,
                                  p2_level_item_t *items, size_t size, int32_t capacity, int32_t *count);
/** Copies out one item. */
P2_API p2_status_t p2_level_get_item(const p2_level_t *level, p2_level_id id, p2_level_item_t *item, size_t size);
/** Copies out the object or tile that a shape was built from; for a tile map, the tile that is now in the cell, which
 * hits and events give. The item's `id` is null if there is none. */
P2_API p2_status_t p2_level_find_item(const p2_level_t *level, const p2_world_t *world, p2_shape_id shape,
                                      int32_t column, int32_t row, p2_level_item_t *item, size_t size);

/** A property as a number, or `fallback` if the item has no such property, or it does not spell one. */
P2_API double p2_level_number(const p2_level_t *level, p2_level_id id, const char *name, double fallback);
/** A property as text, or `fallback` if the item has none such. */
P2_API const char *p2_level_text(const p2_level_t *level, p2_level_id id, const char *name, const char *fallback);
/** The object that a property refers to, by its number or its name, or null. It searches the objects in turn. */
P2_API p2_level_id p2_level_reference(const p2_level_t *level, p2_level_id id, const char *name);
/** Lists an item's properties by name, and then those that it takes from its template, tile and tileset. */
P2_API p2_status_t p2_level_properties(const p2_level_t *level, p2_level_id id, p2_level_property_t *properties,
                                       size_t size, int32_t capacity, int32_t *count);

/** Lists the points of a polygon or polyline, in the world. Other items have none. */
P2_API p2_status_t p2_level_points(const p2_level_t *level, p2_level_id id, p2_point_t *points, int32_t capacity,
                                   int32_t *count);
/** Lists every body that the load made, such as to destroy them. */
P2_API p2_status_t p2_level_bodies(const p2_level_t *level, p2_body_id *bodies, int32_t capacity, int32_t *count);

#endif
