#include "ui/keys.h"

#include "checks.h"

#include <string_view>

namespace {

// The rows of a keyboard, as a US one has them.
constexpr std::u32string_view us = U"1234567890-=qwertyuiop[]asdfghjkl;'zxcvbnm,./";
constexpr std::u32string_view russian = U"1234567890-=йцукенгшщзхъфывапролджэячсмитьбю.";
constexpr std::u32string_view hebrew = U"1234567890-=/'קראטוןםפ][שדגכעיחלךף,זסבהנמצתץ.";
constexpr std::u32string_view azerty = U"&é\"'(-è_çà)=azertyuiop^$qsdfghjklmùwxcvbn,;:!";
constexpr std::u32string_view dvorak = U"1234567890[]',.pyfgcrl/=aoeuidhtns-;qjkxbmwvz";
constexpr std::u32string_view german = U"1234567890ß´qwertzuiopü+asdfghjklöäyxcvbnm,.-";

SDL_Scancode place_of(size_t index) {
    const char name[] = {static_cast<char>(us[index]), '\0'};
    return SDL_GetScancodeFromName(name);
}

template <const std::u32string_view &rows> SDL_Keycode layout(SDL_Scancode place) {
    for (size_t i = 0; i < us.size(); i++)
        if (place_of(i) == place) return static_cast<SDL_Keycode>(rows.at(i));
    return SDLK_UNKNOWN;
}

template <const std::u32string_view &rows> SDL_Keycode command_at(size_t index) {
    return command_key(place_of(index), static_cast<SDL_Keycode>(rows.at(index)), layout<rows>);
}

// Each of `keys` is a command of the key that `caps` has it on. A letter is that of no other.
template <const std::u32string_view &rows> void assert_keys(std::u32string_view keys, std::u32string_view caps) {
    for (const char32_t key : keys) {
        assert_int_equal(command_at<rows>(caps.find(key)), key);
        for (size_t i = 0; key >= 'a' && i < us.size(); i++)
            if (i != caps.find(key)) assert_int_not_equal(command_at<rows>(i), key);
    }
}

constexpr std::u32string_view letters = U"abcdefghijklmnopqrstuvwxyz";

void other_alphabets_have_the_letters_where_they_are_printed(void ** /*state*/) {
    assert_keys<russian>(letters, us);
    assert_keys<hebrew>(letters, us);
    assert_keys<russian>(U".-=0", us);
    assert_keys<russian>(U".", russian);
}

void latin_layouts_keep_their_own_letters_and_signs(void ** /*state*/) {
    assert_keys<azerty>(letters, azerty);
    assert_keys<dvorak>(letters, dvorak);
    assert_keys<german>(letters, german);
    assert_keys<dvorak>(U".-=", dvorak);
    assert_keys<german>(U".-+", german);
}

void digits_and_the_full_stop_need_no_shift(void ** /*state*/) { assert_keys<azerty>(U"1234567890.", us); }

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(other_alphabets_have_the_letters_where_they_are_printed),
        cmocka_unit_test(latin_layouts_keep_their_own_letters_and_signs),
        cmocka_unit_test(digits_and_the_full_stop_need_no_shift),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
