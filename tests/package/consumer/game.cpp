// The same game, compiled as C++.
#include "game.c" // NOLINT(bugprone-suspicious-include)
