#include "joint/pose.h"

#include "joint/kind.h"

static p2_anchor_t anchor_of(const p2_body_t *body, const p2_units_t *units, p2_vec2_t local) {
    p2_vec2_t r = p2_add(p2_rotate(body->rotation, local), body->to_origin);
    p2_point_t center = p2_position_point(units, body->position);
    return (p2_anchor_t){
        body, center, p2_point_add(center, r), r, p2_velocity_at(body, r), p2_angle_whole(body->angle)};
}

p2_joint_pose_t p2_joint_pose(const p2_joint_t *joint, const p2_bodies_t *bodies, const p2_units_t *units) {
    p2_joint_pose_t pose = {joint, units, anchor_of(&bodies->all.at[joint->bodies[0]], units, joint->anchor_a),
                            anchor_of(&bodies->all.at[joint->bodies[1]], units, joint->anchor_b)};
    if (joint->bodies[0] == P2_GROUND) pose.a.point = p2_position_point(units, joint->position_a);
    pose.b.angle -= (double)joint->reference_angle;
    return pose;
}

static p2_body_point_t still_point(const p2_anchor_t *anchor) {
    return (p2_body_point_t){p2_point_add(anchor->point, p2_neg(anchor->r)), .r = p2_widened(anchor->r)};
}

p2_equations_t p2_equations_at(const p2_joint_pose_t *pose) {
    const p2_joint_t *joint = pose->joint;
    p2_rot_t rotation = pose->a.body->rotation;
    p2_joint_frame_t frame = {joint,
                              still_point(&pose->a),
                              still_point(&pose->b),
                              {(double)rotation.c, (double)rotation.s},
                              pose->a.angle,
                              pose->b.angle,
                              .pulley_a = p2_position_point(pose->units, joint->position_a),
                              .pulley_b = p2_position_point(pose->units, joint->position_b),
                              .quantum = pose->units->quantum};
    p2_equations_t equations = {0};
    p2_joint_kind(joint->type)->equations(&frame, &equations);
    return equations;
}

p2_joint_state_t p2_joint_measure(const p2_joint_t *joint, const p2_bodies_t *bodies, const p2_units_t *units) {
    p2_joint_pose_t pose = p2_joint_pose(joint, bodies, units);
    p2_coordinate_t coordinate = p2_joint_kind(joint->type)->measure(&pose);
    return (p2_joint_state_t){.anchor_a = pose.a.point,
                              .anchor_b = pose.b.point,
                              .force = joint->load.force_b,
                              .torque = joint->load.torque_b - p2_cross(pose.b.r, joint->load.force_b),
                              .motor_load = joint->load.motor_load,
                              .coordinate = coordinate.value,
                              .speed = coordinate.speed,
                              .angle = (float)(pose.b.angle - pose.a.angle),
                              .flags = joint->flags};
}

p2_coordinate_t p2_add_length(p2_coordinate_t sum, p2_vec2_t span, p2_vec2_t velocity, float weight) {
    return (p2_coordinate_t){sum.value + weight * p2_norm(span),
                             sum.speed + weight * p2_dot(p2_direction(span, p2_vec2(0, 0)), velocity)};
}

p2_coordinate_t p2_geared_angle(const p2_joint_pose_t *pose, float ratio) {
    return (p2_coordinate_t){(float)(pose->b.angle - (double)ratio * pose->a.angle),
                             pose->b.body->angular_velocity - ratio * pose->a.body->angular_velocity};
}

p2_coordinate_t p2_measure_distance(const p2_joint_pose_t *pose) {
    return p2_add_length((p2_coordinate_t){0}, p2_point_sub(pose->b.point, pose->a.point),
                         p2_sub(pose->b.velocity, pose->a.velocity), 1);
}

p2_coordinate_t p2_measure_angle(const p2_joint_pose_t *pose) { return p2_geared_angle(pose, 1); }

p2_coordinate_t p2_measure_along_axis(const p2_joint_pose_t *pose) {
    p2_vec2_t axis = p2_rotate(pose->a.body->rotation, p2_direction(pose->joint->axis, p2_vec2(1, 0)));
    p2_vec2_t span = p2_point_sub(pose->b.point, pose->a.point), velocity = p2_sub(pose->b.velocity, pose->a.velocity);
    return (p2_coordinate_t){p2_dot(axis, span),
                             p2_dot(axis, velocity) + pose->a.body->angular_velocity * p2_cross(axis, span)};
}

p2_joint_path_t p2_path_between_anchors(const p2_joint_pose_t *pose) {
    return (p2_joint_path_t){{pose->a.point, pose->a.point, pose->b.point, pose->b.point}};
}

/* A static body's centre may be a whole level away. */
static p2_point_t center_if_mobile(const p2_anchor_t *anchor) {
    return anchor->body->state & P2_IS_MOBILE ? anchor->center : anchor->point;
}

p2_joint_path_t p2_path_between_centers(const p2_joint_pose_t *pose) {
    return (p2_joint_path_t){{center_if_mobile(&pose->a), pose->a.point, pose->b.point, center_if_mobile(&pose->b)}};
}
