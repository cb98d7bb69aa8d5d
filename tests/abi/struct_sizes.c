/* Passes every growable struct as a client of an earlier release would (smaller than the library's) and as one of
 * a later release would (larger). */
#include "expect.h"

#include <p2d/p2d.h>

#include <string.h>

enum { GROWTH = 16, UNTOUCHED = 0xFF }; /* All ones is NaN as a float, so reading it is noticed. */

typedef union buffer_t {
    uint32_t struct_size;
    unsigned char bytes[512];
    p2_world_def_t world;
    p2_body_def_t body;
    p2_shape_def_t shape;
    p2_field_def_t field;
    p2_geometry_t geometry;
    p2_joint_def_t joint;
    p2_character_def_t character;
    p2_query_filter_t filter;
    p2_draw_t draw;
    p2_bitmap_def_t bitmap;
} buffer_t;

static p2_world_t *world;
static p2_body_id ground, crate, walker;
static p2_shape_id crate_shape, zone;
static p2_joint_id joint;
static p2_geometry_t box;

static void ignore_refusal(void *context, p2_status_t status, const char *message) {
    (void)context, (void)status, (void)message;
}

static p2_body_id add_box(p2_body_type_t type, p2_point_t position, p2_shape_id *shape) {
    p2_body_def_t def = p2_body_def();
    def.type = type;
    def.position = position;
    p2_shape_def_t material = p2_shape_def();
    material.flags = P2_SHAPE_CONTACT_EVENTS;
    p2_body_id body = {0};
    EXPECT(p2_body_create(world, &def, &body) == P2_OK);
    EXPECT(p2_shape_create(world, body, &material, &box, shape) == P2_OK);
    return body;
}

/* Two crates sunk into the ground, so that after one step every list below has two entries. */
static void build_scene(void) {
    p2_world_def_t def = p2_world_def();
    def.error = ignore_refusal;
    EXPECT(p2_world_create(&def, &world) == P2_OK);
    box = p2_box(1, 1);
    ground = add_box(P2_BODY_STATIC, p2_point(0, 0), NULL);
    crate = add_box(P2_BODY_DYNAMIC, p2_point(-0.6, 0.99), &crate_shape);
    add_box(P2_BODY_DYNAMIC, p2_point(0.6, 0.99), NULL);
    walker = add_box(P2_BODY_KINEMATIC, p2_point(9, 0), NULL);
    p2_shape_def_t sensor = p2_shape_def();
    sensor.flags = P2_SHAPE_SENSOR;
    EXPECT(p2_shape_create(world, walker, &sensor, &box, &zone) == P2_OK);
    p2_character_def_t character = p2_character_def();
    EXPECT(p2_character_set_def(world, walker, &character) == P2_OK);

    p2_joint_def_t revolute = p2_joint_def();
    revolute.type = P2_JOINT_REVOLUTE;
    revolute.flags = P2_JOINT_COLLIDE;
    revolute.body_a = ground;
    revolute.body_b = crate;
    EXPECT(p2_joint_def_anchor_at(&revolute, world, p2_point(-0.5, 0.5), p2_point(-0.5, 0.5)) == P2_OK);
    EXPECT(p2_joint_create(world, &revolute, &joint) == P2_OK);
    EXPECT(p2_world_step(world, 1.0f / 60) == P2_OK);
}

/* Each of these fills `size` bytes for each of one or two structs. */
typedef p2_status_t fill_fn(void *out, size_t size);
#define FILL(name, call)                                                                                               \
    static p2_status_t name(void *out, size_t size) { return call; }

