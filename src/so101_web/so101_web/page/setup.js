// The set-up guide: its steps, its questions, and the pictures that it has just used.

import { byId, fill, make, note, paint, write } from "./dom.js";
import { JOINED } from "./words.js";

const TONES = { running: "busy", done: "ok", failed: "error", skipped: "stale", waiting: "stale" };
const ANSWERS = { task: [["Done", true], ["I cannot", false]], question: [["Yes", true], ["No", false], ["I cannot tell", null]] };
const SHEET_FILE = /(?<= )(?:\/|[A-Za-z]:\\).*?\.(pdf|png)\b/;
const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

export class Setup {
  canvases = [];

  constructor(send) {
    this.send = send;
    byId("start-setup").onclick = () => send({ do: "setup" });
    const address = new URL("sheet.html", location.href);
    const advice = LOOPBACK.test(location.hostname)
      ? ["To reach this page from a tablet, start it with ", make("code", {}, "--listen 0.0.0.0:8101"), "."]
      : ["On the tablet, open ", make("code", {}, address.href)];
    byId("tablet-help").append(...advice);
  }

  prepare({ twin, sole_jobs }) {
    const possible = sole_jobs.includes("setup");
    note(byId("setup-lacks"), (byId("panel-setup").dataset.lacks = possible ? "" : JOINED));
    byId("sheet").hidden = !possible;
    const help = twin
      ? "This is a rehearsal on a simulated arm. When you press Done, its simulated owner does what was asked."
      : "Plug in the arm and its cameras, switch its power on, and clear the table. The arm will move. What is done already is kept.";
    write(byId("setup-help"), help);
  }

  open() {
    if (!byId("sheet").hidden) Object.assign(byId("sheet-preview"), { src: "sheet.png", hidden: false });
  }

  show({ setup }) {
    if (!setup) return;
    const { steps, question, cameras } = setup;
    fill(byId("steps"), steps, () => steps.map(({ title, state, detail }) => {
      const text = make("p", { className: "quiet" }, detail || (state === "skipped" ? "Skipped." : ""));
      return make("li", { className: `${TONES[state]} ${state}`, ariaCurrent: String(state === "running") }, make("b", {}, title), text);
    }));
    byId("question").hidden = !question;
    if (question && fill(byId("answers"), question, () => this.buttonsFor(question))) {
      byId("question-text").replaceChildren(...withSheetLinks(question.text));
      byId("question").scrollIntoView({ block: "nearest" });
    }
    byId("setup-pictures").hidden = !cameras.length;
    fill(byId("setup-pictures"), cameras, () => cameras.map((name, index) => {
      return make("figure", {}, this.canvasOf(index), make("figcaption", { className: "quiet" }, name));
    }));
  }

  buttonsFor({ number, is_task }) {
    return ANSWERS[is_task ? "task" : "question"].map(([label, answer], index) => {
      const onclick = () => this.send({ do: "answer", question: number, answer });
      return make("button", { className: is_task && !index ? "primary" : "", onclick }, label);
    });
  }

  canvasOf(camera) {
    return (this.canvases[camera] ??= make("canvas"));
  }

  draw(camera, jpeg) {
    paint(this.canvasOf(camera), jpeg);
  }
}

/** The guide names the sheet's files by their paths, which a browser cannot open. */
function withSheetLinks(text) {
  const link = (kind) => kind === "pdf"
    ? make("a", { href: "sheet.pdf", download: "so101-sheet.pdf" }, "this PDF")
    : make("a", { href: "sheet.html", target: "_blank" }, "this picture");
  return text.split(SHEET_FILE).map((part, index) => (index % 2 ? link(part) : part));
}
