/* Adds what was chosen to the draft. */
#ifndef P2L_BUILD_H
#define P2L_BUILD_H

#include "load.h"

void p2l_build(load_t *load);

#endif
