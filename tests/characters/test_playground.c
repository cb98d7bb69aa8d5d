/* Seeded games: characters run and jump at random among crates, balls, a seesaw and each other. */
#include "player.h"

enum { PLAYERS = 4, PROPS = 12 };

static double uniform(uint32_t *state, double low, double high) {
    *state = *state * 1664525U + 1013904223U;
    return low + (high - low) * (*state >> 8) / 16777216.0;
}

static void build_room(rig_t *rig, uint32_t *state) {
    ground(rig), block(rig, -7, 10, 2, 20, FIXED), block(rig, 7, 10, 2, 20, FIXED);
    add_path(rig, (p2_point_t[]){{3, 0}, {6, 1.2}}, 2);
    hinge(rig, NO_BODY, block(rig, -3, 0.5, 4, 0.15, 15), p2_point(-3, 0.5));
    for (int i = 0; i < PROPS; i++) {
        double size = uniform(state, 0.3, 0.85), mass = uniform(state, 1, 40);
        i % 3 ? block(rig, 0.9 * i - 5, 2, size, size, mass) : disc(rig, 0.9 * i - 5, 2, size / 2, mass);
    }
}

/* A run, a jump and a fall from the start are 5, 6 and 9 m/s. A lever or a wedge may double their sum. */
static void nothing_is_flung_or_leaves_the_room(rig_t *rig, int variant) {
    uint32_t state = 2654435761U * (uint32_t)(variant + 1);
    build_room(rig, &state);
    player_t players[PLAYERS];
    for (int i = 0; i < PLAYERS; i++) players[i] = add_player(rig, 2.5 * i - 4, 4, (int)uniform(&state, 0, BUILDS));
    for (int i = steps_in(rig, 15); i > 0; i--) {
        for (player_t *player = players; player < players + PLAYERS; player++) {
            if (uniform(&state, 0, 1) < rig->dt) player->stick.x = uniform(&state, -5, 5);
            if (uniform(&state, 0, 2) < rig->dt && player_state(rig, player).flags & P2_CHARACTER_GROUNDED)
                player->jump = 6;
        }
        play_together(rig, players, PLAYERS, rig->dt);
        assert_below(top_speed(rig), 40);
        for (const player_t *player = players; player < players + PLAYERS; player++) {
            assert_between(position_of(rig, player->body).x, -6 + HALF_WIDTH - SKIN, 6 - HALF_WIDTH + SKIN);
            assert_between(position_of(rig, player->body).y, -SKIN, 15);
        }
    }
}

int main(void) {
    const rig_test_t tests[] = {
        RIG_TEST(nothing_is_flung_or_leaves_the_room, (int)seed_count("P2D_PLAYGROUNDS", 20), STANDARD | IN_PIXELS)};
    return run_rig_tests(tests, COUNT_OF(tests));
}
