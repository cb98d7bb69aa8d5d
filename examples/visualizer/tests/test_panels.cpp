#include "scenes/kit.h"
#include "ui/panels.h"
#include "ui/widgets.h"

#include "user.h"

namespace {

constexpr p2_vec2_t gravity_slider = {1175, 89};
constexpr p2_vec2_t gravity_field = {1240, 89};
constexpr p2_vec2_t rate_field = {1240, 135};
constexpr p2_vec2_t step_field = {870, 718};

void a_typed_value_is_taken_on_enter_or_on_leaving(void ** /*state*/) {
    User user("sandbox");
    user.enter(gravity_field, "-1,62");
    assert_near(def_of(user.world()).gravity.y, -1.62, 1e-6);
    user.click(rate_field);
    user.type("1209");
    user.key(SDLK_BACKSPACE);
    assert_near(step_rate_of(def_of(user.world())), 60, 0);
    user.click(gravity_field);
    assert_near(step_rate_of(def_of(user.world())), 120, 0);
    assert_near(def_of(user.world()).gravity.y, -1.62, 1e-6);
}

void a_bad_or_withdrawn_value_changes_nothing(void ** /*state*/) {
    User user("sandbox");
    const uint64_t hash = p2_world_hash(user.world());
    // As commands, these keys would spawn two bodies, toggle an overlay and quit.
    user.enter(gravity_field, "nan");
    assert_true(user.app.notice.is_error && holds_name(user.app.notice.text, "Gravity y is \"nan\""));
    user.click(gravity_field);
    user.type("5");
    user.key(SDLK_ESCAPE);
    user.wait();
    assert_int_equal(p2_world_hash(user.world()), hash);
    assert_false(user.app.wants_to_quit || user.app.overlay_choice.shown != 0);
    user.key(SDLK_0);
    assert_true(user.app.shows_islands());
}

void a_slider_ends_before_its_number(void ** /*state*/) {
    User user("sandbox");
    user.drag(gravity_slider, {1208, 89});
    assert_near(def_of(user.world()).gravity.y, 30, 0);
    user.drag({1216, 89}, gravity_slider);
    assert_near(def_of(user.world()).gravity.y, 30, 0);
}

void a_step_can_be_typed(void ** /*state*/) {
    User user("sandbox", 30);
    user.enter(step_field, "12");
    assert_int_equal(user.app.simulation.step_count(), 12);
    user.enter(step_field, "31");
    assert_int_equal(user.app.simulation.step_count(), 12);
    assert_true(user.app.notice.is_error);
}

void scenes_are_found_by_name_and_by_caption(void ** /*state*/) {
    assert_int_equal(find_scenes(" ").size(), all_scenes().size());
    assert_string_equal(find_scenes("BALL").at(0)->name, "pinball");
    assert_string_equal(find_scenes("cranks prism").at(0)->name, "pistons");
    assert_true(find_scenes("cranks zebra").empty());

    User user("sandbox", 0, {800, 600});
    user.app.page = Page::Closed;
    user.key(SDLK_TAB);
    user.key(SDLK_f, KMOD_LCTRL);
    user.key(SDLK_LCTRL);
    user.type("wreck");
    assert_string_equal(user.app.simulation.name().c_str(), "sandbox");
    user.key(SDLK_RETURN);
    assert_string_equal(user.app.simulation.name().c_str(), "wrecker");
    user.enter({100, 43}, "zebra");
    assert_string_equal(user.app.simulation.name().c_str(), "wrecker");
    user.click({100, 43});
    user.type("cranks");
    user.click({40, 66});
    assert_string_equal(user.app.simulation.name().c_str(), "pistons");
}

void sleeping_contacts_are_counted(void ** /*state*/) {
    User user("friction");
    for (const p2_body_id body : dynamic_bodies(user.app.simulation)) p2_body_destroy(user.world(), body);
    add_static(user.world(), {100, -0.5}, box(20, 1));
    for (int i = 0; i < 3; i++) add_dynamic(user.world(), {100, 0.5 + i}, box(1, 1));
    run(user.app.simulation, 120);
    assert_int_equal(stats_of(user.world()).awake_bodies, 0);

    Gui::begin_frame(user.size, 1);
    begin_panel("counts", {0, 0}, {300, 300});
    ImGui::LogToClipboard();
    show_counts(user.app);
    ImGui::LogFinish();
    ImGui::End();
    ImGui::EndFrame();
    assert_true(holds_name(ImGui::GetClipboardText(), "Contacts 6"));
}

void a_small_window_is_mostly_scene_and_reaches_every_panel(void ** /*state*/) {
    User user("sandbox", 0, {800, 600});
    assert_above(user.app.camera.size.x, 0.74 * 800);
    assert_above(user.app.camera.size.y, 0.74 * 600);
    user.click({205, 578});
    user.enter({250, 89}, "3");
    assert_near(def_of(user.world()).gravity.y, 3, 0);
    user.click({205, 578});
    user.wait();
    assert_near(user.app.camera.size.x, 800, 0);
    for (const Page page : {Page::Scenes, Page::Overlays, Page::Setup, Page::Readouts, Page::Keys}) {
        user.click({78 * static_cast<float>(page) - 28, 578});
        assert_true(user.app.page == page);
    }
    user.app.page = Page::Setup;
    for (int width = 800; width <= 1600; width += 50) {
        user.size.x = static_cast<float>(width);
        user.frame();
        assert_above(user.app.camera.size.x, 0.58 * width);
    }
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(a_typed_value_is_taken_on_enter_or_on_leaving),
        cmocka_unit_test(a_bad_or_withdrawn_value_changes_nothing),
        cmocka_unit_test(a_slider_ends_before_its_number),
        cmocka_unit_test(a_step_can_be_typed),
        cmocka_unit_test(scenes_are_found_by_name_and_by_caption),
        cmocka_unit_test(sleeping_contacts_are_counted),
        cmocka_unit_test(a_small_window_is_mostly_scene_and_reaches_every_panel),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
