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

static const char *skip_separators(const char *text) {
    while (*text && strchr(SEPARATORS, *text)) text++;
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

static bool is_word_boundary(const char *rest) {
    bool is_letter = is_lower(*rest) || is_upper(*rest) || (unsigned char)*rest >= 0x80;
    return !is_letter || (is_upper(*rest) && is_lower(rest[-1]));
}

static bool is_end_of_layer_name(const char *rest) {
    return p2l_compare_names(rest, "") == 0 || p2l_compare_names(rest, "layer") == 0;
}

static bool starts_with(const char *text, const char *list, bool (*may_follow)(const char *rest)) {
    char word[P2_LEVEL_MAX_NAME + 1];
    while ((list = p2l_next_name(list, word, sizeof word))) {
        const char *rest = after_word(text, word);
        if (rest && may_follow(rest)) return true;
    }
    return false;
}

bool p2l_starts_with_word(const char *text, const char *list) { return starts_with(text, list, is_word_boundary); }
bool p2l_is_layer_name(const char *text, const char *list) { return starts_with(text, list, is_end_of_layer_name); }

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
