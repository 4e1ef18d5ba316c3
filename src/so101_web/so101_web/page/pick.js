// The words of a pick. A click on a thing fills them in, and only the button moves the arm.

import { byId, fill, make, onSubmit, swatch, write } from "./dom.js";

const AT = /\bat\s*\(?\s*(-?[\d.]+)[\s,]+(-?[\d.]+)\s*\)?\s*$/;
const HELP = {
  fixed: "Click a thing in the view or in a camera's picture, and then where it is to go. Or say it in words, such as “red brick” and “in the bowl”.",
  wrist: "Say it in words, such as “red brick” and “in the bowl”, and the arm looks for them with its wrist camera. Or click where the thing lies, and then where it is to go.",
  none: "This arm has no camera, so it picks without looking. Click where the thing lies, and then where it is to go.",
};
const place = ([x, y]) => `at ${x.toFixed(3)} ${y.toFixed(3)}`;
export const centreOf = (thing) => thing.pose.map((row) => row[3]);

export class Pick {
  things = [];
  phases = [];

  constructor(send) {
    onSubmit(byId("pick-form"), () => send({ do: "pick", what: byId("what").value, where: byId("where").value }));
  }

  get active() {
    return !byId("panel-pick").hidden;
  }

  prepare({ arm }) {
    if (!arm) return;
    this.sight = ["fixed", "wrist"].find((role) => arm.cameras.some((camera) => camera.role === role)) ?? "none";
    write(byId("pick-help"), HELP[this.sight]);
    const blind = this.sight === "none";
    Object.assign(byId("what"), { placeholder: blind ? "at 0.22 0.08" : "the cube", required: blind });
    Object.assign(byId("where"), { placeholder: blind ? "at 0.22 -0.08" : "on the plate", required: blind });
    this.phases = arm.phases;
  }

  show({ arm }) {
    if (!arm) return;
    this.things = arm.things;
    const listed = arm.things.map(({ label, colour }) => [label, `rgb(${colour.map((value) => Math.round(255 * value))})`]);
    fill(byId("seen"), listed, () => listed.map(([label, colour], index) => {
      const onclick = () => this.choose(centreOf(this.things[index]), this.things[index]);
      return make("button", { type: "button", onclick }, swatch(colour), label);
    }));
    byId("phases").hidden = !arm.phase;
    const now = this.phases.indexOf(arm.phase);
    fill(byId("phases"), [now, this.phases], () => this.phases.map((phase, index) => {
      const tone = index < now ? "ok" : index === now ? "busy" : "";
      return make("li", { className: `badge ${tone}`, ariaCurrent: String(index === now) }, phase);
    }));
  }

  /** The first click names what to pick, the second where to put it, and a third starts again. */
  choose(point, thing) {
    const [what, where] = [byId("what"), byId("where")];
    const name = thing?.tagged ? thing.label : `thing ${place(point)}`;
    const onlyTakes = thing ? ["plate", "bowl", "box"].includes(thing.form) : this.sight === "fixed";
    if (what.value === name) return;
    if (onlyTakes || (what.value && !where.value)) {
      where.value = thing ? name : place(point);
    } else {
      [what.value, where.value] = [name, what.value ? "" : where.value];
    }
  }

  /** Where the words in a field point to, as far as the page can tell; or null. */
  pointOf(field, tableHeight) {
    const text = byId(field).value.trim().toLowerCase();
    const [, x, y] = AT.exec(text) ?? [];
    if (Number.isFinite(Number(x)) && Number.isFinite(Number(y))) return [Number(x), Number(y), tableHeight];
    const name = text.replace(/^((on|onto|in|into) )?(the )?/, "");
    const named = this.things.filter(({ label }) => label === name);
    return named.length === 1 && named[0].status !== "held" ? centreOf(named[0]) : null;
  }
}
