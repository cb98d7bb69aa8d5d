// The rules of pinball, and a player for when there is none.
#include "scenes/kit.h"
#include "scenes/pinball_table.h"

namespace {

using namespace pinball_table;

constexpr double flip_speed = 31;   // Radians a second: the stroke takes 30 ms.
constexpr double return_speed = 15; // A spring brings a real flipper back, more slowly than its coil lifts it.
constexpr double pull_speed = 0.08;
constexpr double kick_speed = 1.2;

struct Game : Parts {
    Counter score;
    Counter drained;
};

bool should_flip(const p2_world_t *world, p2_body_id ball, int side) {
    // As far ahead as the stroke takes.
    const p2_point_t soon = p2_point_add(p2_body_position(world, ball), p2_scale(p2_body_velocity(world, ball), 0.03F));
    return side * soon.x > 0.01 && side * soon.x < 0.055 && soon.y > 0.05 && soon.y < 0.135;
}

// Each pull has its own length, so that no two balls go the same way.
bool should_pull(const p2_world_t *world, p2_body_id ball, int beat) {
    const p2_point_t position = p2_body_position(world, ball);
    return position.x > lane_edge && position.y < ball_start.y + 0.01 && beat % 90 < scatter(beat / 90, 20, 45);
}

Controls play_alone(const p2_world_t *world, p2_body_id ball, int beat) {
    Controls controls;
    controls.left = should_flip(world, ball, -1);
    controls.right = should_flip(world, ball, 1);
    controls.jump = should_pull(world, ball, beat);
    return controls;
}

void work_flipper(p2_world_t *world, const Flipper &flipper, bool is_held) {
    p2_joint_set_motor_speed(world, flipper.hinge, narrow(flipper.side * (is_held ? -flip_speed : return_speed)));
}

// The motor is the player's hand. Once it lets go, the spring shoots.
void work_plunger(p2_world_t *world, p2_joint_id plunger, bool is_held) {
    p2_joint_def_t def = p2_joint_def();
    p2_joint_get_def(world, plunger, &def, sizeof def);
    if (is_held == (def.max_motor_force > 0)) return;
    def = with_motor(def, -pull_speed, is_held ? 100 : 0);
    p2_joint_set_def(world, plunger, &def);
}

// Restitution cannot add energy, so the kick is an impulse.
void kick(p2_world_t *world, const Game &game, const p2_event_t &hit) {
    const bool is_a = hit.body_a.bits == game.ball.bits;
    if (!is_a && hit.body_b.bits != game.ball.bits) return;
    p2_body_apply_impulse(world, game.ball, p2_scale(hit.normal, narrow((is_a ? -1 : 1) * ball_mass * kick_speed)));
    game.score.add((is_a ? hit.shape_data_b : hit.shape_data_a) == Bumper ? 100 : 10);
}

void serve(p2_world_t *world, const Game &game) {
    place_at_rest(world, game.ball, ball_start);
    game.drained.add(1);
}

void follow_events(p2_world_t *world, const Game &game) {
    for (const p2_event_t &event : events_of(world)) {
        if (event.type == P2_EVENT_HIT) kick(world, game, event);
        if (event.type == P2_EVENT_SENSOR_BEGIN && event.body_b.bits == game.ball.bits) return serve(world, game);
    }
}

} // namespace

void pinball(Stage &stage) {
    p2_world_t *world = stage.world;
    const Game game = {build(world), Counter(world), Counter(world)};
    stage.view = {{playfield.lower.x, -0.03}, playfield.upper};
    stage.tick = [=, clock = stage.clock](const Controls &user) {
        follow_events(world, game);
        const Controls controls = user.in_use ? user : play_alone(world, game.ball, clock->beat());
        work_flipper(world, game.flippers[0], controls.left);
        work_flipper(world, game.flippers[1], controls.right);
        work_plunger(world, game.plunger, controls.jump);
    };
    stage.annotate = [=](Notes &notes) {
        notes.labels.push_back({{0.4, 0.9}, fmt::format("Score {}", game.score.value())});
        notes.labels.push_back({{0.4, 0.85}, fmt::format("Ball {}", game.drained.value() + 1)});
    };
}
