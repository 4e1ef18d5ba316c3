// Each camera's picture. It can be enlarged, and a click in it chooses for a pick.

import { byId, make, paint, write } from "./dom.js";
import { centreOf } from "./pick.js";
import { capital, counted, spoken } from "./words.js";

const NEAR = 0.012; // metres beside the cube or the plate, within which a click means it

export class Cameras {
  views = [];

  constructor(pick) {
    this.pick = pick;
  }

  prepare({ arm }) {
    if (!arm) return;
    const finder = arm.cameras.find(({ role }) => role === "fixed");
    this.views = arm.cameras.map((camera) => {
      const [canvas, about, button] = [make("canvas", { width: 4, height: 3 }), make("span"), make("button", {}, "Enlarge")];
      const caption = make("figcaption", {}, make("span", {}, make("b", {}, capital(spoken(camera.name))), " ", about), button);
      const figure = make("figure", { id: `${camera.name}-camera`, className: "camera card" }, canvas, caption);
      const view = { ...camera, canvas, about, button, figure, hasBoxes: camera === finder };
      button.onclick = () => this.enlarge(figure.classList.contains("large") ? null : view);
      canvas.onclick = (event) => this.pick.active && this.click(view, event);
      return view;
    });
    const none = make("p", { className: "card quiet" }, "This arm has no camera. You can move it, pick at a point, and ask the doctor.");
    byId("cameras").replaceChildren(...(this.views.length ? this.views.map((view) => view.figure) : [none]));
  }

  enlarge(chosen) {
    for (const view of this.views) {
      view.figure.classList.toggle("large", view === chosen);
      write(view.button, view === chosen ? "Shrink" : "Enlarge");
    }
    chosen?.figure.scrollIntoView({ block: "nearest" });
  }

  /** Of boxes that overlap, as a bowl's and that of a thing in it, the smallest is meant. */
  click({ name, canvas, hasBoxes }, { offsetX, offsetY }) {
    const scale = Math.min(canvas.clientWidth / canvas.width, canvas.clientHeight / canvas.height);
    const x = 0.5 + (offsetX - canvas.clientWidth / 2) / (scale * canvas.width);
    const y = 0.5 + (offsetY - canvas.clientHeight / 2) / (scale * canvas.height);
    if (!this.arm || Math.min(x, y) < 0 || Math.max(x, y) > 1) return;
    const [a, b, depth] = this.arm.cameras[name]?.table_from_picture?.map((row) => row[0] * x + row[1] * y + row[2]) ?? [];
    const point = depth > 0 && Math.hypot(a, b) < depth ? [a / depth, b / depth] : null;
    const under = this.arm.things.filter((thing) => {
      const { box, size } = thing;
      if (box && hasBoxes) return box[0] <= x && x <= box[2] && box[1] <= y && y <= box[3];
      const [middleX, middleY] = centreOf(thing);
      return point && Math.hypot(point[0] - middleX, point[1] - middleY) < size[0] / 2 + NEAR;
    });
    const [thing] = under.sort((one, other) => one.size[0] * one.size[1] - other.size[0] * other.size[1]);
    if (thing || point) this.pick.choose(thing ? centreOf(thing) : point, thing);
  }

  draw(camera, jpeg) {
    if (this.views[camera]) paint(this.views[camera].canvas, jpeg);
  }

  show({ arm }) {
    this.arm = arm;
    for (const { name, about, figure, canvas } of arm ? this.views : []) {
      const state = arm.cameras[name];
      figure.classList.toggle("stale", !state);
      canvas.style.cursor = this.pick.active && state?.table_from_picture ? "crosshair" : "";
      write(about, !state ? "no picture" : state.tags.length ? counted(state.tags.length, "tag") : "");
    }
  }
}
