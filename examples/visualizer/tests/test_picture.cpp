#include "scenes/kit.h"
#include "ui/palette.h"
#include "ui/picture.h"
#include "ui/sdl.h"

#include <SDL_image.h>

#include "checks.h"

namespace {

constexpr int width = 400;
constexpr int height = 300;

// The pixels of a saved picture, read back from its file as 0xRRGGBB.
std::vector<uint32_t> photograph(App &app) {
    app.shows_panels = false;
    save_picture(app, width, height, "picture.png");
    const Owned<SDL_Surface> file = own(IMG_Load("picture.png"), SDL_FreeSurface, "the picture");
    assert_int_equal(file->w, width);
    assert_int_equal(file->h, height);
    std::vector<uint32_t> pixels(size_t{width} * height);
    SDL_ConvertPixels(width, height, file->format->format, file->pixels, file->pitch, SDL_PIXELFORMAT_RGB888,
                      pixels.data(), 4 * width);
    for (uint32_t &pixel : pixels) pixel &= 0xFFFFFF;
    return pixels;
}

bool shows(const std::vector<uint32_t> &pixels, uint32_t color) {
    return std::find(pixels.begin(), pixels.end(), color) != pixels.end();
}

void contacts_are_red_normals_green_and_penetration_yellow(void ** /*state*/) {
    App app;
    play(app.simulation, "sandbox", scene_named("sandbox").picture_step);
    for (const auto &[flag, color] :
         {std::pair{P2_DRAW_CONTACTS, 0xFF0000U}, {P2_DRAW_PENETRATION, 0xFFFF00U}, {P2_DRAW_NORMALS, 0x00FF00U}}) {
        assert_true(shows(photograph(app), color));
        app.overlay_choice.set(flag, false);
        assert_false(shows(photograph(app), color));
    }
}

void every_overlay_changes_the_picture(void ** /*state*/) {
    App app;
    play(app.simulation, "bridge", 130);
    const p2_body_id sleeper = dynamic_bodies(app.simulation).back();
    p2_body_set_pose(app.simulation.world(), sleeper, {0, 14}, 0);
    app.step();
    p2_body_set_awake(app.simulation.world(), sleeper, false);
    app.overlay_choice.set(~uint32_t{P2_DRAW_SHAPES}, false);
    const std::vector<uint32_t> plain = photograph(app);
    for (const Overlay &overlay : all_overlays()) {
        app.overlay_choice.set(overlay.flag, true);
        if (photograph(app) == plain) fail_msg("%s draws nothing", overlay.name);
        app.overlay_choice.set(overlay.flag, false);
    }
}

void the_closest_zoom_splits_the_picture_along_the_floor(void ** /*state*/) {
    App app;
    play(app.simulation, "sandbox", 0);
    photograph(app);
    app.zoom(100, app.camera.to_screen({4.5, 0}));
    app.camera.center = {4.5, 0};
    const std::vector<uint32_t> pixels = photograph(app);
    assert_true(shows({pixels.begin(), pixels.begin() + width * (height / 2 - 2)}, palette::backdrop));
    assert_false(shows({pixels.begin() + width * (height / 2 + 2), pixels.end()}, palette::backdrop));
}

void a_field_lies_behind_the_bodies(void ** /*state*/) {
    App app;
    play(app.simulation, "sandbox", 0);
    const std::vector<uint32_t> dry = photograph(app);
    p2_shape_def_t sensor = p2_shape_def();
    sensor.flags = P2_SHAPE_SENSOR;
    p2_field_def_t water = p2_field_def();
    water.fluid_density = 1;
    p2_world_t *world = app.simulation.world();
    p2_shape_set_field(world, attach(world, add_body(world, P2_BODY_STATIC, {0, 0}), box(200, 200), sensor), &water);
    const std::vector<uint32_t> flooded = photograph(app);
    assert_false(shows(flooded, palette::backdrop));
    const uint32_t face = blend(palette::backdrop, P2_COLOR_DYNAMIC, 0.5F);
    assert_true(shows(dry, face));
    for (size_t i = 0; i < dry.size(); i++)
        if (dry[i] == face) assert_int_equal(flooded[i], face);
}

void islands_have_their_solver_s_colour_and_a_legend(void ** /*state*/) {
    App app;
    play(app.simulation, "wrecker", 150);
    const uint32_t direct_face = blend(palette::backdrop, P2_COLOR_DIRECT, 0.5F);
    assert_false(shows(photograph(app), direct_face));
    app.overlay_choice.set(P2_DRAW_ISLANDS, true);
    assert_true(shows(photograph(app), direct_face));

    // The direct solver has nothing here, so its colour is the legend's. A ball is as blue as a box.
    play(app.simulation, "bounce", 1);
    const std::vector<uint32_t> pixels = photograph(app);
    assert_false(shows(pixels, direct_face));
    assert_true(shows(pixels, P2_COLOR_DIRECT) && shows(pixels, P2_COLOR_ASLEEP));
    assert_true(shows(pixels, blend(palette::backdrop, P2_COLOR_DYNAMIC, 0.5F)));
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(contacts_are_red_normals_green_and_penetration_yellow),
        cmocka_unit_test(every_overlay_changes_the_picture),
        cmocka_unit_test(the_closest_zoom_splits_the_picture_along_the_floor),
        cmocka_unit_test(a_field_lies_behind_the_bodies),
        cmocka_unit_test(islands_have_their_solver_s_colour_and_a_legend),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
