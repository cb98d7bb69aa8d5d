/* load_into() checks that each refusal says one thing, and leaves the world's hash alone. */
#include "loading.h"
#include "world_helpers.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

#define BASE64(compression, data) CELLS("'encoding':'base64','compression':'" compression "','data':'" data "'")
#define USING(source) MAP("{'firstgid':1,'source':'" source "'}", TILES("'data':[1,1]"))
#define PROJECT(level) "{'jsonVersion':'1.5.3','defaultGridSize':16,'levels':[{'identifier':'A'," level "}]}"

static const struct {
    p2_status_t status;
    const char *map, *words;
} refused[] = {
    {P2_ERROR_DAMAGED, "", "map: the file is empty"},
    {P2_ERROR_DAMAGED, "\x89PNG", "neither XML nor"},
    {P2_ERROR_DAMAGED, MAP("", "") "\n\n}", "line 3 is not valid JSON"},
    {P2_ERROR_DAMAGED, "<map>\n<layer></map>", "line 2 is not valid XML: mismatched tag"},
    {P2_ERROR_DAMAGED, "<svg/>", "no Tiled map"},
    {P2_ERROR_DAMAGED, "{'type':'tileset'}", "this is a tileset, and no map"},
    {P2_ERROR_DAMAGED, "{'name':'package'}", "no Tiled map"},
    {P2_ERROR_UNSUPPORTED, "<map orientation='hexagonal'/>", "\"hexagonal\""},
    {P2_ERROR_UNSUPPORTED, "<!DOCTYPE map [<!ENTITY a 'b'>]>" TMX("&a;"), "entities are not expanded"},
    {P2_ERROR_UNSUPPORTED, USING("https://example.invalid/t.tsx"), "nothing is fetched"},
    {P2_ERROR_UNSUPPORTED, CELLS("'data':[1,1],'properties':{'solid':false}"), "older than Tiled 1.2"},
    {P2_ERROR_UNSUPPORTED, MAP(TILESET(",'tileproperties':{}"), TILES("'data':[1,0]")), "save it again"},
    {P2_ERROR_UNSUPPORTED, BASE64("lzma", "AQAAAA=="), "\"lzma\""},
    {P2_ERROR_UNSUPPORTED,
     MAP(TILESET(",'grid':{'orientation':'isometric'},'tiles':[{'id':0," COLLIDER(SQUARE) "}]"), TILES("'data':[1,0]")),
     "isometric grid"},
    {P2_ERROR_FILE, USING("sets/../absent.tsx"), "_files/absent.tsx: No such file"},
    {P2_ERROR_FILE, OBJECT("'template':'.\\\\door.tx'"), "_files/door.tx: No such file"},
    {P2_ERROR_FILE, PROJECT("'externalRelPath':'A.ldtkl'"), "A.ldtkl: No such file"},
    {P2_ERROR_FILE, USING("."), "no file"},
    {P2_ERROR_FILE, USING("absent.tsx"), "_files/map needs "},
    {P2_ERROR_DAMAGED, USING("map"), "this is no tileset"},
    {P2_ERROR_DAMAGED, OBJECT("'template':'map'"), "this is no template"},
    {P2_ERROR_DAMAGED, PROJECT("'externalRelPath':'map'"), "\"layerInstances\" is missing"},
    {P2_ERROR_DAMAGED, "{'orientation':'orthogonal','tilewidth':0}", "\"tilewidth\" is 0"},
    {P2_ERROR_DAMAGED, MAP("", "3"), "\"layers\" must hold only objects"},
    {P2_ERROR_DAMAGED, MAP("", "{'name':'a\\u001b\\n'}"), "layer \"a??\": \"type\""},
    {P2_ERROR_DAMAGED, CELLS("'data':[1]"), "layer \"L\": the data has fewer cells than 2 x 1"},
    {P2_ERROR_DAMAGED, CELLS("'data':[1,-1]"), "is -1"},
    {P2_ERROR_DAMAGED, CELLS("'data':[1,5]"), "layer \"L\": no tileset has a tile with the global id 5"},
    {P2_ERROR_DAMAGED, TMX_CELLS("<data encoding='csv'>1,1,1</data>"), "more cells"},
    {P2_ERROR_DAMAGED, TMX_CELLS("<data encoding='csv'>1;1</data>"), "\";1\""},
    {P2_ERROR_DAMAGED, TMX_CELLS("<data encoding='csv'>1,4294967296</data>"), "4294967296"},
    {P2_ERROR_DAMAGED, BASE64("", "AQAAAA=="), "fewer cells"},
    {P2_ERROR_DAMAGED, BASE64("", "1,2"), "not base64"},
    {P2_ERROR_DAMAGED, BASE64("zlib", "AQAAAA=="), "damaged"},
    {P2_ERROR_DAMAGED, BASE64("zstd", "AQAAAA=="), "damaged"},
    {P2_ERROR_DAMAGED, TMX("<objectgroup><object x='1,5'/></objectgroup>"), "\"x\" is \"1,5\""},
    {P2_ERROR_DAMAGED, TMX("<objectgroup><object><polygon points='0,0 1'/></object></objectgroup>"), "\"points\""},
    {P2_ERROR_DAMAGED, OBJECT("'width':1e999"), "finite"},
    {P2_ERROR_LIMIT, MAP("", "{'type':'tilelayer','width':100000,'height':100000}"), "limit of 67108864 cells"},
    /* These come after something has been built. */
    {P2_ERROR_OUT_OF_RANGE, OBJECTS("{" SQUARE "},{'id':2,'width':1e8,'height':9}"), "object 2: it reaches over"},
    {P2_ERROR_OUT_OF_RANGE, OBJECTS("{" SQUARE "},{'id':2," SQUARE "," PROPERTY("friction", "-1") "}"),
     "layer \"O\", object 2: friction is -1"},
};

