// Maps the world to the screen, where y runs down and the unit is a pixel of an ordinary display.
#pragma once

#include <p2d/p2d.h>

#include <algorithm>

struct Camera {
    p2_vec2_t corner{};   // Of the part of the window that shows the world.
    p2_vec2_t size{1, 1}; // Of that part.
    p2_point_t center{};
    double scale = 1; // Pixels to a unit of length.

    p2_vec2_t middle() const { return p2_add(corner, p2_scale(size, 0.5F)); }
    float length_of(double pixels) const { return static_cast<float>(pixels / scale); }

    p2_vec2_t to_screen(p2_point_t point) const {
        return p2_add(middle(), {static_cast<float>((point.x - center.x) * scale),
                                 static_cast<float>((center.y - point.y) * scale)});
    }

    p2_point_t to_world(p2_vec2_t pixel) const {
        const p2_vec2_t offset = p2_sub(pixel, middle());
        return {center.x + static_cast<double>(offset.x) / scale, center.y - static_cast<double>(offset.y) / scale};
    }

    // Moves the view so that `point` is under `pixel`.
    void pin(p2_point_t point, p2_vec2_t pixel) {
        const p2_point_t there = to_world(pixel);
        center = {center.x + point.x - there.x, center.y + point.y - there.y};
    }

    void set_scale(double wanted) { scale = std::clamp(wanted, 1e-6, 1e5); }

    void zoom(double factor, p2_vec2_t pixel) {
        const p2_point_t held = to_world(pixel);
        set_scale(scale * factor);
        pin(held, pixel);
    }

    void fit(p2_bounds_t bounds) {
        constexpr double filled = 0.94;
        center = {(bounds.lower.x + bounds.upper.x) / 2, (bounds.lower.y + bounds.upper.y) / 2};
        set_scale(filled * std::min(static_cast<double>(size.x) / (bounds.upper.x - bounds.lower.x),
                                    static_cast<double>(size.y) / (bounds.upper.y - bounds.lower.y)));
    }
};
