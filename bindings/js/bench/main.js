// Times libp2d beside Rapier and planck, and prints a Markdown table.
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { engines } from "./engines.js";
import { scenes, Stage } from "./scenes.js";

const USAGE = `usage: npm run bench -- [--rounds N] [--check] [SCENE...]
  --rounds N  plays each scene N times, and keeps each engine's best (default 3)
  --check     times nothing: plays libp2d's scenes to check their outcomes, and one step of the others'
scenes: ${Object.keys(scenes).join(" ")}`;

/** The engines take turns this often, so that a change in the machine's speed falls on all alike. */
const STEPS_A_TURN = 10;

function readOptions() {
  const options = { rounds: { type: "string", default: "3" }, check: { type: "boolean" } };
  try {
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    const names = positionals.length ? positionals : Object.keys(scenes);
    const rounds = Number(values.rounds);
    if (rounds >= 1 && names.every((name) => Object.hasOwn(scenes, name)))
      return { names, rounds, check: values.check };
  } catch (error) {
    console.error(error.message);
  }
  console.error(USAGE);
  process.exit(2);
}

function finish(stage, scene) {
  const outcome = stage.mean(scene.measure);
  stage.sim.destroy();
  return { outcome, isPlausible: outcome >= scene.range[0] && outcome <= scene.range[1], bodies: stage.bodyCount };
}

function timeSteps({ sim }, steps) {
  const start = performance.now();
  for (let i = 0; i < steps; i++) sim.step();
  return performance.now() - start;
}

function playRound(scene) {
  const stages = Object.values(engines).map((engine) => new Stage(engine, scene));
  const totals = stages.map(() => 0);
  for (let step = 0; step < scene.steps; step += STEPS_A_TURN) {
    stages.forEach((stage, i) => (totals[i] += timeSteps(stage, Math.min(STEPS_A_TURN, scene.steps - step))));
  }
  return stages.map((stage, i) => ({ ms: totals[i] / scene.steps, ...finish(stage, scene) }));
}

function bestOf(rounds, scene) {
  const results = Array.from({ length: rounds }, () => playRound(scene));
  return results.reduce((best, round) => best.map((result, i) => (round[i].ms < result.ms ? round[i] : result)));
}

function requirePlausible(name, { isPlausible, outcome }) {
  if (!isPlausible) throw new Error(`${name}: libp2d ended at ${outcome}, outside ${scenes[name].range.join(" to ")}`);
}

function checkScene(name) {
  const scene = scenes[name];
  const [ours, ...others] = Object.values(engines).map((engine) => new Stage(engine, scene));
  timeSteps(ours, scene.steps);
  requirePlausible(name, finish(ours, scene));
  for (const stage of others) {
    stage.sim.step();
    if (!Number.isFinite(finish(stage, scene).outcome)) throw new Error(`${name} does not run in another engine`);
  }
  console.log(`${name}: plausible`);
}

function measure(names, rounds) {
  const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`);
  const headings = ["Scene", "Bodies", ...Object.keys(engines), "Against the faster"];
  console.log(`Milliseconds a step. Node.js ${process.versions.node}, ${cpus()[0]?.model}.\n`);
  printRow(...headings);
  printRow("---", ...headings.slice(1).map(() => "---:"));
  const ratios = names.map((name) => {
    const [ours, ...others] = bestOf(rounds, scenes[name]);
    requirePlausible(name, ours);
    const ratio = Math.min(...others.map(({ ms }) => ms)) / ours.ms;
    const cell = ({ ms, isPlausible, outcome }) =>
      ms.toPrecision(3) + (isPlausible ? "" : ` (ended at ${outcome.toFixed(1)})`);
    printRow(name, ours.bodies, ...[ours, ...others].map(cell), `${ratio.toFixed(2)}x`);
    return ratio;
  });
  const mean = ratios.reduce((product, ratio) => product * ratio) ** (1 / ratios.length);
  console.log(`\nGeometric mean: ${mean.toFixed(2)}x`);
}

const { names, rounds, check } = readOptions();
if (check) names.forEach(checkScene);
else measure(names, rounds);
