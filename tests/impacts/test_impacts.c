/* Every impact in a step obeys mechanics, as the first does. Speeds are held to 1% of the speed of approach. */
#include "props.h"

#define SPEED 90.0

/* A ball of 1 kg and 5 cm goes up to a smooth elastic ceiling, and comes back to y = 0, within 0.8 of a step. It
 * cannot reach the ceiling again in that step. */
static p2_body_id rebounding_ball(rig_t *rig, take_t take) {
    double travel = SPEED * rig->dt, gap = 0.55 * travel;
    p2_shape_def_t material = rig->material;
    in_smooth_space(rig, 1);
    rig->material.surface_speed = 0;
    block(rig, 0, gap + 0.6, 20, 1, FIXED);
    rig->material.friction = 1, rig->material.restitution = 0;
    p2_body_id ball = disc(rig, 0, 0.05 + gap - (0.02 + 0.2 * take.phase) * travel, 0.05, 1);
    shoot(rig, ball, take, 0, SPEED);
    rig->material = material;
    return ball;
}

/* Friction gives at most mu (1 + e) v. Slipping ends at the belt's speed, or at a third of it for a disc that may
 * turn. */
static void a_belt_drags_a_ball_at_its_second_impact(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    double restitution = 0.5 * choose(&take, 3), mu = choose(&take, 2) ? 0.8 : 0.05, belt = take.is_reversed ? -30 : 30;
    bool may_turn = take.kind;
    p2_body_id ball = rebounding_ball(rig, take);
    if (!may_turn) add_body_flags(rig->world, ball, P2_BODY_LOCK_ROTATION);
    rig->material.friction = mu * mu; /* mixed with the ball's 1 by the geometric mean */
    rig->material.restitution = restitution, rig->material.surface_speed = belt * rig->metre;
    ground(rig);
    tick(rig);
    double drag = copysign(fmin(fabs(belt) / (may_turn ? 3 : 1), mu * (1 + restitution) * SPEED), belt);
    assert_percent(velocity_of(rig, ball).x, drag, 1);
    assert_near(velocity_of(rig, ball).y, restitution * SPEED, 0.01 * SPEED);
    assert_percent(spin_of(rig, ball) * 0.05, may_turn ? 2 * drag : 0, 1);
}

/* With one way to move, it is reversed whatever the slope. A lock and a slider joint are alike in that. */
static void a_guided_ball_returns_from_a_slope_at_its_second_impact(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    double restitution = 0.5 * choose(&take, 3), slope = (take.is_reversed ? -40 : 20) * DEGREE;
    p2_body_id ball = rebounding_ball(rig, take);
    p2_joint_def_t guide = joint_at_body(rig->world, P2_JOINT_PRISMATIC, NO_BODY, ball);
    guide.axis = p2_vec2(0, 1);
    if (take.kind) add_joint(rig->world, guide);
    else add_body_flags(rig->world, ball, P2_BODY_LOCK_X);
    in_smooth_space(rig, restitution);
    set_angle(rig, block(rig, 0, 0.05 - 0.06 / cos(slope), 0.3, 0.02, FIXED), slope);
    tick(rig);
    assert_point(velocity_of(rig, ball), 0, restitution * SPEED, 0.01 * SPEED);
    assert_near(position_of(rig, ball).x, 0, take.kind ? MAX_SINKING : 0);
}

/* The normal is 30 degrees off x, and the peg moves only along y: J = (1 + e) v cos 30 / (1 / m + sin^2 30 / M). */
static void a_locked_axis_holds_against_a_glancing_shot(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    double restitution = 0.5 * (1 + choose(&take, 2)), mass = take.kind ? 2 : 0.1;
    in_smooth_space(rig, restitution);
    p2_body_id peg = disc(rig, 0, 0, 0.15, 1), shot = disc(rig, -0.3 - take.phase * SPEED * rig->dt, -0.1, 0.05, mass);
    add_body_flags(rig->world, peg, P2_BODY_LOCK_X | (take.is_reversed ? P2_BODY_BULLET : 0));
    shoot(rig, shot, take, SPEED, 0);
    run_for(rig, 0.1);
    double impulse = (1 + restitution) * SPEED * cos(30 * DEGREE) / (1 / mass + 0.25);
    assert_near(position_of(rig, peg).x, 0, 0);
    assert_point(velocity_of(rig, peg), 0, impulse / 2, 0.01 * SPEED);
}

