#include "text.h"

#include <math.h>
#include <p2d/level.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SEPARATORS P2L_SPACES "-_"

static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
static bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
static int folded(char c) { return is_upper(c) ? c - 'A' + 'a' : (unsigned char)c; }

/* Bounded, since each of a million objects may ask about its template's one class. */
static const char *skip_separators(const char *text) {
    for (int i = 0; i < P2_LEVEL_MAX_NAME && *text && strchr(SEPARATORS, *text); i++) text++;
    return text;
}

int p2l_compare_names(const char *a, const char *b) {
    for (;; a++, b++) {
        a = skip_separators(a);
        b = skip_separators(b);
        if (!*a || folded(*a) != folded(*b)) return folded(*a) - folded(*b);
    }
}

const char *p2l_next_name(const char *list, char *name, size_t capacity) {
    list += strspn(list, "," SEPARATORS);
    if (!*list) return NULL;
    size_t length = strcspn(list, ",");
    size_t kept = length < capacity ? length : capacity - 1;
    memcpy(name, list, kept);
    name[kept] = 0;
    return list + length;
}

/* Returns what follows `word`, and a plural's s, at the start of `text`; or null. */
static const char *after_word(const char *text, const char *word) {
    for (word = skip_separators(word); *word; word = skip_separators(word + 1), text++) {
        text = skip_separators(text);
        if (folded(*text) != folded(*word)) return NULL;
    }
    bool begins_word = is_upper(*text) && is_lower(text[1]);
    return text + (folded(*text) == 's' && !begins_word);
}

static bool is_letter(char c) { return is_lower(c) || is_upper(c) || (unsigned char)c >= 0x80; }

/* Between at[-1] and at[0]. */
static bool is_word_boundary(const char *at) {
    return !is_letter(at[-1]) || !is_letter(*at) || (is_lower(at[-1]) && is_upper(*at));
}

/* Returns what follows a word of the list at the start of `text`, or null. */
static const char *after_listed_word(const char *text, const char *list) {
    char word[P2_LEVEL_MAX_NAME + 1];
    while ((list = p2l_next_name(list, word, sizeof word))) {
        const char *rest = after_word(text, word);
        if (rest && is_word_boundary(rest)) return rest;
    }
    return NULL;
}

bool p2l_is_word(const char *text, const char *list) {
    const char *rest = after_listed_word(text, list);
    while (rest && *rest && rest - text < P2_LEVEL_MAX_NAME)
        rest =
            is_letter(*rest) ? after_listed_word(rest, "layer,left,right,top,bottom,north,south,east,west") : rest + 1;
    return rest && !*rest;
}

bool p2l_has_word(const char *text, const char *list) {
    for (const char *at = text; *at && at - text < P2_LEVEL_MAX_NAME; at++)
        if (is_letter(*at) && (at == text || is_word_boundary(at)) && after_listed_word(at, list)) return true;
    return false;
}

/* strtod wants the locale's decimal point, so it is given none: 1.25e3 becomes 125e1. */
const char *p2l_scan_number(const char *text, double *number) {
    enum { MAX_DIGITS = 64, MAX_EXPONENT = 9999 };
    char plain[MAX_DIGITS + 24];
    int length = 0;
    long exponent = 0;
    text += strspn(text, P2L_SPACES);
    if (*text == '-' || *text == '+') plain[length++] = *text++;
    int first_digit = length;
    while (is_digit(*text) && length < MAX_DIGITS) plain[length++] = *text++;
    if (*text == '.')
        for (text++; is_digit(*text) && length < MAX_DIGITS; exponent--) plain[length++] = *text++;
    if (length == first_digit || is_digit(*text)) return NULL;
    if (folded(*text) == 'e') {
        char *end = NULL;
        long written = strtol(text + 1, &end, 10);
        if (end == text + 1 || written < -MAX_EXPONENT || written > MAX_EXPONENT) return NULL;
        exponent += written;
        text = end;
    }
    plain[length] = 0;
    if (exponent) (void)snprintf(plain + length, sizeof plain - (size_t)length, "e%ld", exponent);
    *number = strtod(plain, NULL);
    return isfinite(*number) ? text + strspn(text, P2L_SPACES) : NULL;
}

bool p2l_parse_value(const char *text, double *number) {
    const char *rest = p2l_scan_number(text, number);
    if (rest && !*rest) return true;
    bool is_true = p2l_compare_names(text, "true") == 0;
    *number = is_true;
    return is_true || p2l_compare_names(text, "false") == 0;
}

void p2l_format_number(double number, char text[32]) {
    (void)snprintf(text, 32, "%.15g", number);
    char *comma = strchr(text, ',');
    if (comma) *comma = '.';
}