static int32_t count;
FILL(init_world, p2_world_def_init(out, size))
FILL(init_body, p2_body_def_init(out, size))
FILL(init_shape, p2_shape_def_init(out, size))
FILL(init_field, p2_field_def_init(out, size))
FILL(init_geometry, p2_geometry_init(out, size))
FILL(init_joint, p2_joint_def_init(out, size))
FILL(init_character, p2_character_def_init(out, size))
FILL(init_filter, p2_query_filter_init(out, size))
FILL(init_draw, p2_draw_init(out, size))
FILL(get_material, p2_shape_get_material(world, crate_shape, 0, out, size))
FILL(init_bitmap, p2_bitmap_def_init(out, size))
FILL(get_world, p2_world_get_def(world, out, size))
FILL(get_body, p2_body_get_def(world, crate, out, size))
FILL(get_shape, p2_shape_get_def(world, crate_shape, out, size))
FILL(get_field, p2_shape_get_field(world, zone, out, size))
FILL(get_geometry, p2_shape_get_geometry(world, crate_shape, out, size, NULL, 0, &(size_t){0}))
FILL(get_scaled, p2_geometry_scale(&box, p2_vec2(2, -3), out, size, NULL, 0, NULL))
FILL(get_joint, p2_joint_get_def(world, joint, out, size))
FILL(get_character, p2_character_get_def(world, walker, out, size))
FILL(get_mass, p2_body_get_mass(world, crate, out, size))
FILL(get_joint_state, p2_joint_get_state(world, joint, out, size))
FILL(get_character_state, p2_character_get_state(world, walker, out, size))
FILL(get_stats, p2_world_get_stats(world, out, size))
FILL(get_event, p2_world_get_event(world, 0, out, size))
FILL(get_manifold, p2_collide(&box, p2_body_transform(world, ground), &box, p2_body_transform(world, crate), out, size))
FILL(get_hit, p2_world_cast_ray(world, p2_point(0.6, 5), p2_vec2(0, -9), NULL, out, size))
FILL(list_hits, p2_world_overlap_bounds(world, (p2_bounds_t){{-2, -2}, {2, 2}}, NULL, out, size, 2, &count))
FILL(list_contacts, p2_body_contacts(world, ground, out, size, 2, &count))
FILL(list_moved, p2_world_read_moved(world, out, size, 2, &count))

/* Each of these hands a struct to the library. */
typedef p2_status_t take_fn(const buffer_t *in);
#define TAKE(name, call)                                                                                               \
    static p2_status_t name(const buffer_t *in) { return call; }

TAKE(set_world, p2_world_set_def(world, &in->world))
TAKE(set_body, p2_body_set_def(world, crate, &in->body))
TAKE(set_shape, p2_shape_set_def(world, crate_shape, &in->shape))
TAKE(set_field, p2_shape_set_field(world, zone, &in->field))
TAKE(set_geometry, p2_shape_set_geometry(world, crate_shape, &in->geometry))
TAKE(set_joint, p2_joint_set_def(world, joint, &in->joint))
TAKE(set_character, p2_character_set_def(world, walker, &in->character))
TAKE(use_filter, p2_world_nearest(world, p2_point(0, 0), 1, &in->filter, &(p2_hit_t){0}, sizeof(p2_hit_t)))
TAKE(use_draw, p2_world_draw(world, &in->draw))

static p2_status_t use_bitmap(const buffer_t *in) {
    buffer_t one_pixel = *in;
    one_pixel.bitmap.width = one_pixel.bitmap.height = 1;
    return p2_bitmap_trace(&(uint8_t){255}, &one_pixel.bitmap, NULL, sizeof(p2_geometry_t), 0, NULL, &count);
}

static buffer_t filled(fill_fn *fill, size_t size) {
    buffer_t buffer;
    memset(&buffer, UNTOUCHED, sizeof buffer);
    EXPECT(fill(&buffer, size) == P2_OK);
    return buffer;
}

static bool all_equal(const unsigned char *from, const unsigned char *to, unsigned char value) {
    while (from < to && *from == value) from++;
    return from == to;
}

/* At any size, the known fields are the same, unknown ones are zero, and nothing lies past the end. */
static void check_fill(const char *name, fill_fn *fill, size_t full, size_t structs, bool has_struct_size) {
    subject = name;
    buffer_t whole = filled(fill, full);
    size_t sizes[] = {full > 16 ? full - 8 : full - 4, full + GROWTH}, skip = has_struct_size ? sizeof(uint32_t) : 0;
    for (int i = 0; i < 2; i++) {
        size_t size = sizes[i], known = size < full ? size : full;
        buffer_t got = filled(fill, size);
        if (has_struct_size) EXPECT(got.struct_size == size);
        for (size_t k = 0; k < structs; k++) {
            const unsigned char *one = got.bytes + k * size;
            EXPECT(memcmp(one + skip, whole.bytes + k * full + skip, known - skip) == 0);
            EXPECT(all_equal(one + known, one + size, 0));
        }
        EXPECT(all_equal(got.bytes + structs * size, got.bytes + sizeof got, UNTOUCHED));
    }
}

