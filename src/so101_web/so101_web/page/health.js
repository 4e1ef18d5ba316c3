// Each joint's readings and health, the summary in the top bar, the doctor, and the twin's faults.

import { byId, fill, make, note, offer, write } from "./dom.js";
import { LivePlot } from "./plot.js";
import { capital, degrees, signed, spoken } from "./words.js";

const WORST_FIRST = ["error", "warn", "stale"];
const SUMMARY = { error: "Fault", warn: "Check", stale: "No news", ok: "Healthy" };

export class Health {
  names = [];

  constructor(send) {
    this.loads = new LivePlot(byId("loads-plot"), "Load, % of full power", [-50, 50]);
    const named = () => [byId("fault").value, byId("fault-joint").value].filter(Boolean).join(":");
    byId("doctor").onclick = () => send({ do: "doctor" });
    byId("inject").onclick = () => send({ do: "inject", fault: named() });
    byId("mend").onclick = () => send({ do: "inject", fault: "" });
  }

  prepare({ arm }) {
    if (!arm) return;
    this.names = arm.joints.map(([name]) => name);
    this.tiles = this.names.map((name) => {
      const cells = { angle: make("b"), load: make("span", { className: "load" }), health: make("span", { className: "health" }) };
      const title = make("span", { className: "quiet" }, capital(spoken(name)));
      return { ...cells, element: make("li", { id: name }, title, ...Object.values(cells)) };
    });
    byId("joints").replaceChildren(...this.tiles.map((tile) => tile.element));
    this.offerFaults(arm.faults);
  }

  show({ arm, results, busy }) {
    byId("overall").hidden = !arm;
    if (!arm) return;
    const findings = results.doctor?.findings ?? [];
    const verdicts = this.names.map((name) => ({ name, ...verdictOn(name, arm, findings, busy) }));
    verdicts.forEach(({ name, level, short, message }, index) => {
      const [tile, [load, temperature, voltage]] = [this.tiles[index], arm.servos[name] ?? []];
      const known = load !== undefined && arm.angles[index] !== null;
      write(tile.angle, known ? `${signed(degrees(arm.angles[index]), 1)}°` : "–");
      write(tile.load, known ? `load ${signed(100 * load)} %` : "load –");
      write(tile.health, short ?? (level === "ok" && known ? `${Math.round(temperature)} °C ${voltage.toFixed(1)} V` : SUMMARY[level]));
      Object.assign(tile.element, { className: `card ${level}`, title: message });
    });
    const others = Object.entries(arm.health).filter(([name]) => !this.names.includes(name));
    const all = [...verdicts, ...others.map(([name, status]) => ({ name, ...status }))];
    this.summarise(all.filter(({ level }) => WORST_FIRST.includes(level)), findings, arm.aligned);
    const loads = this.names.map((name) => (arm.servos[name] ? 100 * arm.servos[name][0] : null));
    this.loads.add(arm.time, this.names, loads);
  }

  summarise(troubles, findings, aligned) {
    const worst = findings.length ? "error" : (WORST_FIRST.find((level) => troubles.some((each) => each.level === level)) ?? "ok");
    note(byId("overall"), SUMMARY[worst]);
    byId("overall").className = `badge ${worst}`;
    const lines = troubles.filter((each) => !each.found).map(({ name, level, message }) => [level, capital(spoken(name)), message]);
    if (worst === "ok") lines.push(["ok", "No complaints", "Every servo and camera answers. The doctor tests more: it moves each joint a little, and opens the jaws."]);
    if (!aligned) lines.push(["warn", "Not aligned", "Picks are less accurate until the arm has been set up."]);
    fill(byId("troubles"), lines, () => lines.map(([level, name, text]) => make("li", { className: level }, make("b", {}, `${name}. `), text)));
  }

  offerFaults(faults) {
    byId("twin").hidden = !faults;
    if (!faults) return;
    const [kind, joint] = [byId("fault"), byId("fault-joint")];
    offer(kind, Object.keys(faults).map((name) => [name, name]), "jam");
    kind.onchange = () => {
      const { meaning, joints } = faults[kind.value];
      offer(joint, joints.map((name) => [name, name]), joints.at(-1));
      byId("fault-joint-field").hidden = !joints.length;
      write(byId("fault-meaning"), `${capital(meaning)}.`);
    };
    kind.onchange();
  }
}

/** The graph's word on a joint, unless the doctor or the jaw's own readings know better. */
function verdictOn(name, { health, jaws, things, client }, findings, busy) {
  const reported = health[name] ?? { level: "stale", message: "No news." };
  if (reported.level === "error") return reported;
  const finding = findings.find(({ joint }) => joint === name);
  if (finding) {
    const message = `The doctor found ${finding.code}. Ask again once that is mended.`;
    return { level: "error", short: capital(spoken(finding.code)), message, found: true };
  }
  if (name !== "gripper" || reported.level !== "ok") return reported;
  const held = things.find(({ status }) => status === "held");
  if (held) return { level: "busy", short: "Holding", message: `It holds the ${held.label}.` };
  if (!jaws.pressing) return reported;
  const message = `It presses on something, ${Math.round(jaws.gap * 1000)} mm from closed. If the jaws are empty, it is jammed: ask the doctor.`;
  return { level: busy || client ? "busy" : "warn", short: "Pressing", message };
}
