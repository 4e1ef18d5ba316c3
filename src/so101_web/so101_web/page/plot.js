// A line plot with a scale on each axis, and a legend.

import { fill, make, swatch, write } from "./dom.js";
import { signed, spoken } from "./words.js";

const COLOURS = ["#1f5fd6", "#e07000", "#12915a", "#c2379a", "#7a5bd0", "#4a5568"];
const MARGIN = { left: 44, right: 16, top: 10, bottom: 34 };
const TICK_SPACING = { x: 70, y: 30 }; // pixels, at least
const HISTORY = 20; // seconds that a live plot shows
const HISTORY_STEP = 0.1; // seconds between its points
const REDRAW_MS = 300;

function drawn(tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return element;
}

/** Round values that cover the range, at most about `count` of them. */
function ticks([low, high], count) {
  const rough = (high - low || 1) / Math.max(2, count);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((times) => times * power >= rough * 0.999);
  const [first, last] = [Math.floor(low / step + 1e-9), Math.ceil(high / step - 1e-9)];
  const values = Array.from({ length: Math.max(last - first, 1) + 1 }, (_, i) => (first + i) * step);
  return { values, digits: Math.max(0, -Math.floor(Math.log10(step) + 1e-9)) };
}

export class Plot {
  constructor(figure) {
    [this.caption, this.svg, this.legend] = [make("figcaption"), drawn("svg", { role: "img" }), make("ul")];
    const frame = make("div", {}, this.svg);
    figure.append(this.caption, frame, this.legend);
    new ResizeObserver(() => this.redraw()).observe(frame);
  }

  /** Each of `series` has a name, and points as [x, y]; a y of null is a gap. `x` and `y` are the least ranges. */
  show(content) {
    this.content = content;
    write(this.caption, content.title);
    this.svg.ariaLabel = content.title;
    const names = content.series.map(({ name }) => spoken(name));
    fill(this.legend, names, () => names.map((name, i) => make("li", {}, swatch(COLOURS[i % COLOURS.length]), name)));
    this.redraw();
  }

  pointAt(x) {
    this.cursor = x;
    if (this.across) this.cursorLine.setAttribute("transform", `translate(${this.across(x)})`);
  }

  redraw() {
    const { clientWidth: width, clientHeight: height } = this.svg;
    if (!this.content || !width) return;
    const { series, xLabel, dots, empty, x: leastX, y: leastY } = this.content;
    const [left, right, top, bottom] = [MARGIN.left, width - MARGIN.right, MARGIN.top, height - MARGIN.bottom];
    const known = series.flatMap(({ points }) => points).filter(([, y]) => y !== null);
    const range = (axis, least) => known.reduce(([low, high], p) => [Math.min(low, p[axis]), Math.max(high, p[axis])], least);
    const xRange = range(0, leastX);
    const xTicks = ticks(xRange, (right - left) / TICK_SPACING.x);
    const yTicks = ticks(range(1, leastY), (bottom - top) / TICK_SPACING.y);
    const scale = ([low, high], from, to) => (value) => from + ((to - from) * (value - low)) / (high - low || 1);
    const across = (this.across = scale(xRange, left, right));
    const up = scale([yTicks.values[0], yTicks.values.at(-1)], bottom, top);

    const marks = [drawn("text", { x: (left + right) / 2, y: height - 4, "text-anchor": "middle" }, xLabel)];
    for (const value of yTicks.values) {
      marks.push(drawn("line", { class: "grid", x1: left, x2: right, y1: up(value), y2: up(value) }));
      marks.push(drawn("text", { x: left - 6, y: up(value) + 4, "text-anchor": "end" }, signed(value, yTicks.digits)));
    }
    for (const value of xTicks.values.filter((each) => across(each) > left - 1 && across(each) < right + 1)) {
      marks.push(drawn("line", { class: "grid", x1: across(value), x2: across(value), y1: top, y2: bottom }));
      marks.push(drawn("text", { x: across(value), y: bottom + 15, "text-anchor": "middle" }, signed(value, xTicks.digits)));
    }
    series.forEach(({ points }, index) => {
      const colour = COLOURS[index % COLOURS.length];
      const step = ([x, y], i) => (y === null ? "" : `${i && points[i - 1][1] !== null ? "L" : "M"}${across(x).toFixed(1)} ${up(y).toFixed(1)}`);
      marks.push(drawn("path", { d: points.map(step).join(""), stroke: colour }));
      for (const [x, y] of dots ? points : []) marks.push(drawn("circle", { cx: across(x), cy: up(y), r: index ? 3 : 5, fill: colour }));
    });
    if (!known.length && empty) {
      marks.push(drawn("text", { x: (left + right) / 2, y: (top + bottom) / 2 - 6, "text-anchor": "middle" }, empty));
    }
    this.cursorLine = drawn("line", { class: "cursor", y1: top, y2: bottom });
    this.svg.replaceChildren(...marks, ...(this.cursor === undefined ? [] : [this.cursorLine]));
    if (this.cursor !== undefined) this.pointAt(this.cursor);
  }
}

/** The last seconds of one reading of each joint. It is drawn only while it can be seen. */
export class LivePlot {
  history = [];
  drawnAt = -Infinity;

  constructor(figure, title, range) {
    Object.assign(this, { figure, title, range, plot: new Plot(figure) });
  }

  add(time, names, values) {
    if (Math.abs(time - this.history.at(-1)?.time) < HISTORY_STEP && this.plot.content) return;
    this.history = [...this.history.filter((past) => past.time > time - HISTORY && past.time < time), { time, values }];
    if (!this.figure.offsetParent || performance.now() - this.drawnAt < REDRAW_MS) return;
    this.drawnAt = performance.now();
    const series = names.map((name, i) => ({ name, points: this.history.map((past) => [past.time - time, past.values[i]]) }));
    this.plot.show({ title: this.title, xLabel: "seconds before now", x: [-HISTORY, 0], y: this.range, series });
  }
}
