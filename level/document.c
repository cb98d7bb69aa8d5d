#include "document.h"

#include "file.h"
#include "text.h"
#include "tmx.h"

#include <errno.h>
#include <string.h>

static int line_of(const char *text, const char *at) {
    int line = 1;
    for (; text < at; text++) line += *text == '\n';
    return line;
}

/* cJSON recurses, and gives no cause when it stops. */
static void check_nesting(load_t *load, const char *text) {
    int depth = 0;
    bool in_string = false;
    for (const char *at = text; *at; at++) {
        if (*at == '"') in_string = !in_string;
        else if (in_string) at += *at == '\\' && at[1];
        else if (*at == ']' || *at == '}') depth--;
        else if ((*at == '[' || *at == '{') && ++depth > P2_LEVEL_MAX_NESTING)
            p2l_refuse(load, P2_ERROR_LIMIT, "line %d: arrays and objects pass the nesting limit of %d",
                       line_of(text, at), P2_LEVEL_MAX_NESTING);
    }
}

static cJSON *parse_json(load_t *load, const char *text, size_t size) {
    if (strlen(text) < size) p2l_refuse(load, P2_ERROR_DAMAGED, "this JSON has a zero byte: save it as UTF-8");
    check_nesting(load, text);
    const char *end = text;
    errno = 0;
    cJSON *root = cJSON_ParseWithLengthOpts(text, size + 1, &end, true);
    if (!root && errno == ENOMEM) p2l_refuse(load, P2_ERROR_OUT_OF_MEMORY, "out of memory");
    if (!root) p2l_refuse(load, P2_ERROR_DAMAGED, "line %d is not valid JSON", line_of(text, end));
    return root;
}

/* The file's name cannot tell: maps are saved as .tmx, .xml, .tmj, .json and .ldtk. */
static char first_sign(const char *bytes, size_t size) {
    size_t i = 0;
    while (i < size && strchr(P2L_SPACES "\xef\xbb\xbf\xff\xfe", bytes[i])) i++;
    return bytes[i];
}

const cJSON *p2l_open_document(load_t *load, const char *path) {
    load->place = (place_t){.file = path};
    size_t size = 0;
    const char *bytes = p2l_read_file(load, &size);
    cJSON **root = P2L_APPEND(load, &load->memory, load->documents);
    char sign = first_sign(bytes, size);
    if (sign == '<') p2l_parse_tmx(load, bytes, size, root);
    else if (sign == '{') *root = parse_json(load, bytes, size);
    else p2l_refuse(load, P2_ERROR_DAMAGED, sign ? "this is neither XML nor a JSON object" : "the file is empty");
    p2l_arena_release(&load->temporary);
    return *root;
}

void p2l_close_document(load_t *load) {
    cJSON **root = &load->documents.at[--load->documents.count];
    cJSON_Delete(*root);
    *root = NULL;
}

const cJSON *p2l_member(const cJSON *owner, const char *key) {
    const cJSON *member = cJSON_GetObjectItemCaseSensitive(owner, key);
    return cJSON_IsNull(member) ? NULL : member;
}

static const cJSON *typed(load_t *load, const cJSON *owner, const char *key, int type, const char *type_name) {
    const cJSON *member = p2l_member(owner, key);
    if (member && !(member->type & type)) p2l_refuse(load, P2_ERROR_DAMAGED, "\"%s\" must be %s", key, type_name);
    return member;
}

const char *p2l_string(load_t *load, const cJSON *owner, const char *key) {
    const cJSON *member = typed(load, owner, key, cJSON_String, "text");
    return member ? member->valuestring : "";
}

bool p2l_string_is(load_t *load, const cJSON *owner, const char *key, const char *text) {
    return strcmp(p2l_string(load, owner, key), text) == 0;
}

static double number_of(load_t *load, const cJSON *value, const char *what) {
    double number = cJSON_IsBool(value) ? cJSON_IsTrue(value) : cJSON_GetNumberValue(value);
    if (cJSON_IsString(value) && !p2l_parse_value(value->valuestring, &number))
        p2l_refuse(load, P2_ERROR_DAMAGED, "\"%s\" is \"%.40s\", but must be a number", what, value->valuestring);
    if (!isfinite(number)) p2l_refuse(load, P2_ERROR_DAMAGED, "\"%s\" must be a finite number", what);
    return number;
}

double p2l_number(load_t *load, const cJSON *owner, const char *key, double fallback) {
    const cJSON *member = p2l_member(owner, key);
    if (!member) return fallback;
    double number = number_of(load, member, key);
    if (fabs(number) > MAX_PIXELS)
        p2l_refuse(load, P2_ERROR_OUT_OF_RANGE, "\"%s\" is %g, but must be within %d of 0", key, number, MAX_PIXELS);
    return number;
}

static double whole(load_t *load, const cJSON *value, const char *what, double min, double max) {
    if (!value) p2l_refuse(load, P2_ERROR_DAMAGED, "\"%s\" is missing", what);
    double number = number_of(load, value, what);
    if (number != floor(number) || number < min || number > max)
        p2l_refuse(load, P2_ERROR_DAMAGED, "\"%s\" is %.15g, but must be a whole number from %.0f to %.0f", what,
                   number, min, max);
    return number;
}

int32_t p2l_integer(load_t *load, const cJSON *owner, const char *key, int32_t min, int32_t max) {
    return (int32_t)whole(load, p2l_member(owner, key), key, min, max);
}

uint32_t p2l_unsigned(load_t *load, const cJSON *value, const char *what) {
    return (uint32_t)whole(load, value, what, 0, UINT32_MAX);
}

int32_t p2l_id(load_t *load, const cJSON *owner, const char *key) {
    return p2l_member(owner, key) ? p2l_integer(load, owner, key, INT32_MIN, INT32_MAX) : 0;
}

p2_point_t p2l_pair(load_t *load, const cJSON *owner, const char *x_key, const char *y_key, double fallback) {
    double x = p2l_number(load, owner, x_key, fallback);
    return p2_point(x, p2l_number(load, owner, y_key, fallback));
}

const cJSON *p2l_object(load_t *load, const cJSON *owner, const char *key) {
    return typed(load, owner, key, cJSON_Object, "an object");
}

const cJSON *p2l_array(load_t *load, const cJSON *owner, const char *key) {
    return typed(load, owner, key, cJSON_Array, "an array");
}

const cJSON *p2l_objects(load_t *load, const cJSON *owner, const char *key) {
    const cJSON *array = p2l_array(load, owner, key);
    P2L_EACH(element, array)
        if (!cJSON_IsObject(element)) p2l_refuse(load, P2_ERROR_DAMAGED, "\"%s\" must hold only objects", key);
    return array;
}
