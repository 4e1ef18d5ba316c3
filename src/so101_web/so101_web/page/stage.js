// The arm and the table in 3D, and what the pointer does there.

import { blank } from "./dom.js";
import { Painter } from "./painter.js";
import { Orbit, apply, moved, origin, plus, upright } from "./space.js";

const UP = [0, 0, 1];
const RING = 12;
const LEAST_DRAG = 4;
const [TOOL, PATH, REACH] = ["#6db3ff", "#ff8ad8", "#5fd08a"];

export class Stage {
  orbit = new Orbit();

  constructor(canvas, send, choose) {
    Object.assign(this, { canvas, send, choose });
    const pixel = (event) => [event.offsetX, event.offsetY];
    canvas.onpointerdown = (event) => {
      if (event.button === 0 && this.state) this.take(pixel(event));
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => this.pull(pixel(event));
    canvas.onpointerup = () => this.drop();
    canvas.onpointercancel = () => this.release();
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.orbit.zoom(Math.exp(event.deltaY / 1000));
      this.redraw();
    };
  }

  show(state, busy) {
    Object.assign(this, { state, busy });
    this.redraw();
  }

  release() {
    this.drag = null;
  }

  /** What can be dragged, topmost first: its place, its radius in pixels and its plane's normal. */
  handles() {
    const { state, setting, orbit } = this;
    const handles = this.busy ? [] : [{ name: "tool", at: state.tool, radius: RING + 4, normal: orbit.ahead }];
    for (const name of setting.faults ? ["cube", "plate"] : []) {
      if (!state[name]) continue;
      const at = origin(state[name]);
      handles.push({ name, at, radius: (0.7 * setting[name] * orbit.focal) / orbit.project(at)[2], normal: UP });
    }
    return handles;
  }

  under(pixel) {
    return this.handles().find(({ at, radius }) => Math.hypot(...plus(pixel, this.orbit.project(at), -1)) < radius);
  }

  take(pixel) {
    const handle = this.under(pixel);
    this.drag = { ...handle, from: pixel, began: pixel, grabbed: handle && this.orbit.meet(pixel, handle.at, handle.normal) };
  }

  pull(pixel) {
    const { drag } = this;
    if (!drag) {
      this.canvas.style.cursor = this.state && this.under(pixel) ? "grab" : "";
    } else if (!drag.grabbed) {
      this.orbit.turn(...plus(pixel, drag.from, -1));
      drag.from = pixel;
    } else if (drag.to || Math.hypot(...plus(pixel, drag.from, -1)) > LEAST_DRAG) {
      const point = this.orbit.meet(pixel, drag.at, drag.normal);
      if (point) drag.to = plus(drag.at, plus(point, drag.grabbed, -1));
      if (point && drag.name === "tool") this.send({ do: "reach", position: drag.to });
    }
    if (drag) this.redraw();
  }

  drop() {
    const { name, to, from, began } = this.drag ?? {};
    if (began && !name && Math.hypot(...plus(from, began, -1)) <= LEAST_DRAG) this.click(began);
    if (to && name !== "tool") this.send({ do: "lay", thing: name, position: to.slice(0, 2) });
    this.release();
  }

  click(pixel) {
    const { orbit, state, setting } = this;
    const away = (thing) => Math.hypot(...plus(pixel, orbit.project(origin(thing.pose)), -1));
    const radius = (thing) => (Math.max(...thing.half) * orbit.focal) / orbit.project(origin(thing.pose))[2];
    const under = state.things.filter((thing) => away(thing) <= radius(thing) + LEAST_DRAG);
    const [thing] = under.sort((a, b) => radius(a) - radius(b));
    const point = thing ? origin(thing.pose) : orbit.meet(pixel, [0, 0, setting.table.height], UP);
    if (point) this.choose(point, thing);
  }

  redraw() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      if (this.state) this.draw();
    });
  }

  draw() {
    const { state, setting, drag } = this;
    const { pen, width, height } = blank(this.canvas);
    this.orbit.aim(width, height);
    const [painter, { table }] = [new Painter(pen, this.orbit), setting];
    painter.square(upright([...table.centre, table.height]), table.size, "#59626f", "#333a45");
    for (const pose of setting.corner_tags) painter.square(pose, table.tag_size, "#ddd", "#111");
    painter.line(state.reach, REACH, 1.5);
    if (state.plate) painter.square(state.plate, setting.plate, "#fff", "#0c0d10");

    const boxes = setting.boxes.map(({ body, pose, half, colour }) => {
      return { place: (point) => apply(state.bodies[body], apply(pose, point)), half, colour };
    });
    if (state.cube) {
      const half = Array(3).fill(setting.cube / 2);
      boxes.push({ place: (point) => apply(state.cube, point), half, colour: [1, 0.3, 0.25] });
    }
    for (const { pose, half, colour } of state.things) {
      boxes.push({ place: (point) => apply(pose, point), half, colour });
    }
    painter.boxes(boxes);
    painter.line(state.path, PATH, 2.5);

    const tool = (drag?.name === "tool" && drag.to) || state.tool;
    painter.line([state.tool, tool, [tool[0], tool[1], table.height]], `${TOOL}88`, 1);
    if (!this.busy) painter.ring(tool, RING, TOOL);
    if (drag?.to && drag.name !== "tool" && state[drag.name]) {
      painter.square(moved(state[drag.name], drag.to), setting[drag.name], TOOL, `${TOOL}55`);
    }
    // Where each handle lies on the canvas, for programs that drive the page.
    const spots = this.handles().map(({ name, at }) => [name, this.orbit.project(at).slice(0, 2)]);
    for (const { label, pose } of state.things) spots.push([label, this.orbit.project(origin(pose)).slice(0, 2)]);
    this.canvas.dataset.handles = JSON.stringify(Object.fromEntries(spots));
  }
}
