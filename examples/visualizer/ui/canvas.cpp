#include "ui/canvas.h"

#include <algorithm>
#include <cmath>

namespace {

p2_vec2_t outward_normal(p2_vec2_t from, p2_vec2_t to) { return p2_perp(p2_normalize(p2_sub(from, to))); }

// Takes enough steps to stay within about a fifth of a pixel of the true arc.
void add_arc(Contour &contour, p2_vec2_t center, p2_vec2_t spoke, float radius, float sweep) {
    const int steps = static_cast<int>(std::min(sweep * 0.85F * std::sqrt(radius), 400.0F)) + 1;
    const p2_rot_t turn = p2_rot(sweep / static_cast<float>(steps));
    for (int i = 0; i <= steps; i++) {
        contour.push_back(p2_add(center, p2_scale(spoke, radius)));
        spoke = p2_rotate(turn, spoke);
    }
}

// Keeps the part where the dot product with `normal` is at most `limit`.
Contour cut(const Contour &contour, p2_vec2_t normal, float limit) {
    Contour kept;
    for (size_t i = 0; i < contour.size(); i++) {
        const p2_vec2_t a = contour[i];
        const p2_vec2_t b = contour[(i + 1) % contour.size()];
        const float beyond_a = p2_dot(a, normal) - limit;
        const float beyond_b = p2_dot(b, normal) - limit;
        if (beyond_a <= 0) kept.push_back(a);
        if (beyond_a * beyond_b < 0)
            kept.push_back(p2_add(a, p2_scale(p2_sub(b, a), beyond_a / (beyond_a - beyond_b))));
    }
    return kept;
}

} // namespace

void grow(const Contour &contour, float distance, Contour &grown) {
    grown.clear();
    if (contour.size() == 1) {
        add_arc(grown, contour[0], {1, 0}, std::max(distance, 0.0F), 2 * P2_PI);
        grown.pop_back();
        return;
    }
    p2_vec2_t before = outward_normal(contour.back(), contour[0]);
    for (size_t i = 0; i < contour.size(); i++) {
        const p2_vec2_t after = outward_normal(contour[i], contour[(i + 1) % contour.size()]);
        const float cosine = std::clamp(p2_dot(before, after), -1.0F, 1.0F);
        if (distance > 0) add_arc(grown, contour[i], before, distance, std::acos(cosine));
        else
            grown.push_back(
                p2_add(contour[i], p2_scale(p2_add(before, after), distance / std::max(1 + cosine, 1e-3F))));
        before = after;
    }
}

void Canvas::begin(p2_vec2_t window_size) {
    size = window_size;
    vertices.clear();
    indices.clear();
}

void Canvas::add_fan(const Contour &contour, SDL_Color color) {
    const auto first = static_cast<int>(vertices.size());
    for (const p2_vec2_t corner : contour) vertices.push_back({{corner.x, corner.y}, color, {}});
    for (int last = first + 2; last < static_cast<int>(vertices.size()); last++)
        for (const int index : {first, last - 1, last}) indices.push_back(index);
}

// Cuts to the window, since a close zoom gives coordinates that overflow the software renderer.
void Canvas::fill(const Contour &contour, SDL_Color color) {
    const auto inside = [this](p2_vec2_t at) { return at.x >= 0 && at.y >= 0 && at.x <= size.x && at.y <= size.y; };
    if (std::all_of(contour.begin(), contour.end(), inside)) add_fan(contour, color);
    else add_fan(cut(cut(cut(cut(contour, {-1, 0}, 0), {0, -1}, 0), {1, 0}, size.x), {0, 1}, size.y), color);
}

void Canvas::stroke(const Contour &contour, float width, SDL_Color color) {
    for (size_t i = 0; i < contour.size(); i++) line(contour[i], contour[(i + 1) % contour.size()], width, color);
}

void Canvas::line(p2_vec2_t from, p2_vec2_t to, float width, SDL_Color color) {
    const p2_vec2_t side = p2_scale(outward_normal(from, to), width / 2);
    shape = {p2_add(from, side), p2_add(to, side), p2_sub(to, side), p2_sub(from, side)};
    fill(shape, color);
}

void Canvas::dot(p2_vec2_t center, float radius, SDL_Color color) {
    core = {center};
    grow(core, radius, shape);
    fill(shape, color);
}

void Canvas::submit(SDL_Renderer *renderer, float density) {
    if (indices.empty()) return;
    for (SDL_Vertex &vertex : vertices) vertex.position = {vertex.position.x * density, vertex.position.y * density};
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
    SDL_RenderGeometry(renderer, nullptr, vertices.data(), static_cast<int>(vertices.size()), indices.data(),
                       static_cast<int>(indices.size()));
}
