#include "report.h"

#include <stdarg.h>
#include <stdio.h>

void p2l_make_printable(char *message) {
    for (; *message; message++)
        if ((unsigned char)*message < ' ' || *message == 0x7f) *message = '?';
}

/* Not by fprintf, which takes 8 KB of stack for an unbuffered stream in glibc. */
void p2l_print_line(const char *message) {
    (void)fputs(message, stderr);
    (void)fputc('\n', stderr);
}

p2_status_t p2l_report(reporter_t reporter, p2_status_t status, const char *format, ...) {
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    p2l_make_printable(message);
    if (reporter.error) reporter.error(reporter.context, status, message);
    else p2l_print_line(message);
    return status;
}
