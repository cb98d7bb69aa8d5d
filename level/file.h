/* The only code that touches the file system. */
#ifndef P2L_FILE_H
#define P2L_FILE_H

#include "load.h"

/* The path of a file that the load's present file refers to. One spelling stands for all that differ by . and .. */
const char *p2l_referred_path(load_t *load, const char *reference);
/* Reads the load's present file into its temporary memory, with a zero after it. */
const char *p2l_read_file(load_t *load, size_t *size);

#endif
