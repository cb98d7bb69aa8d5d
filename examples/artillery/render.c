#include "render.h"

#include "canvas.h"

#include <math.h>

enum { INK = 0x2B2838, WHITE = 0xFFFFFF };

static const p2_bounds_t view = {{-32, -1}, {32, 35}};
static const uint32_t team_colors[] = {0xE0503C, 0x3D6FD9};

typedef struct painter_t {
    canvas_t canvas;
    const p2_world_t *world;
} painter_t;

static uint32_t color_of(uint64_t material) {
    switch (material) {
    case ROCK: return 0x7D6252;
    case PUMICE: return 0xE3C486;
    case TURF: return 0x62AB4C;
    case WOOD: return 0xD08F3E;
    case GLASS: return 0x3CC4CF;
    default: return INK;
    }
}

static void draw_sky(const canvas_t *canvas) {
    for (uint32_t band = 0; band < 36; band++) {
        uint32_t color = 0xF4EBDD - band * 0x030100;
        canvas_box(canvas, (p2_bounds_t){{view.lower.x, view.lower.y + band}, view.upper}, color);
    }
    canvas_disc(canvas, p2_point(17, 27), 2.4f, 0xFFF6D0);
    for (int i = 0; i < 6; i++) {
        double x = 13 * i - 33;
        p2_point_t peak[] = {{x - 13, SEA_LEVEL}, {x + 13, SEA_LEVEL}, {x, 15 + i * 5 % 7}};
        canvas_polygon(canvas, peak, 3, i % 2 ? 0xB9CBD0 : 0xC3D4D5);
    }
    canvas_box(canvas, (p2_bounds_t){view.lower, {view.upper.x, SEA_LEVEL}}, 0x4A9BCB);
}

static void draw_piece(void *context, p2_shape_id shape, p2_transform_t pose, const p2_vec2_t *points, int32_t count,
                       float radius, uint32_t suggested) {
    (void)suggested;
    const painter_t *painter = context;
    uint64_t material = p2_shape_user_data(painter->world, shape);
    if (material == FLUID || material == TANK || count < 1) return;
    pose = p2_body_draw_transform(painter->world, p2_shape_body(painter->world, shape));
    p2_point_t corners[P2_MAX_POLYGON_POINTS];
    for (int32_t i = 0; i < count; i++) corners[i] = p2_transform_to_world(pose, points[i]);
    if (count == 1) canvas_disc(&painter->canvas, corners[0], radius, color_of(material));
    else canvas_polygon(&painter->canvas, corners, count, color_of(material));
}

static void draw_bar(const canvas_t *canvas, p2_point_t left, float length, float share, uint32_t color) {
    canvas_stroke(canvas, left, p2_point_add(left, p2_vec2(length, 0)), 0.4f, INK);
    if (share > 0) canvas_stroke(canvas, left, p2_point_add(left, p2_vec2(length * share, 0)), 0.27f, color);
}

static void draw_tank(const canvas_t *canvas, const game_t *game, int player) {
    const gunner_t *gunner = &game->gunners[player];
    p2_transform_t pose = p2_body_draw_transform(game->level.world, game->level.tanks[player]);
    p2_vec2_t barrel = p2_rotate(p2_rot(gunner->angle), p2_vec2(1.5f, 0));
    uint32_t color = gunner->health > 0 ? team_colors[player] : 0x6A6770;
    canvas_stroke(canvas, pose.position, p2_point_add(pose.position, barrel), 0.15f, INK);
    canvas_disc(canvas, pose.position, 0.65f, color);
    p2_point_t wheels[4];
    for (int i = 0; i < 4; i++) wheels[i] = p2_transform_to_world(pose, p2_vec2((float)i / 1.5f - 1, -0.55f));
    canvas_stroke(canvas, wheels[0], wheels[3], 0.45f, INK);
    for (int i = 0; i < 4; i++) canvas_disc(canvas, wheels[i], 0.24f, color);

    draw_bar(canvas, p2_point(player ? 20 : -30, 33.3), 10, (float)gunner->health / FULL_HEALTH, color);
    if (game->phase != AIMING || game->player != player) return;
    for (int i = 1; i <= 6; i++) {
        float reach = 1 + (float)i * gunner->power / MAX_POWER;
        canvas_disc(canvas, p2_point_add(pose.position, p2_scale(barrel, reach)), 0.14f, color);
    }
}

static void draw_wind(const canvas_t *canvas, float wind) {
    p2_point_t tip = {0.4 * (double)wind, 33.3};
    canvas_stroke(canvas, p2_point(-tip.x, tip.y), tip, 0.2f, WHITE);
    if (wind == 0) return;
    for (int side = -1; side <= 1; side += 2)
        canvas_stroke(canvas, tip, p2_point_add(tip, p2_vec2(copysignf(0.7f, -wind), 0.6f * (float)side)), 0.2f, WHITE);
}

static void draw_flash(const canvas_t *canvas, const game_t *game) {
    if (!game->has_burst || game->pause > 25) return;
    uint32_t fade = (uint32_t)game->pause * 10 << 24;
    canvas_disc(canvas, game->burst, CRATER_RADIUS * (1 + 0.015f * (float)game->pause), fade | 0xFF8A2B);
    canvas_disc(canvas, game->burst, CRATER_RADIUS * 0.6f, fade | 0xFFF1A8);
}

void render_game(SDL_Renderer *renderer, const game_t *game) {
    painter_t painter = {{renderer, view, SCREEN_WIDTH / (float)(view.upper.x - view.lower.x)}, game->level.world};
    const canvas_t *canvas = &painter.canvas;
    p2_draw_t draw = p2_draw();
    draw.flags = P2_DRAW_SHAPES;
    draw.piece = draw_piece;
    draw.context = &painter;

    draw_sky(canvas);
    p2_world_draw(game->level.world, &draw);
    for (int player = 0; player < 2; player++) draw_tank(canvas, game, player);
    canvas_box(canvas, (p2_bounds_t){view.lower, {view.upper.x, SEA_LEVEL}}, 0xC81B6FAE);
    draw_flash(canvas, game);
    draw_wind(canvas, game->wind);
}
