// Slices, craters, and a pane that gives way. The script repeats in rounds, and the mouse can join in.
#include "scenes/kit.h"

#include <algorithm>

namespace {

// Categories. The room keeps the default one.
constexpr uint64_t carvable = 2;
constexpr uint64_t shots = 4;

constexpr int round_beats = 300;
constexpr double crater_radius = 1.1;
constexpr double pane_x = 11;
constexpr double pane_strength = 12;
constexpr double shot_mass = 1;

// A body's user data, which its pieces inherit, says whether the next round clears it away.
constexpr uint64_t temporary = 1;

struct Stroke {
    int beat;
    Beam line;
};
constexpr Stroke strokes[] = {{50, {{-2.5, 7.2}, {4.5, 9.6}}}, {62, {{-0.2, 11.8}, {2.2, 5.4}}}};

p2_shape_def_t soft() {
    p2_shape_def_t def = material(0.6);
    def.category = carvable;
    def.rolling_resistance = 0.05F;
    return def;
}

template <typename Change> void edit(p2_world_t *world, p2_body_id body, Change change) {
    p2_body_def_t def = p2_body_def();
    p2_body_get_def(world, body, &def, sizeof def);
    change(def);
    p2_body_set_def(world, body, &def);
}

p2_body_id for_one_round(p2_world_t *world, p2_body_id body) {
    edit(world, body, [](p2_body_def_t &def) { def.user_data = temporary; });
    return body;
}

void let_go(p2_world_t *world, p2_body_id body) {
    edit(world, body, [](p2_body_def_t &def) { def.type = P2_BODY_DYNAMIC; });
}

bool is_on_floor(const p2_world_t *world, p2_body_id body) {
    const std::vector<p2_shape_id> shapes = shapes_of(world, body);
    return std::any_of(shapes.begin(), shapes.end(),
                       [&](p2_shape_id shape) { return p2_shape_bounds(world, shape).lower.y < 0.01; });
}

// Returns every piece, the body itself included, having let go of those that the floor no longer holds.
std::vector<p2_body_id> carve(p2_world_t *world, p2_body_id body, const p2_geometry_t &cutter, p2_transform_t pose) {
    constexpr int32_t most = 256;
    std::vector<p2_body_id> pieces(most);
    int32_t count = 0;
    p2_body_carve(world, body, &cutter, pose, pieces.data(), most, &count);
    pieces.resize(static_cast<size_t>(std::min(count, most)));
    if (p2_body_is_valid(world, body)) pieces.push_back(body);
    for (const p2_body_id piece : pieces)
        if (!is_on_floor(world, piece)) let_go(world, piece);
    return pieces;
}

std::vector<p2_body_id> bodies_under(const p2_world_t *world, const p2_geometry_t &cutter, p2_transform_t pose) {
    p2_query_filter_t filter = p2_query_filter();
    filter.mask = carvable;
    std::vector<p2_hit_t> hits(static_cast<size_t>(stats_of(world).shapes));
    int32_t count = 0;
    p2_world_overlap_shape(world, &cutter, pose, &filter, hits.data(), sizeof(p2_hit_t),
                           static_cast<int32_t>(hits.size()), &count);
    hits.resize(static_cast<size_t>(count));
    std::vector<p2_body_id> bodies;
    for (const p2_hit_t &hit : hits)
        if (std::none_of(bodies.begin(), bodies.end(), [&](p2_body_id body) { return body.bits == hit.body.bits; }))
            bodies.push_back(hit.body);
    return bodies;
}

// A slice is micrometres wide, so the halves get a nudge apart to show it.
void slice(p2_world_t *world, p2_point_t from, p2_point_t to) {
    const p2_vec2_t along = p2_point_sub(to, from);
    const p2_geometry_t blade = p2_segment({0, 0}, along);
    const p2_transform_t pose = p2_transform(from, 0);
    for (const p2_body_id body : bodies_under(world, blade, pose)) {
        const std::vector<p2_body_id> pieces = carve(world, body, blade, pose);
        if (pieces.size() < 2) continue;
        for (const p2_body_id piece : pieces) {
            p2_mass_t mass{};
            p2_body_get_mass(world, piece, &mass, sizeof mass);
            const p2_point_t center = p2_transform_to_world(p2_body_transform(world, piece), mass.center);
            const float push = std::copysign(0.8F * mass.mass, p2_cross(along, p2_point_sub(center, from)));
            p2_body_apply_impulse(world, piece, p2_scale(p2_normalize(p2_perp(along)), push));
        }
    }
}

void blast(p2_world_t *world, p2_point_t center) {
    const p2_geometry_t crater = ball(crater_radius);
    const p2_transform_t pose = p2_transform(center, 0);
    for (const p2_body_id body : bodies_under(world, crater, pose)) carve(world, body, crater, pose);
    p2_world_explode(world, center, narrow(3 * crater_radius), 5, nullptr);
}

// The shards inherit the mended def. They break no further, and ignore the shot, which is still among them.
void shatter(p2_world_t *world, p2_shape_id pane) {
    p2_shape_def_t shard = soft();
    shard.mask = ~shots;
    p2_shape_set_def(world, pane, &shard);
    Points zigzag;
    for (int i = 0; i <= 8; i++) zigzag.push_back(vec(i % 2 == 0 ? -0.2 : 0.2, 0.7 * i - 2.8 + scatter(i, -0.2, 0.2)));
    const p2_body_id body = p2_shape_body(world, pane);
    int index = 0;
    for (const p2_body_id piece : carve(world, body, chain(zigzag), p2_body_transform(world, body)))
        p2_body_set_velocity(world, piece, vec(scatter(index++, 0, 3), 0));
}

void shoot(p2_world_t *world, double height, double speed) {
    p2_shape_def_t lead = material(0.3);
    lead.category = shots;
    const p2_body_id shot = add_dynamic(world, {pane_x - 3, height}, ball(0.25), lead);
    edit(world, for_one_round(world, shot), [=](p2_body_def_t &def) {
        def.mass = narrow(shot_mass);
        def.velocity = vec(speed, 0);
    });
}

void begin_round(p2_world_t *world, int round) {
    for (const p2_body_id body : bodies_of(world))
        if (p2_body_user_data(world, body) == temporary) p2_body_destroy(world, body);
    p2_shape_def_t glass = soft();
    glass.break_impulse = narrow(pane_strength);
    for_one_round(world, add_static(world, {pane_x, 3}, box(0.3, 6), glass));

    const Points star = ring(10, {1.6, 0.9});
    const p2_geometry_t fruits[] = {ball(1.4), outline(star), pill(vec(-0.8, 0), vec(0.8, 0), 0.9)};
    const p2_body_id fruit = add_dynamic(world, {0, 3.2}, fruits[round % 3], soft());
    edit(world, for_one_round(world, fruit), [](p2_body_def_t &def) {
        def.velocity = {1, 10.3F};
        def.angular_velocity = 1;
    });
}

void play_beat(p2_world_t *world, int round, int beat) {
    if (beat == 0 && round > 0) begin_round(world, round);
    // The first shot has two thirds of the momentum that the pane can stop, and the second twice that much.
    if (beat == 5) shoot(world, 3.5, pane_strength / shot_mass * 2 / 3);
    if (beat == 60) shoot(world, 4, pane_strength / shot_mass * 2);
    for (const Stroke &stroke : strokes)
        if (beat == stroke.beat) slice(world, stroke.line.from, stroke.line.to);
    if (beat == 20) blast(world, {scatter(round, -14, -6), scatter(round + 99, 2, 3)});
    if (beat == 40 && round == 0) blast(world, {-10.6, 6});
}

void play(p2_world_t *world, const Clock &clock) {
    for (const p2_event_t &event : events_of(world))
        if (event.type == P2_EVENT_SHAPE_BROKEN && p2_shape_is_valid(world, event.shape_a))
            shatter(world, event.shape_a);
    for (const int beat : clock.due_beats()) play_beat(world, beat / round_beats, beat % round_beats);
}

void show_strokes(int beat, Notes &notes) {
    for (const Stroke &stroke : strokes)
        if (beat > stroke.beat && beat < stroke.beat + 35) notes.beams.push_back(stroke.line);
}

} // namespace

