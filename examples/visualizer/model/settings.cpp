#include "model/settings.h"

#include "model/text.h"
#include "model/world.h"

#include <cmath>
#include <type_traits>

namespace {

template <auto member> Accessor world_field() {
    return {[](const Settings &settings) { return static_cast<double>(settings.world.*member); },
            [](Settings &settings, double value) {
                settings.world.*member = static_cast<std::decay_t<decltype(settings.world.*member)>>(value);
            }};
}

template <auto member> Accessor own_field() {
    return {[](const Settings &settings) { return static_cast<double>(settings.*member); },
            [](Settings &settings, double value) {
                settings.*member = static_cast<std::decay_t<decltype(settings.*member)>>(value);
            }};
}

// In metres, so that presets and files also suit a world that works in pixels.
template <float p2_vec2_t::*axis> Accessor gravity_field() {
    return {[](const Settings &settings) {
                return static_cast<double>(settings.world.gravity.*axis / settings.world.length_unit);
            },
            [](Settings &settings, double value) {
                settings.world.gravity.*axis = static_cast<float>(value) * settings.world.length_unit;
            }};
}

Accessor step_rate_field() {
    return {[](const Settings &settings) { return step_rate_of(settings.world); },
            [](Settings &settings, double rate) { settings.world.fixed_step = static_cast<float>(1 / rate); }};
}

template <uint32_t off_flag> Accessor feature_field() {
    return {[](const Settings &settings) { return (settings.world.flags & off_flag) != 0 ? 0.0 : 1.0; },
            [](Settings &settings, double on) {
                settings.world.flags = (settings.world.flags & ~off_flag) | (on != 0 ? 0 : off_flag);
            }};
}

Setting choice(const char *name, const char *label, Accessor value, const std::vector<std::string> &choices) {
    return {name, label, SettingKind::Choice, value, {}, {}, "", 1, choices};
}

std::runtime_error bad_value(const Setting &setting, const std::string &text, const std::string &wanted) {
    return std::runtime_error(fmt::format("{} is \"{}\", but must be {}", setting.name, text, wanted));
}

double parse_choice(const Setting &setting, const std::string &text) {
    std::string word = text;
    for (const char *yes : {"true", "yes", "1"})
        if (same_name(text, yes)) word = "on";
    for (const char *no : {"false", "no", "0"})
        if (same_name(text, no)) word = "off";
    for (size_t i = 0; i < setting.choices.size(); i++)
        if (same_name(setting.choices[i], word)) return static_cast<double>(i);
    throw bad_value(setting, text, fmt::to_string(fmt::join(setting.choices, " or ")));
}

double parse_amount(const Setting &setting, const std::string &text) {
    if (const std::optional<double> amount = read_amount(setting, text)) return *amount;
    const bool has_comma = text.find(',') != std::string::npos;
    throw bad_value(setting, text,
                    amount_wanted(setting) + (has_comma ? ", with a point for decimals and no comma" : ""));
}

} // namespace

