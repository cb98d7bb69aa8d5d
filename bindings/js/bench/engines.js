// The same few calls for each engine, at its defaults but for sleep, which is off.
import RAPIER from "@dimforge/rapier2d-simd-compat";
import * as p2 from "libp2d";
import * as planck from "planck";

await Promise.all([p2.init(), RAPIER.init()]);

const DT = 1 / 60;

function libp2d(gravity) {
  const world = new p2.World({ gravity, noSleep: true });
  return {
    body: ({ type, position, velocity, spin }) =>
      world.bodies.create({ type, position, velocity, angularVelocity: spin }),
    circle: (body, radius, material) => world.shapes.create(body, p2.circle(radius), material),
    box: (body, width, height, center, material) => world.shapes.create(body, p2.box(width, height, center), material),
    polygon: (body, points, material) => world.shapes.create(body, p2.polygon(points), material),
    hinge(bodyA, bodyB, anchor, swing) {
      world.joints.create({ type: "revolute", bodyA, bodyB, limit: swing > 0, lower: -swing, upper: swing }, anchor);
    },
    step: () => world.step(DT),
    state: (body) => ({ position: world.bodies.position(body), velocity: world.bodies.velocity(body) }),
    destroy: () => world.destroy(),
  };
}

function rapier(gravity) {
  const { ColliderDesc, JointData, RigidBodyDesc } = RAPIER;
  const world = new RAPIER.World(gravity);
  world.timestep = DT;
  const types = { static: "fixed", kinematic: "kinematicVelocityBased", dynamic: "dynamic" };
  const attach = (body, collider, { friction, restitution }) =>
    world.createCollider(collider.setFriction(friction).setRestitution(restitution), body);
  const local = (body, { x, y }) => ({ x: x - body.translation().x, y: y - body.translation().y });
  return {
    body({ type, position, velocity, spin }) {
      const desc = RigidBodyDesc[types[type]]().setTranslation(position.x, position.y).setCanSleep(false);
      return world.createRigidBody(desc.setLinvel(velocity.x, velocity.y).setAngvel(spin));
    },
    circle: (body, radius, material) => attach(body, ColliderDesc.ball(radius), material),
    box: (body, width, height, { x, y }, material) =>
      attach(body, ColliderDesc.cuboid(width / 2, height / 2).setTranslation(x, y), material),
    polygon: (body, points, material) =>
      attach(body, ColliderDesc.convexHull(new Float32Array(points.flatMap(({ x, y }) => [x, y]))), material),
    hinge(a, b, anchor, swing) {
      const joint = world.createImpulseJoint(JointData.revolute(local(a, anchor), local(b, anchor)), a, b, true);
      joint.setContactsEnabled(false);
      if (swing > 0) joint.setLimits(-swing, swing);
    },
    step: () => world.step(),
    state: (body) => ({ position: body.translation(), velocity: body.linvel() }),
    destroy: () => world.free(),
  };
}

function planckJs(gravity) {
  const world = new planck.World({ gravity, allowSleep: false });
  const attach = (body, shape, material) => body.createFixture(shape, { density: 1, ...material });
  return {
    body: ({ type, position, velocity, spin }) =>
      world.createBody({ type, position, linearVelocity: velocity, angularVelocity: spin }),
    circle: (body, radius, material) => attach(body, new planck.Circle(radius), material),
    box: (body, width, height, center, material) =>
      attach(body, new planck.Box(width / 2, height / 2, center, 0), material),
    polygon: (body, points, material) => attach(body, new planck.Polygon(points), material),
    hinge(a, b, anchor, swing) {
      const def = { enableLimit: swing > 0, lowerAngle: -swing, upperAngle: swing };
      world.createJoint(new planck.RevoluteJoint(def, a, b, anchor));
    },
    step: () => world.step(DT),
    state: (body) => ({ position: body.getPosition(), velocity: body.getLinearVelocity() }),
    destroy() {},
  };
}

/** Ours comes first. */
export const engines = { libp2d, Rapier: rapier, planck: planckJs };
