#include "model/framing.h"

#include <algorithm>
#include <optional>

namespace {

constexpr double widest_gap = 4;        // In sizes of what is framed so far. Whatever is past such a gap is a stray.
constexpr double small_gap = 10;        // Metres. A gap of this much never makes a stray.
constexpr double smallest_share = 1e-3; // Of the frame. A body that is smaller is under a pixel.

struct Item {
    p2_bounds_t bounds;
    p2_vec2_t velocity;
    bool is_static;
    bool is_level; // Static, or jointed to something that is.
};

using Frame = std::optional<p2_bounds_t>;

void extend(Frame &frame, p2_bounds_t bounds) { frame = p2_bounds_union(frame.value_or(bounds), bounds); }
double size_of(p2_bounds_t b) { return std::max(b.upper.x - b.lower.x, b.upper.y - b.lower.y); }
p2_point_t middle_of(p2_bounds_t b) { return {(b.lower.x + b.upper.x) / 2, (b.lower.y + b.upper.y) / 2}; }

double gap_between(p2_bounds_t a, p2_bounds_t b) {
    return std::max({a.lower.x - b.upper.x, b.lower.x - a.upper.x, a.lower.y - b.upper.y, b.lower.y - a.upper.y, 0.0});
}

bool is_sensor(const p2_world_t *world, p2_shape_id shape) {
    p2_shape_def_t def = p2_shape_def();
    p2_shape_get_def(world, shape, &def, sizeof def);
    return (def.flags & P2_SHAPE_SENSOR) != 0;
}

bool is_tied_down(const p2_world_t *world, p2_body_id body) {
    const std::vector<p2_body_id> others = jointed_to(world, body);
    return std::any_of(others.begin(), others.end(), [&](p2_body_id other) {
        return other.bits == 0 || p2_body_type(world, other) == P2_BODY_STATIC;
    });
}

std::vector<Item> items_of(const p2_world_t *world, bool with_sensors) {
    std::vector<Item> items;
    for (const p2_body_id body : bodies_of(world)) {
        if (is_disabled(world, body)) continue;
        Frame frame;
        for (const p2_shape_id shape : shapes_of(world, body))
            if (with_sensors || !is_sensor(world, shape)) extend(frame, p2_shape_bounds(world, shape));
        if (!frame) continue;
        const bool is_static = p2_body_type(world, body) == P2_BODY_STATIC;
        items.push_back({*frame, p2_body_velocity(world, body), is_static, is_static || is_tied_down(world, body)});
    }
    return items;
}

// The level or, where there is none, the middle half of the bodies.
p2_bounds_t core_of(std::vector<Item> items) {
    Frame core;
    for (const Item &item : items)
        if (item.is_level) extend(core, item.bounds);
    if (core) return *core;
    const auto median = [&](double p2_point_t::*axis) {
        std::sort(items.begin(), items.end(),
                  [&](const Item &a, const Item &b) { return a.bounds.lower.*axis < b.bounds.lower.*axis; });
        return items[items.size() / 2].bounds.lower.*axis;
    };
    const p2_point_t middle = {median(&p2_point_t::x), median(&p2_point_t::y)};
    std::sort(items.begin(), items.end(), [&](const Item &a, const Item &b) {
        return gap_between(a.bounds, {middle, middle}) < gap_between(b.bounds, {middle, middle});
    });
    for (size_t i = 0; 2 * i < items.size(); i++) extend(core, items[i].bounds);
    return *core;
}

// Gaps alone would follow a stream of falling bodies all the way down. An orbit or a swing goes across, not away.
bool is_leaving(const Item &item, p2_bounds_t core) {
    const p2_vec2_t away = p2_normalize(p2_point_sub(middle_of(item.bounds), middle_of(core)));
    return gap_between(item.bounds, core) > size_of(core) &&
           p2_dot(item.velocity, away) > 0.7F * p2_length(item.velocity);
}

std::vector<Item> without_strays(std::vector<Item> items, double unit) {
    const p2_bounds_t core = core_of(items);
    std::sort(items.begin(), items.end(),
              [&](const Item &a, const Item &b) { return gap_between(a.bounds, core) < gap_between(b.bounds, core); });
    std::vector<Item> kept;
    p2_bounds_t frame = core;
    for (const Item &item : items) {
        const double allowed = std::max(widest_gap * size_of(frame), small_gap * unit);
        if (is_leaving(item, core) || gap_between(item.bounds, frame) > allowed) continue;
        frame = p2_bounds_union(frame, item.bounds);
        kept.push_back(item);
    }
    return kept;
}

p2_bounds_t around(const std::vector<Item> &items) {
    Frame frame;
    for (const Item &item : items) extend(frame, item.bounds);
    return frame.value_or(p2_bounds_t{{-5, -5}, {5, 5}});
}

// On a floor that is kilometres long, or in a level as large, the bodies and their surroundings are enough.
p2_bounds_t cropped_to_bodies(const std::vector<Item> &items) {
    const p2_bounds_t all = around(items);
    Frame moving;
    double largest = 0;
    for (const Item &item : items) {
        if (item.is_static) continue;
        extend(moving, item.bounds);
        largest = std::max(largest, size_of(item.bounds));
    }
    if (!moving || largest >= smallest_share * size_of(all)) return all;
    const double margin = std::max(size_of(*moving) / 4, 15 * largest);
    return {{std::max(all.lower.x, moving->lower.x - margin), std::max(all.lower.y, moving->lower.y - margin)},
            {std::min(all.upper.x, moving->upper.x + margin), std::min(all.upper.y, moving->upper.y + margin)}};
}

} // namespace

p2_bounds_t bounds_of(const p2_world_t *world) { return around(items_of(world, true)); }

p2_bounds_t main_bounds_of(const p2_world_t *world) {
    // A sensor, such as a zone that catches what falls, may be far larger than the level.
    const std::vector<Item> solids = items_of(world, false);
    if (solids.empty()) return bounds_of(world);
    return cropped_to_bodies(without_strays(solids, static_cast<double>(def_of(world).length_unit)));
}
