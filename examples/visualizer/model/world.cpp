#include "model/world.h"

#include "model/text.h"

#include <algorithm>

namespace {

// `list` takes (array, capacity, count), as the library's lists do.
template <typename Item, typename List> std::vector<Item> collect(List list) {
    int32_t count = 0;
    list(nullptr, 0, &count);
    std::vector<Item> items(static_cast<size_t>(count));
    if (count > 0) list(items.data(), count, &count);
    return items;
}

} // namespace

World create_world(const p2_world_def_t &def) {
    p2_world_t *world = nullptr;
    const p2_status_t status = p2_world_create(&def, &world);
    if (status != P2_OK) throw std::runtime_error(fmt::format("cannot create a world: {}", p2_status_name(status)));
    return World(world);
}

p2_world_def_t def_of(const p2_world_t *world) {
    p2_world_def_t def = p2_world_def();
    p2_world_get_def(world, &def, sizeof def);
    return def;
}

p2_stats_t stats_of(const p2_world_t *world) {
    p2_stats_t stats{};
    p2_world_get_stats(world, &stats, sizeof stats);
    return stats;
}

std::vector<p2_body_id> bodies_of(const p2_world_t *world) {
    return collect<p2_body_id>([&](auto... list) { p2_world_bodies(world, list...); });
}

std::vector<p2_joint_id> joints_of(const p2_world_t *world) {
    return collect<p2_joint_id>([&](auto... list) { p2_world_joints(world, list...); });
}

std::vector<p2_joint_id> joints_of(const p2_world_t *world, p2_body_id body) {
    return collect<p2_joint_id>([&](auto... list) { p2_body_joints(world, body, list...); });
}

std::vector<p2_shape_id> shapes_of(const p2_world_t *world, p2_body_id body) {
    return collect<p2_shape_id>([&](auto... list) { p2_body_shapes(world, body, list...); });
}

std::vector<p2_event_t> events_of(const p2_world_t *world) {
    std::vector<p2_event_t> events(static_cast<size_t>(p2_world_event_count(world)));
    int32_t index = 0;
    for (p2_event_t &event : events) p2_world_get_event(world, index++, &event, sizeof event);
    return events;
}

std::vector<p2_contact_t> contacts_of(const p2_world_t *world, p2_body_id body) {
    return collect<p2_contact_t>(
        [&](p2_contact_t *items, auto... rest) { p2_body_contacts(world, body, items, sizeof *items, rest...); });
}

float deepest_penetration(const std::vector<p2_contact_t> &contacts) {
    float deepest = 0;
    for (const p2_contact_t &contact : contacts) deepest = std::max(deepest, contact.penetration);
    return deepest;
}

p2_bounds_t bounds_of(const p2_world_t *world) {
    std::optional<p2_bounds_t> all;
    for (const p2_body_id body : bodies_of(world)) {
        for (const p2_shape_id shape : shapes_of(world, body)) {
            const p2_bounds_t bounds = p2_shape_bounds(world, shape);
            all = p2_bounds_union(all.value_or(bounds), bounds);
        }
    }
    return all.value_or(p2_bounds_t{{-5, -5}, {5, 5}});
}

p2_body_id body_near(const p2_world_t *world, p2_point_t point, float reach) {
    for (const int flags : {P2_QUERY_SKIP_STATIC | P2_QUERY_SKIP_KINEMATIC, 0 | P2_QUERY_SENSORS}) {
        p2_query_filter_t filter = p2_query_filter();
        filter.flags = static_cast<uint32_t>(flags);
        p2_hit_t hit{};
        p2_world_nearest(world, point, reach, &filter, &hit, sizeof hit);
        if (hit.body.bits != 0) return hit.body;
    }
    return {};
}
