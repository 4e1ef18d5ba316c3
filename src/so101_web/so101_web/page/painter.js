// Draws boxes and lines from back to front. It needs no WebGL, which is slow without a GPU.

import { apply, dot, plus } from "./space.js";

const LIGHT = [0.3, -0.5, 0.81];
const RING = [[-1, -1], [1, -1], [1, 1], [-1, 1]];

export class Painter {
  constructor(pen, orbit) {
    Object.assign(this, { pen, orbit });
    pen.lineJoin = "round";
  }

  /** Each box has `place`, which takes its points to the world, `half` and `colour`. */
  boxes(boxes) {
    const faces = boxes.flatMap((box) => this.faces(box)).sort((a, b) => b.depth - a.depth);
    for (const { corners, fill } of faces) this.line([...corners, corners[0]], "#0005", 0.6, fill);
  }

  faces({ place, half, colour }) {
    const [centre, faces] = [place([0, 0, 0]), []];
    for (const axis of [0, 1, 2]) {
      for (const side of [-1, 1]) {
        const at = (u, v) => place(half.map((size, i) => size * [side, u, v][(i - axis + 3) % 3]));
        const [middle, outward] = [at(0, 0), plus(at(0, 0), centre, -1)];
        if (dot(outward, plus(middle, this.orbit.eye, -1)) >= 0) continue;
        const light = 0.7 + (0.3 * dot(outward, LIGHT)) / half[axis];
        const fill = `rgb(${colour.map((value) => Math.round(255 * light * (0.15 + 0.85 * value)))})`;
        faces.push({ corners: RING.map((ends) => at(...ends)), fill, depth: this.orbit.project(middle)[2] });
      }
    }
    return faces;
  }

  square(pose, size, stroke, fill) {
    const corners = RING.map(([x, y]) => apply(pose, [(x * size) / 2, (y * size) / 2, 0]));
    this.line([...corners, corners[0]], stroke, 1.5, fill);
  }

  line(points, strokeStyle, lineWidth, fillStyle) {
    const { pen } = this;
    pen.beginPath();
    for (const point of points) pen.lineTo(...this.orbit.project(point).slice(0, 2));
    if (fillStyle) Object.assign(pen, { fillStyle }).fill();
    Object.assign(pen, { strokeStyle, lineWidth }).stroke();
  }

  ring(point, radius, strokeStyle) {
    this.pen.beginPath();
    this.pen.arc(...this.orbit.project(point).slice(0, 2), radius, 0, 2 * Math.PI);
    Object.assign(this.pen, { strokeStyle, lineWidth: 3 }).stroke();
  }
}
