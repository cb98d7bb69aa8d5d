#include "physics.hpp"

#include <stdexcept>

namespace {

void require(p2_status_t status) {
    if (status != P2_OK) throw std::runtime_error(p2_status_name(status));
}

p2_world_t *create_world(const p2_world_def_t &def) {
    p2_world_t *world = nullptr;
    require(p2_world_create(&def, &world));
    return world;
}

void destroy_body(p2_world_t *world, entt::registry &registry, entt::entity entity) {
    p2_body_destroy(world, registry.get<Body>(entity).body);
}

entt::entity entity_of(uint64_t user_data) { return static_cast<entt::entity>(user_data); }

} // namespace

Physics::Physics(entt::registry &registry, const p2_world_def_t &def)
    : registry_(registry), world_(create_world(def), p2_world_destroy),
      on_destroy_(registry.on_destroy<Body>().connect<&destroy_body>(world_.get())) {}

entt::entity Physics::spawn(p2_body_def_t body, const p2_shape_def_t &shape, const p2_geometry_t &geometry) {
    const entt::entity entity = registry_.create();
    body.user_data = entt::to_integral(entity);
    Body state{};
    require(p2_body_create(world_.get(), &body, &state.body));
    state.position = body.position;
    state.angle = body.angle;
    state.velocity = body.velocity;
    state.angular_velocity = body.angular_velocity;
    registry_.emplace<Body>(entity, state);
    registry_.emplace<Sprite>(entity, p2_body_draw_transform(world(), state.body).position, body.angle);
    require(p2_shape_create(world_.get(), state.body, &shape, &geometry, nullptr));
    return entity;
}

std::vector<Physics::Contact> Physics::update(float seconds) {
    write_edited();
    require(p2_world_advance(world_.get(), seconds, nullptr));
    read_moved();
    return begun_contacts();
}

void Physics::write_edited() {
    states_.clear();
    registry_.view<Body, Edited>().each([this](const Body &body) { states_.push_back(body); });
    registry_.clear<Edited>();
    require(p2_world_write_bodies(world_.get(), states_.data(), sizeof(p2_body_state_t),
                                  static_cast<int32_t>(states_.size()), P2_WRITE_POSE | P2_WRITE_VELOCITY));
}

// Sleeping and static bodies are not listed, so they cost nothing here.
void Physics::read_moved() {
    states_.resize(registry_.view<Body>().size());
    int32_t count = 0;
    require(p2_world_read_moved(world(), states_.data(), sizeof(p2_body_state_t), static_cast<int32_t>(states_.size()),
                                &count));
    states_.resize(static_cast<size_t>(count));
    for (const p2_body_state_t &state : states_) {
        registry_.get<Body>(entity_of(state.user_data)) = Body{state};
        registry_.get<Sprite>(entity_of(state.user_data)) = Sprite{state.draw_position, state.draw_angle};
    }
}

std::vector<Physics::Contact> Physics::begun_contacts() const {
    std::vector<Contact> found;
    for (int32_t i = 0; i < p2_world_event_count(world()); i++) {
        p2_event_t event;
        require(p2_world_get_event(world(), i, &event, sizeof event));
        if (event.type == P2_EVENT_CONTACT_BEGIN)
            found.emplace_back(entity_of(event.body_data_a), entity_of(event.body_data_b));
    }
    return found;
}
