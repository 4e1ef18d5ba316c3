// A shape for each form of thing, within a cube of side 1 about the origin, with z up.

import { BoxGeometry, CylinderGeometry, LatheGeometry, SphereGeometry, Vector2 } from "./three.js";

const QUARTER = Math.PI / 2;

function bent(move) {
  const geometry = new BoxGeometry();
  const { position } = geometry.attributes;
  for (let i = 0; i < position.count; i++) position.setXYZ(i, ...move(position.getX(i), position.getY(i), position.getZ(i)));
  geometry.computeVertexNormals();
  return geometry;
}

function hollow(floor, rim, sides) {
  const outline = [[0, -0.5], [floor, -0.5], [rim, 0.5], [0.93 * rim, 0.5], [0.93 * floor, -0.4], [0, -0.4]];
  return new LatheGeometry(outline.map((point) => new Vector2(...point)), sides, QUARTER / 2).rotateX(QUARTER);
}

const FORMS = {
  ball: new SphereGeometry(0.5, 24, 16),
  cylinder: new CylinderGeometry(0.5, 0.5, 1, 32).rotateX(QUARTER),
  roller: new CylinderGeometry(0.5, 0.5, 1, 32).rotateZ(QUARTER),
  ramp: bent((x, y, z) => [x, y, x > 0 ? -0.5 : z]),
  triangle: bent((x, y, z) => [y > 0 ? 0 : x, y, z]),
  bowl: hollow(0.33, 0.5, 40),
  box: hollow(Math.SQRT1_2, Math.SQRT1_2, 4),
};
const BLOCK = new BoxGeometry();

export const shapeOf = (form) => FORMS[form] ?? BLOCK;
