/* Sends a refusal to a world's error callback. */
#ifndef P2L_REPORT_H
#define P2L_REPORT_H

#include "model.h"

#ifdef __GNUC__
#define P2L_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#else
#define P2L_PRINTF(format_at)
#endif

enum { MESSAGE_SIZE = 2048 };

/* Returns `status`. */
P2L_PRINTF(3) p2_status_t p2l_report(reporter_t reporter, p2_status_t status, const char *format, ...);
/* Replaces control characters, so that a file's text cannot steer a terminal or forge a line of a log. */
void p2l_make_printable(char *message);
/* To stderr. */
void p2l_print_line(const char *message);

#endif