/* A door of 30 kg, struck at d from its hinge: J = (1 + e) v / (1 / m + d^2 / I), and it turns at J d / I. */
static void a_hinge_counts_at_the_second_impact(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    double restitution = 0.5 * (1 + choose(&take, 2)), arm = 0.4 + 0.7 * take.kind;
    p2_body_id ball = rebounding_ball(rig, take);
    in_smooth_space(rig, restitution);
    p2_body_id door = block(rig, 1 - arm, -0.05, 2, 0.1, 30);
    hinge(rig, NO_BODY, door, p2_point(-arm, -0.05));
    tick(rig);
    double inertia = 30 * (1 + 4.01 / 12), impulse = (1 + restitution) * SPEED / (1 + arm * arm / inertia);
    assert_point(velocity_of(rig, ball), 0, impulse - SPEED, 0.01 * SPEED);
    assert_percent(spin_of(rig, door), -impulse * arm / inertia, 1);
    assert_below(widest_gap(rig), MAX_SINKING);
}

/* A dead blow of m v on a welded plate, whose weld is rated for twice, half or a hundredth of that. A weld that breaks
 * has taken no more than its rating, and the two bodies share the rest. */
static void a_weld_breaks_if_a_fast_blow_is_over_its_rating(rig_t *rig, int variant) {
    static const double ratings[] = {2, 0.5, 0.01};
    take_t take = take_of(variant);
    double rating = ratings[take.kind] * SPEED;
    in_smooth_space(rig, 0);
    p2_body_id ball = take.is_reversed ? rebounding_ball(rig, take)
                                       : disc(rig, 0, 0.06 + 0.8 * take.phase * SPEED * rig->dt, 0.05, 1);
    if (!take.is_reversed) shoot(rig, ball, take, 0, -SPEED);
    p2_body_id plate = block(rig, 0, -0.05, 1, 0.1, 2);
    p2_joint_def_t def = joint_at_body(rig->world, P2_JOINT_WELD, NO_BODY, plate);
    def.break_force = rating / P2_BREAK_TIME * rig->metre;
    p2_joint_id weld = add_joint(rig->world, def);
    int breaks = 0;
    for (int i = 0; i < 4; i++) tick(rig), breaks += count_events(rig->world, P2_EVENT_JOINT_BROKEN, NULL);
    assert_int_equal(breaks, rating < SPEED);
    assert_int_equal(!!(state_of(rig->world, weld).flags & P2_JOINT_BROKEN), breaks);
    assert_between(-total_momentum(rig).y, (breaks ? SPEED - rating : 0) - 0.01 * SPEED, (breaks + 0.01) * SPEED);
    assert_above(position_of(rig, ball).y, position_of(rig, plate).y);
}

/* A shot strikes off centre, and what it spins may strike it again. */
static void a_shot_and_its_target_keep_their_momenta(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    missile_t kind = choose(&take, MISSILE_KINDS);
    double speed = take.kind ? 250 : 30;
    in_smooth_space(rig, 0.5 * (variant % 3));
    rig->material.friction = take.is_reversed ? 0.6f : 0;
    p2_body_id target = block(rig, 0, 0, 0.1, 3, 2);
    shoot(rig, missile(rig, kind, -1.1 - take.phase * speed * rig->dt, 1, variant), take, speed, 0);
    double angular = total_angular_momentum(rig), energy = total_energy(rig);
    assert_below(peak_over(rig, 0.2, total_energy), (1 + MAX_ENERGY_GAIN) * energy);
    assert_above(speed_of(rig, target), 0.01 * speed);
    assert_point(total_momentum(rig), speed, 0, 1e-4 * speed);
    assert_percent(total_angular_momentum(rig), angular, 1);
}

/* The axle, at the origin, has no moment about itself. */
static void a_ball_and_a_light_vane_keep_their_angular_momentum(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    in_smooth_space(rig, 0.5 * choose(&take, 3));
    double speed = take.kind ? 8 : 3, height = take.is_reversed ? 0.025 : 0.035;
    p2_body_id vane = block(rig, 0, 0, 0.004, 0.08, 0.01);
    hinge(rig, NO_BODY, vane, ORIGIN);
    shoot(rig, disc(rig, -0.03 - take.phase * speed * rig->dt, height, 0.0135, 0.08), take, speed, 0);
    double energy = total_energy(rig);
    assert_below(peak_over(rig, 0.2, total_energy), (1 + MAX_ENERGY_GAIN) * energy);
    assert_above(fabsf(p2_body_angle(rig->world, vane)), 0.1);
    assert_percent(total_angular_momentum(rig), -0.08 * speed * height, 1);
}

