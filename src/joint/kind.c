#include "joint/kind.h"

const p2_joint_kind_t *p2_joint_kind_in(p2_joint_type_t type, p2_simd_t simd) {
    switch (type) {
        P2_JOINT_KINDS(P2_KIND_CASE)
    default: abort();
    }
}

#define BASELINE_KIND(type, name) [type] = &P2_BASELINE(name), /* NOLINT(bugprone-macro-parentheses) */
const p2_joint_kind_t *const p2_joint_kinds[] = {P2_JOINT_KINDS(BASELINE_KIND)};
