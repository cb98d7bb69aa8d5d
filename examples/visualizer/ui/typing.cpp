#include "ui/typing.h"

#include <SDL_keyboard.h>
#include <imgui.h>

#include <initializer_list>
#include <utility>

namespace {

// ImGui 1.87 replaced its table of keys by events, and 1.89 renamed the modifiers.
#if IMGUI_VERSION_NUM >= 18700
void set_key(ImGuiIO &io, ImGuiKey key, bool is_down) { io.AddKeyEvent(key, is_down); }
#else
void set_key(ImGuiIO &io, ImGuiKey key, bool is_down) {
    io.KeyMap[key] = key;
    io.KeysDown[key] = is_down;
}
#endif

void set_modifiers(ImGuiIO &io, bool control, bool shift, bool command) {
#if IMGUI_VERSION_NUM >= 18900
    io.AddKeyEvent(ImGuiMod_Ctrl, control);
    io.AddKeyEvent(ImGuiMod_Shift, shift);
    io.AddKeyEvent(ImGuiMod_Super, command);
#else
    io.KeyCtrl = control;
    io.KeyShift = shift;
    io.KeySuper = command;
#endif
}

} // namespace

// The wish for text outlasts the field by a frame.
bool is_typing() { return ImGui::GetIO().WantTextInput && ImGui::IsAnyItemActive(); }

void pass_key(SDL_Keycode key, bool is_down, int modifiers) {
    ImGuiIO &io = ImGui::GetIO();
    set_modifiers(io, (modifiers & KMOD_CTRL) != 0, (modifiers & KMOD_SHIFT) != 0, (modifiers & KMOD_GUI) != 0);
    for (const auto &[ours, theirs] : {std::pair{SDLK_LEFT, ImGuiKey_LeftArrow},
                                       {SDLK_RIGHT, ImGuiKey_RightArrow},
                                       {SDLK_HOME, ImGuiKey_Home},
                                       {SDLK_END, ImGuiKey_End},
                                       {SDLK_DELETE, ImGuiKey_Delete},
                                       {SDLK_BACKSPACE, ImGuiKey_Backspace},
                                       {SDLK_RETURN, ImGuiKey_Enter},
                                       {SDLK_KP_ENTER, ImGuiKey_Enter},
                                       {SDLK_ESCAPE, ImGuiKey_Escape},
                                       {SDLK_a, ImGuiKey_A},
                                       {SDLK_z, ImGuiKey_Z}})
        if (key == ours) set_key(io, theirs, is_down);
}

void update_text_input() {
    if (is_typing() == (SDL_IsTextInputActive() == SDL_TRUE)) return;
    if (is_typing()) SDL_StartTextInput();
    else SDL_StopTextInput();
}
