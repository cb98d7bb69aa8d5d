// Each scene builds itself in a world, and may return a `hero` body and a `control` that reads the keys.
import { box, capsule, circle, outline, polygon, tiles } from "libp2d";

const xy = (x, y) => ({ x, y });

function add(world, position, geometry, def = {}) {
  const body = world.bodies.create({ type: "dynamic", position, ...def });
  world.shapes.create(body, geometry);
  return body;
}

/** Corners on two alternating radii. */
function star(corners, outer, inner) {
  return Array.from({ length: corners }, (_, i) => {
    const [radius, angle] = [i % 2 ? inner : outer, (2 * Math.PI * i) / corners];
    return xy(radius * Math.sin(angle), radius * Math.cos(angle));
  });
}

const DEBRIS = [
  circle(0.4),
  box(0.8, 0.6),
  capsule(xy(-0.22, 0), xy(0.22, 0), 0.22),
  polygon(star(5, 0.45, 0.45)),
  polygon(star(3, 0.3, 0.3), 0.12),
];

function addPyramid(world, x, rows) {
  let top;
  for (let row = 0; row < rows; row++) {
    for (let i = 0; i < rows - row; i++) top = add(world, xy(x + i - (rows - row - 1) / 2, row + 0.5), box(0.98, 1));
  }
  return top;
}

function addBridge(world, left, planks) {
  let bodyA = null;
  for (let i = 0; i < planks; i++) {
    const bodyB = add(world, xy(left.x + i + 0.5, left.y), capsule(xy(-0.5, 0), xy(0.5, 0), 0.18));
    world.joints.create({ type: "revolute", bodyA, bodyB }, xy(left.x + i, left.y));
    bodyA = bodyB;
  }
  world.joints.create(
    { type: "revolute", bodyB: bodyA },
    xy(left.x + planks - 0.3, left.y),
    xy(left.x + planks, left.y),
  );
}

function playground(world) {
  const ground = add(world, xy(0, 0), box(36, 1, xy(0, -0.5)), { type: "static" });
  for (const x of [-17.5, 17.5]) world.shapes.create(ground, box(1, 22, xy(x, 11)));
  addBridge(world, xy(-16, 14), 14);
  for (let i = 0; i < 24; i++) add(world, xy(-13 + (i % 8) * 1.1, 15 + Math.floor(i / 8)), DEBRIS[i % 5]);
  for (let i = 0; i < 3; i++) add(world, xy(-13 + 3.4 * i, 2 + i), outline(star(10, 1.6, 0.7)), { angle: i });
  const ball = add(world, xy(1, 15), circle(1.1), { mass: 20 });
  world.joints.create({ bodyB: ball }, xy(4, 21), xy(1, 15));
  return { hero: addPyramid(world, 9, 12) };
}

function drum(world) {
  const rim = outline(star(24, 13, 13), [star(12, 12, 10)]);
  add(world, xy(0, 0), rim, { type: "kinematic", angularVelocity: 0.4 });
  for (let i = 0; i < 400; i++) {
    const position = xy(((i % 20) - 9.5) * 0.7, (Math.floor(i / 20) - 9.5) * 0.7);
    add(world, position, [circle(0.3), box(0.55, 0.55), polygon(star(6, 0.33, 0.33))][i % 3]);
  }
}

const MAP = [
  "#                          #",
  "#                          #",
  "#                 o o      #",
  "#                #####     #",
  "#          ====            #",
  "#                          #",
  "#    ====            ====  #",
  "#                 o        #",
  "#            o   oo        #",
  "#          /##########     #",
  "#     o   /###########  o  #",
  "#    oo  /############ ooo #",
  "############################",
].reverse();

function walk(world, hero, keys, dt) {
  const { velocity, grounded } = world.characters.state(hero);
  const { gravity } = world.getDef();
  const y = grounded && keys.has("ArrowUp") ? 12 : velocity.y + 2 * gravity.y * dt;
  world.characters.setVelocity(hero, xy(6 * (keys.has("ArrowRight") - keys.has("ArrowLeft")), y));
  if (keys.has("ArrowDown")) world.bodies.dropThrough(hero);
}

function level(world) {
  const cells = [...MAP.join("")].map((letter) => "#/=".indexOf(letter) + 1);
  const map = world.shapes.create(world.bodies.create(), tiles(MAP[0].length, MAP.length, 1, 3, cells));
  world.shapes.setTileKind(map, 2, polygon([xy(0, 0), xy(1, 0), xy(1, 1)]));
  world.shapes.setTileKind(map, 3, box(1, 0.25, xy(0.5, 0.875)), { oneWay: xy(0, 1) });
  MAP.forEach((line, row) => {
    for (const { index } of line.matchAll(/o/g)) add(world, xy(index + 0.5, row + 0.5), DEBRIS[(index + row) % 5]);
  });
  const hero = add(world, xy(2.5, 1.82), capsule(xy(0, -0.4), xy(0, 0.4), 0.4), { type: "kinematic" });
  world.characters.create(hero);
  return { hero, control: (keys, dt) => walk(world, hero, keys, dt) };
}

export const scenes = {
  Playground: { build: playground, center: xy(0, 10.5), size: xy(38, 26) },
  Drum: { build: drum, center: xy(0, 0), size: xy(28, 28) },
  Level: { build: level, center: xy(14, 6.5), size: xy(30, 15), hint: "The arrow keys walk, jump and drop." },
};
