#include "options.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

static const char usage[] = "Usage: platformer [--demo | --check] [MAP]\n"
                            "Plays a Tiled map or an LDtk project, or the level that comes with the game.\n"
                            "  --demo   let a script play that level\n"
                            "  --check  say what the map holds, without opening a window\n"
                            "Keys: " KEYS "\n";

static const struct option long_options[] = {
    {"demo", no_argument, NULL, 'd'},
    {"check", no_argument, NULL, 'c'},
    {"help", no_argument, NULL, 'h'},
    {0},
};

static _Noreturn void show_help(void) {
    (void)fputs(usage, stdout);
    exit(EXIT_SUCCESS);
}

static _Noreturn void refuse(const char *cause) {
    (void)fprintf(stderr, "%s%s", cause, usage);
    exit(EXIT_FAILURE);
}

options_t parse_options(int argc, char **argv) {
    options_t options = {.path = PLATFORMER_LEVEL};
    int option;
    while ((option = getopt_long(argc, argv, "", long_options, NULL)) != -1) {
        switch (option) {
        case 'd': options.is_demo = true; break;
        case 'c': options.is_check = true; break;
        case 'h': show_help();
        default: refuse(""); /* getopt_long has named the cause. */
        }
    }
    if (options.is_demo && options.is_check) refuse("use --demo or --check, not both\n");
    if (argc - optind > 1) refuse("name only one map\n");
    if (optind < argc) options.path = argv[optind];
    return options;
}
