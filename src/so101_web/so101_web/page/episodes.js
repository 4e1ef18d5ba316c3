// The datasets, their episodes, and one episode's videos beside its joints' curves.

import { byId, make, offer, write } from "./dom.js";
import { download } from "./link.js";
import { Plot } from "./plot.js";
import { capital, counted, lasting, spoken } from "./words.js";

const TONES = { success: "ok", failure: "error", damaged: "error", correction: "busy" };
const UNITS = { degrees: "Joints in degrees, gripper in %", percent: "Joints, % of their range" };
const DRIFT = 0.15; // seconds by which one camera's video may run ahead of another's

export class Episodes {
  videos = [];
  /** Counts the requests, so that a late answer to an earlier one is dropped. */
  asked = 0;

  constructor() {
    this.plot = new Plot(byId("episode-plot"));
    byId("dataset").onchange = () => this.list(0);
    byId("earlier").onclick = () => this.list(this.listed.first - this.listed.page);
    byId("later").onclick = () => this.list(this.listed.first + this.listed.page);
    byId("play").onclick = () => (this.videos[0].paused ? this.play() : this.pause());
    byId("position").oninput = ({ target }) => {
      for (const video of this.videos) video.currentTime = target.valueAsNumber;
      this.pointAt(target.valueAsNumber);
    };
  }

  prepare({ folder }) {
    this.folder = folder;
  }

  prefer(name) {
    this.preferred = name;
  }

  async open() {
    try {
      this.datasets = (await download("library")).datasets;
    } catch (error) {
      return this.clear(error.message);
    }
    offer(byId("dataset"), this.datasets.map(({ name }) => [name, name]), this.preferred);
    this.preferred = undefined;
    byId("dataset-field").hidden = !this.datasets.length;
    return this.datasets.length ? this.list(0) : this.clear(`There is no dataset in ${this.folder}/datasets yet. Record some episodes, and they appear here.`);
  }

  clear(reason) {
    this.pause();
    write(byId("dataset-about"), reason);
    byId("episode-list").replaceChildren();
    byId("episode").hidden = byId("episode-pages").hidden = true;
  }

  async list(first) {
    const [dataset, asked] = [byId("dataset").value, ++this.asked];
    const { seconds, problem } = this.datasets.find(({ name }) => name === dataset);
    if (problem) return this.clear(problem);
    const listed = await download("episodes", { dataset, first }).catch((error) => error);
    if (asked !== this.asked) return;
    if (listed instanceof Error) return this.clear(listed.message);
    if (!listed.episodes.length) return this.clear("This dataset has no episodes yet.");
    this.listed = listed;
    write(byId("dataset-about"), `${counted(listed.total, "episode")}, ${lasting(seconds)} in all.`);
    byId("episode-pages").hidden = listed.total <= listed.page;
    byId("earlier").disabled = first === 0;
    byId("later").disabled = first + listed.page >= listed.total;
    const buttons = listed.episodes.map((row) => this.buttonFor(dataset, row));
    byId("episode-list").replaceChildren(...buttons.map((button) => make("li", {}, button)));
    return this.watch(dataset, listed.episodes[0].index, buttons[0]);
  }

  buttonFor(dataset, { index, seconds, outcome }) {
    const length = make("span", { className: "quiet" }, `${seconds.toFixed(1)} s`);
    const button = make("button", {}, `Episode ${index}`, length, make("span", { className: `badge ${TONES[outcome] ?? ""}` }, outcome));
    button.onclick = async () => {
      await this.watch(dataset, index, button);
      byId("episode").scrollIntoView({ block: "nearest" });
    };
    return button;
  }

  async watch(dataset, index, button) {
    const asked = ++this.asked;
    for (const each of byId("episode-list").querySelectorAll("button")) each.ariaCurrent = each === button;
    const episode = await download("episode", { dataset, index }).catch((error) => error);
    if (asked !== this.asked) return;
    this.pause();
    for (const video of this.videos) URL.revokeObjectURL(video.src);
    this.videos = [];
    byId("videos").replaceChildren();
    byId("episode").hidden = false;
    byId("player").hidden = true;
    byId("episode-plot").hidden = episode instanceof Error;
    write(byId("episode-title"), `Episode ${index}`);
    if (episode instanceof Error) return write(byId("episode-about"), episode.message);
    const { task, outcome, remark, seconds, cameras, curves, period, units } = episode;
    const ending = `${capital(outcome)}${remark ? `: ${spoken(remark)}` : "."}`;
    write(byId("episode-about"), `“${task}”. ${ending}${cameras.length ? "" : " It has no pictures."}`);
    const series = Object.entries(curves).map(([name, values]) => ({ name, points: values.map((y, i) => [i * period, y]) }));
    this.plot.show({ title: UNITS[units] ?? "Joints, as stored", xLabel: "seconds", x: [0, seconds], y: [0, 1], series });
    byId("position").max = this.seconds = seconds;
    this.pointAt(0);
    await Promise.all(cameras.map((camera) => this.load({ dataset, index, camera }, asked)));
    if (asked === this.asked) byId("player").hidden = !this.videos.length;
  }

  async load(query, asked) {
    const name = query.camera.split(".").at(-1);
    const [video, caption] = [make("video", { muted: true, playsInline: true }), make("figcaption", {}, `${name}: loading`)];
    byId("videos").append(make("figure", {}, video, caption));
    const file = await download("video", query).catch((error) => error);
    if (asked !== this.asked) return;
    video.hidden = file instanceof Error;
    write(caption, video.hidden ? `${name}: ${file.message}` : name);
    if (video.hidden) return;
    video.onerror = () => write(caption, `${name}: this browser cannot play H.264 video.`);
    video.src = URL.createObjectURL(file);
    if (this.videos.push(video) > 1) return;
    video.ontimeupdate = () => this.follow(video);
    video.onplay = video.onpause = () => write(byId("play"), video.paused ? "Play" : "Pause");
  }

  follow(leader) {
    this.pointAt(leader.currentTime);
    for (const video of this.videos) {
      if (Math.abs(video.currentTime - leader.currentTime) > DRIFT) video.currentTime = leader.currentTime;
    }
  }

  pointAt(time) {
    byId("position").value = time;
    write(byId("clock"), `${time.toFixed(1)} of ${this.seconds.toFixed(1)} s`);
    this.plot.pointAt(time);
  }

  play() {
    for (const video of this.videos) video.play().catch(() => this.pause());
  }

  pause() {
    for (const video of this.videos) video.pause();
    write(byId("play"), "Play");
  }
}
