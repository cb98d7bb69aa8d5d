#include "game.h"

#include <math.h>

static const float step_seconds = 1.0f / GAME_STEPS_PER_SECOND;
static const float gravity = 30;    /* Three times the Earth's, or jumps feel slow. */
static const float player_mass = 4; /* Two crates. */
static const float run_speed = 7;
static const float run_acceleration = 60;
static const float jump_speed = 12; /* Clears 2.4 m. */
static const float max_fall_speed = 25;
static const float spade_reach = 0.4f;
static const double abyss_depth = 5; /* Below the level. */

static bool add_player(game_t *game) {
    p2_world_t *world = game->level->world;
    p2_body_def_t body = p2_body_def();
    body.type = P2_BODY_KINEMATIC;
    body.position = game->level->start;
    p2_shape_def_t shape = p2_shape_def();
    shape.category = shape.user_data = ROLE_PLAYER;
    p2_geometry_t capsule =
        p2_capsule(p2_vec2(0, PLAYER_RADIUS), p2_vec2(0, PLAYER_HEIGHT - PLAYER_RADIUS), PLAYER_RADIUS);
    p2_character_def_t character = p2_character_def();
    character.mass = player_mass;
    return p2_body_create(world, &body, &game->player) == P2_OK &&
           p2_shape_create(world, game->player, &shape, &capsule, NULL) == P2_OK &&
           p2_character_set_def(world, game->player, &character) == P2_OK;
}

static bool set_up_world(p2_world_t *world) {
    p2_world_def_t def;
    p2_world_get_def(world, &def, sizeof def);
    def.gravity = p2_vec2(0, -gravity);
    def.fixed_step = step_seconds;
    return p2_world_set_def(world, &def) == P2_OK;
}

bool game_start(game_t *game, const char *path, level_log_fn *log) {
    *game = (game_t){.level = level_load(path, log), .facing = 1};
    if (!game->level) return false;
    if (!game->level->has_start) log("the map cannot be played: it has no object of the class \"player\"");
    else if (set_up_world(game->level->world) && add_player(game)) return true;
    else log("the player could not be made");
    game_end(game);
    return false;
}

void game_end(game_t *game) {
    level_free(game->level);
    game->level = NULL;
}

static void move_platforms(const game_t *game) {
    float seconds = (float)(game->steps + 1) * step_seconds;
    for (int i = 0; i < game->level->platform_count; i++) {
        const platform_t *platform = &game->level->platforms[i];
        float eased = (1 - p2_rot(P2_PI * seconds / platform->seconds).c) / 2;
        p2_point_t target = p2_point_add(platform->home, p2_scale(platform->travel, eased));
        p2_body_set_target(game->level->world, platform->body, target, platform->angle, step_seconds);
    }
}

static float approach(float value, float goal, float max_change) {
    return value + fmaxf(-max_change, fminf(max_change, goal - value));
}

static void move_player(game_t *game, input_t input) {
    p2_vec2_t velocity = game->motion.velocity;
    velocity.x = approach(velocity.x, input.run * run_speed, run_acceleration * step_seconds);
    float pull = velocity.y > 0 && !input.rise ? 2 * gravity : gravity;
    velocity.y = approach(velocity.y, -max_fall_speed, pull * step_seconds);
    if (game_is_grounded(game) && input.jump) velocity.y = jump_speed;
    p2_character_set_velocity(game->level->world, game->player, velocity);

    if (input.down && game_is_grounded(game)) p2_body_drop_through(game->level->world, game->player);
    if (input.run != 0) game->facing = copysignf(1, input.run);
}

static void dig_at(game_t *game, float x, float y) {
    p2_hit_t cell;
    if (!level_find_dirt(game->level, p2_point_add(game_feet(game), p2_vec2(x, y)), &cell)) return;
    p2_tiles_set_cell(game->level->world, cell.shape, cell.column, cell.row, 0);
    game->cells_dug++;
}

/* Digs at both edges of the player, so that the hole is wide enough to enter. */
static void dig(game_t *game, bool downward) {
    float ahead = game->facing * (PLAYER_RADIUS + spade_reach);
    if (!downward) {
        dig_at(game, ahead, PLAYER_RADIUS);
        dig_at(game, ahead, PLAYER_HEIGHT);
    } else if (game_is_grounded(game)) {
        dig_at(game, -PLAYER_RADIUS, -spade_reach);
        dig_at(game, PLAYER_RADIUS, -spade_reach);
    }
}

/* The frame's events add up, so `first` is where the last step's begin. */
static void collect(game_t *game, int32_t first) {
    p2_world_t *world = game->level->world;
    for (int32_t i = first; i < p2_world_event_count(world); i++) {
        p2_event_t event;
        p2_world_get_event(world, i, &event, sizeof event);
        if (event.type != P2_EVENT_SENSOR_BEGIN) continue;
        if (event.shape_data_a == ROLE_GOAL) game->won = true;
        if (event.shape_data_a == ROLE_COIN) {
            p2_body_destroy(world, event.body_a);
            game->coins++;
        }
    }
}

static void rescue_fallen_player(game_t *game) {
    if (game_feet(game).y > game->level->bounds.lower.y - abyss_depth) return;
    p2_body_set_pose(game->level->world, game->player, game->level->start, 0);
    game->motion = (p2_character_state_t){0};
    game->falls++;
}

static p2_status_t take_step(game_t *game, input_t input) {
    move_platforms(game);
    move_player(game, input);
    if (input.dig) dig(game, input.down);

    int32_t earlier_events = p2_world_event_count(game->level->world);
    p2_status_t status = p2_world_advance_step(game->level->world);
    if (status != P2_OK) return status;
    game->steps++;

    p2_character_get_state(game->level->world, game->player, &game->motion, sizeof game->motion);
    collect(game, earlier_events);
    rescue_fallen_player(game);
    return P2_OK;
}

p2_status_t game_advance(game_t *game, float seconds, control_fn *control, void *context) {
    int32_t due;
    p2_status_t status = p2_world_begin_advance(game->level->world, seconds, &due);
    while (status == P2_OK && due--) status = take_step(game, control(context, game));
    return status;
}
