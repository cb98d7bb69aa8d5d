#include "tmx.h"

#include <expat.h>
#include <string.h>

enum { MAX_ATTRIBUTES = 64 }; /* Members are found by a linear search. Tiled writes under 30. */

typedef enum role_t {
    LISTED, /* An object in the parent's list `key`. */
    MEMBER, /* The parent's object `key`. */
    MERGED, /* Its attributes and children are the parent's. */
    IMAGE,  /* Likewise, with its attributes renamed. */
    GID     /* Its gid goes in the parent's list `key`. */
} role_t;

typedef struct rule_t {
    const char *parents, *element;
    role_t role;
    const char *key;
    const char *type;     /* What JSON calls it, if it needs saying. */
    const char *text_key; /* Where its characters go. */
} rule_t;

/* Any other element is dropped, with all that is in it. Null parents are any. */
static const rule_t rules[] = {
    {" data chunk ", "tile", GID, "data", NULL, NULL},
    {" objectgroup ", "object", LISTED, "objects", NULL, NULL},
    {NULL, "properties", MERGED, NULL, NULL, NULL},
    {" properties ", "property", LISTED, "properties", NULL, "value"},
    {" property item ", "item", LISTED, "value", NULL, "value"},
    {" map group ", "layer", LISTED, "layers", "tilelayer", NULL},
    {" map group ", "objectgroup", LISTED, "layers", "objectgroup", NULL},
    {" map group ", "imagelayer", LISTED, "layers", "imagelayer", NULL},
    {" map group ", "group", LISTED, "layers", "group", NULL},
    {" layer ", "data", MERGED, NULL, NULL, "data"},
    {" data ", "chunk", LISTED, "chunks", NULL, "data"},
    {" map ", "tileset", LISTED, "tilesets", NULL, NULL},
    {" tileset ", "tile", LISTED, "tiles", NULL, NULL},
    {" tileset ", "tileoffset", MEMBER, "tileoffset", NULL, NULL},
    {" tileset ", "grid", MEMBER, "grid", NULL, NULL},
    {" tileset tile imagelayer ", "image", IMAGE, NULL, NULL, NULL},
    {" tile ", "objectgroup", MEMBER, "objectgroup", NULL, NULL},
    {" template ", "tileset", MEMBER, "tileset", NULL, NULL},
    {" template ", "object", MEMBER, "object", NULL, NULL},
    {" object ", "ellipse", MEMBER, "ellipse", NULL, NULL},
    {" object ", "capsule", MEMBER, "capsule", NULL, NULL},
    {" object ", "point", MEMBER, "point", NULL, NULL},
    {" object ", "polygon", MEMBER, "polygon", NULL, NULL},
    {" object ", "polyline", MEMBER, "polyline", NULL, NULL},
    {" object ", "text", MEMBER, "text", NULL, "text"},
};

static const rule_t roots[] = {{NULL, "map", MEMBER, NULL, "map", NULL},
                               {NULL, "tileset", MEMBER, NULL, "tileset", NULL},
                               {NULL, "template", MEMBER, NULL, "template", NULL}};

typedef struct open_element_t {
    const rule_t *rule; /* Null if it is dropped. */
    cJSON *json;
} open_element_t;

/* Nothing may jump out through expat, so a handler stops it and leaves the cause here. */
typedef struct reader_t {
    XML_Parser parser;
    cJSON **root;
    open_element_t open[P2_LEVEL_MAX_NESTING];
    int depth;
    arena_t *memory;
    char *text; /* Since the last tag. */
    size_t text_length, text_capacity;
    p2_status_t status;
    const char *cause;
} reader_t;

static void stop(reader_t *reader, p2_status_t status, const char *cause) {
    if (reader->status != P2_OK) return;
    reader->status = status;
    reader->cause = cause;
    XML_StopParser(reader->parser, XML_FALSE);
}

static cJSON *checked(reader_t *reader, cJSON *json) {
    if (!json) stop(reader, P2_ERROR_OUT_OF_MEMORY, "out of memory");
    return json;
}

static bool is_among(const char *name, const char *names) {
    for (const char *at = names; (at = strstr(at, name)); at++)
        if (at[-1] == ' ' && at[strlen(name)] == ' ') return true;
    return false;
}

static const rule_t *find_rule(const rule_t *table, size_t count, const char *parent, const char *element) {
    for (const rule_t *rule = table; rule < table + count; rule++)
        if (strcmp(rule->element, element) == 0 && (!rule->parents || is_among(parent, rule->parents))) return rule;
    return NULL;
}

/* Takes `value`. */
static cJSON *add_member(reader_t *reader, cJSON *owner, const char *key, cJSON *value) {
    if (cJSON_GetArraySize(owner) >= MAX_ATTRIBUTES) stop(reader, P2_ERROR_LIMIT, "an element has over 64 attributes");
    else if (checked(reader, value) && checked(reader, cJSON_AddItemToObject(owner, key, value) ? value : NULL))
        return value;
    cJSON_Delete(value);
    return NULL;
}

/* Takes `value`. */
static cJSON *add_to_list(reader_t *reader, cJSON *owner, const char *key, cJSON *value) {
    cJSON *list = cJSON_GetObjectItemCaseSensitive(owner, key);
    if (!list) list = add_member(reader, owner, key, cJSON_CreateArray());
    if (!cJSON_IsArray(list)) stop(reader, P2_ERROR_DAMAGED, "an element has both a value and children");
    else if (checked(reader, value) && cJSON_AddItemToArray(list, value)) return value;
    cJSON_Delete(value);
    return NULL;
}

