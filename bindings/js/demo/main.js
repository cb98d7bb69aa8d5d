import { CanvasPainter, colors, cssColor, init, World } from "libp2d";
import { trackKeys, usePointer } from "./input.js";
import { scenes } from "./scenes.js";

const LAYERS = [
  { setting: "contacts", label: "Contact points", color: colors.contact, on: true },
  { setting: "normals", label: "Normals", color: colors.normal },
  { setting: "penetration", label: "Penetration", color: colors.penetration },
  { setting: "impulses", label: "Impulses", color: colors.impulse },
  { setting: "bounds", label: "Bounds", color: colors.bounds },
  { setting: "cells", label: "Grid cells", color: colors.cell },
  { setting: "joints", label: "Joints", color: colors.joint, on: true },
  { setting: "centers", label: "Centres of mass", color: colors.center },
  { setting: "sleep", label: "Sleep", color: colors.asleep, on: true },
];

const element = (id) => document.getElementById(id);
const canvas = document.querySelector("canvas");
const context = canvas.getContext("2d");
const keys = trackKeys();
const drawSettings = {};
const demo = { painter: new CanvasPainter(context, { center: { x: 0, y: 0 }, scale: 1 }) };
let lastTime;
let stepMs = 0;

function addToggle({ setting, label, color, on = false }) {
  const row = element("layers").appendChild(document.createElement("label"));
  row.innerHTML = `<input type="checkbox" />${label}<span class="swatch" style="background: ${cssColor(color)}"></span>`;
  drawSettings[setting] = row.control.checked = on;
  row.onchange = () => (drawSettings[setting] = row.control.checked);
}

function fitCanvas() {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  demo.painter.lineWidth = 2 * devicePixelRatio;
}

function restart() {
  const scene = scenes[element("scene").value];
  demo.world?.destroy();
  demo.world = new World();
  Object.assign(demo, { control: undefined }, scene.build(demo.world));
  const scale = Math.min(canvas.width / scene.size.x, canvas.height / scene.size.y);
  demo.painter.camera = { center: scene.center, scale };
  element("hint").textContent = scene.hint ?? "";
  // Leaves the arrow keys to the scene.
  element("scene").blur();
}

function showReadout() {
  const stats = demo.world.stats();
  stepMs += (stats.stepMs - stepMs) * 0.05;
  const lines = [`${stats.bodies} bodies, ${stats.awakeBodies} awake`, `${stats.contacts} contacts`];
  element("readout").textContent = [...lines, `${stepMs.toFixed(2)} ms`].join("\n");
}

function frame(time) {
  const seconds = (time - (lastTime ?? time)) / 1000;
  lastTime = time;
  if (!element("pause").checked) demo.world.advance(seconds, (dt) => demo.control?.(keys, dt));
  context.fillStyle = getComputedStyle(document.body).backgroundColor;
  context.fillRect(0, 0, canvas.width, canvas.height);
  demo.world.draw(demo.painter, drawSettings);
  showReadout();
  requestAnimationFrame(frame);
}

await init().catch((error) => {
  element("readout").textContent = `Cannot start: ${error.message}`;
  throw error;
});

LAYERS.forEach(addToggle);
element("scene").append(...Object.keys(scenes).map((name) => new Option(name)));
element("scene").onchange = element("reset").onclick = restart;
addEventListener("resize", fitCanvas);
usePointer(canvas, demo);
fitCanvas();
restart();
requestAnimationFrame(frame);

// For the browser's console.
globalThis.demo = demo;
