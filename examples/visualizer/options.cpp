#include "options.h"

#include "model/text.h"
#include "ui/input.h"

#include <CLI/CLI.hpp>

#include <cmath>

namespace {

using Text = const std::string &;

constexpr size_t help_indent = 25;

// CLI11's own integers would read the "010" of a numbered series of pictures as octal.
int parse_whole(Text text, int min, int max) {
    const std::optional<double> number = parse_number(text);
    if (!number || *number < min || *number > max || *number != std::floor(*number))
        throw std::runtime_error(fmt::format("\"{}\" is not a whole number from {} to {}", text, min, max));
    return static_cast<int>(*number);
}

void set_overlay(OverlayChoice &choice, Text name, bool on) {
    if (!same_name(name, "all")) return choice.set(find_named(all_overlays(), name, "overlay").flag, on);
    for (const Overlay &overlay : all_overlays()) choice.set(overlay.flag, on);
}

void set_size(Options &options, Text text) {
    const std::vector<std::string> sides = split(text, 'x');
    if (sides.size() != 2) throw std::runtime_error(fmt::format("\"{}\" is not a size such as 1280x800", text));
    options.width = parse_whole(sides[0], 64, 4096);
    options.height = parse_whole(sides[1], 64, 4096);
}

// Values are taken in the order given, so `--show all --hide cells` works and a repeated option's last value wins.
CLI::Option *add_value(CLI::App &parser, const char *name, const char *placeholder, const char *about,
                       const std::function<void(Text)> &take) {
    const auto checked = [=](Text text) {
        // CLI11 takes any next word as the value, so `--save --bare` would write a file of that name.
        if (text.empty() || text.rfind("--", 0) == 0)
            throw std::runtime_error(fmt::format("{} takes {}", name, placeholder));
        try {
            take(text);
        } catch (const std::runtime_error &error) {
            throw CLI::ValidationError(error.what()); // CLI11 adds the option's name.
        }
    };
    return parser.add_option(name)
        ->description(about)
        ->type_name(placeholder)
        ->trigger_on_parse()
        ->take_all()
        ->each(checked);
}

void add_path(CLI::App &parser, const char *name, const char *placeholder, const char *about, std::string &path) {
    add_value(parser, name, placeholder, about, [&path](Text text) { path = text; });
}

void add_switch(CLI::App &parser, const char *name, const char *about, bool &flag) {
    parser.add_flag(name, flag, about)->each([name](Text text) {
        if (text != "true") throw std::runtime_error(fmt::format("{} takes no value", name));
    });
}

void add_world_options(CLI::App &parser, Options &options) {
    add_value(parser, "--scene", "NAME", "start with this scene, and not the sandbox",
              [&](Text name) { options.scene = &find_named(all_scenes(), name, "scene"); });
    add_path(parser, "--open", "FILE", "start with a saved world, or a Tiled or LDtk level", options.open);
    add_value(parser, "--preset", "NAME", "start from these settings",
              [&](Text name) { options.preset = &find_named(all_presets(), name, "preset"); });
    add_path(parser, "--config", "FILE", "read settings from an INI file", options.config);
}

void add_view_options(CLI::App &parser, Options &options) {
    const auto show = [&](Text name) { set_overlay(options.overlays, name, true); };
    const auto hide = [&](Text name) { set_overlay(options.overlays, name, false); };
    const auto choose = [&](Text number) {
        options.bodies.push_back(static_cast<size_t>(parse_whole(trim(number), 1, P2_MAX_OBJECTS)));
    };
    add_value(parser, "--show", "LIST", "turn overlays on, such as contacts,bounds or all", show)->delimiter(',');
    add_value(parser, "--hide", "LIST", "turn overlays off", hide)->delimiter(',');
    add_path(parser, "--trace", "FILE.csv", "log the chosen bodies in each step, or all that can move", options.trace);
    add_value(parser, "--body", "LIST", "choose bodies by number, such as 4,7; the first is inspected", choose)
        ->delimiter(',');
    add_value(parser, "--size", "WxH", "of the window or picture; default 1280x800",
              [&](Text size) { set_size(options, size); });
    add_switch(parser, "--paused", "wait before the first step", options.paused);
    add_switch(parser, "--bare", "hide the panels", options.bare);
}

void add_headless_options(CLI::App &parser, Options &options) {
    parser.option_defaults()->group("Options that run without a window, and need no display");
    add_value(parser, "--steps", "N", "run this many steps, and print the world's hash",
              [&](Text count) { options.steps = parse_whole(count, 0, 1000000000); });
    add_path(parser, "--screenshot", "FILE.png", "save a picture after the steps", options.screenshot);
    add_path(parser, "--save", "FILE", "save the world after the steps", options.save);
    add_path(parser, "--write-config", "FILE", "write the settings as an INI file", options.write_config);
    add_switch(parser, "--list", "list the scenes", options.list);
}

template <typename Item> std::string names_of(const std::vector<Item> &items) {
    std::string names;
    for (const Item &item : items) names += fmt::format(" {}", item.name);
    return names;
}

std::string help_footer() {
    std::string text =
        fmt::format("Presets:{}\nOverlays:{}\n\nIn the window:", names_of(all_presets()), names_of(all_overlays()));
    for (const Hint &hint : all_hints()) text += fmt::format("\n  {:<{}}{}", hint.keys, help_indent - 2, hint.effect);
    return text;
}

void describe(CLI::App &parser, Options &options) {
    parser.set_help_flag("-h,--help", "show this text");
    parser.get_formatter()->column_width(help_indent);
    parser.footer(help_footer);
    parser.allow_extras(); // To name only the first: CLI11 would list the rest of the line with it, backwards.
    add_world_options(parser, options);
    add_view_options(parser, options);
    add_headless_options(parser, options);
}

} // namespace

Options parse_options(int count, const char *const *arguments) {
    Options options;
    CLI::App parser("Plays libp2d's scenes, a saved world or a level in a window.", "p2d_visualizer");
    describe(parser, options);
    try {
        parser.parse(count, arguments);
    } catch (const CLI::CallForHelp &) {
        options.help = parser.help();
        return options;
    }
    if (const std::vector<std::string> extras = parser.remaining(); !extras.empty())
        throw std::runtime_error(fmt::format("unknown option \"{}\"; see --help", extras.front()));
    if (options.scene != nullptr && !options.open.empty()) throw std::runtime_error("use --scene or --open, not both");
    return options;
}

std::string scene_list() {
    std::string text;
    for (const Scene &scene : all_scenes()) text += fmt::format("{:<11}{}\n", scene.name, scene.about);
    return text;
}
