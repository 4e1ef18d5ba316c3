// A row for each joint: its slider, its readings, their plot and its health.

import { blank, byId, make, write } from "./dom.js";

const SECONDS = 20;
const degrees = (radians) => (radians * 180) / Math.PI;
const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);

export class Joints {
  constructor({ joints, jaw_opening }, send) {
    this.colours = { angle: colour("angle"), load: colour("load"), line: colour("line") };
    this.rows = joints.map(([name, least, most], joint) => {
      const range = { min: Math.ceil(degrees(least)), max: Math.floor(degrees(most)) };
      const slider = make("input", { type: "range", ariaLabel: name, ...range });
      const cells = { angle: make("td"), load: make("td"), health: make("td"), plot: make("canvas") };
      const row = { name, least, most, slider, history: [], ...cells };
      slider.onpointerdown = () => Object.assign(row, { held: true, dropped: false });
      slider.onpointerup = slider.onpointercancel = () => Object.assign(row, { held: false, dropped: false });
      slider.oninput = () => {
        row.touched = performance.now();
        if (!row.dropped) send({ do: "turn", joint, angle: (slider.value * Math.PI) / 180 });
      };
      const parts = [make("td", {}, name), make("td", {}, slider), row.angle, row.load];
      row.element = make("tr", { id: name }, ...parts, make("td", {}, row.plot), row.health);
      return row;
    });
    byId("joints").replaceChildren(...this.rows.map((row) => row.element));
    const joint = joints.length - 1;
    byId("open").onclick = () => send({ do: "turn", joint, angle: jaw_opening });
    byId("close").onclick = () => send({ do: "turn", joint, angle: joints[joint][1] });
  }

  /** A slider that is held during a stop sends nothing more until it is taken anew. */
  release() {
    for (const row of this.rows) row.dropped = row.held;
  }

  show({ time, angles, servos, health, job }, busy) {
    byId("open").disabled = byId("close").disabled = busy;
    this.rows.forEach((row, index) => {
      const [load, temperature, voltage] = servos[row.name] ?? [];
      const angle = load === undefined ? null : angles[index];
      const led = row.held || job === "jog" || performance.now() - row.touched < 500;
      row.slider.disabled = busy || angle === null;
      if (angle !== null && !led) row.slider.value = degrees(angle);
      write(row.angle, angle === null ? "–" : `${degrees(angle).toFixed(1)}°`);
      write(row.load, angle === null ? "–" : `${Math.round(100 * load)} %`);
      const { level = "stale", message = "No news." } = health[row.name] ?? {};
      row.health.className = `health ${level}`;
      const well = level === "ok" && angle !== null;
      write(row.health, well ? `${Math.round(temperature)} °C, ${voltage.toFixed(1)} V` : message);
      row.history = row.history.filter((past) => past.time > time - SECONDS && past.time < time);
      row.history.push({ time, angle, load });
      this.plot(row, time);
    });
  }

  /** The height spans the joint's range, and a load from -100 to 100 %. */
  plot({ plot, history, least, most }, now) {
    const { pen, width, height } = blank(plot);
    const shares = {
      line: () => 0.5,
      load: ({ load }) => (load + 1) / 2,
      angle: ({ angle }) => (angle - least) / (most - least),
    };
    for (const [name, share] of Object.entries(shares)) {
      let joined = false;
      pen.beginPath();
      for (const past of history) {
        const [x, y] = [width * (1 - (now - past.time) / SECONDS), 1 + (height - 2) * (1 - share(past))];
        if (past.angle !== null) pen[joined ? "lineTo" : "moveTo"](x, y);
        joined = past.angle !== null;
      }
      Object.assign(pen, { strokeStyle: this.colours[name], lineWidth: 1.5 }).stroke();
    }
  }
}