static const char *image_key(const char *attribute) {
    if (strcmp(attribute, "source") == 0) return "image";
    if (strcmp(attribute, "width") == 0) return "imagewidth";
    return strcmp(attribute, "height") == 0 ? "imageheight" : NULL;
}

static void add_attributes(reader_t *reader, const open_element_t *element, const char **attributes) {
    const rule_t *rule = element->rule;
    if (rule->type) add_member(reader, element->json, "type", cJSON_CreateString(rule->type));
    for (; *attributes && reader->status == P2_OK; attributes += 2) {
        const char *key = rule->role == IMAGE ? image_key(attributes[0]) : attributes[0];
        if (key) add_member(reader, element->json, key, cJSON_CreateString(attributes[1]));
    }
}

static const char *gid_of(const char **attributes) {
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], "gid") == 0) return attributes[1];
    return "0";
}

static open_element_t open_root(reader_t *reader, const char *name) {
    const rule_t *rule = find_rule(roots, sizeof roots / sizeof *roots, "", name);
    if (!rule) stop(reader, P2_ERROR_DAMAGED, "this XML is no Tiled map, tileset or template");
    *reader->root = checked(reader, cJSON_CreateObject());
    return (open_element_t){rule, *reader->root};
}

static open_element_t open_child(reader_t *reader, open_element_t parent, const char *name, const char **attributes) {
    const rule_t *rule =
        parent.rule ? find_rule(rules, sizeof rules / sizeof *rules, parent.rule->element, name) : NULL;
    if (!rule) return (open_element_t){NULL, NULL};
    if (rule->role == GID) {
        add_to_list(reader, parent.json, rule->key, cJSON_CreateString(gid_of(attributes)));
        return (open_element_t){NULL, NULL};
    }
    cJSON *json = parent.json;
    if (rule->role == LISTED) json = add_to_list(reader, parent.json, rule->key, cJSON_CreateObject());
    if (rule->role == MEMBER) json = add_member(reader, parent.json, rule->key, cJSON_CreateObject());
    return (open_element_t){rule, json};
}

static void XMLCALL on_start(void *context, const char *name, const char **attributes) {
    reader_t *reader = context;
    if (reader->depth == P2_LEVEL_MAX_NESTING) stop(reader, P2_ERROR_LIMIT, "elements pass the nesting limit of 100");
    if (reader->status != P2_OK) return;
    open_element_t element =
        reader->depth ? open_child(reader, reader->open[reader->depth - 1], name, attributes) : open_root(reader, name);
    if (element.rule && reader->status == P2_OK) add_attributes(reader, &element, attributes);
    reader->open[reader->depth++] = element;
    reader->text_length = 0;
}

static void XMLCALL on_text(void *context, const char *text, int length) {
    reader_t *reader = context;
    if (reader->status != P2_OK) return;
    const rule_t *rule = reader->open[reader->depth - 1].rule;
    if (!rule || !rule->text_key) return;
    size_t total = reader->text_length + (size_t)length;
    if (total >= reader->text_capacity) {
        char *larger = p2l_arena_take(reader->memory, 2 * total + 1);
        if (!larger) {
            stop(reader, P2_ERROR_OUT_OF_MEMORY, "out of memory");
            return;
        }
        if (reader->text_length) memcpy(larger, reader->text, reader->text_length);
        reader->text = larger;
        reader->text_capacity = 2 * total + 1;
    }
    memcpy(reader->text + reader->text_length, text, (size_t)length);
    reader->text[total] = 0;
    reader->text_length = total;
}

static void XMLCALL on_end(void *context, const char *name) {
    (void)name;
    reader_t *reader = context;
    if (reader->status != P2_OK) return;
    open_element_t element = reader->open[--reader->depth];
    if (reader->text_length && !cJSON_GetObjectItemCaseSensitive(element.json, element.rule->text_key))
        add_member(reader, element.json, element.rule->text_key, cJSON_CreateString(reader->text));
    reader->text_length = 0;
}

/* Old versions of Tiled name a DTD, which is never read. Only an internal subset can declare entities. */
static void XMLCALL on_doctype(void *context, const char *name, const char *system, const char *public_id,
                               int has_internal_subset) {
    (void)name, (void)system, (void)public_id;
    if (has_internal_subset)
        stop(context, P2_ERROR_UNSUPPORTED, "the DOCTYPE has declarations, and entities are not expanded");
}

void p2l_parse_tmx(load_t *load, const char *bytes, size_t size, cJSON **root) {
    reader_t reader = {.parser = XML_ParserCreate(NULL), .root = root, .memory = &load->temporary};
    if (!reader.parser) p2l_refuse(load, P2_ERROR_OUT_OF_MEMORY, "out of memory");
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, on_start, on_end);
    XML_SetCharacterDataHandler(reader.parser, on_text);
    XML_SetStartDoctypeDeclHandler(reader.parser, on_doctype);
    XML_Parse(reader.parser, bytes, (int)size, XML_TRUE);
    enum XML_Error error = XML_GetErrorCode(reader.parser);
    unsigned long line = XML_GetCurrentLineNumber(reader.parser);
    XML_ParserFree(reader.parser);

    if (reader.status != P2_OK) p2l_refuse(load, reader.status, "line %lu: %s", line, reader.cause);
    if (error == XML_ERROR_NO_MEMORY) p2l_refuse(load, P2_ERROR_OUT_OF_MEMORY, "out of memory");
    if (error != XML_ERROR_NONE)
        p2l_refuse(load, P2_ERROR_DAMAGED, "line %lu is not valid XML: %s", line, XML_ErrorString(error));
}
