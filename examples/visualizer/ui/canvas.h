// Gathers a frame's shapes as triangles, so that any number of bodies is one draw call.
#pragma once

#include <p2d/p2d.h>

#include <SDL_render.h>

#include <vector>

// The corners of a convex polygon, in pixels.
using Contour = std::vector<p2_vec2_t>;

// Sets `grown` to the contour moved outward by `distance`, with round corners, or inward if that is negative.
// The contour turns from x towards y. One point gives a circle, and two a capsule.
void grow(const Contour &contour, float distance, Contour &grown);

class Canvas {
  public:
    void begin(p2_vec2_t window_size);
    void fill(const Contour &contour, SDL_Color color);
    void stroke(const Contour &contour, float width, SDL_Color color);
    void line(p2_vec2_t from, p2_vec2_t to, float width, SDL_Color color);
    void dot(p2_vec2_t center, float radius, SDL_Color color);
    // `density` is the renderer's pixels to one of the canvas's.
    void submit(SDL_Renderer *renderer, float density);

  private:
    void add_fan(const Contour &contour, SDL_Color color);

    p2_vec2_t size{};
    std::vector<SDL_Vertex> vertices;
    std::vector<int> indices;
    Contour core;
    Contour shape;
};
