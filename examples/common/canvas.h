/* Flat shapes, given in metres and drawn through a camera. Colours are 0xTTRRGGBB, where TT is the transparency. */
#ifndef EXAMPLES_CANVAS_H
#define EXAMPLES_CANVAS_H

#include <SDL.h>
#include <p2d/p2d.h>

typedef struct canvas_t {
    SDL_Renderer *renderer;
    p2_bounds_t view;
    float pixels_per_metre;
} canvas_t;

/* `corners` are convex, and at most P2_MAX_POLYGON_POINTS. */
void canvas_polygon(const canvas_t *canvas, const p2_point_t *corners, int count, uint32_t color);
void canvas_box(const canvas_t *canvas, p2_bounds_t box, uint32_t color);
void canvas_disc(const canvas_t *canvas, p2_point_t center, float radius, uint32_t color);
/* A thick line with round ends. */
void canvas_stroke(const canvas_t *canvas, p2_point_t from, p2_point_t to, float radius, uint32_t color);

#endif
