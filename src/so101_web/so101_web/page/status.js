// The bar that stays in view: twin or real, and what the arm does. Side actions get a notice instead.

import { byId, note, write } from "./dom.js";
import { headlineOf, toneOf } from "./results.js";

const NOTICE_MS = 6000;
const DOING = {
  pick: "Picking",
  jog: "Moving",
  home: "Going home",
  doctor: "The doctor is looking",
  policy: "Running the policy",
  record: "Recording",
  learn: "Learning",
  setup: "Setting up",
};

export class Status {
  prepare({ twin, needs_setup }) {
    this.needsSetup = needs_setup;
    note(byId("kind"), twin ? "Simulated" : "Real arm");
    byId("kind").className = `badge ${twin ? "twin" : "real"}`;
    byId("kind").title = twin ? "This is the twin. No real arm moves." : "What you do here moves a real arm.";
  }

  show(state) {
    const { job, notice } = state;
    this.tell(...this.words(state));
    byId("count").hidden = !job?.total;
    if (job?.total) Object.assign(byId("count"), { max: job.total, value: job.done });
    if (this.noticed !== undefined && this.noticed !== notice.serial && notice.message) this.notify(notice);
    this.noticed = notice.serial;
  }

  words({ job, arm, account, starting, trouble }) {
    if (job?.ending) return ["warn", "Stopping", ""];
    if (job?.needs_hand) return ["warn", "Your turn", job.step];
    if (job) return ["busy", DOING[job.name], job.step || (arm?.phase ? `Now: ${arm.phase}.` : "")];
    // The driver may name the last job's node for a moment longer.
    this.heldSince = arm?.client ? (this.heldSince ?? arm.time) : null;
    if (arm?.client && arm.time - this.heldSince > 0.5) return ["busy", "In use", `The arm is moved by ${arm.client}.`];
    if (arm?.fault) return ["error", "The arm cannot move", arm.fault];
    if (trouble) return ["error", "The arm has not started", [trouble, account.message].join(" ").trim()];
    const again = starting ? " The arm is starting." : "";
    if (account.message) return [toneOf(account), headlineOf(account), account.message + again];
    if (arm) return ["ok", "Ready", "Choose a job. Stop, or the Esc key, ends any motion."];
    return this.needsSetup && !starting ? ["busy", "Welcome", "Press Start set-up to begin."] : ["busy", "Starting", "The arm is starting."];
  }

  lost(reason) {
    const advice = "Stop cannot reach the arm from here. If it moves, run so101 stop, or cut its power. Trying again.";
    this.tell("error", "Not connected", reason || advice);
    byId("overall").hidden = byId("count").hidden = true;
    this.noticed = undefined;
  }

  tell(tone, headline, message) {
    byId("account").className = tone;
    write(byId("headline"), headline);
    write(byId("message"), message);
  }

  notify({ code, message }) {
    note(byId("notice"), message);
    byId("notice").className = code === "success" ? "" : "error";
    clearTimeout(this.fading);
    this.fading = setTimeout(() => note(byId("notice"), ""), NOTICE_MS);
  }
}
