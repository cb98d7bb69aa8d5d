/* A pile that is too large for the direct solver bears a heavy load. */
#include "../determinism/random.h"
#include "rig.h"

#include <p2d/field.h>
#include <p2d/snapshot.h>

enum { ROWS = 14, BOXES = ROWS * (ROWS + 1) / 2 - 1 };
#define VISIBLE 0.01 /* metres: left as it is, a box under 500 times its weight sinks by 34 mm */

/* Lanes are a quarter as stiff at half the rate of steps. */
static double load_for(const rig_t *rig) { return 1000 / fmax(1, pow(60 * rig->dt, 2)); }

/* Boxes of 1 kg, without the one at the top. */
static void pyramid(rig_t *rig) {
    for (int row = 0; row < ROWS - 1; row++)
        for (int i = 0; i < ROWS - row; i++) block(rig, i + (row - ROWS + 1) / 2.0, row + 0.5, 0.98, 1, 1);
}

/* Returns the load. */
static p2_body_id loaded_pyramid(rig_t *rig) {
    pyramid(rig);
    return block(rig, 0, ROWS - 0.5, 1, 1, load_for(rig));
}

static double deepest_contact(const rig_t *rig) { return deepest_among(rig, ROWS); }

static double force_on(const rig_t *rig, p2_body_id body) {
    double sum = 0;
    p2_contact_t contacts[MAX_RIG_CONTACTS];
    for (int i = list_contacts(rig, body, ROWS, contacts); i-- > 0;) sum += contacts[i].normal_force / rig->metre;
    return sum;
}

static void replace_gravity_by_a_field(const rig_t *rig, p2_body_id floor) {
    p2_shape_def_t sensor = p2_shape_def();
    sensor.flags = P2_SHAPE_SENSOR;
    p2_geometry_t everywhere = p2_box(100 * rig->metre, 100 * rig->metre);
    p2_shape_id zone;
    assert_ok(p2_shape_create(rig->world, floor, &sensor, &everywhere, &zone));
    p2_field_def_t field = p2_field_def();
    field.flags = P2_FIELD_REPLACES_GRAVITY, field.acceleration = p2_vec2(0, -GRAVITY / 2 * rig->metre);
    assert_ok(p2_shape_set_field(rig->world, zone, &field));
}

/* The inertia that the boxes are lent weighs nothing. */
static void it_does_not_sink_in(rig_t *rig, int in_field) {
    p2_body_id floor = ground(rig);
    loaded_pyramid(rig);
    if (in_field) replace_gravity_by_a_field(rig, floor);
    for (int i = 0; i < rig->body_count; i++) add_body_flags(rig->world, rig->bodies[i], P2_BODY_NO_SLEEP);
    run_for(rig, 10);
    assert_below(deepest_contact(rig), VISIBLE);
    assert_percent(force_on(rig, floor), (load_for(rig) + BOXES) * GRAVITY / (1 + in_field), 0.5);
    assert_below(top_speed(rig), 0.01);
}

/* A box that bore the load is taken out, and falls as any other. */
static void a_box_that_is_freed_has_its_own_mass(rig_t *rig, int variant) {
    (void)variant;
    ground(rig);
    loaded_pyramid(rig);
    run_for(rig, 5);
    p2_body_id box = rig->bodies[BOXES - 1];
    teleport(rig->world, box, 0, 100 * rig->metre);
    double before = velocity_of(rig, box).y;
    tick(rig);
    assert_percent(velocity_of(rig, box).y - before, -GRAVITY * rig->dt, 0.01);
}

/* In the step after, the pile has about the momentum that it was given; with lent mass it would have 12 times that. The
 * box's sudden softness shifts the load a little too. */
static void an_impulse_on_a_crushed_box_is_not_multiplied(rig_t *rig, int variant) {
    (void)variant;
    ground(rig);
    loaded_pyramid(rig);
    run_for(rig, 10);
    assert_ok(p2_body_apply_impulse(rig->world, rig->bodies[BOXES - 1], p2_vec2(3 * rig->metre, 0)));
    tick(rig);
    double momentum = 0;
    for (int i = 0; i < rig->body_count; i++)
        momentum += mass_of(rig->world, rig->bodies[i]).mass * velocity_of(rig, rig->bodies[i]).x;
    assert_below(momentum, 2 * 3);
}