const std::vector<Setting> &all_settings() {
    using Def = p2_world_def_t;
    using Kind = SettingKind;
    // clang-format off
    static const std::vector<Setting> settings = {
        {"gravity_x", "Gravity x", Kind::Number, gravity_field<&p2_vec2_t::x>(), {-1e5, 1e5}, {-30, 30}, "m/s²"},
        {"gravity_y", "Gravity y", Kind::Number, gravity_field<&p2_vec2_t::y>(), {-1e5, 1e5}, {-30, 30}, "m/s²"},
        {"speed", "Speed", Kind::Number, own_field<&Settings::speed>(), {0.001, 10}, {0.05, 1}, "×", 0.05},
        {"step_rate", "Step rate", Kind::Number, step_rate_field(), {1, 1e6}, {10, 240}, "Hz", 10},
        {"substeps", "Sub-steps", Kind::Whole, world_field<&Def::substeps>(), {1, P2_MAX_SUBSTEPS}, {1, 32}},
        {"allowed_penetration", "Allowed overlap", Kind::Number, world_field<&Def::allowed_penetration>(),
         {0, 1}, {0, 0.1}, "m", 0.002},
        {"correction_rate", "Correction rate", Kind::Number, world_field<&Def::correction_rate>(),
         {0, 1}, {0, 1}, "", 0.05},
        {"friction", "Friction", Kind::Override, own_field<&Settings::friction>(), {0, 1e6}, {0, 2}, "", 0.05},
        {"restitution", "Restitution", Kind::Override, own_field<&Settings::restitution>(), {0, 1}, {0, 1}, "", 0.05},
        choice("sleep", "Sleep", feature_field<P2_WORLD_NO_SLEEP>(), {"off", "on"}),
        choice("continuous", "Continuous collision", feature_field<P2_WORLD_NO_CONTINUOUS>(), {"off", "on"}),
        choice("extra_substeps", "Direct solver", feature_field<P2_WORLD_NO_EXTRA_SUBSTEPS>(), {"off", "on"}),
        choice("integrator", "Integrator", world_field<&Def::integrator>(), {"Euler", "Verlet"}),
        choice("broadphase", "Broad phase", world_field<&Def::broadphase>(), {"grid", "quadtree"}),
        {"threads", "Threads", Kind::Whole, world_field<&Def::thread_count>(), {1, P2_MAX_THREADS}, {1, 16}},
    };
    // clang-format on
    return settings;
}

const std::vector<Preset> &all_presets() {
    static const std::vector<Preset> presets = {
        {"default", {}},
        {"moon", {parse_change("gravity_y", "-1.62")}},
        {"space", {parse_change("gravity_y", "0"), parse_change("sleep", "off")}},
        {"ice", {parse_change("friction", "0.01")}},
        {"rubber", {parse_change("friction", "1"), parse_change("restitution", "0.85")}},
        {"fast", {parse_change("substeps", "3"), parse_change("extra_substeps", "off")}},
        {"precise",
         {parse_change("substeps", "24"), parse_change("integrator", "Verlet"),
          parse_change("allowed_penetration", "0.0005")}},
    };
    return presets;
}

std::optional<double> read_amount(const Setting &setting, const std::string &text) {
    if (setting.kind == SettingKind::Override && same_name(text, "scene")) return static_cast<double>(from_scene);
    const std::optional<double> number = parse_number(text);
    if (!number || *number < setting.allowed.min || *number > setting.allowed.max) return std::nullopt;
    if (setting.kind == SettingKind::Whole && *number != std::floor(*number)) return std::nullopt;
    return number;
}

std::string amount_wanted(const Setting &setting) {
    return fmt::format("{}a {}number from {:.7g} to {:.7g}", setting.kind == SettingKind::Override ? "scene or " : "",
                       setting.kind == SettingKind::Whole ? "whole " : "", setting.allowed.min, setting.allowed.max);
}

Change parse_change(const std::string &key, const std::string &value) {
    const Setting &setting = find_named(all_settings(), key, "key");
    return {&setting,
            setting.kind == SettingKind::Choice ? parse_choice(setting, value) : parse_amount(setting, value)};
}

std::string spell_value(const Setting &setting, const Settings &settings) {
    const double value = setting.value.get(settings);
    if (setting.kind == SettingKind::Choice) return setting.choices.at(static_cast<size_t>(value));
    if (setting.kind == SettingKind::Override && value < 0) return "scene";
    // As a float if it is one, since as a double -9.8 would be -9.800000190734863.
    const auto narrowed = static_cast<float>(value);
    return static_cast<double>(narrowed) == value ? fmt::to_string(narrowed) : fmt::to_string(value);
}

Settings with_changes(Settings settings, const std::vector<Change> &changes) {
    for (const Change &change : changes) change.setting->value.set(settings, change.value);
    return settings;
}
