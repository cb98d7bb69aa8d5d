#include "model/trace.h"

namespace {

std::string body_columns(const p2_world_t *world, p2_body_id body) {
    const p2_point_t position = p2_body_position(world, body);
    const p2_vec2_t velocity = p2_body_velocity(world, body);
    std::string columns = fmt::format("{:.15g},{:.15g}", position.x, position.y);
    for (const float value : {p2_body_angle(world, body), velocity.x, velocity.y, p2_body_angular_velocity(world, body),
                              deepest_penetration(contacts_of(world, body))})
        columns += fmt::format(",{:.9g}", value);
    return columns + (p2_body_is_awake(world, body) ? ",1" : ",0");
}

} // namespace

void Trace::start(const std::string &file_path) {
    File opened = open_file(file_path, "wb");
    append(opened.get(), file_path, "step,time,body,x,y,angle,vx,vy,spin,penetration,awake\n");
    path = file_path;
    file = std::move(opened);
}

void Trace::record(const p2_world_t *world, double seconds, Roster &roster) {
    if (!file) return;
    roster.update(world);
    const uint64_t step = stats_of(world).step_count;
    std::string rows;
    for (const p2_body_id body : bodies_of(world)) {
        const size_t number = roster.number(body);
        if (chosen.empty() ? p2_body_type(world, body) == P2_BODY_STATIC : chosen.count(number) == 0) continue;
        rows += fmt::format("{},{:.4f},{},{}\n", step, seconds, number, body_columns(world, body));
    }
    File writing = std::move(file);
    append(writing.get(), path, rows);
    file = std::move(writing);
}