/* The energy is counted from the floor, 2 m under the origin. */
static void elastic_bodies_in_a_pen_gain_no_energy(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    double speed = take.kind ? 25 : 4, floor_energy = -16 * GRAVITY * 2;
    rig->material.friction = 0, rig->material.restitution = 1;
    pen(rig, 4, 4);
    for (int i = 0; i < 16; i++) {
        double x = 0.8 * (i & 3) - 1.2, y = 0.8 * (i >> 2) - 1.2, heading = i + take.phase;
        p2_body_id body = take.is_reversed && i % 2 ? disc(rig, x, y, 0.1, 1) : block(rig, x, y, 0.35, 0.15, 1);
        shoot(rig, body, take, speed * cos(heading), speed * sin(heading));
    }
    double energy = total_energy(rig) - floor_energy;
    assert_below(peak_over(rig, 4, total_energy) - floor_energy, (1 + MAX_ENERGY_GAIN) * energy);
}

#define POOL_RADIUS 0.028575

/* Rows of touching balls, each one longer than the last, and a cue ball that is shot along their axis. */
static p2_body_id break_rack(rig_t *rig, take_t take, int first_row, int last_row, double speed) {
    in_smooth_space(rig, 1);
    for (int row = first_row; row <= last_row; row++)
        for (int i = 0; i < row; i++) {
            double across = (2 * i - row + 1) * (take.is_reversed ? -POOL_RADIUS : POOL_RADIUS);
            disc(rig, (row - first_row) * sqrt(3) * POOL_RADIUS, across, POOL_RADIUS, 0.17);
        }
    p2_body_id cue = disc(rig, -0.1 - take.phase * speed * rig->dt, 0, POOL_RADIUS, 0.17);
    shoot(rig, cue, take, speed, 0);
    run_for(rig, 0.2);
    return cue;
}

/* Each leaves at u, 30 degrees off the axis. Momentum gives w = v - sqrt(3) u for the cue ball, and energy then gives
 * u = 2 sqrt(3) v / 5. */
static void two_balls_struck_at_once_part_evenly(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    double speed = 2 + 6 * take.kind;
    p2_body_id cue = break_rack(rig, take, 2, 2, speed);
    assert_point(velocity_of(rig, cue), -speed / 5, 0, 0.01 * speed);
    for (int i = 0; i < 2; i++) {
        double side = i == take.is_reversed ? -1 : 1;
        assert_point(velocity_of(rig, rig->bodies[i]), 0.6 * speed, side * sqrt(3) / 5 * speed, 0.01 * speed);
    }
}

static void a_full_rack_breaks_symmetrically(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    double speed = 2 + 6 * take.kind;
    p2_body_id cue = break_rack(rig, take, 1, 5, speed);
    assert_near(velocity_of(rig, cue).y, 0, 0.01 * speed);
    for (int row = 1, first = 0; row <= 5; first += row++)
        for (int i = 0; i < row; i++) {
            p2_point_t mirror = velocity_of(rig, rig->bodies[first + row - 1 - i]);
            assert_point(velocity_of(rig, rig->bodies[first + i]), mirror.x, -mirror.y, 0.01 * speed);
        }
    assert_point(total_momentum(rig), 0.17 * speed, 0, 1e-4 * 0.17 * speed);
    assert_percent(total_energy(rig), 0.17 * speed * speed / 2, 100 * MAX_ENERGY_GAIN);
}

/* One end lands first. The ends are farther from the centre than the radius of gyration, so a blow on either drives the
 * other down: when the second lands, both stay. On a smooth floor nothing acts sideways. */
static void a_dead_body_that_lands_askew_stays_down(rig_t *rig, int variant) {
    static const p2_vec2_t wedge[] = {{-1, 0}, {1, 0}, {0.4f, 0.2f}};
    static const double speeds[] = {15, 50, 150};
    take_t take = take_of(variant);
    const p2_geometry_t shapes[] = {p2_box(2, 0.06f), p2_capsule(p2_vec2(-1, 0), p2_vec2(1, 0), 0.03f),
                                    p2_polygon(wedge, COUNT_OF(wedge))};
    p2_geometry_t shape = shapes[choose(&take, COUNT_OF(shapes))];
    double speed = speeds[choose(&take, COUNT_OF(speeds))];
    rig->material.friction = take.kind ? 0.6f : 0;
    ground(rig);
    p2_body_id body = empty_body(rig, P2_BODY_DYNAMIC, 0, 0.3 + take.phase * speed * rig->dt, 1);
    attach(rig, body, shape);
    set_angle(rig, body, (take.is_reversed ? -8 : 3) * DEGREE);
    shoot(rig, body, take, 0, -speed);
    run_for(rig, 0.2);
    assert_below(speed_of(rig, body), 0.01 * speed);
    assert_near(bottom_of(rig, body), 0, MAX_SINKING);
}

