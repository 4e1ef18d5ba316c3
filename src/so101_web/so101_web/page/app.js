// Joins the parts of the page. Each may have `prepare(setting)`, `show(state)` and `open()`.

import { Cameras } from "./cameras.js";
import { byId } from "./dom.js";
import { Episodes } from "./episodes.js";
import { Health } from "./health.js";
import { Learn } from "./learn.js";
import { Link } from "./link.js";
import { Move } from "./move.js";
import { Pick } from "./pick.js";
import { Policy } from "./policy.js";
import { Recording } from "./record.js";
import { showResults } from "./results.js";
import { Setup } from "./setup.js";
import { Stage } from "./stage.js";
import { Status } from "./status.js";

const send = (command) => link.send(command);
const pick = new Pick(send);
const policy = new Policy(send);
const episodes = new Episodes();
const panels = {
  pick,
  move: new Move(send),
  record: new Recording(send, episodes),
  episodes,
  learn: new Learn(send, policy),
  policy,
  health: new Health(send),
  setup: new Setup(send),
};
const [status, stage, cameras] = [new Status(), new Stage(send, pick), new Cameras(pick)];
const parts = [status, stage, cameras, ...Object.values(panels)];
let setting;

const link = new Link({
  setting(content) {
    const wasAway = !setting?.arm;
    setting = content;
    for (const part of parts) part.prepare?.(setting);
    document.querySelector("nav").hidden = Boolean(setting.setup_only);
    if (wasAway) turnToPanel();
  },
  state(state) {
    // A jog gives way to the next command, and so does a job that has been stopped.
    const busy = Boolean(state.job) && state.job.name !== "jog" && !state.job.ending;
    const can = { arm: Boolean(state.arm) && !busy, sole: !state.starting && !busy };
    document.body.className = state.arm ? "" : "paused";
    for (const part of parts) part.show?.({ ...state, busy });
    showResults(state);
    enable(can, true);
  },
  picture: (camera, jpeg) => (setting.arm ? cameras : panels.setup).draw(camera, jpeg),
  refusal: (content) => status.notify(content),
  lost(reason) {
    document.body.className = "offline";
    enable({}, false);
    letGo();
    status.lost(reason);
  },
});

function enable(can, connected) {
  for (const button of document.querySelectorAll("[data-starts]")) {
    button.disabled = !can[button.dataset.starts] || Boolean(button.closest(".panel").dataset.lacks);
  }
  for (const control of document.querySelectorAll("#stop, #inject, #mend, #answers button")) {
    control.disabled = !connected;
  }
  if (!connected) for (const slider of byId("sliders").querySelectorAll("input")) slider.disabled = true;
}

function letGo() {
  stage.release();
  panels.move.release();
}

function stop() {
  letGo();
  send({ do: "stop" });
}

function turnToPanel() {
  if (!setting) return;
  const asked = location.hash.slice(1);
  const usual = setting.needs_setup && !setting.arm ? "setup" : "pick";
  const name = Object.hasOwn(panels, asked) && !setting.setup_only ? asked : usual;
  history.replaceState(null, "", `#${name}`);
  for (const each of Object.keys(panels)) byId(`panel-${each}`).hidden = each !== name;
  for (const item of document.querySelectorAll("nav a")) item.ariaCurrent = item.hash === `#${name}` ? "page" : null;
  document.querySelector("main").className = byId(`panel-${name}`).classList.contains("wide") ? "wide" : "";
  stage.use(name);
  if (name !== "episodes") episodes.pause();
  panels[name].open?.();
}

byId("stop").onclick = stop;
addEventListener("keydown", ({ key }) => key === "Escape" && stop());
addEventListener("hashchange", () => {
  turnToPanel();
  scrollTo(0, 0);
});
