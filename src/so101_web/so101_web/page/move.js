// A slider for each joint, the gripper's buttons, and the plot of the angles.

import { byId, make, write } from "./dom.js";
import { LivePlot } from "./plot.js";
import { capital, degrees, signed, spoken } from "./words.js";

const LEAD_MS = 500; // for which a slider that was touched is left where it is

export class Move {
  rows = [];

  constructor(send) {
    this.send = send;
    this.angles = new LivePlot(byId("angles-plot"), "Joint angles, degrees", [-100, 100]);
    byId("home").onclick = () => send({ do: "home" });
  }

  prepare({ arm }) {
    if (!arm) return;
    this.rows = arm.joints.map(([name, least, most], joint) => {
      const range = { min: Math.ceil(degrees(least)), max: Math.floor(degrees(most)) };
      const [slider, output] = [make("input", { type: "range", ariaLabel: name, ...range }), make("output")];
      const row = { name, slider, output, element: make("label", {}, capital(spoken(name)), slider, output) };
      slider.onpointerdown = () => Object.assign(row, { held: true, dropped: false });
      slider.onpointerup = slider.onpointercancel = () => Object.assign(row, { held: false, dropped: false });
      slider.oninput = () => {
        row.touched = performance.now();
        if (!row.dropped) this.send({ do: "turn", joint, angle: (slider.value * Math.PI) / 180 });
      };
      return row;
    });
    byId("sliders").replaceChildren(...this.rows.map((row) => row.element));
    const joint = arm.joints.length - 1;
    byId("open").onclick = () => this.send({ do: "turn", joint, angle: arm.jaw_opening });
    byId("close").onclick = () => this.send({ do: "turn", joint, angle: arm.joints[joint][1] });
  }

  /** A slider that is held during a stop sends nothing more until it is taken anew. */
  release() {
    for (const row of this.rows) row.dropped = row.held;
  }

  show({ arm, job, busy }) {
    const angles = this.rows.map(({ name }, i) => (arm?.servos[name] && arm.angles[i] !== null ? degrees(arm.angles[i]) : null));
    this.rows.forEach((row, index) => {
      const angle = angles[index];
      const led = row.held || performance.now() - row.touched < LEAD_MS || (job?.name === "jog" && row.touched > this.idleAt);
      row.slider.disabled = busy || angle === null;
      if (angle !== null && !led) row.slider.value = angle;
      write(row.output, angle === null ? "–" : `${signed(angle)}°`);
    });
    if (!job) this.idleAt = performance.now() - LEAD_MS;
    if (arm) this.angles.add(arm.time, this.rows.map((row) => row.name), angles);
  }
}
