/** The codes of the keys that are held down. */
export function trackKeys() {
  const keys = new Set();
  addEventListener("keydown", (event) => keys.add(event.code));
  addEventListener("keyup", (event) => keys.delete(event.code));
  addEventListener("blur", () => keys.clear());
  return keys;
}

function dragBody(world, body, point) {
  const maxMotorForce = 500 * world.bodies.mass(body).mass;
  const joint = world.joints.create({ type: "target", bodyB: body, maxMotorForce }, point);
  return { world, move: (to) => world.joints.setTarget(joint, to), end: () => world.joints.destroy(joint) };
}

/** Moves the camera so that `held` is where `shown` was. */
function pan(camera, held, shown) {
  camera.center = { x: camera.center.x + held.x - shown.x, y: camera.center.y + held.y - shown.y };
}

/** Drags bodies, pans and zooms. `demo` holds the present world and the painter. */
export function usePointer(canvas, demo) {
  const { painter } = demo;
  const pointOf = (event) =>
    painter.toWorld({ x: event.offsetX * devicePixelRatio, y: event.offsetY * devicePixelRatio });
  let drag;
  // A drag ends with its world.
  const liveDrag = () => (drag?.world === demo.world ? drag : undefined);

  canvas.onpointerdown = (event) => {
    if (liveDrag() || event.button !== 0) return;
    const { world } = demo;
    const point = pointOf(event);
    const [hit] = world.queries.overlapPoint(point, { skipStatic: true, skipKinematic: true });
    drag = hit ? dragBody(world, hit.body, point) : { world, move: (to) => pan(painter.camera, point, to), end() {} };
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => event.isPrimary && liveDrag()?.move(pointOf(event));
  canvas.onlostpointercapture = () => {
    liveDrag()?.end();
    drag = undefined;
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    const held = pointOf(event);
    painter.camera.scale = Math.min(Math.max(painter.camera.scale * 0.999 ** event.deltaY, 2), 5000);
    pan(painter.camera, held, pointOf(event));
  };
}
