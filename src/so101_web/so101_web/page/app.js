import { Cameras } from "./cameras.js";
import { byId, make, write } from "./dom.js";
import { Joints } from "./joints.js";
import { Link } from "./link.js";
import { choose, words } from "./request.js";
import { Stage } from "./stage.js";

const REFUSAL_MS = 4000;
const LEAST_STEP = 0.05; // seconds of the graph's clock
const tasks = document.querySelectorAll("[data-task]");
const send = (command) => link.send(command);
const stage = new Stage(byId("stage"), send, choose);
let joints, cameras, refusal, drawn;

const link = new Link({
  setting(setting) {
    stage.setting = setting;
    drawn = {};
    joints = new Joints(setting, send);
    cameras = new Cameras(setting.cameras, setting.tag_readers, setting.fixed_camera, choose);
    byId("phases").replaceChildren(...setting.phases.map((phase) => make("li", {}, phase)));
    write(byId("kind"), setting.faults ? "twin (simulated)" : "arm");
    const things = setting.faults ? " Drag the cube or the plate to lay it elsewhere." : "";
    write(byId("hint"), `Click a thing, and then where it is to go. Drag the ring to move the tool.${things} Drag elsewhere to turn the view.`);
    offerFaults(setting.faults);
  },
  state(state) {
    document.body.classList.remove("offline");
    const busy = Boolean(state.job || state.client) && state.job !== "jog";
    for (const button of tasks) button.disabled = busy;
    for (const item of byId("phases").children) item.ariaCurrent = item.textContent === state.phase;
    // Drawing is most of the page's cost, and a twin that lags has little that is new to show.
    const fresh = Math.abs(state.time - drawn.time) > LEAST_STEP || busy !== drawn.busy;
    if (fresh) {
      drawn = { time: state.time, busy };
      stage.show(state, busy);
      joints.show(state, busy);
    }
    cameras.show(state);
    tell(refusal?.until > performance.now() ? refusal : accountOf(state));
    const aligned = state.aligned ? "" : "It is not aligned: run 'so101 align'.";
    write(byId("arm"), `Arm: ${state.fault || state.health.arm?.message || "no news."} ${aligned}`);
  },
  picture: (camera, jpeg) => cameras.draw(camera, jpeg),
  refusal(content) {
    refusal = { ...content, until: performance.now() + REFUSAL_MS };
  },
  lost(reason) {
    document.body.classList.add("offline");
    for (const button of tasks) button.disabled = true;
    stage.release();
    joints?.release();
    const message = "What this tab began has ended, and Stop cannot reach the arm. Trying again.";
    tell({ code: "not connected", message: reason || message });
  },
});

function accountOf({ job, step, client, account }) {
  if (job && !account.message) return { message: `Running ${job}. ${step}` };
  if (client && !job && !account.message) return { message: `The arm is moved by ${client}.` };
  return { ...account, message: account.message || "Ready." };
}

function tell({ code = "success", message, details = [] }) {
  byId("account").classList.toggle("trouble", code !== "success");
  write(byId("code"), code === "success" || message.startsWith(code) ? "" : code);
  write(byId("message"), message);
  if (byId("details").textContent !== details.join("")) {
    byId("details").replaceChildren(...details.map((text) => make("li", {}, text)));
  }
}

function offerFaults(faults) {
  byId("twin").hidden = !faults;
  if (!faults) return;
  const [kind, joint] = [byId("fault"), byId("fault-joint")];
  kind.replaceChildren(...Object.keys(faults).map((n) => new Option(`${n}: ${faults[n].meaning}`, n)));
  kind.onchange = () => {
    joint.replaceChildren(...faults[kind.value].joints.map((name) => new Option(name)));
    joint.selectedIndex = joint.length - 1;
    joint.hidden = !joint.length;
  };
  kind.value = "jam";
  kind.onchange();
  const named = () => [kind.value, joint.value].filter(Boolean).join(":");
  byId("inject").onclick = () => send({ do: "inject", fault: named() });
  byId("mend").onclick = () => send({ do: "inject", fault: "" });
}

function stop() {
  stage.release();
  joints?.release();
  refusal = undefined;
  send({ do: "stop" });
}

byId("stop").onclick = stop;
addEventListener("keydown", ({ key }) => key === "Escape" && stop());
for (const button of tasks) {
  const { task } = button.dataset;
  button.onclick = () => send({ do: task, ...(task === "pick" ? words() : {}) });
}
