// A turret clears a field of drifting rocks, with no display and at an uneven frame rate. The systems see only
// components. After each frame the registry is checked against the world.
#include "physics.hpp"

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

namespace {

struct Rock {
    float size;
};

struct Shot {
    float seconds_left;
};

constexpr double field_reach = 20; // From the turret to each edge, where things wrap around.
constexpr float shot_speed = 80;
constexpr float reload_seconds = 0.1f;
constexpr float smallest_rock = 0.5f;

p2_body_def_t moving_body(p2_point_t position, p2_vec2_t velocity) {
    p2_body_def_t def = p2_body_def();
    def.type = P2_BODY_DYNAMIC;
    def.position = position;
    def.velocity = velocity;
    return def;
}

p2_world_def_t outer_space() {
    p2_world_def_t def = p2_world_def();
    def.gravity = p2_vec2(0, 0);
    return def;
}

struct Game {
    entt::registry registry;
    Physics physics{registry, outer_space()};
    float reload = 0;
    int rocks_hit = 0;
    int wraps = 0;
};

void spawn_rock(Game &game, p2_point_t position, p2_vec2_t velocity, float size) {
    p2_body_def_t body = moving_body(position, velocity);
    body.angular_velocity = velocity.x / 4;
    p2_shape_def_t shape = p2_shape_def();
    shape.restitution = 0.8f;
    game.registry.emplace<Rock>(game.physics.spawn(body, shape, p2_box(size, size)), size);
}

void spawn_shot(Game &game, p2_vec2_t direction) {
    p2_body_def_t body = moving_body(p2_point(0, 0), p2_scale(direction, shot_speed));
    p2_shape_def_t shape = p2_shape_def();
    shape.flags = P2_SHAPE_CONTACT_EVENTS;
    shape.group = -1; // Shots pass through each other.
    game.registry.emplace<Shot>(game.physics.spawn(body, shape, p2_circle(p2_vec2(0, 0), 0.1f)), 0.5f);
}

void fire_turret(Game &game, float seconds) {
    game.reload -= seconds;
    if (game.reload > 0) return;
    game.reload = reload_seconds;
    p2_vec2_t aim = {static_cast<float>(2 * field_reach), 0};
    game.registry.view<Body, Rock>().each([&aim](const Body &body, const Rock &) {
        const p2_vec2_t offset = p2_point_sub(body.position, p2_point(0, 0));
        const p2_vec2_t ahead = p2_add(offset, p2_scale(body.velocity, p2_length(offset) / shot_speed));
        if (p2_length(ahead) < p2_length(aim)) aim = ahead;
    });
    spawn_shot(game, p2_normalize(aim));
}

void expire_shots(Game &game, float seconds) {
    for (auto [entity, shot] : game.registry.view<Shot>().each()) {
        shot.seconds_left -= seconds;
        if (shot.seconds_left < 0) game.registry.destroy(entity);
    }
}

void wrap_rocks(Game &game) {
    for (auto [entity, body, rock] : game.registry.view<Body, Rock>().each()) {
        if (std::fmax(std::fabs(body.position.x), std::fabs(body.position.y)) <= field_reach) continue;
        body.position = p2_point(std::remainder(body.position.x, 2 * field_reach),
                                 std::remainder(body.position.y, 2 * field_reach));
        game.registry.emplace<Edited>(entity);
        game.wraps++;
    }
}

void break_rock(Game &game, entt::entity shot, entt::entity rock) {
    entt::registry &registry = game.registry;
    // An earlier contact in the same frame may have destroyed either.
    if (!registry.valid(shot) || !registry.valid(rock)) return;
    if (!registry.all_of<Shot>(shot) || !registry.all_of<Rock>(rock)) return;
    const Body body = registry.get<Body>(rock);
    const float half = registry.get<Rock>(rock).size / 2;
    registry.destroy(shot);
    registry.destroy(rock);
    game.rocks_hit++;
    if (half < smallest_rock) return;
    for (const p2_vec2_t apart : {p2_vec2(-half, 0), p2_vec2(half, 0)})
        spawn_rock(game, p2_point_add(body.position, apart), p2_add(body.velocity, apart), half);
}

void run_frame(Game &game, float seconds) {
    expire_shots(game, seconds);
    fire_turret(game, seconds);
    wrap_rocks(game);
    for (const auto &[a, b] : game.physics.update(seconds)) {
        break_rock(game, a, b);
        break_rock(game, b, a);
    }
}

void expect(bool holds, const char *failure) {
    if (!holds) throw std::runtime_error(failure);
}

bool is_near(p2_point_t a, p2_point_t b) { return p2_length(p2_point_sub(a, b)) < 1e-3f; }

void check_in_step(const Game &game) {
    const p2_world_t *world = game.physics.world();
    int32_t count = 0;
    p2_world_bodies(world, nullptr, 0, &count);
    expect(static_cast<size_t>(count) == game.registry.view<Body>().size(), "bodies and entities differ in number");
    game.registry.view<Body, Sprite>().each([world](const Body &body, const Sprite &sprite) {
        expect(is_near(body.position, p2_body_position(world, body.body)), "a Body is out of date");
        expect(is_near(sprite.position, p2_body_draw_transform(world, body.body).position), "a Sprite is out of date");
    });
}

// A comet that touches nothing shows the interpolation: it is drawn one step behind, but never jerks.
void check_comet(const Game &game, entt::entity comet, double seconds) {
    const double lag = static_cast<double>(outer_space().fixed_step);
    const p2_point_t expected = {static_cast<double>(game.registry.get<Body>(comet).velocity.x) * (seconds - lag), 0};
    expect(seconds < 2 * lag || is_near(game.registry.get<Sprite>(comet).position, expected), "the comet jerked");
}

void play() {
    Game game;
    const int rocks = 24;
    for (int i = 0; i < rocks; i++) {
        const p2_rot_t around = p2_rot(2 * P2_PI * static_cast<float>(i) / rocks);
        const p2_vec2_t velocity = p2_rotate(around, p2_vec2(static_cast<float>(i % 7) - 3, 2));
        spawn_rock(game, p2_point_add(p2_point(0, 0), p2_rotate(around, p2_vec2(15, 0))), velocity, 2);
    }
    p2_shape_def_t ghost = p2_shape_def();
    ghost.mask = 0;
    const entt::entity comet = game.physics.spawn(moving_body(p2_point(0, 0), p2_vec2(2, 0)), ghost, p2_box(1, 1));

    const float frame_times[] = {1.0f / 144, 1.0f / 60, 1.0f / 200, 1.0f / 24};
    double seconds = 0;
    for (size_t frame = 0; !game.registry.view<Rock>().empty(); frame++) {
        const float frame_time = frame_times[frame % std::size(frame_times)];
        run_frame(game, frame_time);
        seconds += static_cast<double>(frame_time);
        check_in_step(game);
        check_comet(game, comet, seconds);
        expect(seconds < 120, "the turret never cleared the field");
    }
    std::printf("Cleared the field in %.1f s: %d hits, and %d rocks wrapped around.\n", seconds, game.rocks_hit,
                game.wraps);
    expect(game.rocks_hit == rocks * (1 + 2 + 4) && game.wraps > 0, "a rock was lost, or none wrapped around");
}

} // namespace

int main() try {
    play();
    return EXIT_SUCCESS;
} catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return EXIT_FAILURE;
}
