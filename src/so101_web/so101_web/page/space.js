// Vectors, poses as three rows of four, and a camera that circles a point. Metres, in base_link.

export const plus = (a, b, times = 1) => a.map((value, i) => value + times * b[i]);
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const apply = (pose, point) => pose.map((row) => dot(row, point) + row[3]);
export const origin = (pose) => pose.map((row) => row[3]);
export const moved = (pose, place) => pose.map((row, i) => [...row.slice(0, 3), place[i]]);
export const upright = (place) => moved([[1, 0, 0], [0, 1, 0], [0, 0, 1]], place);

const FOCAL = 1.9; // in heights of the picture
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

export class Orbit {
  centre = [0.16, 0, 0.07];
  azimuth = -0.9;
  elevation = 0.55;
  distance = 1.05;

  turn(right, down) {
    this.azimuth -= right / 150;
    this.elevation = clamp(this.elevation + down / 150, 0.08, 1.55);
  }

  zoom(factor) {
    this.distance = clamp(this.distance * factor, 0.7, 3);
  }

  /** Call before each picture. */
  aim(width, height) {
    const [ca, sa] = [Math.cos(this.azimuth), Math.sin(this.azimuth)];
    const [ce, se] = [Math.cos(this.elevation), Math.sin(this.elevation)];
    this.ahead = [-ce * ca, -ce * sa, -se];
    this.right = [-sa, ca, 0];
    this.down = [se * ca, se * sa, -ce];
    this.eye = plus(this.centre, this.ahead, -this.distance);
    this.middle = [width / 2, height / 2];
    this.focal = FOCAL * Math.min(height, 0.75 * width);
  }

  /** A point's column, row and depth. */
  project(point) {
    const way = plus(point, this.eye, -1);
    const depth = Math.max(dot(way, this.ahead), 0.01);
    const pixel = [dot(way, this.right), dot(way, this.down)];
    return [...plus(this.middle, pixel, this.focal / depth), depth];
  }

  /** Where a pixel's ray meets the plane through a point, or null. */
  meet(pixel, point, normal) {
    const [x, y] = plus(pixel, this.middle, -1);
    const ray = plus(plus(this.ahead, this.right, x / this.focal), this.down, y / this.focal);
    const length = dot(plus(point, this.eye, -1), normal) / dot(ray, normal);
    return length > 0 && length < 4 ? plus(this.eye, ray, length) : null;
  }
}