/* The pyramid is on a sled, which is pulled with the total mass times 1 m/s^2 for 2 s. What is lent, under the load's
 * own mass, is given back by 0.25 m/s. */
static void a_loaded_pile_is_no_harder_to_pull(rig_t *rig, int variant) {
    (void)variant;
    double friction = rig->material.friction, sled_mass = 200;
    rig->material.friction = 0;
    block(rig, 0, -1.5, 100, 1, FIXED);
    rig->material.friction = friction;
    p2_body_id sled = block(rig, 0, -0.5, 20, 1, sled_mass);
    loaded_pyramid(rig);
    run_for(rig, 10);
    double mass = sled_mass + BOXES + load_for(rig), momentum = 0;
    push(rig, sled, mass, 0);
    run_for(rig, 2);
    for (int i = 0; i < rig->body_count; i++)
        momentum += mass_of(rig->world, rig->bodies[i]).mass * velocity_of(rig, rig->bodies[i]).x;
    assert_near(momentum, 2 * mass, 0.25 * load_for(rig));
}

/* How far the body ever rises above `height` in so many seconds. */
static double greatest_rise(rig_t *rig, p2_body_id body, double height, double seconds) {
    double rise = -INFINITY;
    for (int i = 0; i < seconds / rig->dt; i++) {
        tick(rig);
        rise = max_or_nan(rise, position_of(rig, body).y - height);
    }
    return rise;
}

/* It has no restitution, so once it has landed it never leaves the boxes. It falls 1.25 m, which takes 0.5 s. */
static void a_heavy_body_does_not_bounce_off(rig_t *rig, int variant) {
    const double shares[] = {0.05, 0.2, 0.008, 0.016};
    ground(rig);
    pyramid(rig);
    run_for(rig, 2);
    p2_body_id load = block(rig, 0, ROWS + 0.75, 1, 1, load_for(rig) * shares[variant]);
    run_for(rig, 0.55);
    assert_below(greatest_rise(rig, load, ROWS - 0.5, 2), VISIBLE);
}

/* Each step in which the pile is unloaded is set up twice, with every body that is solved beside it. */
static void a_landing_takes_no_gravity_from_a_field(rig_t *rig, int variant) {
    (void)variant;
    replace_gravity_by_a_field(rig, ground(rig));
    pyramid(rig);
    block(rig, 0, ROWS + 0.75, 1, 1, 100);
    p2_body_id bystander = block(rig, 20, 40, 1, 1, 1);
    run_for(rig, 2);
    assert_percent(velocity_of(rig, bystander).y, -GRAVITY / 2 * 2, 0.01);
}

/* It lies on so many boxes that its mass is split among them. */
static void a_heavy_slab_does_not_bounce_off(rig_t *rig, int variant) {
    enum { COLUMNS = 22, LAYERS = 7 };
    (void)variant;
    ground(rig);
    for (int row = 0; row < LAYERS; row++)
        for (int i = 0; i < COLUMNS; i++) block(rig, i + (row % 2 - COLUMNS) / 2.0, row + 0.5, 0.98, 1, 1);
    run_for(rig, 2);
    p2_body_id slab = block(rig, -0.5, LAYERS + 1.75, 20, 1, load_for(rig));
    run_for(rig, 0.55);
    assert_below(greatest_rise(rig, slab, LAYERS + 0.5, 2), VISIBLE);
}

/* Rigid boxes store no energy. The load goes while it sinks in, while the pile stiffens, or once that is asleep. */
static void the_boxes_do_not_hop_when_the_load_goes(rig_t *rig, int variant) {
    const double seconds[] = {0.3, 0.6, 0.9, 1.5, 10};
    ground(rig);
    p2_body_id load = loaded_pyramid(rig);
    run_for(rig, seconds[variant]);
    teleport(rig->world, load, 50 * rig->metre, 100 * rig->metre);
    assert_below(greatest_rise(rig, rig->bodies[BOXES - 1], ROWS - 1.5, 1), VISIBLE);
}

