/* The tables of the defs. These tests walk the rows, so they reach a new field without a change. */
#include "unit.h"

#include "api/call.h"
#include "debug/debug.h"
#include "joint/kind.h"
#include "query/query.h"
#include "snapshot/format.h"

#include <stdlib.h>

static const p2_def_table_t *const TABLES[] = {&p2_world_def_table,    &p2_body_def_table,  &p2_shape_def_table,
                                               &p2_geometry_table,     &p2_joint_def_table, &p2_character_def_table,
                                               &p2_query_filter_table, &p2_draw_table};

enum { LARGEST_DEF = 512 };

TEST(each_byte_of_a_def_is_in_one_row) {
    for (size_t i = 0; i < P2_LENGTH(TABLES); i++) {
        int rows_at[LARGEST_DEF] = {1, 1, 1, 1}; /* struct_size */
        assert_in_range(TABLES[i]->size, 1, LARGEST_DEF);
        for (const p2_def_row_t *row = TABLES[i]->rows; row < TABLES[i]->end; row++)
            for (size_t byte = 0; byte < row->size; byte++) rows_at[row->offset + byte]++;
        for (size_t byte = 0; byte < TABLES[i]->size; byte++) assert_int_equal(rows_at[byte], 1);
    }
}

TEST(a_saved_row_has_a_known_format_and_type_and_fits_its_record) {
    for (size_t i = 0; i < P2_LENGTH(TABLES); i++)
        for (const p2_def_row_t *row = TABLES[i]->rows; row < TABLES[i]->end; row++) {
            assert_in_range(row->format, 0, P2_SAVE_FORMAT);
            if (row->format) assert_int_not_equal(row->type, P2_VALUE_OTHER);
            if (row->record) assert_int_equal(row->record_size, row->size);
        }
}

/* Gives the field, or its first axis, another value within its range. */
static void change(const p2_def_row_t *row, void *def) {
    void *field = (char *)def + row->offset;
    if (row->type == P2_VALUE_FLOAT || row->type == P2_VALUE_VEC2) {
        float *value = field;
        *value = *value != 0 ? 0.75f * *value : 0.25f;
    } else if (row->type == P2_VALUE_POINT) *(double *)field += 0.25;
    else if (row->rule == P2_RULE_BITS) *(uint32_t *)field ^= (uint32_t)row->max & -(uint32_t)row->max; /* the lowest */
    else {
        uint32_t *value = field;
        if (!*value) *value = 1;
        else *value = row->rule == P2_RULE_RANGE ? *value - 1 : *value & (*value - 1);
    }
}

/* A world with a body, a shape, a joint and a character. Ids are the same in a copy and in a loaded world. */
typedef struct {
    p2_world_def_t world;
    p2_body_def_t body;
    p2_shape_def_t shape;
    p2_joint_def_t joint;
    p2_character_def_t character;
} defs_t;

static p2_body_id body, walker;
static p2_shape_id shape;
static p2_joint_id joint;

static defs_t usual_defs(void) {
    defs_t defs = {p2_world_def_defaults, p2_body_def_defaults, p2_shape_def_defaults, p2_joint_def_defaults,
                   p2_character_def_defaults};
    defs.body.type = P2_BODY_DYNAMIC, defs.joint.type = P2_JOINT_PRISMATIC, defs.joint.upper = 1;
    defs.joint.flags = P2_JOINT_LIMIT | P2_JOINT_SPRING;
    return defs;
}

static p2_world_t *build(defs_t defs) {
    p2_world_t *world;
    p2_body_def_t kinematic = p2_body_def_defaults;
    p2_geometry_t circle = p2_circle(p2_vec2(0, 0), 1);
    kinematic.type = P2_BODY_KINEMATIC;
    assert_ok(p2_world_create(&defs.world, &world));
    assert_ok(p2_body_create(world, &defs.body, &body));
    assert_ok(p2_shape_create(world, body, &defs.shape, &circle, &shape));
    assert_ok(p2_body_create(world, &kinematic, &walker));
    assert_ok(p2_character_set_def(world, walker, &defs.character));
    defs.joint.body_a = walker, defs.joint.body_b = body;
    assert_ok(p2_joint_create(world, &defs.joint, &joint));
    return world;
}