void slicing(Stage &stage) {
    p2_world_t *world = stage.world;
    add_room(stage, 30, 13, 13);
    const Points crag = {{-5, -8},     {6, -8},    {4.5F, -5.6F}, {0.6F, -4.6F},  {0, -3},     {0, -0.6F},  {3, 0.2F},
                         {2.4F, 1.8F}, {-2, 2.2F}, {-3.2F, 0.6F}, {-1.2F, -0.6F}, {-1.2F, -3}, {-2, -4.6F}, {-5, -5}};
    add_static(world, {-10, 8}, outline(crag), soft());
    for (int i = 0; i < 3; i++) add_dynamic(world, {5.8, 0.8 + 1.6 * i}, box(1.6, 1.6), soft());
    begin_round(world, 0);
    add_label(stage, {pane_x, 7}, fmt::format("gives way at {:g} N s", pane_strength));
    stage.tick = [world, clock = stage.clock](const Controls &) { play(world, *clock); };
    stage.annotate = [clock = stage.clock](Notes &notes) { show_strokes(clock->beat() % round_beats, notes); };
    stage.cut = [=](p2_point_t from, p2_point_t to) {
        if (p2_length(p2_point_sub(to, from)) < 0.2F) blast(world, to);
        else slice(world, from, to);
    };
}
