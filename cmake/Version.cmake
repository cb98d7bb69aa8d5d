# Sets P2D_VERSION from base.h, the one place where the version is written.
file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/../include/p2d/base.h" P2D_VERSION
     REGEX "^#define P2_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM P2D_VERSION REPLACE "^#define [A-Z0-9_]+ +([0-9]+).*" "\\1")
list(JOIN P2D_VERSION "." P2D_VERSION)
