#include "core/common.h"

#define TEXT(major, minor, patch) #major "." #minor "." #patch
#define EXPANDED_TEXT(major, minor, patch) TEXT(major, minor, patch)
#define NAME(status) [status] = #status

int32_t p2_version(void) { return P2_VERSION; }
const char *p2_version_string(void) { return EXPANDED_TEXT(P2_VERSION_MAJOR, P2_VERSION_MINOR, P2_VERSION_PATCH); }

const char *p2_status_name(p2_status_t status) {
    static const char *const names[] = {NAME(P2_OK),
                                        NAME(P2_ERROR_NULL),
                                        NAME(P2_ERROR_INVALID_ID),
                                        NAME(P2_ERROR_NOT_FINITE),
                                        NAME(P2_ERROR_OUT_OF_RANGE),
                                        NAME(P2_ERROR_STRUCT_SIZE),
                                        NAME(P2_ERROR_WRONG_TYPE),
                                        NAME(P2_ERROR_LOCKED),
                                        NAME(P2_ERROR_OUT_OF_MEMORY),
                                        NAME(P2_ERROR_LIMIT),
                                        NAME(P2_ERROR_CONCAVE),
                                        NAME(P2_ERROR_COLLINEAR),
                                        NAME(P2_ERROR_SELF_INTERSECTING),
                                        NAME(P2_ERROR_UNSUPPORTED),
                                        NAME(P2_ERROR_BUFFER_TOO_SMALL),
                                        NAME(P2_ERROR_TRUNCATED),
                                        NAME(P2_ERROR_DAMAGED),
                                        NAME(P2_ERROR_NEWER_FORMAT),
                                        NAME(P2_ERROR_FILE)};
    return (uint32_t)status < P2_LENGTH(names) ? names[status] : "unknown status";
}
