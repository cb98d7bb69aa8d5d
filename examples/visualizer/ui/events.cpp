#include "ui/events.h"

#include "ui/gui.h"
#include "ui/input.h"
#include "ui/keys.h"
#include "ui/typing.h"

namespace {

void take_button(const SDL_MouseButtonEvent &event) {
    const int index = event.button == SDL_BUTTON_LEFT     ? ImGuiMouseButton_Left
                      : event.button == SDL_BUTTON_RIGHT  ? ImGuiMouseButton_Right
                      : event.button == SDL_BUTTON_MIDDLE ? ImGuiMouseButton_Middle
                                                          : -1;
    if (index >= 0) ImGui::GetIO().MouseDown[index] = event.state == SDL_PRESSED;
}

bool take_key(App &app, const SDL_KeyboardEvent &event) {
    const SDL_Keycode key = command_key(event.keysym.scancode, event.keysym.sym);
    const bool is_down = event.type == SDL_KEYDOWN;
    pass_key(key, is_down, event.keysym.mod);
    if (!is_down) return true;
    if (key == SDLK_f && (event.keysym.mod & (KMOD_CTRL | KMOD_GUI)) != 0) app.begin_search();
    // With Alt, Control or Command, any other key is meant for the desktop or a text field.
    const bool is_plain = (event.keysym.mod & (KMOD_ALT | KMOD_CTRL | KMOD_GUI)) == 0;
    const bool is_ours = !is_typing() || key == SDLK_F2 || key == SDLK_F5;
    if (is_plain && is_ours) app.attempt([&] { press_key(app, key, event.repeat != 0); });
    return event.repeat == 0;
}

} // namespace

bool take_event(App &app, const SDL_Event &event) {
    switch (event.type) {
    case SDL_QUIT: app.wants_to_quit = true; return true;
    case SDL_MOUSEMOTION:
        app.mouse = {static_cast<float>(event.motion.x), static_cast<float>(event.motion.y)};
        ImGui::GetIO().MousePos = im(app.mouse);
        return false;
    case SDL_MOUSEWHEEL:
        if (!ImGui::GetIO().WantCaptureMouse) app.zoom(event.wheel.preciseY, app.mouse);
        else ImGui::GetIO().MouseWheel += event.wheel.preciseY;
        return false;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP: take_button(event.button); return true;
    case SDL_KEYDOWN:
    case SDL_KEYUP: return take_key(app, event.key);
    case SDL_TEXTINPUT: ImGui::GetIO().AddInputCharactersUTF8(event.text.text); return true;
    case SDL_DROPFILE:
        app.attempt([&] { take_file(app, event.drop.file); });
        SDL_free(event.drop.file);
        return true;
    default: return false;
    }
}
