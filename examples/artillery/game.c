#include "game.h"

#include <math.h>

bool game_start(game_t *game, uint32_t seed) {
    *game = (game_t){.gunners = {{P2_PI / 3, 26, FULL_HEALTH}, {2 * P2_PI / 3, 26, FULL_HEALTH}}, .dice = seed};
    if (!level_create(&game->level)) return false;
    level_set_wind(&game->level, 0);
    return true;
}

void game_end(game_t *game) { p2_world_destroy(game->level.world); }

void game_fire(game_t *game) {
    if (game->phase != AIMING) return;
    const gunner_t *gunner = &game->gunners[game->player];
    p2_vec2_t velocity = p2_rotate(p2_rot(gunner->angle), p2_vec2(gunner->power, 0));
    game->shell = level_add_shell(&game->level, game->player, velocity);
    game->phase = FLYING;
    game->has_burst = false;
}

static void aim(gunner_t *gunner, input_t input) {
    gunner->angle = fminf(fmaxf(gunner->angle + 0.008f * (float)input.turn, -0.2f), P2_PI + 0.2f);
    gunner->power = fminf(fmaxf(gunner->power + 0.1f * (float)input.charge, MIN_POWER), MAX_POWER);
}

static void end_shot(game_t *game) {
    p2_body_destroy(game->level.world, game->shell);
    game->phase = SETTLING;
    game->pause = 0;
}

static void burst(game_t *game, p2_point_t at) {
    end_shot(game);
    game->has_burst = true;
    game->burst = at;
    for (int i = 0; i < 2; i++) {
        float distance = p2_length(p2_point_sub(p2_body_position(game->level.world, game->level.tanks[i]), at));
        game->gunners[i].health -= (int)fmaxf(0, 60 - 15 * distance);
    }
    wreck_crater(game->level.world, at);
}

/* A frame's events pile up, so each step reads on from `first`. Only shells ask for contact events. */
static void hear_events(game_t *game, int32_t first) {
    p2_world_t *world = game->level.world;
    p2_event_t event;
    for (int32_t i = first; i < p2_world_event_count(world); i++) {
        p2_world_get_event(world, i, &event, sizeof event);
        if (game->phase == FLYING && event.type == P2_EVENT_CONTACT_BEGIN) burst(game, event.point);
        if (event.type == P2_EVENT_SHAPE_BROKEN) wreck_pane(world, event.shape_a);
    }
}

static bool is_drowned(const game_t *game, p2_body_id body) {
    return p2_body_position(game->level.world, body).y < (double)SEA_LEVEL - 1;
}

static void next_turn(game_t *game) {
    game->phase = AIMING;
    game->player = 1 - game->player;
    game->dice = game->dice * 1664525 + 1013904223;
    game->wind = (float)((game->dice >> 16) % 21) - 10;
    level_set_wind(&game->level, game->wind);
}

static void apply_rules(game_t *game) {
    if (game->phase == FLYING && is_drowned(game, game->shell)) end_shot(game);
    if (game->phase == SETTLING && ++game->pause == PAUSE_STEPS) next_turn(game);
    for (int i = 0; i < 2; i++) {
        if (is_drowned(game, game->level.tanks[i])) game->gunners[i].health = 0;
        if (game->phase == AIMING && game->gunners[i].health <= 0) game->phase = OVER;
    }
}

/* The rules run for each step, so that a match is the same at any frame rate. */
p2_status_t game_advance(game_t *game, float seconds, input_t input) {
    int32_t due = 0;
    p2_status_t status = p2_world_begin_advance(game->level.world, seconds, &due);
    while (status == P2_OK && due--) {
        if (game->phase == AIMING) aim(&game->gunners[game->player], input);
        int32_t heard = p2_world_event_count(game->level.world);
        status = p2_world_advance_step(game->level.world);
        hear_events(game, heard);
        apply_rules(game);
    }
    return status;
}
