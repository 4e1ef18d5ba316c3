// Draws the world when it has changed, and says what the pointer does there.

import { byId, note, write } from "./dom.js";
import { download } from "./link.js";
import { Orbit } from "./orbit.js";
import { centreOf } from "./pick.js";
import { WebGLRenderer } from "./three.js";
import { World } from "./world.js";

const LEAST_DRAG = 5; // pixels
const REACH_OF_A_FINGER = 16; // pixels beside a thing, within which a tap means it
const UNSEEN = 0.003; // metres or radians; a smaller change is the encoders' noise, and is not drawn
const SOFTWARE_REST_MS = 400; // between pictures without a GPU, whose cores the arm needs
const HINTS = { pick: "Click a thing, then its destination.", move: "Drag the blue ring to move the fingertips." };
const NO_WEBGL = "This browser has no WebGL, so it cannot draw the arm. Everything else on the page works.";
const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export class Stage {
  orbit = new Orbit();
  world = new World();
  drawnAt = -Infinity;

  constructor(send, pick) {
    Object.assign(this, { send, pick, canvas: byId("stage") });
    const view = byId("view");
    const pixel = ({ clientX, clientY }) => {
      const { left, top } = this.canvas.getBoundingClientRect();
      return [clientX - left, clientY - top];
    };
    for (const element of [this.canvas, byId("ring")]) {
      element.onpointerdown = (event) => {
        if (event.button === 0 && this.arm) this.take(pixel(event), element !== this.canvas);
        element.setPointerCapture(event.pointerId);
      };
      element.onpointermove = (event) => this.pull(pixel(event));
      element.onpointerup = () => this.drop();
      element.onpointercancel = () => this.release();
    }
    const looking = (change) => (event) => {
      event.preventDefault();
      change(event);
      this.redraw();
    };
    view.onwheel = looking(({ deltaY }) => this.orbit.zoom(Math.exp(deltaY / 1000)));
    byId("nearer").onclick = looking(() => this.orbit.zoom(0.8));
    byId("farther").onclick = looking(() => this.orbit.zoom(1.25));
    byId("from-above").onclick = looking(() => this.orbit.reset(true));
    byId("usual-view").onclick = looking(() => this.orbit.reset(false));
    new ResizeObserver(() => this.redraw()).observe(view);
  }

  async prepare({ arm, twin }) {
    Object.assign(this, { setting: arm, twin, arm: null });
    const shape = arm && (await download("shape").catch(() => null));
    if (!shape) return;
    this.world.dress(shape);
    write(byId("shape-source"), shape.makers ? "The arm (maker's)" : "The arm, simplified");
    this.redraw();
  }

  use(panel) {
    this.panel = panel;
    const laying = this.twin ? " Drag the cube or the plate to lay it elsewhere." : "";
    write(byId("hint"), HINTS[panel] ?? `Drag to look around.${laying}`);
  }

  show({ arm, busy, job, starting }) {
    Object.assign(this, { arm, busy });
    const away = job ? "The view is paused while this job has the arm to itself." : "The view appears once the arm is set up.";
    note(byId("no-view"), arm ? this.renderer === null && NO_WEBGL : starting ? "The arm is starting." : away);
    if (!arm) return;
    byId("tag-key").hidden = !arm.corner_tags.length;
    const rest = this.inSoftware ? SOFTWARE_REST_MS : 0;
    if (performance.now() - this.drawnAt > rest && this.changed()) this.redraw();
    else this.mark();
  }

  /** All that the picture depends on, as numbers and words. */
  summary() {
    const { bodies, things, path, reach, corner_tags } = this.arm;
    return [bodies, things.map(({ pose, status, label }) => [pose.map((row) => row[3]), status, label]), path, reach.length, corner_tags].flat(4);
  }

  changed() {
    const [now, before] = [this.summary(), this.drawn];
    const same = (value, i) => value === before[i] || Math.abs(value - before[i]) < UNSEEN;
    return now.length !== before?.length || !now.every(same);
  }

  release() {
    this.drag = null;
    this.redraw();
  }

  thingAt(pixel) {
    const away = (thing) => apart(pixel, this.orbit.project(centreOf(thing)));
    const [nearest] = this.arm.things.filter((thing) => away(thing) < REACH_OF_A_FINGER).sort((a, b) => away(a) - away(b));
    return nearest ?? this.world.thingUnder(this.orbit.through(pixel));
  }

  take(pixel, isTool) {
    const thing = isTool ? null : this.thingAt(pixel);
    const laid = this.twin && thing?.tagged && thing.status !== "held";
    const at = isTool ? this.arm.tool : laid && centreOf(thing);
    const grabbed = at && this.orbit.meet(pixel, at, !isTool);
    this.drag = { isTool, thing, label: thing?.label, at, grabbed, from: pixel, began: pixel };
  }

  pull(pixel) {
    const { drag } = this;
    if (!drag) {
      const thing = this.arm && this.orbit.width && this.thingAt(pixel);
      this.canvas.style.cursor = thing && this.pick.active ? "pointer" : "";
      this.canvas.title = thing?.label ?? "";
      return;
    }
    drag.moved ||= apart(pixel, drag.began) > LEAST_DRAG;
    if (!drag.moved) return;
    const point = drag.grabbed && this.orbit.meet(pixel, drag.at, !drag.isTool);
    if (point) drag.to = drag.at.map((value, i) => value + point[i] - drag.grabbed[i]);
    if (point && drag.isTool) this.send({ do: "reach", position: drag.to });
    if (!drag.grabbed) this.orbit.turn(pixel[0] - drag.from[0], pixel[1] - drag.from[1]);
    drag.from = pixel;
    if (drag.isTool) this.mark();
    else this.redraw();
  }

  drop() {
    const { isTool, thing, to, moved, began } = this.drag ?? {};
    if (began && !isTool && !moved && this.arm && this.pick.active) {
      const point = thing ? centreOf(thing) : this.orbit.meet(began, [0, 0, this.arm.table_height], true);
      if (point) this.pick.choose(point, thing);
    }
    if (to && !isTool) this.send({ do: "lay", thing: thing.label, position: to.slice(0, 2) });
    this.release();
  }

  redraw() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      if (this.arm && this.canvas.clientWidth) this.draw();
    });
  }

  startRenderer() {
    const context = this.canvas.getContext("webgl2", { antialias: true, alpha: true });
    this.renderer = context && new WebGLRenderer({ canvas: this.canvas, context, alpha: true });
    if (!context) return;
    this.renderer.shadowMap.enabled = true;
    const named = context.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? context.RENDERER;
    this.inSoftware = /swiftshader|llvmpipe|software|basic render/i.test(context.getParameter(named));
  }

  draw() {
    if (this.renderer === undefined) this.startRenderer();
    const { canvas, renderer, orbit, world, arm } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    orbit.aim(width, height);
    world.update(arm, this.setting, this.drag);
    if (renderer) {
      const ratio = this.inSoftware ? 1 : Math.min(devicePixelRatio, 2);
      const [columns, rows] = [width, height].map((side) => Math.floor(side * ratio));
      if (canvas.width !== columns || canvas.height !== rows) renderer.setSize(columns, rows, false);
      renderer.render(world.scene, orbit.camera);
    }
    [this.drawn, this.drawnAt] = [this.summary(), performance.now()];
    this.mark();
    // Where things lie on the canvas, and their status, for programs that drive the page.
    const spots = arm.things.map((thing) => [thing.label, [...orbit.project(centreOf(thing)), thing.status]]);
    canvas.dataset.handles = JSON.stringify(Object.fromEntries(spots));
  }

  /** Lays the ring and the pins over the picture. */
  mark() {
    const { arm, orbit, drag, pick } = this;
    if (!arm || !orbit.width) return;
    const points = {
      ring: this.panel === "move" && !this.busy && ((drag?.isTool && drag.to) || arm.tool),
      "pin-what": pick.active && pick.pointOf("what", arm.table_height),
      "pin-where": pick.active && pick.pointOf("where", arm.table_height),
    };
    for (const [id, point] of Object.entries(points)) {
      byId(id).hidden = !point || !this.renderer;
      if (!point) continue;
      const [column, row] = orbit.project(point);
      Object.assign(byId(id).style, { left: `${Math.round(column)}px`, top: `${Math.round(row)}px` });
    }
  }
}
