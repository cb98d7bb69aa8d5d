// The live settings. One table describes them to the panel, the INI reader and the INI writer.
#pragma once

#include <p2d/p2d.h>

#include <optional>
#include <string>
#include <vector>

// A friction or restitution that leaves each shape its own.
constexpr float from_scene = -1;

struct Settings {
    p2_world_def_t world = p2_world_def();
    float friction = from_scene;
    float restitution = from_scene;
    double speed = 1; // Seconds of the world to a real one.
};

enum class SettingKind {
    Number,
    Whole,
    Choice,  // An index into `choices`.
    Override // A number, or `from_scene`.
};

struct Range {
    double min;
    double max;
};

struct Accessor {
    double (*get)(const Settings &);
    void (*set)(Settings &, double);
};

struct Setting {
    const char *name;
    const char *label;
    SettingKind kind;
    Accessor value;
    Range allowed{};
    Range slider{};
    const char *unit = "";
    double notch = 1; // The slider stops at multiples of this.
    std::vector<std::string> choices{};
};

struct Change {
    const Setting *setting;
    double value;
};

struct Preset {
    const char *name;
    std::vector<Change> changes;
};

const std::vector<Setting> &all_settings();
const std::vector<Preset> &all_presets();

// Throws for an unknown key, or a value that the key does not take.
Change parse_change(const std::string &key, const std::string &value);

// Empty unless the text is a value that the setting, which is not a choice, takes.
std::optional<double> read_amount(const Setting &setting, const std::string &text);
// What it takes, such as "a number from 0 to 1".
std::string amount_wanted(const Setting &setting);

// The value as parse_change() reads it.
std::string spell_value(const Setting &setting, const Settings &settings);

Settings with_changes(Settings settings, const std::vector<Change> &changes);
