/* Structures that are thrown hard pass between the time-of-impact loop and the two solvers. None may gain energy on the
 * way, or hang in the air. */
#include "random_geometry.h"
#include "rig.h"

enum { MAX_SIDE = 10 };
#define PITCH 0.25
#define MAX_GAIN 1.02

/* Its lower left knot is at (x, 0). */
static void add_net(rig_t *rig, int side, double x, double speed) {
    p2_body_id knots[MAX_SIDE * MAX_SIDE];
    for (int i = 0; i < side * side; i++) {
        int row = i / side, column = i % side;
        p2_point_t at = {x + column * PITCH, row * PITCH};
        knots[i] = disc(rig, at.x, at.y, 0.075, 0.5);
        set_velocity(rig, knots[i], speed, 0);
        if (column) hinge(rig, knots[i - 1], knots[i], p2_point(at.x - PITCH / 2, at.y));
        if (row) hinge(rig, knots[i - side], knots[i], p2_point(at.x, at.y - PITCH / 2));
    }
}

/* One of 8 x 8 is just dense enough that its contacts decide whether it can be factored. The wall's friction may take
 * all of its fall so far, so it drops by at least g t^2 / 2 = 1.25 m in the last half second. */
static void a_net_drops_from_a_wall(rig_t *rig, int variant) {
    static const double speeds[] = {10, 30, 90, 135};
    block(rig, 10.5, 0, 1, 60, FIXED);
    add_net(rig, 8 + variant % 3, 0, speeds[variant / 3]);
    double energy = total_energy(rig);
    assert_below(peak_over(rig, 1.5, total_energy), MAX_GAIN * energy);
    double height = 0;
    for (int i = 0; i < rig->body_count; i++) height += position_of(rig, rig->bodies[i]).y / rig->body_count;
    assert_below(height, (7 + variant % 3) * PITCH / 2 - GRAVITY / 8);
}

/* The net has a tenth of the stone's mass at most, so the stone keeps 9/10 of its speed. */
static void a_heavy_stone_carries_a_net_along(rig_t *rig, int variant) {
    no_gravity(rig->world);
    add_net(rig, 8 + variant % 3, 2, 0);
    p2_body_id stone = disc(rig, 0, 0.9 + 0.03 * variant, 0.4, 500);
    set_velocity(rig, stone, 60, 0);
    run_for(rig, 0.5);
    assert_between(position_of(rig, stone).x, 0.9 * 30 - 60 * rig->dt, 30);
}

/* Chain shot in a wall of loose blocks is a patch in a pile. */
static void chain_shot_gains_no_energy_in_a_wall(rig_t *rig, int variant) {
    enum { LINKS = 26 };
    ground(rig);
    for (int i = 0; i < 28; i++) {
        int row = i / 4;
        block(rig, 10 + i % 4 + 0.25 * (row % 2), 0.3 + 0.6 * row, 1, 0.6, 60);
    }
    double phase = fmod(0.618034 * variant, 1), angle = PI * fmod(7 * phase, 1), mass = 4 + 60 * fmod(13 * phase, 1);
    p2_point_t at = {0, 1 + 2 * phase}, step = {0.2 * cos(angle), 0.2 * sin(angle)};
    int first = rig->body_count;
    p2_body_id last = disc(rig, at.x, at.y, 0.15, mass);
    for (int i = 0; i <= LINKS; i++) {
        p2_point_t next = {at.x + step.x, at.y + step.y};
        p2_body_id link = i < LINKS ? bar(rig, at, next, 0.03, 1.5) : disc(rig, at.x, at.y, 0.15, mass);
        hinge(rig, last, link, at);
        last = link, at = next;
    }
    for (int i = first; i < rig->body_count; i++) set_velocity(rig, rig->bodies[i], 130, -5);
    double energy = total_energy(rig);
    assert_below(peak_over(rig, 0.3, total_energy), MAX_GAIN * energy);
}

/* Seen from above. Two cars meet obliquely at up to 30 m/s each, and nothing has restitution. */
static void cars_with_trailers_crash_dead(rig_t *rig, int seed) {
    random_t random = {(uint64_t)seed};
    no_gravity(rig->world);
    for (int i = 0; i < 2; i++) {
        double x = 10 * i, y = 3 * i, sign = 1 - 2 * i;
        p2_body_id car = block(rig, x, y, 4, 1.8, 1100),
                   trailer = block(rig, x - 4.4, y, 3, 1.6, random_between(&random, 100, 800));
        hinge(rig, car, trailer, p2_point(x - 2.3, y));
        double forward = sign * random_between(&random, 15, 27), sideways = sign * random_between(&random, 7, 14);
        set_velocity(rig, car, forward, sideways), set_velocity(rig, trailer, forward, sideways);
    }
    for (int i = 0; i < 40; i++) {
        double before = total_energy(rig);
        tick(rig);
        assert_below(total_energy(rig), MAX_GAIN * before);
        assert_below(widest_gap(rig), 0.03);
    }
}

/* Hinged limbs 10 cm thick fly off a lip, past which the ground falls steeply. None can be in it by more than that. */
static void limbs_that_leave_a_lip_have_no_contact_past_their_ends(rig_t *rig, int seed) {
    p2_world_t *world = rig->world;
    enum { LIMBS = 8, MAX_CONTACTS = 16 };
    random_t random = {(uint64_t)seed};
    const p2_vec2_t ramp[] = {{-10, -4.4f}, {0, 0}, {1.5f, -2.2f}};
    add_shape(world, add_body(world, P2_BODY_STATIC, 0, 0), p2_chain(ramp, 3, P2_CHAIN_ONE_SIDED));
    double speed = random_between(&random, 10, 25);
    p2_point_t pin = {-4.5, -1.7};
    p2_body_id limbs[LIMBS];
    for (int i = 0; i < LIMBS; i++) {
        p2_vec2_t limb = p2_rotate(p2_rot(random_between(&random, -0.1f, 0.5f) + (i % 2 ? 0 : 0.8f)), p2_vec2(0.4f, 0));
        limbs[i] = add_body(world, P2_BODY_DYNAMIC, pin.x, pin.y);
        add_shape(world, limbs[i], p2_capsule(p2_scale(limb, 0.05f), p2_scale(limb, 0.95f), 0.05f));
        launch(world, limbs[i], speed, 0.44 * speed - 2);
        if (i) add_joint(world, joint_at_body(world, P2_JOINT_REVOLUTE, limbs[i - 1], limbs[i]));
        pin = p2_point_add(pin, limb);
    }
    for (int i = 0; i < 40 * LIMBS; i++) {
        if (i % LIMBS == 0) step(world, 1);
        p2_contact_t contacts[MAX_CONTACTS];
        int32_t count;
        assert_ok(p2_body_contacts(world, limbs[i % LIMBS], contacts, sizeof *contacts, MAX_CONTACTS, &count));
        assert_in_range(count, 0, MAX_CONTACTS);
        while (count--) assert_below(contacts[count].penetration, 0.1);
    }
}

int main(void) {
    const rig_test_t tests[] = {
        RIG_TEST(a_net_drops_from_a_wall, 12, STANDARD | IN_PIXELS),
        RIG_TEST(a_heavy_stone_carries_a_net_along, 6, STANDARD | IN_PIXELS),
        RIG_TEST(chain_shot_gains_no_energy_in_a_wall, 100, STANDARD),
        RIG_TEST(cars_with_trailers_crash_dead, 100, STANDARD),
        RIG_TEST(limbs_that_leave_a_lip_have_no_contact_past_their_ends, 100, STANDARD),
    };
    return run_rig_tests(tests, COUNT_OF(tests));
}
