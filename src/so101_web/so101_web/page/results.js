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
  const lines = details.map((text) => make("li", {}, name === "setup" ? make("code", {}, text) : text));
  const parts = [make("h3", {}, headlineOf(account))];
  parts.push(...(findings.length ? findings.map(findingOf) : [make("p", {}, message)]));
  parts.push(make("dl", { className: "figures" }, ...figureList(figures)));
  if (lines.length) parts.push(make("ul", { className: "quiet" }, ...lines));
  if (name === "record") parts.push(make("a", { href: "#episodes" }, "Watch the episodes"));
  if (name === "setup" && account.code === "success" && !document.querySelector("nav").hidden) {
    parts.push(make("a", { href: "#pick" }, "Go on to picking"));
  }
  return parts;
}

function findingOf({ code, joint, evidence, next_step }) {
  const title = make("b", {}, joint ? `${code} (${joint})` : code);
  const advice = make("p", { className: "next-step" }, make("b", {}, "Next: "), next_step);
  return make("div", { className: "finding" }, title, make("p", {}, evidence), advice);
}
