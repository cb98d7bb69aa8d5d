/* Names as people type them, and numbers as files spell them, whatever the locale. */
#ifndef P2L_TEXT_H
#define P2L_TEXT_H

#include <stdbool.h>
#include <stddef.h>

#define P2L_SPACES " \t\r\n"

/* As strcmp, but for ASCII case, spaces, hyphens and underscores. */
int p2l_compare_names(const char *a, const char *b);

/* Copies the first name of a list such as "a,b", and returns the rest of it. Returns null for an empty list. */
const char *p2l_next_name(const char *list, char *name, size_t capacity);
/* Whether `text` is a word of the list, or its plural, with at most numbers, sides and "layer" after it: "Walls 2". */
bool p2l_is_word(const char *text, const char *list);
/* Whether any word of `text`, as in "floor_trigger" or "ladderTop", is in the list, or is the plural of one that is. */
bool p2l_has_word(const char *text, const char *list);

/* Reads a finite decimal number, and the spaces around it. Returns what follows, or null if there is none. */
const char *p2l_scan_number(const char *text, double *number);
/* Reads text that is wholly a number, or true or false. */
bool p2l_parse_value(const char *text, double *number);
void p2l_format_number(double number, char text[32]);

#endif
