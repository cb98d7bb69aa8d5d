#include "model/config.h"

#include "checks.h"

using namespace std::string_literals;

namespace {

Settings read(const std::string &text) { return with_changes({}, parse_config("a.ini", text)); }

std::string to_utf16(const std::string &ascii, bool big_endian) {
    std::string bytes = big_endian ? "\xFE\xFF" : "\xFF\xFE";
    for (const char letter : ascii) bytes += big_endian ? std::string{'\0', letter} : std::string{letter, '\0'};
    return bytes;
}

void assert_refused(const std::string &text, const char *words) {
    std::string message = "accepted";
    try {
        read(text);
    } catch (const std::runtime_error &error) {
        message = error.what();
    }
    if (message.find(words) == std::string::npos) fail_msg("\"%s\" lacks \"%s\"", message.c_str(), words);
}

void files_as_people_save_them_read_the_same(void ** /*state*/) {
    const std::string plain = "[settings]\ngravity_y = -3.5\nsleep = off\nintegrator = verlet\n";
    for (const std::string &text : {
             plain,
             "\xEF\xBB\xBF" + plain,
             to_utf16(plain, false),
             to_utf16(plain, true),
             "; " + std::string(500, 'x') + "\n" + plain,
             "gravity_y=-3.5\r\nsleep=off\r\nintegrator=verlet"s,
             "gravity_y=-3.5\rsleep=off\rintegrator=verlet\r"s,
             "[Settings]\nGravity-Y = -3.50\nSLEEP = False\nIntegrator = VERLET\n"s,
             "# top\n\ngravity_y = -35e-1 # why\n  sleep: no ; why\n\tintegrator = \"Verlet\"\n"s,
             "gravity y =\u00A0\u22123.5\nsleep = 0\nsleep = off\nintegrator = 'verlet'\n"s,
         }) {
        const Settings settings = read(text);
        assert_near(settings.world.gravity.y, -3.5, 0);
        assert_int_equal(settings.world.flags, P2_WORLD_NO_SLEEP);
        assert_int_equal(settings.world.integrator, P2_INTEGRATOR_VERLET);
        assert_int_equal(settings.world.substeps, p2_world_def().substeps);
    }
}

void mistakes_are_reported_with_their_line(void ** /*state*/) {
    assert_refused("; one\r\n\r\ngravty_y = 1\r\n", "a.ini:3: unknown key \"gravty_y\"; use one of gravity_x");
    assert_refused("\nsubsteps = 0", "a.ini:2: substeps is \"0\", but must be a whole number from 1 to 64");
    assert_refused("substeps = 2.5", "a.ini:1: substeps");
    assert_refused("substeps =", "a.ini:1: substeps");
    assert_refused("gravity_y = nan", "a.ini:1: gravity_y");
    assert_refused("gravity_y = 9 m", "a.ini:1: gravity_y");
    assert_refused("gravity_y = -9,8", "a point for decimals");
    assert_refused("restitution = 1.1", "scene or a number from 0 to 1");
    assert_refused("integrator = rk4", "Euler or Verlet");
    assert_refused("sleep = on\nsleep\n", "a.ini:2: expected");
    assert_refused("threads = 2\nthreads = 3\n", "a.ini:2: threads was given another value on line 1");
    assert_refused("[video]\nthreads = 2\n", "a.ini:2: threads is under [video]");
    assert_refused("threads = " + std::string(500, '1'), "a.ini:1: the line is too long");
    assert_refused("threads = 0\nsleep = maybe\n", "a.ini:2: sleep");
    assert_refused("threads = 2\0"s, "not a text file");
    assert_refused("", "a.ini: the file is empty");
}

void every_setting_survives_writing_and_reading(void ** /*state*/) {
    Settings written;
    for (const Setting &setting : all_settings()) {
        const double first = setting.value.get(written);
        const bool is_choice = setting.kind == SettingKind::Choice;
        setting.value.set(written, is_choice ? 1 - first : setting.slider.max / 3);
        assert_true(setting.value.get(written) != first);
    }
    for (const Settings &settings : {written, Settings()}) {
        const Settings back = with_changes(written, parse_config("a.ini", spell_config(settings)));
        for (const Setting &setting : all_settings())
            assert_near(setting.value.get(back), setting.value.get(settings), 0);
    }
}

void the_library_takes_every_value_that_the_reader_does(void ** /*state*/) {
    Simulation simulation;
    play(simulation, "sandbox", 0);
    for (const Setting &setting : all_settings()) {
        for (const double end : {setting.allowed.max, setting.allowed.min}) {
            simulation.set_settings(with_changes({}, {{&setting, end}}));
            Settings taken = simulation.settings();
            taken.world = def_of(simulation.world());
            assert_near(setting.value.get(taken), end, 0);
        }
    }
}

void a_file_that_version_1_0_wrote_opens(void ** /*state*/) {
    const std::string written = "; For p2d_visualizer --config. Units are metres and seconds.\n[settings]\n"
                                "gravity_x = 0\ngravity_y = -1.62\nsubsteps = 8\nallowed_penetration = 0.002\n"
                                "correction_rate = 0.5\nfriction = scene\nrestitution = scene\nsleep = on\n"
                                "continuous = on\nextra_substeps = on\nintegrator = Euler\nbroadphase = grid\n"
                                "threads = 1\n";
    assert_int_equal(parse_config("a.ini", written).size(), 13);
    const Settings settings = read(written);
    assert_near(settings.world.gravity.y, -1.62, 1e-6);
    assert_near(settings.world.fixed_step, p2_world_def().fixed_step, 0);
    assert_near(settings.speed, 1, 0);
}

void any_length_of_step_is_written_exactly(void ** /*state*/) {
    assert_true(spell_config({}).find("\nspeed = 1\nstep_rate = 60\n") != std::string::npos);
    Settings settings;
    for (int i = 1; i <= 1000; i++) {
        settings.world.fixed_step = 0.000137F * static_cast<float>(i);
        assert_near(read(spell_config(settings)).world.fixed_step, settings.world.fixed_step, 0);
    }
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(files_as_people_save_them_read_the_same),
        cmocka_unit_test(mistakes_are_reported_with_their_line),
        cmocka_unit_test(every_setting_survives_writing_and_reading),
        cmocka_unit_test(the_library_takes_every_value_that_the_reader_does),
        cmocka_unit_test(a_file_that_version_1_0_wrote_opens),
        cmocka_unit_test(any_length_of_step_is_written_exactly),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
