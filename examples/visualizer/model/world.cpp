#include "model/world.h"

#include "model/text.h"

#include <algorithm>
#include <cmath>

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

double step_rate_of(const p2_world_def_t &def) {
    const double rate = 1 / static_cast<double>(def.fixed_step);
    for (const double scale : {1.0, 1e3}) {
        const double rounded = std::round(rate * scale) / scale;
        if (static_cast<float>(1 / rounded) == def.fixed_step) return rounded;
    }
    return rate;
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

int contact_points_of(const p2_world_t *world) {
    int count = 0;
    p2_draw_t draw = p2_draw();
    draw.flags = P2_DRAW_CONTACTS;
    draw.point = [](void *total, p2_point_t /*point*/, uint32_t /*color*/) { ++*static_cast<int *>(total); };
    draw.context = &count;
    p2_world_draw(world, &draw);
    return count;
}

bool is_disabled(const p2_world_t *world, p2_body_id body) {
    p2_body_def_t def = p2_body_def();
    p2_body_get_def(world, body, &def, sizeof def);
    return (def.flags & P2_BODY_DISABLED) != 0;
}

std::vector<p2_body_id> jointed_to(const p2_world_t *world, p2_body_id body) {
    std::vector<p2_body_id> others;
    for (const p2_joint_id joint : joints_of(world, body)) {
        p2_joint_def_t def = p2_joint_def();
        p2_joint_get_def(world, joint, &def, sizeof def);
        const p2_body_id other = def.body_a.bits == body.bits ? def.body_b : def.body_a;
        const bool only_brakes =
            def.type == P2_JOINT_TARGET && (def.flags & P2_JOINT_MOTOR) != 0 && (def.flags & P2_JOINT_SPRING) == 0;
        if ((def.flags & P2_JOINT_BROKEN) != 0 || only_brakes) continue;
        if (other.bits == 0 || !is_disabled(world, other)) others.push_back(other);
        if (def.type == P2_JOINT_PULLEY) others.push_back({});
    }
    return others;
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
