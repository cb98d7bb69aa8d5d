/* The maps in maps/ were written by Tiled 1.8.2. Their tiles' images match their collision shapes, and each .pbm is
 * where Tiled's own tmxrasterizer puts ink for the map. So Tiled is the reference for where everything lies. */
#include "loading.h"
#include "world_helpers.h"

#include <stdlib.h>
#include <string.h>

enum { TILE_PIXELS = 16 };

typedef struct picture_t {
    const char *path;
    int width, height, margin;
    int first_outlined_row; /* Objects that are no tiles get an outline, and a dot on one corner. */
    float tolerance;        /* Pixels. */
} picture_t;

static void assert_matches_picture(const char *path, picture_t picture) {
    long row_size = (picture.width + 7) / 8;
    uint8_t *bits = malloc(row_size * picture.height);
    FILE *file = fopen(picture.path, "rb");
    assert_int_equal(fseek(file, -row_size * picture.height, SEEK_END), 0);
    assert_int_equal(fread(bits, row_size * picture.height, 1, file), 1);
    fclose(file);
    loaded_t *loaded = load_file(path);
    assert_string_equal(loaded->warnings, "");
    for (int y = 0; y < picture.height; y++) {
        float ink_reach = y < picture.first_outlined_row ? picture.tolerance : 5;
        for (int x = 0; x < picture.width; x++) {
            bool inked = bits[y * row_size + x / 8] & (0x80 >> x % 8);
            p2_hit_t hit = nearest(loaded, (x - picture.margin + 0.5) / TILE_PIXELS, -(y + 0.5) / TILE_PIXELS);
            float pixels = hit.distance * TILE_PIXELS;
            if (inked ? pixels > ink_reach : pixels < -picture.tolerance)
                fail_msg("%s: pixel %d, %d is %g pixels from a shape", path, x, y, (double)pixels);
        }
    }
    close_loaded(loaded);
    free(bits);
}

TEST(tiles_and_objects_lie_where_tiled_draws_them) {
    picture_t picture = {"maps/shapes.pbm", 331, 190, 4, 128, 0.1f};
    assert_matches_picture("maps/shapes.tmj", picture);
    assert_matches_picture("../level_files/maps/shapes_infinite.tmx", picture);
}

/* A texel is drawn at most 3 x 1 or 2 x 2 pixels large, so ink is within half of its diagonal, 1.6, of the shape. */
TEST(tile_objects_and_templates_lie_where_tiled_draws_them) {
    assert_matches_picture("maps/sprites.tmx", (picture_t){"maps/sprites.pbm", 384, 208, 0, 208, 1.6f});
}

static uint64_t hash_of(const char *name) {
    char path[64];
    (void)snprintf(path, sizeof path, "maps/%s", name);
    loaded_t *loaded = load_file(path);
    assert_above(stats_of(loaded->world).shapes, 20);
    uint64_t hash = p2_world_hash(loaded->world);
    close_loaded(loaded);
    return hash;
}

TEST(every_format_and_encoding_gives_the_same_world) {
    const char *same[] = {"shapes_base64.tmj", "shapes_gzip.tmj", "shapes_xml.tmx",
                          "shapes_csv.tmx",    "shapes_zlib.tmx", "shapes_zstd.tmx"};
    for (int i = 0; i < COUNT_OF(same); i++) assert_int_equal(hash_of(same[i]), hash_of("shapes.tmj"));
    assert_int_equal(hash_of("shapes_infinite.tmx"), hash_of("shapes_infinite.tmj"));
    assert_int_equal(hash_of("sprites.tmx"), hash_of("sprites.tmj"));
}

/* The same points, in metres from the top left corner, must be solid whatever the units and the axes. */
TEST(units_axes_and_origin_only_move_the_level) {
    p2_world_def_t pixels = p2_world_def();
    pixels.length_unit = 64;
    pixels.gravity = p2_vec2(0, 600);
    p2_level_def_t def = p2_level_def();
    def.origin = p2_point(1e6, -300);
    const char *paths[] = {"maps/shapes.tmj", "maps/sprites.tmx"};
    for (int i = 0; i < COUNT_OF(paths); i++) {
        loaded_t *plain = load_file(paths[i]), *moved = open_world(&pixels);
        assert_ok(load_into(moved, paths[i], &def));
        for (int k = 0; k < 220 * 130; k++) {
            double x = 0.1 * (k % 220) + 0.013, y = 0.1 * floor(k / 220.0) + 0.017;
            if (fabsf(nearest(plain, x, -y).distance) < 1e-4) continue;
            assert_int_equal(matter_at(moved, 1e6 + 64 * x, -300 + 64 * y), matter_at(plain, x, -y));
        }
        close_loaded(plain);
        close_loaded(moved);
    }
}

