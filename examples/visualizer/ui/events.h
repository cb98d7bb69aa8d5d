// SDL's events, shared out between the interface and the commands.
#pragma once

#include "ui/app.h"

#include <SDL_events.h>

// Returns whether the event needs a frame to itself. ImGui looks once a frame, and would miss a quick click or key.
bool take_event(App &app, const SDL_Event &event);
