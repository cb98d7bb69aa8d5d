#include "model/simulation.h"

#include "model/framing.h"
#include "model/level_file.h"

#include <utility>

namespace {

void keep_refusal(void *context, p2_status_t /*status*/, const char *message) {
    std::string &refusal = *static_cast<std::string *>(context);
    if (refusal.empty()) refusal = message;
}

// A callback, and not a change to each shape, so that the scene's own materials can come back.
void override_material(void *context, p2_shape_id /*a*/, p2_shape_id /*b*/, float *friction, float *restitution) {
    const Settings &settings = *static_cast<const Settings *>(context);
    if (settings.friction >= 0) *friction = settings.friction;
    if (settings.restitution >= 0) *restitution = settings.restitution;
}

// Materials are mixed when shapes come near or are changed, so a change and its undoing reach old contacts.
void mix_again(p2_world_t *world) {
    for (const p2_body_id body : bodies_of(world)) {
        for (const p2_shape_id shape : shapes_of(world, body)) {
            p2_shape_def_t def = p2_shape_def();
            p2_shape_get_def(world, shape, &def, sizeof def);
            for (int flip = 0; flip < 2; flip++) {
                def.flags ^= P2_SHAPE_HIT_EVENTS;
                p2_shape_set_def(world, shape, &def);
            }
        }
    }
}

} // namespace

void Simulation::throw_refusal() const {
    if (!refusal.empty()) throw std::runtime_error(std::exchange(refusal, ""));
}

void Simulation::host(Settings &settings) {
    settings.world.error = keep_refusal;
    settings.world.error_context = &refusal;
    settings.world.mix = settings.friction >= 0 || settings.restitution >= 0 ? override_material : nullptr;
    settings.world.mix_context = &live;
}

World Simulation::create(Settings settings) {
    host(settings);
    World fresh = create_world(settings.world);
    throw_refusal();
    return fresh;
}

// A level has no settings of its own, and those of a saved world that was open would not suit it.
World Simulation::read_level(const std::string &path) {
    Settings settings = live;
    if (source == nullptr && !is_level_file(saved_path)) settings.world = Settings().world;
    World fresh = create(settings);
    load_level_file(fresh.get(), path);
    throw_refusal();
    return fresh;
}

World Simulation::restore(const std::string &path, const std::string &bytes) {
    if (is_level_file(path)) return read_level(path);
    World fresh = create(live);
    if (p2_world_load(fresh.get(), bytes.data(), bytes.size()) != P2_OK)
        throw std::runtime_error("cannot open " + path + ": " + std::exchange(refusal, ""));
    return fresh;
}

void Simulation::begin(World fresh, Stage stage) {
    current = std::move(fresh);
    staged = std::move(stage);
    controls = {};
    grab.reset();
    roster = {};
    roster.update(world());
    material_step = 0;
    past.clear();
    if (keeps_history) past.record(world());
    throw_refusal();
}

void Simulation::load(const Scene &scene) {
    // An opened world brings a length unit and a step of its own, which would not suit a scene.
    if (source == nullptr) {
        baseline = Settings();
        live = {baseline.world, from_scene, from_scene, live.speed};
    }
    if (source != &scene) trace = Trace();
    source = &scene;
    World fresh = create(live);
    Stage stage{fresh.get()};
    scene.build(stage);
    begin(std::move(fresh), std::move(stage));
}

void Simulation::open(const std::string &path) {
    std::string bytes = is_level_file(path) ? "" : read_file(path); // A level is read again, so that edits show.
    World fresh = restore(path, bytes);
    source = nullptr;
    trace = Trace();
    saved_path = path;
    saved_bytes = std::move(bytes);
    baseline.world = live.world = def_of(fresh.get());
    Stage stage{fresh.get(), main_bounds_of(fresh.get())};
    begin(std::move(fresh), std::move(stage));
}

void Simulation::reset() {
    if (source != nullptr) return load(*source);
    World fresh = restore(saved_path, saved_bytes);
    Stage stage{fresh.get(), staged.view};
    begin(std::move(fresh), std::move(stage));
    set_settings(live);
    if (live.world.mix != nullptr) mix_again(world());
}

void Simulation::save(const std::string &path) const {
    size_t size = 0;
    p2_world_save(world(), nullptr, 0, &size);
    refusal.clear();
    std::string bytes(size, '\0');
    p2_world_save(world(), bytes.data(), bytes.size(), &size);
    throw_refusal();
    write_file(path, bytes);
}

void Simulation::set_settings(const Settings &wanted) {
    Settings hosted = wanted;
    host(hosted);
    p2_world_set_def(world(), &hosted.world);
    throw_refusal();
    const bool new_material = hosted.friction != live.friction || hosted.restitution != live.restitution;
    live = hosted;
    if (!new_material) return;
    mix_again(world());
    material_step = past.last_step() + 1;
}

void Simulation::use_preset(const Preset &preset) {
    Settings wanted = with_changes(baseline, preset.changes);
    wanted.world.thread_count = live.world.thread_count;
    wanted.world.broadphase = live.world.broadphase;
    wanted.speed = live.speed;
    set_settings(wanted);
}

void Simulation::carry_grabbed() {
    if (holds_body()) carry(world(), *grab);
    throw_refusal();
}

void Simulation::step() {
    if (staged.tick) staged.tick(controls);
    // The mouse's joint lasts one step, so that no copy or saved world ever holds it.
    const p2_joint_id pull = holds_body() ? add_pull(world(), *grab) : p2_joint_id{};
    staged.clock->begin_step();
    p2_world_step(world(), live.world.fixed_step);
    if (pull.bits != 0) p2_joint_destroy(world(), pull);
    throw_refusal();
    if (keeps_history) past.record(world());
    trace.record(world(), seconds(), roster);
}

void Simulation::seek(uint64_t step) {
    past.seek(world(), step);
    grab.reset();
    // The copy has brought back the settings of its time, but the panel's still hold.
    set_settings(live);
    if (step_count() < material_step) mix_again(world());
}

void Simulation::press(char key) {
    if (staged.press) staged.press(key);
    throw_refusal();
}

void Simulation::connect(p2_point_t from, p2_point_t to) {
    if (staged.connect) staged.connect(from, to);
    throw_refusal();
}

void Simulation::cut(p2_point_t from, p2_point_t to) {
    if (staged.cut) staged.cut(from, to);
    throw_refusal();
}
