/* A shape that passes a corner is left alone, and one that clips it bounces off the true normal, whatever holds the
 * corner and wherever in a step they meet. */
#include "props.h"

typedef enum { STATIC, FREE, ON_SLIDER, ON_HINGE, WELDED } mount_t;

/* Its top is at y = 0. It is a disc, or a post with a corner at the origin. */
static void add_target(rig_t *rig, mount_t mount, bool is_disc) {
    double mass = mount == STATIC ? FIXED : 5;
    p2_point_t center = p2_point(is_disc ? 0 : 0.15, -0.5);
    p2_body_id target = is_disc ? disc(rig, 0, -0.5, 0.5, mass) : block(rig, center.x, -0.5, 0.3, 1, mass);
    p2_joint_type_t type = mount == ON_SLIDER ? P2_JOINT_PRISMATIC
                           : mount == WELDED  ? P2_JOINT_WELD
                                              : P2_JOINT_REVOLUTE;
    if (mount >= ON_SLIDER) add_joint(rig->world, joint_def(rig, type, NO_BODY, target, center, center));
}

/* In the last two takes of four, the plane from the ball to the corner is reached just as the first step ends:
 * (d - r) d = travel x, with d^2 = x^2 + y^2. */
static double start_of(const rig_t *rig, take_t take, double radius, double y, double speed) {
    double travel = speed * rig->dt, x = travel + radius;
    if (!take.is_reversed) return -(1.2 + take.phase * travel);
    for (int i = 0; i < 50; i++) x = (travel * x + radius * hypot(x, y) - y * y) / x;
    return -x;
}

static void a_near_miss_changes_nothing(rig_t *rig, int variant) {
    static const double speeds[] = {2, 10, 17, 100};
    take_t take = take_of(variant);
    mount_t mount = (mount_t)choose(&take, 4);
    double speed = speeds[choose(&take, 4)], radius = choose(&take, 2) ? 0.25 : 0.05, y = radius + 0.001;
    bool is_box = choose(&take, 2), is_disc = choose(&take, 2);
    in_smooth_space(rig, 0.8);
    add_target(rig, mount, is_disc);
    double x = is_box ? -radius - (3 + take.is_reversed + take.phase * take.is_bullet) * speed * rig->dt - 0.5 * is_disc
                      : start_of(rig, take, radius, y, speed);
    p2_body_id shot = is_box ? block(rig, x, y, 2 * radius, 2 * radius, 1) : disc(rig, x, y, radius, 1);
    set_velocity(rig, shot, speed, 0);
    run_for(rig, (1 - x) / speed + rig->dt);
    assert_point(velocity_of(rig, shot), speed, 0, 1e-4 * speed);
}

/* The centres are R apart at the impact and R - depth apart across the path, which gives the normal. A time of impact
 * is good to 0.5 mm along that normal, which is 0.5 mm / sin a along the path, for an angle a from the vertical. A
 * manifold may also slide by 2% of the ball's width. Each turns the normal by its length over R. */
static void a_graze_bounces_off_the_true_normal(rig_t *rig, int variant) {
    static const double speeds[] = {10, 17, 40, 100};
    take_t take = take_of(variant);
    double speed = speeds[choose(&take, 4)], radius = choose(&take, 2) ? 0.25 : 0.05, depth = 0.002, e = 0.8;
    bool is_disc = choose(&take, 2);
    in_smooth_space(rig, e);
    EDIT_WORLD(rig->world, edited.bounce_threshold = 0.1f);
    add_target(rig, take.is_reversed ? WELDED : STATIC, is_disc);
    double x = -1.2 - take.phase * speed * rig->dt;
    p2_body_id ball = disc(rig, x, radius - depth, radius, 1);
    shoot(rig, ball, take, speed, 0);
    run_for(rig, (1 - x) / speed + rig->dt);
    double apart = radius + 0.5 * is_disc, a = acos(1 - depth / apart), change = (1 + e) * speed * sin(a);
    assert_point(velocity_of(rig, ball), speed - change * sin(a), change * cos(a),
                 (1 + e) * speed * fmax(0.0005 / sin(a), 0.04 * radius) / apart);
}

/* A square drifts past the corner of a slab, nearer than its own corners reach, and turns by 1 to 3 rad in a step. */
static void a_spinning_square_does_not_sink_into_a_corner(rig_t *rig, int variant) {
    in_smooth_space(rig, 1);
    p2_body_id paddle = block(rig, 0, 0, 2, 0.3, variant % 2 ? 50 : FIXED);
    p2_body_id square = block(rig, 1.1, 0.5 + 0.007 * variant, 0.24, 0.24, 0.1);
    set_velocity(rig, square, 0, -3), set_spin(rig, square, 60 + 10 * variant);
    p2_geometry_t slab = p2_box((float)(2 * rig->metre), (float)(0.3 * rig->metre)),
                  own = p2_box((float)(0.24 * rig->metre), (float)(0.24 * rig->metre));
    for (int i = steps_in(rig, 0.2); i > 0; i--) {
        tick(rig);
        p2_manifold_t manifold;
        assert_ok(p2_collide(&slab, p2_body_transform(rig->world, paddle), &own, p2_body_transform(rig->world, square),
                             &manifold, sizeof manifold));
        assert_below(manifold.penetration / rig->metre, MAX_SINKING);
    }
}

int main(void) {
    const rig_test_t tests[] = {
        RIG_TEST(a_near_miss_changes_nothing, TAKES * 128, FEW_SETTINGS),
        RIG_TEST(a_graze_bounces_off_the_true_normal, TAKES * 16, FEW_SETTINGS),
        RIG_TEST(a_spinning_square_does_not_sink_into_a_corner, 12, STANDARD | IN_PIXELS),
    };
    return run_rig_tests(tests, COUNT_OF(tests));
}
