// Each job's last result, which stays in its panel while other jobs run.

import { fill, make } from "./dom.js";
import { capital, spoken } from "./words.js";

const VERDICTS = { success: "Success", failure: "Failure", unjudged: "Not judged" };
const ENDED = ["stopped", "cancelled", "busy"];
let first = true;

export function toneOf({ code, verdict }) {
  if (code === "success") return verdict === "unjudged" ? "busy" : "ok";
  return ENDED.includes(code) ? "warn" : "error";
}

export function headlineOf({ code, verdict, findings }) {
  if (findings.length) return "Fault found";
  if (verdict === "failure" || (verdict && code === "success")) return VERDICTS[verdict];
  return { success: "Done", bad_input: "Not possible" }[code] ?? capital(spoken(code));
}

export function figureList(figures) {
  return Object.entries(figures).map(([label, value]) => make("div", {}, make("dt", {}, label), make("dd", {}, value)));
}

export function showResults({ results, job }) {
  for (const box of document.querySelectorAll(".result")) {
    const name = box.id.replace("result-", "");
    const account = results[name];
    box.hidden = !account || job?.name === name;
    if (box.hidden) continue;
    box.className = `result ${toneOf(account)}`;
    if (fill(box, account, () => resultOf(name, account)) && !first) box.scrollIntoView({ block: "nearest" });
  }
  first = false;
}

function resultOf(name, account) {
  const { message, details, findings, figures } = account;
  const parts = [make("h3", {}, headlineOf(account))];
  parts.push(...(findings.length ? findings.map(findingOf) : [make("p", {}, message)]));
  parts.push(make("dl", { className: "figures" }, ...figureList(figures)));
  if (name === "setup") return [...parts, ...(account.code === "success" ? afterSetup(details) : [])];
  if (details.length) parts.push(make("ul", { className: "quiet" }, ...details.map((text) => make("li", {}, text))));
  if (name === "record") parts.push(make("a", { href: "#episodes" }, "Watch the episodes"));
  return parts;
}

function findingOf({ code, joint, evidence, next_step }) {
  const title = make("b", {}, joint ? `${code} (${joint})` : code);
  const advice = make("p", { className: "next-step" }, make("b", {}, "Next: "), next_step);
  return make("div", { className: "finding" }, title, make("p", {}, evidence), advice);
}

/** The page that has only the set-up leads on by commands. */
function afterSetup(commands) {
  if (!document.querySelector("nav").hidden) return [make("a", { href: "#pick" }, "Go on to picking")];
  const lines = commands.map((text) => make("li", {}, make("code", {}, text)));
  return [make("p", {}, "Press Ctrl-C in the terminal. Then try one of these:"), make("ul", {}, ...lines)];
}
