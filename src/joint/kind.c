#include "joint/kind.h"

const p2_joint_kind_t *p2_joint_kind_in(p2_joint_type_t type, p2_simd_t simd) {
    switch (type) {
        P2_JOINT_KINDS(P2_KIND_CASE)
    default: abort();
    }
}