/* It squeezes each row by 1.5 cm, and holds still. */
static void the_boxes_do_not_hop_when_a_press_goes(rig_t *rig, int variant) {
    (void)variant;
    ground(rig);
    pyramid(rig);
    p2_body_id press = block(rig, 0, ROWS - 0.5, 4, 1, FIXED);
    EDIT_BODY(rig->world, press, edited.type = P2_BODY_KINEMATIC);
    assert_ok(p2_body_set_target(rig->world, press, in_units(rig, p2_point(0, ROWS - 0.7)), 0, 1));
    run_for(rig, 3);
    assert_ok(p2_body_destroy(rig->world, press));
    assert_below(greatest_rise(rig, rig->bodies[BOXES - 1], ROWS - 1.5, 1), VISIBLE);
}

/* A chip of 20 g lies beside the pyramid, and a block that leans on the pyramid begins right down over it, or on the
 * ground itself. */
static void a_squashed_chip_is_freed(rig_t *rig, int variant) {
    ground(rig);
    pyramid(rig);
    block(rig, ROWS / 2.0 + 1, 0.05, 0.3, 0.1, 0.02);
    block(rig, ROWS / 2.0 + 0.99, variant ? 0.5 : 0.505, 2, 1, load_for(rig) / 50);
    run_for(rig, 15);
    assert_below(deepest_contact(rig), VISIBLE);
}

/* A tray of 13 tiles has so many contacts with the ground that lanes would soften them all. A box and a load of 7
 * times its weight stand on it. */
static void a_body_of_many_contacts_is_firm_under_a_load(rig_t *rig, int variant) {
    (void)variant;
    no_sleep(rig->world);
    ground(rig);
    p2_body_id tray = block(rig, 0, 0.5, 0.25, 1, 0.25);
    for (int i = 1; i < 13; i++) {
        float x = 0.25f * (float)(i % 2 ? i + 1 : -i) / 2;
        p2_vec2_t corners[] = {{x - 0.125f, -0.5f}, {x + 0.125f, -0.5f}, {x + 0.125f, 0.5f}, {x - 0.125f, 0.5f}};
        add_shape(rig->world, tray, p2_polygon(corners, 4));
    }
    block(rig, 0, 1.5, 1, 1, 1);
    block(rig, 0, 2.1, 1, 0.2, 7);
    run_for(rig, 10);
    assert_below(deepest_among(rig, MAX_RIG_CONTACTS), 0.004);
}

static void add_sliver(rig_t *rig, random_t *random, double x, double y) {
    p2_body_def_t def = p2_body_def();
    def.type = P2_BODY_DYNAMIC, def.position = p2_point(x, y), def.angle = random_between(random, 0, 6);
    float half = random_between(random, 0.2f, 0.45f), apex = random_between(random, -half, half);
    p2_vec2_t corners[] = {{-half, 0}, {half, 0}, {apex, random_between(random, 0.03f, 0.15f)}};
    p2_body_id *body = &rig->bodies[rig->body_count++];
    assert_ok(p2_body_create(rig->world, &def, body));
    add_shape(rig->world, *body, p2_polygon(corners, 3));
}

static int heap_count(void) { return (int)seed_count("P2D_HEAPS", 30); }

/* Cars of 200 times a sliver's mass fall up to 40 m into a bin of slivers, and drive them into each other. An overlap
 * of the thinnest sliver's whole width is a tangle. The manual allows one heap in twenty, and which one is chance, so
 * the count over all seeds is held to twice that. */
static void slivers_seldom_stay_tangled(rig_t *rig, int seed) {
    static int tangled;
    random_t random = {(uint64_t)seed};
    ground(rig), block(rig, -5.5, 25, 2, 50, FIXED), block(rig, 5.5, 25, 2, 50, FIXED);
    for (int row = 0; row < 15; row++)
        for (int i = 0; i < 8; i++) add_sliver(rig, &random, 0.92 * i - 3.2, 0.6 + row);
    for (int i = 0; i < 6; i++) block(rig, random_between(&random, -1.5f, 1.5f), 18 + 4.4 * i, 4, 1.4, 5.6);
    run_for(rig, 20);
    tangled += !(deepest_among(rig, MAX_RIG_CONTACTS) < 0.03);
    assert_in_range(tangled, 0, 1 + heap_count() / 10);
}

