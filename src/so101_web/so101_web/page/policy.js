import { byId, offer, onSubmit, write } from "./dom.js";
import { download } from "./link.js";
import { counted } from "./words.js";

export class Policy {
  runs = [];
  /** For each policy, the verdicts on the runs that this tab began. */
  verdicts = new Map();

  constructor(send) {
    onSubmit(byId("policy-form"), () => {
      this.asked = { name: byId("policies").value, after: this.lastSerial };
      send({ do: "policy", name: this.asked.name });
    });
  }

  prepare({ policy }) {
    this.usual = policy ?? "The graph's own policy";
    this.list();
  }

  prefer(name) {
    this.preferred = name;
  }

  async open() {
    const library = await download("library").catch(() => null);
    if (library) this.runs = library.runs.filter((run) => run.has_policy);
    this.list(this.preferred);
    this.preferred = undefined;
  }

  list(chosen) {
    offer(byId("policies"), [["", this.usual], ...this.runs.map(({ name }) => [name, `runs/${name}`])], chosen);
  }

  show({ results: { policy } }) {
    this.lastSerial = policy?.serial;
    if (this.asked && this.asked.after !== this.lastSerial) {
      const { name } = this.asked;
      if (["success", "failure"].includes(policy?.verdict)) this.verdicts.set(name, [...(this.verdicts.get(name) ?? []), policy.verdict]);
      this.asked = null;
    }
    const verdicts = this.verdicts.get(byId("policies").value) ?? [];
    const good = verdicts.filter((verdict) => verdict === "success").length;
    write(byId("tally"), verdicts.length ? `This policy has succeeded in ${good} of ${counted(verdicts.length, "judged run")}.` : "");
  }
}
