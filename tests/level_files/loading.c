#define _GNU_SOURCE
#include "loading.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char *write_bytes(const char *name, const void *bytes, size_t size) {
    static char path[1024];
    int length = snprintf(path, sizeof path, "%s/%s_files", SCRATCH, program_invocation_short_name);
    mkdir(path, 0777);
    (void)snprintf(path + length, sizeof path - length, "/%s", name);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *write_text(const char *name, const char *text) {
    char *quoted = strdup(text);
    for (char *at = quoted; (at = strchr(at, '\''));) *at = '"';
    const char *path = write_bytes(name, quoted, strlen(quoted));
    free(quoted);
    return path;
}

static void append_line(char *log, size_t capacity, const char *message) {
    size_t length = strlen(log);
    (void)snprintf(log + length, capacity - length, "%s\n", message);
}

static void hear_error(void *context, p2_status_t status, const char *message) {
    loaded_t *loaded = context;
    loaded->status = status;
    loaded->error_count++;
    append_line(loaded->errors, sizeof loaded->errors, message);
}

static void hear_warning(void *context, const char *message) {
    loaded_t *loaded = context;
    loaded->warning_count++;
    append_line(loaded->warnings, sizeof loaded->warnings, message);
}

loaded_t *open_world(const p2_world_def_t *given) {
    loaded_t *loaded = calloc(1, sizeof *loaded);
    p2_world_def_t def = given ? *given : p2_world_def();
    def.error = hear_error;
    def.error_context = loaded;
    allocator_install(&loaded->allocator, &def);
    assert_ok(p2_world_create(&def, &loaded->world));
    return loaded;
}

p2_status_t load_into(loaded_t *loaded, const char *path, const p2_level_def_t *given) {
    p2_level_def_t def = given ? *given : p2_level_def();
    def.warning = hear_warning;
    def.warning_context = loaded;
    p2_level_destroy(loaded->level);
    loaded->error_count = loaded->warning_count = 0;
    loaded->errors[0] = loaded->warnings[0] = 0;
    uint64_t hash = p2_world_hash(loaded->world);
    p2_status_t status = p2_level_load(loaded->world, path, &def, &loaded->level);
    assert_int_equal(loaded->error_count, status != P2_OK);
    assert_int_equal(loaded->level != NULL, status == P2_OK);
    if (status == P2_OK) return status;
    assert_status(loaded->status, status);
    assert_int_equal(loaded->warning_count, 0);
    assert_int_equal(p2_world_hash(loaded->world), hash);
    return status;
}

static loaded_t *load_with(const char *path, const p2_level_def_t *def) {
    loaded_t *loaded = open_world(NULL);
    if (load_into(loaded, path, def) != P2_OK) fail_msg("%s", loaded->errors);
    return loaded;
}

loaded_t *load_file(const char *path) { return load_with(path, NULL); }
loaded_t *load_text(const char *text) { return load_text_with(text, NULL); }
loaded_t *load_text_with(const char *text, const p2_level_def_t *def) {
    return load_with(write_text("map", text), def);
}

void close_loaded(loaded_t *loaded) {
    assert_ok(p2_world_validate(loaded->world));
    assert_ok(p2_world_destroy(loaded->world));
    assert_ok(p2_level_destroy(loaded->level));
    assert_true(allocator_is_settled(&loaded->allocator));
    free(loaded);
}

void assert_says(const char *text, const char *words) {
    if (!strstr(text, words)) fail_msg("expected [%s] in [%s]", words, text);
}

p2_level_item_t item_named(const loaded_t *loaded, p2_level_kind_t kind, const char *name) {
    p2_level_item_t item;
    int32_t count = 0;
    assert_ok(p2_level_items(loaded->level, kind, name, &item, sizeof item, 1, &count));
    assert_above(count, 1);
    return item;
}

int32_t count_items(const loaded_t *loaded, p2_level_kind_t kind) {
    int32_t count = 0;
    assert_ok(p2_level_items(loaded->level, kind, NULL, NULL, 0, 0, &count));
    return count;
}

p2_hit_t nearest(const loaded_t *loaded, double x, double y) {
    p2_query_filter_t filter = p2_query_filter();
    filter.flags = P2_QUERY_SENSORS;
    p2_hit_t hit;
    assert_ok(p2_world_nearest(loaded->world, p2_point(x, y), 1, &filter, &hit, sizeof hit));
    if (!hit.shape.bits) hit.distance = 1;
    return hit;
}

p2_shape_def_t shape_def_of(const loaded_t *loaded, p2_shape_id shape) {
    p2_shape_def_t def;
    assert_ok(p2_shape_get_def(loaded->world, shape, &def, sizeof def));
    return def;
}

char matter_at(const loaded_t *loaded, double x, double y) {
    p2_hit_t hit = nearest(loaded, x, y);
    if (hit.distance > 1e-6) return '.';
    return shape_def_of(loaded, hit.shape).flags & P2_SHAPE_SENSOR ? 's' : '#';
}
