// Works the interface with SDL's events, frame by frame, and needs no display.
#pragma once

#include "ui/events.h"
#include "ui/screen.h"
#include "ui/sdl.h"

#include "checks.h"

struct User {
    App app;
    p2_vec2_t size;
    Owned<SDL_Surface> surface = own(SDL_CreateRGBSurface(0, 8, 8, 32, 0, 0, 0, 0), SDL_FreeSurface, "a surface");
    Owned<SDL_Renderer> renderer = own(SDL_CreateSoftwareRenderer(surface.get()), SDL_DestroyRenderer, "a renderer");
    Screen screen{renderer.get(), 1};

    // It starts paused.
    explicit User(const char *scene, int steps = 0, p2_vec2_t window = {1280, 800}) : size(window) {
        app.load(scene_named(scene));
        run(app.simulation, steps);
        app.paused = true;
        wait();
    }

    void frame() { screen.compose(app, size, 0.5); }

    void wait() {
        for (int i = 0; i < 4; i++) frame();
    }

    void send(const SDL_Event &event) {
        take_event(app, event);
        frame();
    }

    void move(p2_vec2_t pixel) {
        SDL_Event event{SDL_MOUSEMOTION};
        event.motion.x = static_cast<int>(std::lround(pixel.x));
        event.motion.y = static_cast<int>(std::lround(pixel.y));
        send(event);
    }

    void button(bool is_down) {
        SDL_Event event{is_down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP};
        event.button.button = SDL_BUTTON_LEFT;
        event.button.state = is_down ? SDL_PRESSED : SDL_RELEASED;
        send(event);
    }

    void drag(p2_vec2_t from, p2_vec2_t to) {
        move(from);
        button(true);
        move(to);
        wait();
        button(false);
    }

    void click(p2_vec2_t pixel) { drag(pixel, pixel); }

    void key(SDL_Keycode code, Uint16 modifiers = 0) {
        for (const Uint32 type : {SDL_KEYDOWN, SDL_KEYUP}) {
            SDL_Event event{type};
            event.key.keysym.sym = code;
            event.key.keysym.mod = modifiers;
            send(event);
        }
    }

    // As a keyboard does, it sends each key as well as its text.
    void type(const std::string &text) {
        for (const char letter : text) {
            key(letter);
            SDL_Event event{SDL_TEXTINPUT};
            event.text.text[0] = letter;
            send(event);
        }
    }

    void enter(p2_vec2_t field, const std::string &text) {
        click(field);
        type(text);
        key(SDLK_RETURN);
    }

    p2_world_t *world() const { return app.simulation.world(); }
};
