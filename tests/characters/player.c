#include "player.h"

enum { MAX_PLAYERS = 8, MAX_PATH = 128 };

static player_t add_with(rig_t *rig, p2_point_t feet, int variant, p2_vec2_t up) {
    float metre = (float)rig->metre;
    p2_geometry_t box = p2_box(0.6f * metre, 1.6f * metre),
                  capsule = p2_capsule(p2_vec2(0, 0.3f * metre), p2_vec2(0, 1.3f * metre), 0.3f * metre);
    box.center.y = 0.8f * metre;
    p2_body_id body = add_body(rig->world, P2_BODY_KINEMATIC, feet.x * rig->metre, (feet.y + SKIN) * rig->metre);
    assert_ok(p2_shape_create(rig->world, body, &rig->material, variant & CAPSULE ? &capsule : &box, NULL));
    p2_character_def_t def = p2_character_def();
    def.up = up, def.mass = variant & MASSIVE ? (float)HERO_MASS : 0;
    assert_ok(p2_character_set_def(rig->world, body, &def));
    return (player_t){body, .is_top_down = up.y == 0};
}

player_t add_player(rig_t *rig, double x, double feet, int variant) {
    return add_with(rig, p2_point(x, feet), variant, p2_vec2(0, 1));
}

player_t add_top_down_player(rig_t *rig, double x, double feet, int variant) {
    return add_with(rig, p2_point(x, feet - SKIN), variant, p2_vec2(0, 0));
}

p2_character_state_t player_state(const rig_t *rig, const player_t *player) {
    p2_character_state_t state;
    assert_ok(p2_character_get_state(rig->world, player->body, &state, sizeof state));
    return state;
}

static void steer(const rig_t *rig, player_t *player) {
    p2_vec2_t last = player_state(rig, player).velocity;
    p2_point_t velocity = player->coasts ? p2_point(last.x, last.y) : in_units(rig, player->stick);
    if (!player->is_top_down)
        velocity.y = player->jump > 0 ? player->jump * rig->metre : last.y - GRAVITY * rig->metre * rig->dt;
    player->jump = 0;
    assert_ok(p2_character_set_velocity(rig->world, player->body, p2_vec2((float)velocity.x, (float)velocity.y)));
}

static void note_step(const rig_t *rig, player_t *player, p2_point_t before) {
    p2_point_t now = position_of(rig, player->body);
    player->steps_in_air += !(player_state(rig, player).flags & P2_CHARACTER_GROUNDED);
    player->slowest = fmin(player->slowest, (now.x - before.x) / rig->dt);
    player->fastest = max_or_nan(player->fastest, (now.x - before.x) / rig->dt);
    player->longest_move = max_or_nan(player->longest_move, distance_between(now, before));
    player->highest = max_or_nan(player->highest, now.y);
}

/* Frames are shorter than steps, so one has a step at most. */
static void take_step(const rig_t *rig, player_t *players, int count) {
    p2_point_t before[MAX_PLAYERS];
    for (int32_t due = 0; rig->frame > 0 && due == 0;)
        assert_ok(p2_world_begin_advance(rig->world, (float)rig->frame, &due));
    for (int i = 0; i < count; i++) before[i] = position_of(rig, players[i].body), steer(rig, &players[i]);
    assert_ok(rig->frame > 0 ? p2_world_advance_step(rig->world) : p2_world_step(rig->world, (float)rig->dt));
    for (int i = 0; i < count; i++) note_step(rig, &players[i], before[i]);
}

void play_together(const rig_t *rig, player_t *players, int count, double seconds) {
    assert_true(count <= MAX_PLAYERS);
    for (player_t *player = players; player < players + count; player++) {
        player->steps_in_air = 0, player->longest_move = 0;
        player->slowest = HUGE_VAL, player->fastest = player->highest = -HUGE_VAL;
    }
    for (int i = steps_in(rig, seconds); i > 0; i--) take_step(rig, players, count);
}

void play(const rig_t *rig, player_t *player, double seconds) { play_together(rig, player, 1, seconds); }

p2_body_id add_mover(rig_t *rig, double x, double y, double width, double height) {
    p2_body_id body = block(rig, x, y, width, height, FIXED);
    EDIT_BODY(rig->world, body, edited.type = P2_BODY_KINEMATIC);
    return body;
}

void add_path(const rig_t *rig, const p2_point_t *points, int count) {
    p2_vec2_t scaled[MAX_PATH];
    assert_true(count <= MAX_PATH);
    for (int i = 0; i < count; i++) scaled[i] = p2_point_sub(in_units(rig, points[i]), ORIGIN);
    add_shape(rig->world, add_body(rig->world, P2_BODY_STATIC, 0, 0), p2_chain(scaled, count, 0));
}
