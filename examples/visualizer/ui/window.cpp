#include "ui/window.h"

#include "ui/events.h"
#include "ui/input.h"
#include "ui/picture.h"
#include "ui/screen.h"
#include "ui/sdl.h"
#include "ui/typing.h"

namespace {

bool open_display() {
#ifdef __linux__
    // Otherwise SDL tries the console's frame buffer, and Wayland's library prints an error.
    const auto is_set = [](const char *name) { return SDL_getenv(name) != nullptr && *SDL_getenv(name) != '\0'; };
    if (!is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") && !is_set("SDL_VIDEODRIVER")) return false;
#endif
    if (SDL_Init(SDL_INIT_VIDEO) != 0) return false;
    (void)std::atexit(SDL_Quit);
    const std::string driver = SDL_GetCurrentVideoDriver();
    return driver != "offscreen" && driver != "dummy";
}

// Asks for multisampling, which smooths every edge at no cost in triangles, and does without if it must.
Owned<SDL_Window> create_window(int width, int height) {
    SDL_Rect usable = {0, 0, width, height};
    SDL_GetDisplayUsableBounds(0, &usable);
    const auto create = [&](int samples, Uint32 flags) {
        SDL_GL_SetAttribute(SDL_GL_MULTISAMPLEBUFFERS, samples > 0 ? 1 : 0);
        SDL_GL_SetAttribute(SDL_GL_MULTISAMPLESAMPLES, samples);
        return SDL_CreateWindow("libp2d", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, std::min(width, usable.w),
                                std::min(height, usable.h), flags | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    };
    const char *driver = SDL_GetHint(SDL_HINT_RENDER_DRIVER);
    SDL_Window *window = driver == nullptr ? create(4, SDL_WINDOW_OPENGL) : nullptr;
    if (window != nullptr) SDL_SetHint(SDL_HINT_RENDER_DRIVER, "opengl");
    SDL_SetHint(SDL_HINT_RENDER_BATCHING, "1");
    return own(window != nullptr ? window : create(0, 0), SDL_DestroyWindow, "a window");
}

std::string window_title(const App &app) {
    const p2_stats_t stats = stats_of(app.simulation.world());
    std::string title = "libp2d: " + app.simulation.name();
    if (app.paused) title += fmt::format(", paused at step {}", stats.step_count);
    if (app.has_selection()) title += fmt::format(", body {}", app.simulation.roster.number(app.selected));
    return title;
}

float pixel_density(SDL_Window *window, SDL_Renderer *renderer) {
    int width = 1;
    int pixels = 1;
    SDL_GetWindowSize(window, &width, nullptr);
    SDL_GetRendererOutputSize(renderer, &pixels, nullptr);
    return static_cast<float>(std::max(pixels, 1)) / static_cast<float>(std::max(width, 1));
}

void run_frame(App &app, SDL_Window *window, Screen &screen, double seconds) {
    SDL_Event event;
    while (SDL_PollEvent(&event) != 0 && !take_event(app, event)) {
    }
    read_controls(app.simulation.controls);
    app.attempt([&] { app.advance(seconds); });

    int width = 0;
    int height = 0;
    SDL_GetWindowSize(window, &width, &height);
    screen.compose(app, {static_cast<float>(width), static_cast<float>(height)}, seconds);
    update_text_input();
    if (!app.wants_picture) return;
    app.wants_picture = false;
    app.attempt([&] {
        const std::string path = unused_path("p2d-picture", "png");
        app.notice = {};
        save_picture(app, width, height, path);
        app.tell("Saved " + path);
    });
}

} // namespace

bool run_window(App &app, int width, int height) {
    if (!open_display()) return false;
    const Owned<SDL_Window> window = create_window(width, height);
    SDL_Renderer *synced = SDL_CreateRenderer(window.get(), -1, SDL_RENDERER_PRESENTVSYNC);
    const Owned<SDL_Renderer> renderer =
        own(synced != nullptr ? synced : SDL_CreateRenderer(window.get(), -1, SDL_RENDERER_SOFTWARE),
            SDL_DestroyRenderer, "a renderer");
    Screen screen(renderer.get(), pixel_density(window.get(), renderer.get()));

    constexpr double shortest_frame = 0.004; // For when the display does not hold the loop back.
    const auto now = [] {
        return static_cast<double>(SDL_GetPerformanceCounter()) / static_cast<double>(SDL_GetPerformanceFrequency());
    };
    double last = now();
    while (!app.wants_to_quit) {
        const double start = now();
        run_frame(app, window.get(), screen, start - last);
        last = start;
        screen.draw(pixel_density(window.get(), renderer.get()));
        SDL_RenderPresent(renderer.get());
        if (const std::string title = window_title(app); title != SDL_GetWindowTitle(window.get()))
            SDL_SetWindowTitle(window.get(), title.c_str());
        if (now() - start < shortest_frame) SDL_Delay(4);
    }
    return true;
}