/* Two straights of 50 radii, and a half circle from the origin between them. */
static void u_turn(rig_t *rig, double radius, int links, uint32_t flags) {
    p2_vec2_t points[200] = {{-50 * radius, 0}};
    for (int i = 0; i <= links; i++)
        points[i + 1] = p2_vec2(radius * sin(PI * i / links), radius * (1 - cos(PI * i / links)));
    points[links + 2] = p2_vec2(-50 * radius, 2 * radius);
    attach(rig, empty_body(rig, P2_BODY_STATIC, 0, 0, FIXED), p2_chain(points, links + 3, flags));
}

/* Each bend keeps the cosine of its angle: pi / n between links, and half of that at each end. */
static void a_ball_keeps_its_speed_round_a_smooth_lane(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    double radius = choose(&take, 2) ? 2 : 0.1, ball_radius = 0.135 * radius;
    int links = choose(&take, 2) && radius > 1 ? 160 : 48;
    double speed = (take.kind ? 60 : 15) * radius;
    in_smooth_space(rig, 0);
    u_turn(rig, radius, links, take.is_reversed ? P2_CHAIN_ONE_SIDED : 0);
    p2_body_id ball = disc(rig, -radius - take.phase * speed * rig->dt, ball_radius, ball_radius, 0.08);
    shoot(rig, ball, take, speed, 0);
    run_for(rig, 9 * radius / speed);
    double kept = pow(cos(PI / links), links - 1) * pow(cos(PI / links / 2), 2);
    assert_point(velocity_of(rig, ball), -kept * speed, 0, 0.01 * speed);
}

/* Pool balls. The second and third are too far apart for a contact, and nearer than the second goes in a step. */
static void a_slow_ball_that_is_knocked_on_stops_at_the_next(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    const double width = 0.057, speed = 1 + 0.4 * take.kind;
    in_smooth_space(rig, 1);
    p2_body_id first = disc(rig, -width - (1 + take.phase) * speed * rig->dt, 0, width / 2, 0.17);
    p2_body_id second = disc(rig, 0, 0, width / 2, 0.17), third = disc(rig, width + 0.008, 0, width / 2, 0.17);
    shoot(rig, first, take, speed, 0);
    run_for(rig, 0.2);
    assert_point(position_of(rig, second), 0.008, 0, 0.005);
    assert_point(velocity_of(rig, third), speed, 0, 0.01 * speed);
}

static void a_relaxed_spring_flings_nothing(rig_t *rig, int variant) {
    no_gravity(rig->world);
    block(rig, 0.25, 0, 0.2, 0.2, FIXED);
    p2_joint_def_t def =
        joint_def(rig, P2_JOINT_DISTANCE, NO_BODY, block(rig, 0, 0, 0.2, 0.2, 1), p2_point(0, 4 + variant), ORIGIN);
    use_spring(&def, 5, 0.7);
    add_joint(rig->world, def);
    tick(rig);
    assert_int_equal(stats_of(rig->world).swept_bodies, 0);
}

int main(void) {
    const rig_test_t tests[] = {
        RIG_TEST(a_belt_drags_a_ball_at_its_second_impact, TAKES * 12, STEPPED),
        RIG_TEST(a_guided_ball_returns_from_a_slope_at_its_second_impact, TAKES * 6, STEPPED),
        RIG_TEST(a_locked_axis_holds_against_a_glancing_shot, TAKES * 4, EVERY_SETTING),
        RIG_TEST(a_hinge_counts_at_the_second_impact, TAKES * 6, STEPPED),
        RIG_TEST(a_weld_breaks_if_a_fast_blow_is_over_its_rating, TAKES * 3, STEPPED),
        RIG_TEST(a_shot_and_its_target_keep_their_momenta, TAKES * MISSILE_KINDS * 2, FEW_SETTINGS),
        RIG_TEST(a_ball_and_a_light_vane_keep_their_angular_momentum, TAKES * 6, FEW_SETTINGS),
        RIG_TEST(elastic_bodies_in_a_pen_gain_no_energy, TAKES * 2, FEW_SETTINGS),
        RIG_TEST(two_balls_struck_at_once_part_evenly, TAKES * 3, EVERY_SETTING),
        RIG_TEST(a_full_rack_breaks_symmetrically, TAKES * 3, FEW_SETTINGS),
        RIG_TEST(a_dead_body_that_lands_askew_stays_down, TAKES * 18, FEW_SETTINGS),
        RIG_TEST(a_ball_keeps_its_speed_round_a_smooth_lane, TAKES * 8, FEW_SETTINGS),
        RIG_TEST(a_slow_ball_that_is_knocked_on_stops_at_the_next, TAKES * 6, STEPPED),
        RIG_TEST(a_relaxed_spring_flings_nothing, 1, FEW_SETTINGS),
    };
    return run_rig_tests(tests, COUNT_OF(tests));
}
