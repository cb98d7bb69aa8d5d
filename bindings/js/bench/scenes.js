// Workloads that games bring, small enough for the slowest engine. There are no capsules, which planck lacks.
const xy = (x, y) => ({ x, y });
const ZERO = xy(0, 0);
const WOOD = { friction: 0.6, restitution: 0 };
const RUBBER = { friction: 0, restitution: 1 };

/** Builds a scene in one engine, from numbers that are the same for all. */
export class Stage {
  #seed = 1;
  #dynamic = [];

  constructor(engine, scene) {
    this.sim = engine(scene.gravity ?? xy(0, -10));
    scene.build(this);
  }

  get bodyCount() {
    return this.#dynamic.length;
  }

  uniform(low, high) {
    this.#seed = (this.#seed * 48271) % 2147483647;
    return low + ((high - low) * this.#seed) / 2147483647;
  }

  body(position, { type = "dynamic", velocity = ZERO, spin = 0 } = {}) {
    const body = this.sim.body({ type, position, velocity, spin });
    if (type === "dynamic") this.#dynamic.push(body);
    return body;
  }

  box(position, width, height) {
    const body = this.body(position);
    this.sim.box(body, width, height, ZERO, WOOD);
    return body;
  }

  ball(position, radius, def = {}, material = WOOD) {
    const body = this.body(position, def);
    this.sim.circle(body, radius, material);
    return body;
  }

  /** Four walls around the middle. */
  room(middle, width, height, def = { type: "static" }, material = WOOD) {
    const body = this.body(middle, def);
    for (const side of [-1, 1]) {
      this.sim.box(body, 2, height + 4, xy(side * (width / 2 + 1), 0), material);
      this.sim.box(body, width + 4, 2, xy(0, side * (height / 2 + 1)), material);
    }
  }

  mean(measure) {
    return this.#dynamic.reduce((sum, body) => sum + measure(this.sim.state(body)), 0) / this.bodyCount;
  }
}

/** Calls `place` with a column counted from the middle, and a row. */
function grid(columns, rows, place) {
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) place(column - (columns - 1) / 2, row);
  }
}

function drum(stage, across, spin) {
  stage.room(ZERO, across + 2, across + 2, { type: "kinematic", spin });
  grid(across, across, (x, row) => {
    const position = xy(x, row - (across - 1) / 2);
    const [size, sides] = [stage.uniform(0.25, 0.45), Math.floor(stage.uniform(-3, 9))];
    if (sides < 0) return stage.ball(position, size);
    if (sides < 3) return stage.box(position, 1.6 * size, size);
    const angles = Array.from({ length: sides }, (_, i) => (2 * Math.PI * i) / sides);
    stage.sim.polygon(
      stage.body(position),
      angles.map((a) => xy(size * Math.cos(a), size * Math.sin(a))),
      WOOD,
    );
  });
}

function boxes(stage) {
  stage.room(xy(0, 10), 61, 20);
  grid(50, 10, (x, row) => stage.box(xy(x * 1.2 + stage.uniform(-0.09, 0.09), 0.6 + row * 1.1), 1, 1));
}

function pyramid(stage) {
  stage.room(xy(0, 25), 80, 50);
  for (let row = 0; row < 40; row++) grid(40 - row, 1, (x) => stage.box(xy(x, row + 0.5), 1, 1));
}

function ballPit(stage) {
  stage.room(xy(0, 15), 61, 30);
  grid(100, 15, (x, row) =>
    stage.ball(xy(x * 0.6 + stage.uniform(-0.04, 0.04), 0.5 + row * 0.6), stage.uniform(0.2, 0.25)),
  );
}

function swarm(stage) {
  stage.room(xy(0, 25), 82, 52, undefined, RUBBER);
  grid(80, 50, (x, row) => {
    const heading = stage.uniform(0, 2 * Math.PI);
    stage.ball(xy(x, row + 0.5), 0.1, { velocity: xy(5 * Math.cos(heading), 5 * Math.sin(heading)) }, RUBBER);
  });
}

function ragdoll(stage, feet) {
  const limb = (parent, x, top, width, length) => {
    const body = stage.box(xy(feet.x + x, feet.y + top - length / 2), width, length);
    if (parent) stage.sim.hinge(parent, body, xy(feet.x + x, feet.y + top), 0.9);
    return body;
  };
  const torso = limb(limb(null, 0, 1.8, 0.24, 0.25), 0, 1.55, 0.3, 0.6);
  for (const side of [-1, 1]) {
    limb(limb(torso, 0.27 * side, 1.5, 0.12, 0.3), 0.27 * side, 1.2, 0.12, 0.3);
    limb(limb(torso, 0.1 * side, 0.95, 0.16, 0.45), 0.1 * side, 0.5, 0.14, 0.45);
  }
}

function ragdolls(stage) {
  stage.room(xy(0, 10), 22, 20);
  grid(7, 1, (x) => stage.ball(xy(x * 3, 3), 0.4, { type: "static" }));
  grid(20, 3, (x, row) => ragdoll(stage, xy(x + stage.uniform(-0.15, 0.15), 4 + row * 2.2)));
}

/** Knots tied by hinges, hung along the top row and blown sideways. */
function net(stage) {
  const across = 30;
  const knots = [];
  grid(across, across, (column, row) => {
    const { x, y } = xy(column * 0.5, 20 - row * 0.5);
    const knot = stage.ball(xy(x, y), 0.15, row ? { velocity: xy(row * 0.05, 0) } : { type: "static" });
    if (row) stage.sim.hinge(knots.at(-across), knot, xy(x, y + 0.25), 0);
    if (row && knots.length % across) stage.sim.hinge(knots.at(-1), knot, xy(x - 0.25, y), 0);
    knots.push(knot);
  });
}

const height = ({ position }) => position.y;
const speedSquared = ({ velocity }) => velocity.x ** 2 + velocity.y ** 2;

/** A fast wrong answer is no result: the mean of `measure` over the bodies should end within `range`. */
export const scenes = {
  // The heap rises and slumps as the drum turns. In Rapier it swings between -3.1 and -1.3.
  small_game: { build: (stage) => drum(stage, 8, 0.5), steps: 1500, measure: height, range: [-4, -1.3] },
  boxes: { build: boxes, steps: 200, measure: height, range: [4.9, 5.15] },
  pyramid: { build: pyramid, steps: 120, measure: height, range: [13, 13.9] },
  debris: { build: (stage) => drum(stage, 28, 0.2), steps: 200, measure: height, range: [-10.2, -8.8] },
  ball_pit: { build: ballPit, steps: 150, measure: height, range: [2.2, 2.7] },
  swarm: { build: swarm, gravity: ZERO, steps: 60, measure: speedSquared, range: [24, 26] },
  // Chaotic. Over ten seeds Rapier ends at 1.4 to 1.6, and libp2d, whose pile is looser, at 1.5 to 1.8.
  ragdolls: { build: ragdolls, steps: 200, measure: height, range: [1.1, 1.9] },
  net: { build: net, steps: 150, measure: height, range: [12.3, 12.55] },
};