static defs_t defs_in(const p2_world_t *world) {
    defs_t defs;
    assert_ok(p2_world_get_def(world, &defs.world, sizeof defs.world));
    assert_ok(p2_body_get_def(world, body, &defs.body, sizeof defs.body));
    assert_ok(p2_shape_get_def(world, shape, &defs.shape, sizeof defs.shape));
    assert_ok(p2_joint_get_def(world, joint, &defs.joint, sizeof defs.joint));
    assert_ok(p2_character_get_def(world, walker, &defs.character, sizeof defs.character));
    return defs;
}

static void load_from(p2_world_t *to, const p2_world_t *from) {
    static char file[1 << 14];
    size_t size;
    assert_ok(p2_world_save(from, file, sizeof file, &size));
    assert_ok(p2_world_load(to, file, size));
}

static void check_row(const p2_def_row_t *row, size_t def_offset) {
    defs_t usual = usual_defs();
    if (def_offset + row->offset == offsetof(defs_t, joint.linear_hertz))
        usual.joint.type = P2_JOINT_WELD, usual.joint.flags = 0; /* No other type may have it. */
    defs_t changed = usual;
    change(row, (char *)&changed + def_offset);
    p2_world_t *copied = build(usual), *loaded = build(usual), *world = build(changed);
    if (p2_world_hash(world) == p2_world_hash(copied)) fail_msg("the hash misses %s", row->name);
    assert_ok(p2_world_copy(copied, world));
    load_from(loaded, world);
    p2_world_t *const worlds[] = {world, copied, loaded};
    for (size_t i = 0, at = def_offset + row->offset; i < P2_LENGTH(worlds); i++) {
        defs_t kept = defs_in(worlds[i]);
        if (memcmp((char *)&kept + at, (char *)&changed + at, row->size) != 0)
            fail_msg("world %zu lost %s", i, row->name);
        p2_world_destroy(worlds[i]);
    }
}

TEST(each_saved_field_is_kept_copied_loaded_and_hashed) {
    const struct {
        const p2_def_table_t *table;
        size_t offset;
    } defs[] = {{&p2_world_def_table, offsetof(defs_t, world)},
                {&p2_body_def_table, offsetof(defs_t, body)},
                {&p2_shape_def_table, offsetof(defs_t, shape)},
                {&p2_joint_def_table, offsetof(defs_t, joint)},
                {&p2_character_def_table, offsetof(defs_t, character)}};
    for (size_t i = 0; i < P2_LENGTH(defs); i++)
        for (const p2_def_row_t *row = defs[i].table->rows; row < defs[i].table->end; row++)
            if (row->format) check_row(row, defs[i].offset);
}

static void ignore_error(void *context, p2_status_t status, const char *message) {
    (void)context, (void)status, (void)message;
}

TEST(a_type_past_the_last_is_refused) {
    assert_int_equal(JOINT_TYPES, P2_JOINT_CHARACTER);
    defs_t defs = usual_defs();
    defs.world.error = ignore_error;
    p2_world_t *world = build(defs);
    defs.joint.body_b = body, defs.joint.type = (p2_joint_type_t)P2_JOINT_TYPES;
    assert_status(p2_joint_create(world, &defs.joint, NULL), P2_ERROR_OUT_OF_RANGE);
    assert_status(p2_joint_def_anchor_at(&defs.joint, world, p2_point(0, 0), p2_point(1, 0)), P2_ERROR_OUT_OF_RANGE);
    p2_geometry_t geometry = p2_circle(p2_vec2(0, 0), 1);
    geometry.type = P2_GEOMETRY_TILES + 1;
    assert_status(p2_shape_create(world, body, NULL, &geometry, NULL), P2_ERROR_OUT_OF_RANGE);
    p2_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_byte_of_a_def_is_in_one_row),
        cmocka_unit_test(a_saved_row_has_a_known_format_and_type_and_fits_its_record),
        cmocka_unit_test(each_saved_field_is_kept_copied_loaded_and_hashed),
        cmocka_unit_test(a_type_past_the_last_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
