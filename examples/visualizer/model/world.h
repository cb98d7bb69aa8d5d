// Owning a world, and the library's fill-a-struct and fill-a-list calls as values.
#pragma once

#include <p2d/p2d.h>

#include <memory>
#include <vector>

struct WorldDestroyer {
    void operator()(p2_world_t *world) const { p2_world_destroy(world); }
};
using World = std::unique_ptr<p2_world_t, WorldDestroyer>;

World create_world(const p2_world_def_t &def = p2_world_def());

p2_world_def_t def_of(const p2_world_t *world);
// Steps a second: 60, and not 59.999997, for the float that is nearest a sixtieth.
double step_rate_of(const p2_world_def_t &def);
p2_stats_t stats_of(const p2_world_t *world);
std::vector<p2_body_id> bodies_of(const p2_world_t *world);
std::vector<p2_joint_id> joints_of(const p2_world_t *world);
std::vector<p2_joint_id> joints_of(const p2_world_t *world, p2_body_id body);
std::vector<p2_shape_id> shapes_of(const p2_world_t *world, p2_body_id body);
std::vector<p2_event_t> events_of(const p2_world_t *world);
std::vector<p2_contact_t> contacts_of(const p2_world_t *world, p2_body_id body);

// 0 for a body that overlaps nothing.
float deepest_penetration(const std::vector<p2_contact_t> &contacts);

// As many as the overlay draws in the whole world. The statistics count only what the last step solved.
int contact_points_of(const p2_world_t *world);

bool is_disabled(const p2_world_t *world, p2_body_id body);

// The other side of each joint that holds the body. A null id is the world, from which a pulley also hangs.
std::vector<p2_body_id> jointed_to(const p2_world_t *world, p2_body_id body);

// The nearest body within `reach` of the point, preferring dynamic ones. Null if there is none.
p2_body_id body_near(const p2_world_t *world, p2_point_t point, float reach);
