// Finding what touches what: fast bodies, sensors, concave bodies, manifolds and rays.
#include "scenes/kit.h"

namespace {

void bullets(Stage &stage) {
    p2_world_t *world = stage.world;
    add_room(stage, 24, 14, 13);
    add_static(world, {0, 13.3}, box(25.3, 0.6));
    add_static(world, {8, 6.5}, box(0.05, 13));
    add_label(stage, {10, 6.5}, "nothing\ngets here");
    for (int column = 0; column < 3; column++)
        for (int i = 0; i < 8; i++)
            add_dynamic(world, {2.5 * column - 1, 0.6 + 1.2 * i}, box(0.6, 1.2), material(0.6, 0, 8));
    stage.tick = [world, clock = stage.clock](const Controls &) {
        for (const int beat : clock->due_beats())
            if (beat % 10 == 0 && beat < 600) add_bullet(world, {-11, 6}, 0.12, polar(200, scatter(beat, -0.35, 0.35)));
    };
    add_label(stage, {-9.5, 7}, "200 m/s");
}

void sensors(Stage &stage) {
    p2_world_t *world = stage.world;
    stage.view = {{-11, -1}, {11, 15}};
    p2_shape_def_t def = p2_shape_def();
    def.flags = P2_SHAPE_SENSOR;
    const p2_body_id ground = add_body(world, P2_BODY_STATIC, {0, 0});
    const std::vector<p2_shape_id> zones = {attach(world, ground, box(5, 4, {-6.5F, 2.5F}), def),
                                            attach(world, ground, ball(2.3, {0, 2.5F}), def),
                                            attach(world, ground, box(5, 4, {6.5F, 2.5F}), def)};
    for (int row = 0; row < 4; row++)
        for (int i = 0; i < 10 - row % 2; i++)
            attach(world, ground, ball(0.2, vec(2 * (i - 4.5) + row % 2, 12 - 1.7 * row)), material(0.1, 0.3));
    for (int i = 0; i < 90; i++) add_dynamic(world, {scatter(i, -9, 9), 13 + 0.45 * i}, ball(0.33));
    stage.tick = [world](const Controls &) { recycle(world, -2, 18, 9); };
    stage.annotate = [=](Notes &notes) {
        for (const p2_shape_id zone : zones) {
            int32_t count = 0;
            p2_sensor_visitors(world, zone, nullptr, 0, &count);
            const p2_bounds_t bounds = p2_shape_bounds(world, zone);
            notes.labels.push_back({{midway(bounds.lower, bounds.upper).x, -0.5}, fmt::format("{} inside", count)});
        }
    };
}

void add_concave(p2_world_t *world, Place place, int index) {
    static const Points cup = {{-1.2F, -0.9F}, {1.2F, -0.9F},  {1.2F, 0.9F},  {0.8F, 0.9F},
                               {0.8F, -0.5F},  {-0.8F, -0.5F}, {-0.8F, 0.9F}, {-1.2F, 0.9F}};
    static const Points elbow = {{-1, -1}, {1, -1}, {1, -0.3F}, {-0.3F, -0.3F}, {-0.3F, 1}, {-1, 1}};
    static const Points star = ring(10, {1.35, 0.6});
    if (index % 4 < 3) {
        add_dynamic(world, place, outline(index % 4 == 0 ? cup : index % 4 == 1 ? star : elbow));
        return;
    }
    Points nut = ring(6, {1.25});
    const auto hole_start = static_cast<int32_t>(nut.size());
    for (const p2_vec2_t corner : ring(6, {0.75})) nut.push_back(corner);
    p2_geometry_t geometry = outline(nut);
    geometry.hole_starts = &hole_start;
    geometry.hole_count = 1;
    add_dynamic(world, place, geometry);
    add_dynamic(world, place, ball(0.3));
}

void concave(Stage &stage) {
    add_room(stage, 18, 12, 9);
    for (int i = 0; i < 30; i++) {
        const int row = i / 5;
        add_concave(stage.world, {3.3 * (i % 5 - 2) + 0.6 * (row % 2), 2 + 3.2 * row, scatter(i, 0, 6)}, i);
    }
}

// Each pair is put back after every step, so that the overlap stays to be looked at.
void manifolds(Stage &stage) {
    p2_world_t *world = stage.world;
    stage.view = {{-5.4, -5.6}, {5.4, 2.4}};
    const auto center = [](int i) { return p2_point_t{2.7 * (i % 4 - 1.5), i < 4 ? 0 : -3.8}; };
    std::vector<p2_body_id> probes;
    for (int i = 0; i < 8; i++) {
        add_static(world, at(center(i)), i < 4 ? box(2, 1.6) : ball(0.8));
        probes.push_back(add_pebble(world, {center(i).x, center(i).y + 1.2}, 1.7, i));
    }
    stage.tick = [=, clock = stage.clock](const Controls &) {
        int i = 0;
        for (const p2_body_id probe : probes) {
            const double phase = 0.6 * clock->seconds() + 1.1 * i;
            const p2_point_t position = p2_point_add(center(i++), vec(0.4 * std::sin(phase), 1.08));
            p2_body_set_pose(world, probe, position, narrow(0.3 * std::sin(1.7 * phase)));
            p2_body_set_velocity(world, probe, {0, 0});
            p2_body_set_angular_velocity(world, probe, 0);
        }
    };
}

void rays(Stage &stage) {
    p2_world_t *world = stage.world;
    const p2_body_id room = add_room(stage, 22, 15, 14);
    attach(world, room, box(23.2, 0.6, {0, 14.6F}));
    for (int i = 0; i < 20; i++) {
        const p2_point_t place = p2_point_add({0, 7}, polar(i % 2 == 0 ? 3.8 : 5.8, 2 * pi * i / 20));
        const p2_body_id body = add_pebble(world, {1.6 * place.x, place.y}, scatter(i, 0.9, 1.6), i + i / 4);
        p2_body_def_t def = p2_body_def();
        p2_body_get_def(world, body, &def, sizeof def);
        def.gravity_scale = 0;
        def.angular_velocity = narrow(scatter(i, -1, 1));
        def.flags = P2_BODY_NO_SLEEP;
        p2_body_set_def(world, body, &def);
    }
    stage.annotate = [world, clock = stage.clock](Notes &notes) {
        const p2_point_t lamp = {3 * std::sin(0.5 * clock->seconds()), 7 + 1.5 * std::sin(0.8 * clock->seconds())};
        for (const p2_vec2_t ray : ring(180, {30})) {
            p2_hit_t hit{};
            p2_world_cast_ray(world, lamp, ray, nullptr, &hit, sizeof hit);
            notes.beams.push_back({lamp, p2_point_add(lamp, p2_scale(ray, hit.fraction))});
        }
    };
}

} // namespace

std::vector<Scene> collision_scenes() {
    return {
        {"bullets", "Bullets cross 3 m in a step, and a 5 cm wall stops them.", bullets, 75},
        {"sensors", "Sensors push nothing, and know what is inside them.", sensors, 230},
        {"concave", "Outlines with dents and holes, which the library cuts into convex pieces.", concave, 200},
        {"manifolds", "Shapes held inside each other, to show points, normals and penetration.", manifolds, 30,
         contact_overlays},
        {"rays", "180 ray casts from a moving lamp.", rays, 90},
    };
}
