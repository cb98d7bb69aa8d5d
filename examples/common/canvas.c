#include "canvas.h"

enum { DISC_CORNERS = 32 };

static SDL_Vertex vertex(const canvas_t *canvas, p2_point_t point, uint32_t color) {
    p2_point_t top_left = {canvas->view.lower.x, canvas->view.upper.y};
    p2_vec2_t pixels = p2_scale(p2_point_sub(point, top_left), canvas->pixels_per_metre);
    return (SDL_Vertex){.position = {pixels.x, -pixels.y},
                        .color = {(Uint8)(color >> 16), (Uint8)(color >> 8), (Uint8)color, (Uint8)(~color >> 24)}};
}

void canvas_polygon(const canvas_t *canvas, const p2_point_t *corners, int count, uint32_t color) {
    SDL_Vertex fan[3 * P2_MAX_POLYGON_POINTS];
    int used = 0;
    for (int i = 2; i < count; i++) {
        fan[used++] = vertex(canvas, corners[0], color);
        fan[used++] = vertex(canvas, corners[i - 1], color);
        fan[used++] = vertex(canvas, corners[i], color);
    }
    SDL_SetRenderDrawBlendMode(canvas->renderer, color >> 24 ? SDL_BLENDMODE_BLEND : SDL_BLENDMODE_NONE);
    if (used > 0) SDL_RenderGeometry(canvas->renderer, NULL, fan, used, NULL, 0);
}

void canvas_box(const canvas_t *canvas, p2_bounds_t box, uint32_t color) {
    p2_point_t corners[] = {box.lower, {box.upper.x, box.lower.y}, box.upper, {box.lower.x, box.upper.y}};
    canvas_polygon(canvas, corners, 4, color);
}

void canvas_disc(const canvas_t *canvas, p2_point_t center, float radius, uint32_t color) {
    p2_point_t corners[DISC_CORNERS];
    for (int i = 0; i < DISC_CORNERS; i++)
        corners[i] = p2_point_add(center, p2_rotate(p2_rot(2 * P2_PI * (float)i / DISC_CORNERS), p2_vec2(radius, 0)));
    canvas_polygon(canvas, corners, DISC_CORNERS, color);
}

void canvas_stroke(const canvas_t *canvas, p2_point_t from, p2_point_t to, float radius, uint32_t color) {
    p2_vec2_t left = p2_scale(p2_perp(p2_normalize(p2_point_sub(to, from))), radius);
    p2_vec2_t right = p2_scale(left, -1);
    p2_point_t corners[] = {p2_point_add(from, left), p2_point_add(from, right), p2_point_add(to, right),
                            p2_point_add(to, left)};
    canvas_polygon(canvas, corners, 4, color);
    canvas_disc(canvas, from, radius, color);
    canvas_disc(canvas, to, radius, color);
}
