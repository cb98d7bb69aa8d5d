#include "model/typed.h"

#include "checks.h"

namespace {

double typed(const char *key, const char *text) {
    return parse_typed(find_named(all_settings(), key, "key"), text).value;
}

template <typename Attempt> void assert_throws(Attempt attempt, const char *words) {
    std::string message = "accepted";
    try {
        attempt();
    } catch (const std::runtime_error &error) {
        message = error.what();
    }
    if (message.find(words) == std::string::npos) fail_msg("\"%s\" lacks \"%s\"", message.c_str(), words);
}

void assert_refused(const char *key, const char *text, const char *words) {
    assert_throws([=] { typed(key, text); }, words);
}

void numbers_are_read_as_people_type_them(void ** /*state*/) {
    for (const char *text : {"-1.62", "-1,62", " -1,620 ", "\u22121,62", "-1.62 m/s²", "-162e-2"})
        assert_near(typed("gravity_y", text), -1.62, 0);
    assert_near(typed("allowed_penetration", ",005"), 0.005, 0);
    assert_near(typed("allowed_penetration", "0,500"), 0.5, 0);
    assert_near(typed("step_rate", "1000Hz"), 1000, 0);
    assert_near(typed("friction", "Scene"), from_scene, 0);
}

void what_is_no_number_or_out_of_range_is_refused(void ** /*state*/) {
    for (const char *text : {"", " ", "nan", "inf", "-inf", "1e999", "1,2,3", "1.000,5", "9 km", "-", "100001"})
        assert_refused("gravity_y", text, "must be a number from -100000 to 100000");
    assert_refused("speed", "0", "Speed is \"0\", but must be a number from 0.001 to 10");
    assert_refused("step_rate", "0,9", "Step rate is \"0,9\", but must be a number from 1 to 1000000");
    assert_refused("substeps", "2,5", "a whole number from 1 to 64");
    assert_refused("friction", "-1", "scene or a number from 0");
    assert_refused("step_rate", "1,000", "two ways");
    assert_refused("threads", "1,000", "two ways");
}

void a_step_must_be_on_the_timeline(void ** /*state*/) {
    assert_int_equal(parse_typed_step(" 5", 5, 9), 5);
    assert_int_equal(parse_typed_step("9", 5, 9), 9);
    for (const char *text : {"4", "10", "6.5", "nan", ""})
        assert_throws([=] { parse_typed_step(text, 5, 9); }, "the timeline holds 5 to 9");
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_read_as_people_type_them),
        cmocka_unit_test(what_is_no_number_or_out_of_range_is_refused),
        cmocka_unit_test(a_step_must_be_on_the_timeline),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
