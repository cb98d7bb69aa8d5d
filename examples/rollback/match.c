#include "match.h"

#include <stdio.h>
#include <stdlib.h>

void require(p2_status_t status) {
    if (status == P2_OK) return;
    fprintf(stderr, "libp2d gave %s\n", p2_status_name(status));
    exit(EXIT_FAILURE);
}

static p2_body_id add_body(p2_world_t *world, p2_body_type_t type, p2_point_t position, p2_geometry_t geometry) {
    p2_body_def_t def = p2_body_def();
    def.type = type;
    def.position = position;
    p2_body_id body;
    require(p2_body_create(world, &def, &body));
    require(p2_shape_create(world, body, NULL, &geometry, NULL));
    return body;
}

match_t match_create(const p2_world_def_t *def) {
    match_t match;
    require(p2_world_create(def, &match.world));
    const p2_vec2_t walls[] = {{-8, 0}, {8, 0}, {8, 10}, {-8, 10}};
    add_body(match.world, P2_BODY_STATIC, p2_point(0, 0), p2_chain(walls, 4, P2_CHAIN_LOOP));
    const int rows = 6;
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < rows - row; column++) {
            p2_point_t place = {0.5 * column + 0.25 * row - 1.25, 0.5 * row + 0.25};
            add_body(match.world, P2_BODY_DYNAMIC, place, p2_box(0.5f, 0.5f));
        }
    }
    for (int player = 0; player < PLAYERS; player++)
        match.balls[player] =
            add_body(match.world, P2_BODY_DYNAMIC, p2_point(8 * player - 4, 0.6), p2_circle(p2_vec2(0, 0), 0.6f));
    return match;
}

void match_step(const match_t *match, const buttons_t buttons[PLAYERS]) {
    for (int player = 0; player < PLAYERS; player++) {
        p2_vec2_t force = {0, buttons[player] & BUTTON_HOP ? 16.0f : 0};
        if (buttons[player] & BUTTON_LEFT) force.x -= 25;
        if (buttons[player] & BUTTON_RIGHT) force.x += 25;
        require(p2_body_apply_force(match->world, match->balls[player], force));
    }
    require(p2_world_step(match->world, 1.0f / 60));
}
