/* The short ways that edits take give what the long ones would. */
#include "random_geometry.h"
#include "scene.h"

#include <fenv.h>
#include <stdlib.h>

enum { DISCS = 200 };

typedef struct ship_t {
    p2_body_id body;
    p2_shape_id shapes[DISCS]; /* Null where there is none. */
    p2_vec2_t centers[DISCS];
    double masses[DISCS];
    random_t random;
} ship_t;

/* Adds or removes a disc of radius 1. Densities vary a thousandfold. */
static void toggle_disc(p2_world_t *world, ship_t *ship, int i) {
    if (ship->shapes[i].bits) {
        assert_ok(p2_shape_destroy(world, ship->shapes[i]));
        ship->shapes[i].bits = 0, ship->masses[i] = 0;
        return;
    }
    p2_shape_def_t def = p2_shape_def();
    def.density = random_below(&ship->random, 20) ? 1 : 1000;
    ship->centers[i] = random_vec2(&ship->random, 30), ship->masses[i] = PI * def.density;
    p2_geometry_t disc = p2_circle(ship->centers[i], 1);
    assert_ok(p2_shape_create(world, ship->body, &def, &disc, &ship->shapes[i]));
}

static void check_mass(const p2_world_t *world, const ship_t *ship) {
    double mass = 0, x = 0, y = 0, inertia = 0;
    for (int i = 0; i < DISCS; i++) {
        p2_vec2_t c = ship->centers[i];
        double m = ship->masses[i];
        mass += m, x += m * c.x, y += m * c.y, inertia += m * (0.5 + (double)c.x * c.x + (double)c.y * c.y);
    }
    p2_mass_t actual = mass_of(world, ship->body);
    assert_percent(actual.mass, mass, 1e-3);
    assert_vec(actual.center, x / mass, y / mass, 1e-4);
    assert_percent(actual.inertia, inertia - (x * x + y * y) / mass, 1e-2);
}

static ship_t build_ship(p2_world_t *world) {
    ship_t ship = {.body = add_body(world, P2_BODY_DYNAMIC, 0, 0), .random = {1}};
    for (int i = 0; i < DISCS; i++) toggle_disc(world, &ship, i);
    return ship;
}

static void mass_follows_each_shape_in_and_out(p2_world_t *world) {
    ship_t ship = build_ship(world);
    for (int i = 0; i < 2000; i++)
        toggle_disc(world, &ship, random_below(&ship.random, DISCS)), check_mass(world, &ship);
    if (!ship.shapes[0].bits) toggle_disc(world, &ship, 0);
    for (int i = 1; i < DISCS; i++)
        if (ship.shapes[i].bits) toggle_disc(world, &ship, i), check_mass(world, &ship);
}

/* With no area, it counts as a rod as long as it is wide: m r^2 / 3. */
static void a_chain_that_shrinks_loses_its_inertia(p2_world_t *world) {
    enum { LINKS = 40 };
    p2_vec2_t points[LINKS];
    p2_body_id body = add_body(world, P2_BODY_DYNAMIC, 0, 0);
    for (int radius = 20; radius > 0; radius -= 19) {
        for (int i = 0; i < LINKS; i++)
            points[i] = p2_rotate(p2_rot(2 * P2_PI * (float)i / LINKS), p2_vec2((float)radius, 0));
        if (radius == 20) add_shape(world, body, p2_chain(points, LINKS, 0));
        else reshape(world, body, p2_chain(points, LINKS, 0));
        assert_percent(mass_of(world, body).inertia, radius * radius / 3.0, 0.1);
    }
}

static void save_into(p2_world_t *to, const p2_world_t *from) {
    size_t size = 0;
    p2_world_save(from, NULL, 0, &size);
    void *bytes = malloc(size);
    assert_ok(p2_world_save(from, bytes, size, &size));
    assert_ok(p2_world_load(to, bytes, size));
    free(bytes);
}

static void a_copy_or_save_goes_on_summing_alike(p2_world_t *world, int by_save) {
    ship_t ship = build_ship(world);
    for (int i = 0; i < 30; i++) toggle_disc(world, &ship, i);
    p2_world_t *other = open_world();
    if (by_save) save_into(other, world);
    else assert_ok(p2_world_copy(other, world));
    ship_t twin = ship;
    for (int i = 0; i < DISCS / 2; i++) {
        toggle_disc(world, &ship, i), toggle_disc(other, &twin, i);
        step(world, 1), step(other, 1);
        assert_int_equal(p2_world_hash(other), p2_world_hash(world));
    }
    close_world(other);
}

static void push_about(p2_world_t *world, p2_body_id body, int rounding) {
    static const p2_vec2_t pushes[] = {{0.1f, 0}, {1.0f / 3, -7}, {0, 0}, {1e-41f, 0}, {-0.7f, 1e-3f}, {900, 900}};
    for (int i = 0; i < COUNT_OF(pushes); i++) {
        fesetround(rounding);
        p2_status_t status = p2_body_set_velocity(world, body, pushes[i]);
        for (int j = 0; j <= i && status == P2_OK; j++) status = p2_body_apply_force(world, body, pushes[j]);
        fesetround(FE_TONEAREST);
        assert_ok(status);
        step(world, 1);
    }
}

