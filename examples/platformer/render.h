/* Draws the game. There is no art: the level is drawn from its collision geometry. */
#ifndef PLATFORMER_RENDER_H
#define PLATFORMER_RENDER_H

#include "game.h"

#include <SDL.h>

enum { SCREEN_WIDTH = 1120, SCREEN_HEIGHT = 640 };

enum {
    COLOR_SKY = 0xA8D8F0,
    COLOR_HILLS = 0x93C7DC,
    COLOR_ROCK = 0x55505E,
    COLOR_GRASS = 0x6DB455,
    COLOR_DIRT = 0xA9744A,
    COLOR_WOOD = 0xD9A55F,
    COLOR_DARK_WOOD = 0x7A4E2B,
    COLOR_METAL = 0x7C6BB8,
    COLOR_GOLD = 0xFFD23F,
    COLOR_DARK_GOLD = 0xD9951E,
    COLOR_PLAYER = 0xE4533D,
    COLOR_WHITE = 0xFFFFFF,
    COLOR_INK = 0x26232E
};

void render_game(SDL_Renderer *renderer, const game_t *game);

#endif
