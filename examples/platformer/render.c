#include "render.h"

#include "canvas.h"

#include <math.h>

enum { PIXELS_PER_METRE = 40, MAX_PICKUPS_IN_VIEW = 512 };

typedef struct scene_t {
    canvas_t canvas;
    const game_t *game;
} scene_t;

static p2_point_t shifted(p2_point_t point, float x, float y) { return p2_point_add(point, p2_vec2(x, y)); }

static p2_point_t drawn_feet(const game_t *game) {
    return p2_body_draw_transform(game->level->world, game->player).position;
}

static p2_bounds_t follow_player(const game_t *game) {
    const double width = (double)SCREEN_WIDTH / PIXELS_PER_METRE;
    const double height = (double)SCREEN_HEIGHT / PIXELS_PER_METRE;
    p2_bounds_t level = game->level->bounds;
    p2_point_t feet = drawn_feet(game);
    double left = fmax(level.lower.x, fmin(level.upper.x - width, feet.x - width / 2));
    double bottom = fmax(level.lower.y, feet.y - height / 2);
    return (p2_bounds_t){{left, bottom}, {left + width, bottom + height}};
}

static void draw_backdrop(const canvas_t *canvas) {
    p2_bounds_t view = canvas->view;
    canvas_box(canvas, view, COLOR_SKY);
    /* Far hills scroll slowly. */
    const float spacing = 13;
    float scroll = (float)fmod(view.lower.x / 3, (double)spacing);
    for (int i = -1; i < 4; i++)
        canvas_disc(canvas, shifted(view.lower, (float)i * spacing - scroll, 0), 9, COLOR_HILLS);
}

static bool is_terrain(const level_t *level, p2_point_t point) {
    p2_query_filter_t filter = p2_query_filter();
    filter.mask = ROLE_TERRAIN;
    int32_t count = 0;
    p2_world_overlap_point(level->world, point, &filter, NULL, sizeof(p2_hit_t), 0, &count);
    return count > 0;
}

static p2_point_t middle_of(const p2_point_t *corners, int count) {
    p2_point_t middle = {0, 0};
    for (int i = 0; i < count; i++) middle = p2_point(middle.x + corners[i].x / count, middle.y + corners[i].y / count);
    return middle;
}

static void draw_ground(const scene_t *scene, const p2_point_t *corners, int count) {
    const level_t *level = scene->game->level;
    p2_point_t middle = middle_of(corners, count);
    p2_hit_t cell;
    if (level_find_dirt(level, middle, &cell)) {
        canvas_polygon(&scene->canvas, corners, count, COLOR_DIRT);
        canvas_disc(&scene->canvas, shifted(middle, -0.2f, 0.15f), 0.09f, COLOR_DARK_WOOD);
        canvas_disc(&scene->canvas, shifted(middle, 0.22f, -0.2f), 0.06f, COLOR_DARK_WOOD);
        return;
    }
    canvas_polygon(&scene->canvas, corners, count, COLOR_ROCK);
    /* Grass grows on edges that face upward and are not buried. */
    for (int i = 0; i < count; i++) {
        p2_point_t from = corners[i];
        p2_point_t to = corners[(i + 1) % count];
        p2_vec2_t edge = p2_point_sub(to, from);
        if (p2_normalize(edge).x < -0.5f && !is_terrain(level, shifted(from, edge.x / 2, edge.y / 2 + 0.02f)))
            canvas_stroke(&scene->canvas, shifted(from, 0, -0.04f), shifted(to, 0, -0.04f), 0.1f, COLOR_GRASS);
    }
}

static void draw_framed(const canvas_t *canvas, const p2_point_t *corners, int count, uint32_t color, uint32_t frame) {
    canvas_polygon(canvas, corners, count, color);
    for (int i = 0; i < count; i++) canvas_stroke(canvas, corners[i], corners[(i + 1) % count], 0.04f, frame);
}

static void draw_fittings(const canvas_t *canvas, uint64_t role, const p2_point_t *corners, int count) {
    if (role == ROLE_CRATE && count == 4) canvas_stroke(canvas, corners[0], corners[2], 0.04f, COLOR_DARK_WOOD);
    if (role == ROLE_SEESAW && count == 4) canvas_disc(canvas, middle_of(corners, count), 0.09f, COLOR_INK);
    if (role == ROLE_BRIDGE)
        for (int i = 0; i < count; i++) canvas_disc(canvas, corners[i], 0.11f, COLOR_DARK_WOOD);
}