TEST(a_def_sets_the_scale_and_the_axis) {
    p2_level_def_t def = p2_level_def();
    def.pixel_size = 0.5;
    def.flags = P2_LEVEL_Y_DOWN;
    loaded_t *loaded = load_text_with(CELLS("'data':[0,1]"), &def);
    p2_bounds_t box = item_named(loaded, P2_LEVEL_MAP, NULL).bounds;
    assert_point(box.lower, 0, 0, 0);
    assert_point(box.upper, 16, 8, 0);
    assert_int_equal(matter_at(loaded, 8.1, 7.9), '#');
    assert_int_equal(matter_at(loaded, 7.9, 7.9), '.');
    close_loaded(loaded);
}

TEST(a_turned_polyline_is_open) {
    loaded_t *loaded =
        load_text(OBJECT("'x':16,'y':32,'rotation':90,'polyline':[{'x':0,'y':0},{'x':32,'y':0},{'x':32,'y':-32}]"));
    assert_near(nearest(loaded, 1, -3).distance, 0, 1e-5);
    assert_near(nearest(loaded, 2, -4).distance, 0, 1e-5);
    assert_near(nearest(loaded, 1.9, -3).distance, 0.9f, 1e-5);
    p2_point_t points[3];
    int32_t count = 0;
    assert_ok(p2_level_points(loaded->level, item_named(loaded, P2_LEVEL_OBJECT, NULL).id, points, 3, &count));
    assert_int_equal(count, 3);
    assert_point(points[2], 3, -4, 0);
    close_loaded(loaded);
}

TEST(a_capsule_fills_its_rectangle) {
    loaded_t *loaded = load_text(OBJECT("'x':16,'y':32,'capsule':true,'width':48,'height':16"));
    assert_near(nearest(loaded, 2.5, -2).distance, 0, 1e-5);
    assert_near(nearest(loaded, 4, -3).distance, 0.70711f - 0.5f, 1e-4);
    close_loaded(loaded);
}

TEST(a_polygon_that_crosses_itself_is_filled) {
    loaded_t *loaded = load_text(OBJECT("'polygon':[{'x':0,'y':0},{'x':32,'y':32},{'x':32,'y':0},{'x':0,'y':32}]"));
    assert_int_equal(matter_at(loaded, 0.2, -1), '#');
    assert_int_equal(matter_at(loaded, 1.8, -1), '#');
    assert_int_equal(matter_at(loaded, 1, -0.2), '.');
    assert_says(loaded->warnings, "cross themselves");
    close_loaded(loaded);
}

static const struct {
    const char *map;
    p2_bounds_t solid;
} boxes[] = {
    {MAP("{'firstgid':1,'tilewidth':64,'tileheight':64,'tiles':[{'id':5,'imagewidth':8,'imageheight':32}]}",
         TILES("'data':[6,0]")),
     {{0, -1}, {0.5, 1}}},
    {MAP(TILESET(",'tilerendersize':'grid','tiles':[{'id':0,'width':8,'height':64}]"), TILES("'data':[1,0]")),
     {{0, -1}, {1, 0}}},
    {MAP(TILESET(",'tilerendersize':'grid','fillmode':'preserve-aspect-fit','tiles':[{'id':0,'width':32,'height':64}]"),
         TILES("'data':[1,0]")),
     {{0.25, -1}, {0.75, 0}}},
    /* Tiled draws a tile's collision shapes on the map without their layer's offset. */
    {MAP(TILESET(",'tiles':[{'id':0,'objectgroup':{'offsetx':8,'objects':[{'width':8,'height':16}]}}]"),
         TILES("'data':[1,0]")),
     {{0, -1}, {0.5, 0}}},
};

