/* Draws the game from its collision geometry. */
#ifndef ARTILLERY_RENDER_H
#define ARTILLERY_RENDER_H

#include "game.h"

#include <SDL.h>

enum { SCREEN_WIDTH = 1152, SCREEN_HEIGHT = 648 };

void render_game(SDL_Renderer *renderer, const game_t *game);

#endif