/* The colour that libp2d suggests tells what sort of body a piece belongs to. */
static void draw_piece(void *context, p2_shape_id shape, p2_transform_t transform, const p2_vec2_t *points,
                       int32_t count, float radius, uint32_t sort) {
    const scene_t *scene = context;
    const p2_world_t *world = scene->game->level->world;
    uint64_t role = p2_shape_user_data(world, shape);
    if (role == ROLE_PLAYER || sort == P2_COLOR_SENSOR || count < 1) return;
    /* Debug drawing gives the last step's pose, which would judder. */
    if (sort != P2_COLOR_STATIC) transform = p2_body_draw_transform(world, p2_shape_body(world, shape));

    p2_point_t corners[P2_MAX_POLYGON_POINTS];
    for (int32_t i = 0; i < count; i++) corners[i] = p2_transform_to_world(transform, points[i]);
    uint32_t color = sort == P2_COLOR_KINEMATIC ? COLOR_METAL : COLOR_WOOD;
    if (sort == P2_COLOR_STATIC) color = radius > 0 ? COLOR_ROCK : COLOR_DARK_WOOD;

    if (count < 3) canvas_stroke(&scene->canvas, corners[0], corners[count - 1], fmaxf(radius, 0.07f), color);
    else if (sort == P2_COLOR_STATIC) draw_ground(scene, corners, count);
    else draw_framed(&scene->canvas, corners, count, color, sort == P2_COLOR_KINEMATIC ? COLOR_INK : COLOR_DARK_WOOD);
    draw_fittings(&scene->canvas, role, corners, count);
}

static void draw_coin(const canvas_t *canvas, p2_point_t center, uint32_t color) {
    canvas_disc(canvas, center, 0.3f, COLOR_DARK_GOLD);
    canvas_disc(canvas, center, 0.22f, color);
}

static void draw_flag(const canvas_t *canvas, p2_point_t foot, uint32_t color) {
    p2_point_t top = shifted(foot, 0, 3);
    p2_point_t cloth[] = {top, shifted(top, 0, -1), shifted(top, 1.4f, -0.5f)};
    canvas_polygon(canvas, cloth, 3, color);
    canvas_stroke(canvas, foot, top, 0.06f, COLOR_INK);
}

static void draw_pickups(const canvas_t *canvas, const game_t *game) {
    p2_query_filter_t filter = p2_query_filter();
    filter.flags = P2_QUERY_SENSORS;
    filter.mask = ROLE_COIN | ROLE_GOAL;
    p2_hit_t hits[MAX_PICKUPS_IN_VIEW];
    int32_t count = 0;
    p2_world_overlap_bounds(game->level->world, canvas->view, &filter, hits, sizeof *hits, MAX_PICKUPS_IN_VIEW, &count);
    for (int32_t i = 0; i < count && i < MAX_PICKUPS_IN_VIEW; i++) {
        p2_bounds_t box = p2_shape_bounds(game->level->world, hits[i].shape);
        double x = (box.lower.x + box.upper.x) / 2;
        if (hits[i].shape_data == ROLE_COIN)
            draw_coin(canvas, p2_point(x, (box.lower.y + box.upper.y) / 2), COLOR_GOLD);
        else draw_flag(canvas, p2_point(x, box.lower.y), game->won ? COLOR_GOLD : COLOR_WHITE);
    }
}

static void draw_player(const canvas_t *canvas, const game_t *game) {
    p2_point_t head = shifted(drawn_feet(game), 0, PLAYER_HEIGHT - PLAYER_RADIUS);
    canvas_stroke(canvas, shifted(drawn_feet(game), 0, PLAYER_RADIUS), head, PLAYER_RADIUS, COLOR_PLAYER);
    canvas_disc(canvas, shifted(head, game->facing * 0.15f, 0), 0.14f, COLOR_WHITE);
    canvas_disc(canvas, shifted(head, game->facing * 0.2f, 0), 0.07f, COLOR_INK);
}

static void draw_score(const canvas_t *canvas, const game_t *game) {
    p2_point_t corner = {canvas->view.lower.x, canvas->view.upper.y};
    for (int i = 0; i < game->level->coin_count; i++)
        draw_coin(canvas, shifted(corner, 1.6f + 0.7f * (float)i, -0.7f), i < game->coins ? COLOR_GOLD : COLOR_INK);
}

void render_game(SDL_Renderer *renderer, const game_t *game) {
    scene_t scene = {{renderer, follow_player(game), PIXELS_PER_METRE}, game};
    p2_draw_t draw = p2_draw();
    draw.flags = P2_DRAW_SHAPES;
    /* What has just left the view is still drawn in it. */
    draw.view = (p2_bounds_t){shifted(scene.canvas.view.lower, -1, -1), shifted(scene.canvas.view.upper, 1, 1)};
    draw.piece = draw_piece;
    draw.context = &scene;

    draw_backdrop(&scene.canvas);
    p2_world_draw(game->level->world, &draw);
    draw_pickups(&scene.canvas, game);
    draw_player(&scene.canvas, game);
    draw_score(&scene.canvas, game);
}
