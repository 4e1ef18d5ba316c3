// A camera that circles a point. Metres, in base_link.

import { PerspectiveCamera, Plane, Raycaster, Vector2, Vector3 } from "./three.js";

const VIEW = 30; // degrees, across the picture's narrower side
const USUAL = { azimuth: -0.8, elevation: 0.52, distance: 1.25 };
const FROM_ABOVE = { azimuth: 0, elevation: 1.55, distance: 1.65 };
const FARTHEST = 3; // metres; a ray that goes on for longer has missed the table
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

export class Orbit {
  camera = new PerspectiveCamera(VIEW, 1, 0.05, 8);
  centre = new Vector3(0.19, 0, 0.075);
  caster = new Raycaster();

  constructor() {
    this.camera.up.set(0, 0, 1);
    this.reset();
  }

  reset(fromAbove) {
    Object.assign(this, fromAbove ? FROM_ABOVE : USUAL);
  }

  turn(right, down) {
    this.azimuth -= right / 150;
    this.elevation = clamp(this.elevation + down / 150, 0.08, 1.55);
  }

  zoom(factor) {
    this.distance = clamp(this.distance * factor, 0.45, 2.5);
  }

  /** Call before each picture. */
  aim(width, height) {
    const { camera, azimuth, elevation } = this;
    const outward = new Vector3(Math.cos(azimuth), Math.sin(azimuth), Math.tan(elevation)).setLength(this.distance);
    camera.position.addVectors(this.centre, outward);
    camera.lookAt(this.centre);
    camera.aspect = width / height;
    camera.zoom = Math.min(1, camera.aspect / 1.15);
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    Object.assign(this, { width, height });
  }

  /** A point's column and row. */
  project(point) {
    const { x, y } = new Vector3(...point).project(this.camera);
    return [((x + 1) * this.width) / 2, ((1 - y) * this.height) / 2];
  }

  through([column, row]) {
    this.caster.setFromCamera(new Vector2((2 * column) / this.width - 1, 1 - (2 * row) / this.height), this.camera);
    return this.caster;
  }

  /** Where a pixel's ray meets the plane through a point, which is level or faces the camera; or null. */
  meet(pixel, point, level) {
    const normal = level ? new Vector3(0, 0, 1) : this.camera.getWorldDirection(new Vector3());
    const plane = new Plane().setFromNormalAndCoplanarPoint(normal, new Vector3(...point));
    const found = this.through(pixel).ray.intersectPlane(plane, new Vector3());
    return found && found.distanceTo(this.camera.position) < FARTHEST ? found.toArray() : null;
  }
}
