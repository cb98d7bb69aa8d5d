#define _FILE_OFFSET_BITS 64
#define _CRT_SECURE_NO_WARNINGS

#include "file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#ifdef _WIN32
#include <windows.h>
#define SLASHES "/\\"
#else
#define SLASHES "/"
#endif

enum { MAX_PATH_BYTES = 4096 };

static bool is_slash(char c) { return c == '/' || c == '\\'; }

/* Appends the parts of `reference` to a folder. As in Tiled, .. takes back the part before it. */
static void append_parts(char *path, size_t length, const char *reference) {
    for (size_t part = 0; *reference; reference += part + is_slash(reference[part])) {
        part = strcspn(reference, "/\\");
        if (part == 0 || (part == 1 && reference[0] == '.')) continue;
        size_t last = length ? length - 1 : 0;
        while (last > 0 && !strchr(SLASHES, path[last - 1])) last--;
        bool last_is_folder = length - last > 1 && path[last] != '.' && path[length - 2] != ':';
        if (part == 2 && strncmp(reference, "..", 2) == 0 && last_is_folder) {
            length = last;
            continue;
        }
        memcpy(path + length, reference, part);
        length += part;
        if (reference[part]) path[length++] = '/';
    }
    path[length] = 0;
}

const char *p2l_referred_path(load_t *load, const char *reference) {
    size_t size = strlen(reference);
    if (size > MAX_PATH_BYTES) p2l_refuse(load, P2_ERROR_LIMIT, "a path is over %d bytes long", MAX_PATH_BYTES);
    if (strstr(reference, "://") || (is_slash(reference[0]) && is_slash(reference[1])))
        p2l_refuse(load, P2_ERROR_UNSUPPORTED, "\"%s\" is on a network, and nothing is fetched", reference);

    bool has_drive = size > 1 && reference[1] == ':';
    const char *folder = is_slash(reference[0]) ? "/" : has_drive ? "" : load->place.file;
    size_t length = strlen(folder);
    while (length > 0 && !strchr(SLASHES, folder[length - 1])) length--;
    char *path = memcpy(p2l_take(load, &load->memory, length + size + 1, 1), folder, length);
    append_parts(path, length, reference);
    return path;
}

/* A pipe or a device might never open, or never end. */
static size_t checked_size(load_t *load, bool exists, unsigned mode, int64_t size) {
    if (!exists) p2l_refuse(load, P2_ERROR_FILE, "%s", strerror(errno));
    if ((mode & S_IFMT) != S_IFREG) p2l_refuse(load, P2_ERROR_FILE, "this is a folder or a device, and no file");
    p2l_spend(load, TOTAL_BYTES, size);
    return (size_t)size;
}

#ifdef _WIN32
static const wchar_t *wide_path(load_t *load) {
    int count = (int)strlen(load->place.file) + 1;
    wchar_t *path = p2l_take(load, &load->temporary, (size_t)count, sizeof *path);
    MultiByteToWideChar(CP_UTF8, 0, load->place.file, count, path, count);
    return path;
}

static size_t file_size(load_t *load) {
    struct _stat64 status = {0};
    bool exists = _wstat64(wide_path(load), &status) == 0;
    return checked_size(load, exists, status.st_mode, status.st_size);
}

static FILE *open_file(load_t *load) { return _wfopen(wide_path(load), L"rb"); }
#else
static size_t file_size(load_t *load) {
    struct stat status = {0};
    bool exists = stat(load->place.file, &status) == 0;
    return checked_size(load, exists, status.st_mode, status.st_size);
}

static FILE *open_file(load_t *load) { return fopen(load->place.file, "rb"); }
#endif

const char *p2l_read_file(load_t *load, size_t *size) {
    *size = file_size(load);
    char *bytes = p2l_take(load, &load->temporary, *size + 1, 1);
    FILE *file = open_file(load);
    if (!file) p2l_refuse(load, P2_ERROR_FILE, "%s", strerror(errno));
    *size = fread(bytes, 1, *size, file);
    int error = ferror(file) ? errno : 0;
    (void)fclose(file);
    if (error) p2l_refuse(load, P2_ERROR_FILE, "%s", strerror(error));
    return bytes;
}
