#include "ui/screen.h"

#include "ui/captions.h"
#include "ui/input.h"
#include "ui/painter.h"
#include "ui/palette.h"

void Screen::compose(App &app, p2_vec2_t size, double seconds) {
    Gui::begin_frame(size, seconds);
    layout.place_camera(app, size);
    follow_mouse(app);
    if (app.shows_panels) layout.show_panels(app, size);
    app.aim_camera();

    const Stage &stage = app.simulation.stage();
    Notes notes = stage.notes;
    if (stage.annotate) stage.annotate(notes);
    paint_world(app, notes, size, canvas);
    show_labels(notes, app.camera);
    if (app.shows_islands()) show_island_legend(app.camera);
    if (app.shows_panels) show_caption(app);
    show_notice(app.notice, app.camera);
    ImGui::Render();
}

void Screen::draw(float density) {
    const SDL_Color backdrop = rgba(palette::backdrop);
    SDL_SetRenderDrawColor(renderer, backdrop.r, backdrop.g, backdrop.b, backdrop.a);
    SDL_RenderClear(renderer);
    canvas.submit(renderer, density);
    gui.submit(density);
}
