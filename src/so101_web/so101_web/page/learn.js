// Starts or resumes `learn`, and draws a run's curves from what it has on disk.

import { byId, fill, note, offer, onSubmit, write } from "./dom.js";
import { download } from "./link.js";
import { Plot } from "./plot.js";
import { figureList } from "./results.js";
import { JOINED, lackOfCameras, lasting } from "./words.js";

const REFRESH_MS = 3000;

export class Learn {
  constructor(send, policy) {
    [this.curve, this.losses] = [new Plot(byId("curve")), new Plot(byId("losses"))];
    onSubmit(byId("learn-form"), (values) => send({ do: "learn", ...values }));
    byId("resume").onclick = () => send({ do: "learn", name: byId("run").value, resume: true });
    byId("try-policy").onclick = () => policy.prefer(byId("run").value);
    byId("run").onchange = () => this.open();
    this.draw(null, "");
  }

  prepare({ arm, sole_jobs }) {
    const lacks = sole_jobs.includes("learn") ? lackOfCameras(arm, "Learning") : JOINED;
    note(byId("learn-lacks"), (byId("panel-learn").dataset.lacks = lacks));
  }

  show({ learn }) {
    const running = learn?.running ?? null;
    const changed = running !== (this.running ?? null);
    if (changed) [this.running, this.preferred] = [running, running ?? this.preferred];
    const due = running && performance.now() - this.askedAt > REFRESH_MS;
    if ((changed || due) && !byId("panel-learn").hidden) this.open();
  }

  async open() {
    this.askedAt = performance.now();
    try {
      const names = (await download("library")).runs.filter((run) => run.learned).map((run) => run.name);
      offer(byId("run"), names.map((name) => [name, name]), this.preferred);
      if (names.includes(this.preferred)) this.preferred = undefined;
      byId("run").hidden = !names.length;
      const name = byId("run").value;
      if (!name || (this.preferred && this.running)) return this.draw(null, this.running ? "The run is starting." : "No run has begun yet.");
      const run = await download("run", { name });
      if (name === byId("run").value) this.draw(run, `“${run.task}”`);
    } catch (error) {
      this.draw(null, error.message);
    }
  }

  draw(run, about) {
    const rounds = run?.rounds ?? [];
    write(byId("run-about"), about);
    byId("resume").hidden = !run || Boolean(this.running) || rounds.length >= run.recipe.rounds;
    byId("try-policy").hidden = !run?.has_policy || Boolean(this.running);
    fill(byId("run-figures"), run ? figuresOf(run) : {}, figureList);

    const share = (key) => rounds.map((round) => [round.minutes, (100 * round[key]) / Math.max(round.trials, 1)]);
    const series = [{ name: "without a takeover", points: share("unaided") }, { name: "and within 10 mm", points: share("within_10mm") }];
    const x = [0, 1.1 * (rounds.at(-1)?.minutes ?? 55)];
    this.curve.show({ title: "Trials that the policy did alone, %", xLabel: "minutes since the start", x, y: [0, 100], series, dots: true, empty: "Each round adds a point." });

    let before = 0;
    const losses = (run?.losses ?? []).map((points, index) => {
      const shifted = points.map(([minutes, loss]) => [before + minutes, loss]);
      before = shifted.at(-1)?.[0] ?? before;
      return { name: `round ${index + 1}`, points: shifted };
    });
    const trained = [0, run?.recipe.minutes ?? 24];
    this.losses.show({ title: "Training error (L1), lower is better", xLabel: "minutes of training", x: trained, y: [0, 0.1], series: losses, empty: "Training has not begun." });
  }
}

function figuresOf({ recipe, demonstrations, rounds, seconds }) {
  const last = rounds.at(-1);
  return {
    Demonstrations: `${Math.min(demonstrations, recipe.demonstrations)} of ${recipe.demonstrations}`,
    Rounds: `${rounds.length} of ${recipe.rounds}`,
    ...(last && {
      "Last trials done alone": `${last.unaided} of ${last.trials}`,
      Corrections: String(rounds.reduce((sum, round) => sum + round.corrections, 0)),
      Time: lasting(seconds),
    }),
  };
}