/* Under another rounding mode the calls take their long way. */
static void simple_calls_give_the_same_bits_either_way(p2_world_t *world, int variant) {
    static const uint32_t flags[] = {0, P2_BODY_LOCK_X, P2_BODY_LOCK_ROTATION};
    p2_world_t *other = open_world();
    p2_body_id body = add_crate(world, 0, 0);
    add_body_flags(world, body, flags[variant]);
    assert_ok(p2_world_copy(other, world));
    push_about(world, body, FE_TONEAREST), push_about(other, body, FE_UPWARD);
    assert_int_equal(p2_world_hash(other), p2_world_hash(world));
    close_world(other);
}

static void memory_goes_back_after_a_spike(p2_world_t *world) {
    enum { BALLS = 300 };
    p2_body_id balls[BALLS];
    add_ground(world);
    for (int i = 0; i < BALLS; i++) balls[i] = add_ball(world, 0, 3, 0.3);
    step(world, 1);
    double peak = (double)stats_of(world).bytes;
    for (int i = 0; i < BALLS; i++) assert_ok(p2_body_destroy(world, balls[i]));
    step(world, 600);
    /* What stays is in proportion to the 300 bodies, not to their 45,000 pairs. */
    assert_below((double)stats_of(world).bytes, peak / 10);
}

enum { LINKS = 3000 };

/* A row of jointed crates, clear of all else. */
static void add_links(p2_world_t *world, p2_body_id *links, p2_joint_id *joints) {
    for (int i = 0; i < LINKS; i++) {
        links[i] = add_crate(world, 2 * i, 100);
        joints[i] = add_joint(world, joint_between(world, P2_JOINT_DISTANCE, (p2_body_id){0}, links[i],
                                                   p2_point(2 * i, 102), p2_point(2 * i, 100)));
    }
}

/* The other world still has all its room when it takes a copy, or a save, of the one that gave room back. */
static void room_for_objects_goes_back_and_ids_stay_stale(p2_world_t *world, int by_save) {
    static p2_body_id old[LINKS], links[LINKS], twins[LINKS];
    static p2_joint_id old_joints[LINKS], joints[LINKS];
    add_ground(world), add_crate(world, 0, 0.5);
    step(world, 1);
    double before = (double)stats_of(world).bytes;
    add_links(world, old, old_joints);
    double spike = (double)stats_of(world).bytes - before;
    for (int i = 0; i < LINKS; i++) assert_ok(p2_body_destroy(world, old[i]));
    p2_world_t *other = open_world();
    assert_ok(p2_world_copy(other, world));
    step(world, 300);
    assert_below((double)stats_of(world).bytes - before, spike / 10);
    if (by_save) save_into(other, world);
    else assert_ok(p2_world_copy(other, world));
    add_links(other, twins, joints), add_links(world, links, joints);
    for (int i = 0; i < LINKS; i++) {
        assert_false(p2_body_is_valid(world, old[i]) || p2_joint_is_valid(world, old_joints[i]));
        assert_int_equal(links[i].bits, twins[i].bits);
    }
    step(world, 2), step(other, 2);
    assert_int_equal(p2_world_hash(other), p2_world_hash(world));
    close_world(other);
}

/* A character with a mass has joints of its own in each step, and a crate that is made last holds on to its room. */
static void what_outlives_a_spike_allocates_nothing(p2_world_t *world) {
    static p2_body_id links[LINKS];
    static p2_joint_id joints[LINKS];
    add_ground(world);
    p2_body_id hero = add_circle(world, P2_BODY_KINEMATIC, 0, 0.51, 0.5);
    p2_character_def_t def = p2_character_def();
    def.mass = 70;
    assert_ok(p2_character_set_def(world, hero, &def));
    add_links(world, links, joints);
    add_crate(world, 9, 0.5);
    for (int i = 0; i < LINKS; i++) assert_ok(p2_body_destroy(world, links[i]));
    step(world, 800);
    uint64_t allocations = stats_of(world).allocations;
    step(world, 800);
    assert_int_equal(stats_of(world).allocations, allocations);
}

/* The snapshot has static pages that the world has since given back. */
static void a_world_rolls_back_to_before_it_gave_room_back(p2_world_t *world) {
    static p2_body_id blocks[LINKS];
    add_ground(world);
    for (int i = 0; i < LINKS; i++) blocks[i] = add_box(world, P2_BODY_STATIC, 2 * i, 10, 1, 1);
    step(world, 1);
    p2_world_t *snapshot = open_world();
    assert_ok(p2_world_copy(snapshot, world));
    for (int i = 0; i < LINKS; i++) assert_ok(p2_body_destroy(world, blocks[i]));
    step(world, 300);
    assert_ok(p2_world_copy(world, snapshot));
    assert_int_equal(p2_world_hash(world), p2_world_hash(snapshot));
    for (int i = 0; i < LINKS; i += 2) assert_ok(p2_body_destroy(world, blocks[i]));
    assert_ok(p2_world_validate(world));
    close_world(snapshot);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(mass_follows_each_shape_in_and_out),
        WORLD_TEST(a_chain_that_shrinks_loses_its_inertia),
        VARIANT_TEST(a_copy_or_save_goes_on_summing_alike, 2),
        VARIANT_TEST(simple_calls_give_the_same_bits_either_way, 3),
        WORLD_TEST(memory_goes_back_after_a_spike),
        VARIANT_TEST(room_for_objects_goes_back_and_ids_stay_stale, 2),
        WORLD_TEST(what_outlives_a_spike_allocates_nothing),
        WORLD_TEST(a_world_rolls_back_to_before_it_gave_room_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