TEST(what_is_refused_is_named) {
    loaded_t *loaded = load_file("maps/shapes.tmj");
    for (int i = 0; i < COUNT_OF(refused); i++) {
        p2_status_t status = load_into(loaded, write_text("map", refused[i].map), NULL);
        assert_says(loaded->errors, refused[i].words);
        assert_status(status, refused[i].status);
        assert_says(loaded->errors, "_files/");
    }
    close_loaded(loaded);
}

/* A refusal must come before the work, so it must fit in little memory. */
static void assert_refused_early(const char *path, p2_status_t status, const char *words) {
    loaded_t *loaded = open_world(NULL);
    loaded->allocator.budget = 4 << 20;
    assert_status(load_into(loaded, path, NULL), status);
    assert_says(loaded->errors, words);
    close_loaded(loaded);
}

TEST(a_huge_file_or_a_pipe_is_not_read) {
    const char *path = write_text("huge", "{");
    assert_int_equal(truncate(path, P2_LEVEL_MAX_BYTES + 1), 0);
    assert_refused_early(path, P2_ERROR_LIMIT, "134217728 bytes");
    assert_int_equal(unlink(path), 0);
    assert_int_equal(mkfifo(path, 0600), 0);
    assert_refused_early(path, P2_ERROR_FILE, "no file");
    assert_int_equal(unlink(path), 0);
}

static const char *nested(const char *start, const char *open, const char *close, const char *end, int depth) {
    static char text[8192];
    char *at = text + sprintf(text, "%s", start);
    for (int i = 0; i < 2 * depth; i++) at += sprintf(at, "%s", i < depth ? open : close);
    (void)sprintf(at, "%s", end);
    return write_text("map", text);
}

TEST(nesting_is_read_up_to_its_limit) {
    const char *xml = "<map orientation='orthogonal' tilewidth='1' tileheight='1'>";
    close_loaded(load_file(nested(xml, "<group>", "</group>", "</map>", P2_LEVEL_MAX_NESTING - 1)));
    assert_refused_early(nested(xml, "<group>", "</group>", "</map>", P2_LEVEL_MAX_NESTING), P2_ERROR_LIMIT, "nesting");
    const char *json = MAP_START "'a':'\\'[[[','b':";
    close_loaded(load_file(nested(json, "[", "]", "}", P2_LEVEL_MAX_NESTING - 1)));
    assert_refused_early(nested(json, "[", "]", "}", P2_LEVEL_MAX_NESTING), P2_ERROR_LIMIT, "nesting");
}

/* A map of one layer whose data is `count` cells of the first tile. */
static const char *compressed(const char *tile, int side, size_t count, bool is_zstd) {
    static unsigned char packed[1 << 16];
    static char text[1 << 17];
    unsigned char *cells = calloc(count, 4);
    for (size_t i = 0; i < count; i++) cells[4 * i] = 1;
    uLongf size = sizeof packed;
    if (is_zstd) size = ZSTD_compress(packed, size, cells, 4 * count, 1);
    else assert_int_equal(compress(packed, &size, cells, 4 * count), Z_OK);
    free(cells);
    char *at =
        text + sprintf(text,
                       MAP_START
                       "'tilesets':[" TILESET("%s") "],'layers':[{'type':'tilelayer','width':%d,"
                                                    "'height':%d,'encoding':'base64','compression':'%s','data':'",
                       tile, side, side, is_zstd ? "zstd" : "zlib");
    for (size_t bit = 0; bit < 8 * size; bit += 6) {
        unsigned pair = packed[bit / 8] << 8 | packed[bit / 8 + 1];
        *at++ = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"[pair >> (10 - bit % 8) & 63];
    }
    (void)sprintf(at, "'}]}");
    return write_text("map", text);
}

TEST(nothing_is_decompressed_past_the_layers_size) {
    for (int is_zstd = 0; is_zstd < 2; is_zstd++) {
        close_loaded(load_file(compressed("", 2, 4, is_zstd)));
        assert_refused_early(compressed("", 2, 3, is_zstd), P2_ERROR_DAMAGED, "fewer cells");
        assert_refused_early(compressed("", 2, 5, is_zstd), P2_ERROR_DAMAGED, "more cells");
        assert_refused_early(compressed("", 2, 4 << 20, is_zstd), P2_ERROR_DAMAGED, "more cells");
    }
}