TEST(resized_tiles_fill_what_is_drawn) {
    for (int i = 0; i < COUNT_OF(boxes); i++) {
        loaded_t *loaded = load_text(boxes[i].map);
        p2_bounds_t box = boxes[i].solid;
        for (int side = -1; side <= 1; side += 2) {
            double in = 0.01 * side;
            assert_int_equal(matter_at(loaded, box.lower.x + in, box.lower.y + 0.01), side > 0 ? '#' : '.');
            assert_int_equal(matter_at(loaded, box.lower.x + 0.01, box.lower.y + in), side > 0 ? '#' : '.');
            assert_int_equal(matter_at(loaded, box.upper.x - in, box.upper.y - 0.01), side > 0 ? '#' : '.');
            assert_int_equal(matter_at(loaded, box.upper.x - 0.01, box.upper.y - in), side > 0 ? '#' : '.');
        }
        close_loaded(loaded);
    }
}

#define CHUNK(x, y) "{'x':" #x ",'y':" #y ",'width':4,'height':1,'data':[1,1,1,1]}"

/* One tile map over all of them would take 500 MB. The first two lie in different blocks, and must be one floor. */
TEST(far_chunks_cost_what_they_hold) {
    loaded_t *loaded = open_world(NULL);
    loaded->allocator.budget = 1 << 20;
    const char *map = CELLS("'chunks':[" CHUNK(-4, 0) "," CHUNK(16000, 16000) "," CHUNK(0, 0) "]");
    assert_ok(load_into(loaded, write_text("map", map), NULL));
    assert_int_equal(matter_at(loaded, 16003.5, -16000.5), '#');
    assert_int_equal(matter_at(loaded, 16004.5, -16000.5), '.');

    p2_body_def_t def = p2_body_def();
    def.type = P2_BODY_DYNAMIC;
    def.position = p2_point(-3, 0.25);
    def.velocity.x = 5;
    p2_shape_def_t slick = p2_shape_def();
    slick.friction = 0;
    p2_geometry_t box = p2_box(0.5f, 0.5f);
    p2_body_id body;
    assert_ok(p2_body_create(loaded->world, &def, &body));
    assert_ok(p2_shape_create(loaded->world, body, &slick, &box, NULL));
    step(loaded->world, 60);
    assert_vec(p2_body_velocity(loaded->world, body), 5, 0, 0.01);
    close_loaded(loaded);
}

TEST(a_layer_may_have_more_different_tiles_than_one_tile_map) {
    enum { COUNT = P2_MAX_TILE_KINDS + 4 };
    static char text[8 * COUNT];
    char *at = text + sprintf(text,
                              MAP_START "'tilesets':[{'firstgid':1,'image':'t','tilewidth':16,'tileheight':16}],"
                                        "'layers':[{'type':'tilelayer','width':%d,'height':1,'data':[1",
                              COUNT);
    for (int gid = 2; gid <= COUNT; gid++) at += sprintf(at, ",%d", gid);
    (void)sprintf(at, "]}]}");
    loaded_t *loaded = load_text(text);
    for (int column = 0; column < COUNT; column += 41) {
        int last = COUNT - 1 - column;
        p2_hit_t hit = nearest(loaded, last + 0.5, 0.1);
        p2_level_item_t tile;
        assert_ok(p2_level_find_item(loaded->level, loaded->world, hit.shape, hit.column, hit.row, &tile, sizeof tile));
        assert_int_equal(tile.number, last);
    }
    close_loaded(loaded);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiles_and_objects_lie_where_tiled_draws_them),
        cmocka_unit_test(tile_objects_and_templates_lie_where_tiled_draws_them),
        cmocka_unit_test(every_format_and_encoding_gives_the_same_world),
        cmocka_unit_test(units_axes_and_origin_only_move_the_level),
        cmocka_unit_test(a_def_sets_the_scale_and_the_axis),
        cmocka_unit_test(a_turned_polyline_is_open),
        cmocka_unit_test(a_capsule_fills_its_rectangle),
        cmocka_unit_test(a_polygon_that_crosses_itself_is_filled),
        cmocka_unit_test(resized_tiles_fill_what_is_drawn),
        cmocka_unit_test(far_chunks_cost_what_they_hold),
        cmocka_unit_test(a_layer_may_have_more_different_tiles_than_one_tile_map),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
