#include "joint/rows_lanes.h"

pose_lanes P2_KERNEL(p2_find_pose)(joint_lanes *j, const p2_pass_t *pass, const joint_motion *motion) {
    return find_pose(j, pass, motion);
}