TEST(too_many_shapes_are_counted_before_any_is_built) {
    const char *two_shapes = ",'tiles':[{'id':0,'objectgroup':{'objects':[{" SQUARE "},{" SQUARE "}]}}]";
    assert_refused_early(compressed(two_shapes, 708, 708 * 708, true), P2_ERROR_LIMIT, "1000000 shapes");
}

TEST(every_allocation_may_fail) {
    const char *paths[] = {"maps/shapes_zstd.tmx", "maps/sprites.tmj", "maps/rooms.ldtk"};
    for (int i = 0; i < COUNT_OF(paths); i++) {
        loaded_t *plain = load_text(CELLS("'data':[1,1]"));
        assert_ok(load_into(plain, paths[i], NULL));
        uint64_t failures = 1, request = 1;
        for (; failures; request++) {
            loaded_t *loaded = load_text(CELLS("'data':[1,1]"));
            loaded->allocator.fail_at = loaded->allocator.requests + request;
            p2_status_t status = load_into(loaded, paths[i], NULL);
            failures = loaded->allocator.failures;
            loaded->allocator.fail_at = 0;
            if (status != P2_OK) {
                assert_status(status, P2_ERROR_OUT_OF_MEMORY);
                assert_ok(load_into(loaded, paths[i], NULL));
            }
            assert_int_equal(p2_world_hash(loaded->world), p2_world_hash(plain->world));
            close_loaded(loaded);
        }
        assert_above(request, 20);
        close_loaded(plain);
    }
}

static bool load_from_filter(void *context, p2_shape_id a, p2_shape_id b) {
    (void)a, (void)b;
    loaded_t *loaded = context;
    assert_status(p2_level_load(loaded->world, "maps/shapes.tmj", NULL, NULL), P2_ERROR_LOCKED);
    return true;
}

TEST(a_load_from_a_callback_is_refused) {
    loaded_t *loaded = load_text(OBJECTS("{" SQUARE "},{" SQUARE "," PROPERTY("bodyType", "'dynamic'") "}"));
    p2_world_def_t def;
    assert_ok(p2_world_get_def(loaded->world, &def, sizeof def));
    def.filter = load_from_filter;
    def.filter_context = loaded;
    assert_ok(p2_world_set_def(loaded->world, &def));
    p2_shape_def_t shape = p2_shape_def();
    shape.flags = P2_SHAPE_FILTER_CALLBACK;
    assert_ok(p2_shape_set_def(loaded->world, item_named(loaded, P2_LEVEL_OBJECT, NULL).shape, &shape));
    step(loaded->world, 1);
    assert_above(loaded->error_count, 1);
    assert_int_equal(stats_of(loaded->world).bodies, 2);
    close_loaded(loaded);
}

TEST(a_bad_def_is_refused) {
    loaded_t *loaded = open_world(NULL);
    const uint32_t size = sizeof(p2_level_def_t);
    const struct {
        p2_level_def_t def;
        p2_status_t status;
    } cases[] = {{{0}, P2_ERROR_STRUCT_SIZE},
                 {{.struct_size = size, .flags = 1}, P2_ERROR_OUT_OF_RANGE},
                 {{.struct_size = size, .flags = P2_LEVEL_Y_UP | P2_LEVEL_Y_DOWN}, P2_ERROR_OUT_OF_RANGE},
                 {{.struct_size = size, .origin = {NAN, 0}}, P2_ERROR_NOT_FINITE},
                 {{.struct_size = size, .pixel_size = -1}, P2_ERROR_OUT_OF_RANGE},
                 {{.struct_size = size, .map = "A"}, P2_ERROR_OUT_OF_RANGE}};
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_status(load_into(loaded, "maps/shapes.tmj", &cases[i].def), cases[i].status);
    assert_status(load_into(loaded, NULL, NULL), P2_ERROR_NULL);
    assert_status(p2_level_load(NULL, "maps/shapes.tmj", NULL, NULL), P2_ERROR_NULL);

    struct {
        p2_level_def_t def;
        uint64_t later;
    } larger;
    assert_ok(p2_level_def_init(&larger.def, sizeof larger));
    assert_ok(p2_level_load(loaded->world, "maps/shapes.tmj", &larger.def, NULL));
    larger.later = 1;
    assert_status(p2_level_load(loaded->world, "maps/shapes.tmj", &larger.def, NULL), P2_ERROR_STRUCT_SIZE);
    close_loaded(loaded);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_refused_is_named),
        cmocka_unit_test(a_huge_file_or_a_pipe_is_not_read),
        cmocka_unit_test(nesting_is_read_up_to_its_limit),
        cmocka_unit_test(nothing_is_decompressed_past_the_layers_size),
        cmocka_unit_test(too_many_shapes_are_counted_before_any_is_built),
        cmocka_unit_test(every_allocation_may_fail),
        cmocka_unit_test(a_load_from_a_callback_is_refused),
        cmocka_unit_test(a_bad_def_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