/* No piece is 15 times as heavy as another, so there is no load. A blow may send the heap there for a step or two. */
static void a_heap_that_tumbles_seldom_needs_the_direct_solver(rig_t *rig, int seed) {
    enum { PIECES = 64, STEPS = 900, SEEDS = 20 };
    static int direct_steps;
    random_t random = {(uint64_t)seed};
    p2_body_id drum = add_body(rig->world, P2_BODY_KINEMATIC, 0, 0);
    const p2_vec2_t corners[] = {{-5, -5}, {5, -5}, {5, 5}, {-5, 5}};
    add_shape(rig->world, drum, p2_chain(corners, 4, P2_CHAIN_LOOP));
    assert_ok(p2_body_set_angular_velocity(rig->world, drum, 0.5f));
    for (int i = 0; i < PIECES; i++) {
        double x = i % 8 - 3.5, y = floor(i / 8.0) - 3.5, size = random_between(&random, 0.4f, 0.8f);
        if (i % 2) disc(rig, x, y, size / 2, size * size);
        else block(rig, x, y, size, size / 2, size * size / 2);
    }
    for (int i = 0; i < STEPS; i++) tick(rig), direct_steps += stats_of(rig->world).boosted_bodies > PIECES / 2;
    assert_in_range(direct_steps, 0, SEEDS * STEPS / 1000);
}

static void a_save_goes_on_with_the_same_bits(rig_t *rig, int has_load_gone) {
    ground(rig);
    p2_body_id load = loaded_pyramid(rig);
    run_for(rig, has_load_gone ? 0.3 : 1.5);
    if (has_load_gone) teleport(rig->world, load, 50, 100);
    size_t size;
    assert_ok(p2_world_save(rig->world, NULL, 0, &size));
    void *bytes = test_malloc(size);
    assert_ok(p2_world_save(rig->world, bytes, size, &size));
    run_for(rig, 0.5);
    uint64_t expected = p2_world_hash(rig->world);
    assert_ok(p2_world_load(rig->world, bytes, size));
    test_free(bytes);
    run_for(rig, 0.5);
    assert_int_equal(p2_world_hash(rig->world), expected);
}

int main(void) {
    const rig_test_t tests[] = {
        RIG_TEST(it_does_not_sink_in, 2, EVERY_SETTING),
        RIG_TEST(a_box_that_is_freed_has_its_own_mass, 1, STANDARD | IN_PIXELS),
        RIG_TEST(an_impulse_on_a_crushed_box_is_not_multiplied, 1, STANDARD | IN_PIXELS),
        RIG_TEST(a_loaded_pile_is_no_harder_to_pull, 1, STANDARD | IN_PIXELS),
        RIG_TEST(a_heavy_body_does_not_bounce_off, 2, EVERY_SETTING),
        RIG_TEST(a_heavy_body_does_not_bounce_off, 4, STANDARD | IN_PIXELS),
        RIG_TEST(a_landing_takes_no_gravity_from_a_field, 1, STANDARD | IN_PIXELS | WITH_VERLET),
        RIG_TEST(a_heavy_slab_does_not_bounce_off, 1, EVERY_SETTING),
        RIG_TEST(the_boxes_do_not_hop_when_the_load_goes, 5, EVERY_SETTING),
        RIG_TEST(the_boxes_do_not_hop_when_a_press_goes, 1, STANDARD | IN_PIXELS | WITH_VERLET | BY_FRAMES),
        RIG_TEST(a_squashed_chip_is_freed, 2, STANDARD | IN_PIXELS),
        RIG_TEST(a_body_of_many_contacts_is_firm_under_a_load, 1, STANDARD | WITH_VERLET | BY_FRAMES),
        RIG_TEST(slivers_seldom_stay_tangled, heap_count(), STANDARD),
        RIG_TEST(a_heap_that_tumbles_seldom_needs_the_direct_solver, 20, STANDARD),
        RIG_TEST(a_save_goes_on_with_the_same_bits, 2, STANDARD),
    };
    return run_rig_tests(tests, COUNT_OF(tests));
}