static void check_take(const char *name, fill_fn *fill, take_fn *take, size_t full) {
    subject = name;
    buffer_t smaller = filled(fill, full - 8), larger = filled(fill, full + GROWTH);
    EXPECT(take(&smaller) == P2_OK);
    EXPECT(take(&larger) == P2_OK);
    larger.bytes[full + GROWTH - 1] = 1;
    EXPECT(take(&larger) == P2_ERROR_STRUCT_SIZE);
    smaller.struct_size = 0;
    EXPECT(take(&smaller) == P2_ERROR_STRUCT_SIZE);
}

static void missing_fields_take_their_defaults(void) {
    subject = "a short p2_shape_def_t";
    buffer_t old = filled(init_shape, offsetof(p2_shape_def_t, friction));
    old.shape.density = 7;
    EXPECT(set_shape(&old) == P2_OK);
    p2_shape_def_t now = filled(get_shape, sizeof now).shape;
    EXPECT(now.density == 7 && now.friction == p2_shape_def().friction && now.friction > 0);
}

/* The arrays of a block follow its structs, so the pointers differ with the size. */
static void a_block_of_outlines_follows_the_size(size_t size) {
    subject = "a block of outlines";
    p2_geometry_t knife = p2_box(0.5f, 2), block[8], second;
    size_t needed = 0;
    EXPECT(p2_geometry_clip(P2_CLIP_DIFFERENCE, &box, &knife, p2_transform(p2_point(0, 0), 0), block, size,
                            sizeof block, &needed, &count) == P2_OK);
    EXPECT(count == 2 && needed == 2 * size + 8 * sizeof(p2_vec2_t));
    memcpy(&second, (char *)block + size, sizeof second);
    EXPECT(second.struct_size == size && second.points == block[0].points + 4 && second.points[0].x == 0.25f);
}

#define CHECK_OUT(type, fill, structs) check_fill(#fill, fill, sizeof(type), structs, false)
#define CHECK_IN(type, init, get, take)                                                                                \
    check_fill(#init, init, sizeof(type), 1, true), check_fill(#get, get, sizeof(type), 1, true),                      \
        check_take(#take, get, take, sizeof(type))

int main(void) {
    build_scene();
    CHECK_OUT(p2_mass_t, get_mass, 1);
    CHECK_OUT(p2_joint_state_t, get_joint_state, 1);
    CHECK_OUT(p2_character_state_t, get_character_state, 1);
    CHECK_OUT(p2_stats_t, get_stats, 1);
    CHECK_OUT(p2_event_t, get_event, 1);
    CHECK_OUT(p2_manifold_t, get_manifold, 1);
    CHECK_OUT(p2_hit_t, get_hit, 1);
    CHECK_OUT(p2_hit_t, list_hits, 2);
    CHECK_OUT(p2_contact_t, list_contacts, 2);
    CHECK_OUT(p2_body_state_t, list_moved, 2);

    CHECK_IN(p2_world_def_t, init_world, get_world, set_world);
    CHECK_IN(p2_body_def_t, init_body, get_body, set_body);
    CHECK_IN(p2_shape_def_t, init_shape, get_shape, set_shape);
    CHECK_IN(p2_field_def_t, init_field, get_field, set_field);
    CHECK_IN(p2_geometry_t, init_geometry, get_geometry, set_geometry);
    CHECK_IN(p2_joint_def_t, init_joint, get_joint, set_joint);
    CHECK_IN(p2_character_def_t, init_character, get_character, set_character);
    CHECK_IN(p2_query_filter_t, init_filter, init_filter, use_filter);
    CHECK_IN(p2_draw_t, init_draw, init_draw, use_draw);
    CHECK_IN(p2_bitmap_def_t, init_bitmap, init_bitmap, use_bitmap);
    check_fill("get_material", get_material, sizeof(p2_shape_def_t), 1, true);
    check_fill("get_scaled", get_scaled, sizeof(p2_geometry_t), 1, true);
    a_block_of_outlines_follows_the_size(sizeof(p2_geometry_t) - 8);
    a_block_of_outlines_follows_the_size(sizeof(p2_geometry_t) + GROWTH);
    missing_fields_take_their_defaults();
    p2_world_destroy(world);
    return failures != 0;
}
