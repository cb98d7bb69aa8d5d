/* Under a storm of random changes, every begin gets exactly one end, and the world stays consistent. */
#include "random_geometry.h"
#include "tally.h"

enum { BODIES = 24, MAX_OPEN = 2 * BODIES * BODIES, STEPS = 400 };

typedef struct storm_t {
    p2_world_t *world;
    random_t random;
    p2_body_id bodies[BODIES];
    p2_event_t open[MAX_OPEN]; /* Begins that have had no end. */
    int open_count;
    int ends_by_reason[P2_REASON_FILTERED + 1];
} storm_t;

static int find_open(const storm_t *storm, p2_event_type_t begin_type, p2_event_t event) {
    for (int i = 0; i < storm->open_count; i++) {
        const p2_event_t *begin = &storm->open[i];
        if (begin->type == begin_type && begin->shape_a.bits == event.shape_a.bits &&
            begin->shape_b.bits == event.shape_b.bits)
            return i;
    }
    return -1;
}

static void record(storm_t *storm, p2_event_t event) {
    if (event.type == P2_EVENT_CONTACT_BEGIN || event.type == P2_EVENT_SENSOR_BEGIN) {
        assert_int_equal(find_open(storm, event.type, event), -1);
        assert_true(storm->open_count < MAX_OPEN);
        storm->open[storm->open_count++] = event;
    } else if (event.type == P2_EVENT_CONTACT_END || event.type == P2_EVENT_SENSOR_END) {
        int index = find_open(storm, event.type - 1, event);
        assert_int_not_equal(index, -1);
        assert_in_range(event.reason, P2_REASON_SEPARATED, P2_REASON_FILTERED);
        storm->ends_by_reason[event.reason]++;
        storm->open[index] = storm->open[--storm->open_count];
    }
    assert_int_not_equal(event.type, P2_EVENT_BODY_FAULT);
}

static void step_and_record(storm_t *storm) {
    step(storm->world, 1);
    for (int i = 0; i < p2_world_event_count(storm->world); i++) record(storm, event_at(storm->world, i));
    for (int i = 0; i < storm->open_count; i++) {
        assert_true(p2_shape_is_valid(storm->world, storm->open[i].shape_a));
        assert_true(p2_shape_is_valid(storm->world, storm->open[i].shape_b));
    }
}

static p2_point_t random_spot(storm_t *storm) { return p2_point_add(p2_point(0, 3), random_vec2(&storm->random, 3)); }

static void give_random_geometry(storm_t *storm, p2_body_id body) {
    p2_vec2_t points[RANDOM_POLYGON_POINTS];
    reshape(storm->world, body, random_geometry(&storm->random, points));
}

static p2_body_id spawn(storm_t *storm) {
    p2_point_t spot = random_spot(storm);
    p2_body_id body = add_crate(storm->world, spot.x, spot.y);
    give_random_geometry(storm, body);
    add_shape_flags(storm->world, body, P2_SHAPE_CONTACT_EVENTS);
    return body;
}

static void change_something(storm_t *storm) {
    p2_world_t *world = storm->world;
    int index = random_below(&storm->random, BODIES);
    p2_body_id body = storm->bodies[index];
    p2_body_id next = storm->bodies[(index + 1) % BODIES];
    p2_shape_id shape = shape_of(world, body);
    switch (random_below(&storm->random, 14)) {
    case 0: EDIT_BODY(world, body, edited.flags ^= P2_BODY_DISABLED); break;
    case 1: EDIT_BODY(world, body, edited.type = random_below(&storm->random, 3)); break;
    case 2: EDIT_BODY(world, body, edited.position = random_spot(storm)); break;
    case 3:
        EDIT_BODY(world, body, edited.velocity = random_vec2(&storm->random, 60), edited.flags ^= P2_BODY_BULLET);
        break;
    case 4: EDIT_SHAPE(world, shape, edited.flags ^= P2_SHAPE_SENSOR); break;
    case 5: EDIT_SHAPE(world, shape, edited.flags ^= P2_SHAPE_CONTACT_EVENTS); break;
    case 6: EDIT_SHAPE(world, shape, edited.mask ^= 1); break;
    case 7: give_random_geometry(storm, body); break;
    case 8: assert_ok(p2_body_set_awake(world, body, false)); break;
    case 9: add_joint(world, joint_at_body(world, P2_JOINT_REVOLUTE, body, next)); break;
    case 10:
        add_shape(world, body, p2_box(1, 0.5f));
        assert_ok(p2_shape_destroy(world, shape));
        break;
    default: assert_ok(p2_body_destroy(world, body)); storm->bodies[index] = spawn(storm);
    }
}

static void every_begin_gets_exactly_one_end(p2_world_t *world, int seed) {
    static storm_t storm;
    storm = (storm_t){.world = world, .random = {seed}};
    EDIT_WORLD(world, edited.broadphase = seed % 2, edited.sleep_speed = seed % 3, edited.sleep_time = 0.1f);
    add_ground(world);
    add_sensor(world, 0, 1, 3, 1);
    for (int i = 0; i < BODIES; i++) storm.bodies[i] = spawn(&storm);
    for (int i = 0; i < STEPS; i++) {
        for (int changes = random_below(&storm.random, 4); changes > 0; changes--) change_something(&storm);
        step_and_record(&storm);
        assert_ok(p2_world_validate(world));
    }
    for (int i = 0; i < BODIES; i++) assert_ok(p2_body_destroy(world, storm.bodies[i]));
    step_and_record(&storm);
    assert_int_equal(storm.open_count, 0);
    for (int reason = P2_REASON_SEPARATED; reason <= P2_REASON_FILTERED; reason++)
        assert_above(storm.ends_by_reason[reason], 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VARIANT_TEST(every_begin_gets_exactly_one_end, 12),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
