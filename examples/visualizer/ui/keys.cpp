#include "ui/keys.h"

namespace {

bool is_letter(SDL_Keycode key) { return key >= SDLK_a && key <= SDLK_z; }

// Unknown for the keys that are the same everywhere, or have no command.
SDL_Keycode us_key(SDL_Scancode place) {
    if (place >= SDL_SCANCODE_A && place <= SDL_SCANCODE_Z) return SDLK_a + (place - SDL_SCANCODE_A);
    if (place >= SDL_SCANCODE_1 && place <= SDL_SCANCODE_9) return SDLK_1 + (place - SDL_SCANCODE_1);
    switch (place) {
    case SDL_SCANCODE_0: return SDLK_0;
    case SDL_SCANCODE_MINUS: return SDLK_MINUS;
    case SDL_SCANCODE_EQUALS: return SDLK_EQUALS;
    case SDL_SCANCODE_PERIOD: return SDLK_PERIOD;
    default: return SDLK_UNKNOWN;
    }
}

bool has_key(KeyLayout layout, SDL_Keycode key) {
    for (int place = SDL_SCANCODE_A; place <= SDL_SCANCODE_SLASH; place++)
        if (layout(static_cast<SDL_Scancode>(place)) == key) return true;
    return false;
}

} // namespace

SDL_Keycode command_key(SDL_Scancode place, SDL_Keycode typed, KeyLayout layout) {
    const SDL_Keycode printed = us_key(place);
    if (is_letter(typed) || printed == SDLK_UNKNOWN) return typed;
    // Russian has a full stop of its own, but the key that is printed with one should work too.
    const bool is_spare = printed == SDLK_PERIOD && typed > SDLK_DELETE;
    return is_spare || !has_key(layout, printed) ? printed : typed;
}
