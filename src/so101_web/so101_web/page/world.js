// The arm and its table as a three.js scene. Metres, in base_link.

import { shapeOf } from "./forms.js";
import * as THREE from "./three.js";

const SQUARE = 0.05; // metres of the grid
const TABLE = { x: [-0.15, 0.55], y: [-0.45, 0.45] }; // a little more than the arm reaches
const LAYER = 0.0004; // metres between things that are drawn flat on the table
const CREASE = 0.6; // radians; a sharper edge of the maker's meshes stays sharp
const tone = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);
const colourOf = (rgb) => new THREE.Color().setRGB(...rgb, THREE.SRGBColorSpace);
const vectors = (points) => points.map((point) => new THREE.Vector3(...point));

function place(object, pose, size = [1, 1, 1]) {
  object.matrixAutoUpdate = false;
  object.matrix.set(...pose.flat(), 0, 0, 0, 1).scale(new THREE.Vector3(...size));
}

export class World {
  scene = new THREE.Scene();
  bodies = Array.from({ length: 7 }, () => new THREE.Group());
  table = new THREE.Group();
  things = new THREE.Group();
  /** By name: what each changing part was built from, and its objects. */
  built = new Map();

  constructor() {
    const sun = new THREE.DirectionalLight(0xffffff, 1.7);
    sun.position.set(0.55, -0.3, 1.3);
    sun.target.position.set(0.2, 0, 0);
    sun.castShadow = true;
    sun.shadow.mapSize.set(1024, 1024);
    sun.shadow.radius = 3;
    Object.assign(sun.shadow.camera, { left: -0.45, right: 0.45, top: 0.45, bottom: -0.45, near: 0.5, far: 2 });
    const sky = new THREE.HemisphereLight(0xffffff, 0x9a9486, 1.65);
    sky.position.set(0, 0, 1);
    this.scene.add(sun, sun.target, sky, this.table, this.things, ...this.bodies);
    this.layTable();
  }

  layTable() {
    const [{ x, y }, lines] = [TABLE, []];
    const top = new THREE.Mesh(new THREE.PlaneGeometry(x[1] - x[0], y[1] - y[0]), new THREE.MeshLambertMaterial({ color: 0xfbfbfc }));
    top.position.set((x[0] + x[1]) / 2, (y[0] + y[1]) / 2, -3 * LAYER);
    top.receiveShadow = true;
    for (let at = x[0]; at < x[1] + 1e-6; at += SQUARE) lines.push([at, y[0], -2 * LAYER], [at, y[1], -2 * LAYER]);
    for (let at = y[0]; at < y[1] + 1e-6; at += SQUARE) lines.push([x[0], at, -2 * LAYER], [x[1], at, -2 * LAYER]);
    const ink = new THREE.LineBasicMaterial({ color: 0x50607a, transparent: true, opacity: 0.16 });
    this.table.add(top, new THREE.LineSegments(new THREE.BufferGeometry().setFromPoints(vectors(lines)), ink));
  }

  dress({ step, parts }) {
    for (const body of this.bodies) {
      for (const mesh of body.children) mesh.geometry.dispose();
      body.clear();
    }
    for (const { body, colour, vertices, faces, normals } of parts) {
      // The crease finder joins vertices within 0.01 of each other, so it gets them unscaled.
      let geometry = new THREE.BufferGeometry().setIndex(faces);
      geometry.setAttribute("position", new THREE.BufferAttribute(new Float32Array(vertices), 3));
      if (normals) geometry.setAttribute("normal", new THREE.BufferAttribute(new Float32Array(normals), 3));
      else geometry = THREE.toCreasedNormals(geometry, CREASE);
      const material = new THREE.MeshPhongMaterial({ color: colourOf(colour.map((value) => 0.08 + 0.9 * value)), shininess: 40, specular: 0x2a2a2a });
      this.bodies[body].add(Object.assign(new THREE.Mesh(geometry.scale(step, step, step), material), { castShadow: true }));
    }
  }

  /** `dragged` is a thing's label with the place that it is being dragged to. */
  update(arm, setting, dragged) {
    arm.bodies.forEach((pose, index) => place(this.bodies[index], pose));
    this.table.position.z = arm.table_height;
    this.rebuild("reach", this.table, arm.reach, reachOf);
    this.rebuild("path", this.scene, arm.path, pathOf);
    this.rebuild("tags", this.scene, arm.corner_tags, (poses) => poses.map((pose) => tagAt(pose, setting.tag_size)));
    arm.things.forEach((thing, index) => this.showThing(thing, index, dragged?.label === thing.label && dragged.to));
    this.things.children.forEach((mesh, index) => (mesh.visible = index < arm.things.length));
  }

  showThing(thing, index, movedTo) {
    if (!this.things.children[index]) {
      const material = new THREE.MeshPhongMaterial({ transparent: true, shininess: 20 });
      this.things.add(Object.assign(new THREE.Mesh(undefined, material), { castShadow: true }));
    }
    const mesh = this.things.children[index];
    Object.assign(mesh, { geometry: shapeOf(thing.form), userData: thing });
    mesh.material.color.copy(colourOf(thing.colour.map((value) => 0.1 + 0.9 * value)));
    mesh.material.opacity = thing.status === "remembered" || movedTo ? 0.5 : 1;
    place(mesh, movedTo ? thing.pose.map((row, i) => [...row.slice(0, 3), movedTo[i]]) : thing.pose, thing.size);
  }

  thingUnder(caster) {
    return caster.intersectObjects(this.things.children.filter((mesh) => mesh.visible))[0]?.object.userData;
  }

  rebuild(name, parent, content, build) {
    const [key, old] = [JSON.stringify(content), this.built.get(name)];
    if (old?.key === key) return;
    for (const object of old?.objects ?? []) {
      object.removeFromParent();
      object.geometry.dispose();
    }
    const objects = build(content);
    if (objects.length) parent.add(...objects);
    this.built.set(name, { key, objects });
  }
}

const inks = new Map();

function ink(color, opacity = 1) {
  const key = `${color} ${opacity}`;
  if (!inks.has(key)) inks.set(key, new THREE.MeshBasicMaterial({ color, opacity, transparent: opacity < 1 }));
  return inks.get(key);
}

function reachOf(points) {
  if (points.length < 3) return [];
  const outline = points.map(([x, y]) => new THREE.Vector2(x, y));
  const area = new THREE.Mesh(new THREE.ShapeGeometry(new THREE.Shape(outline)), ink(tone("reach"), 0.1));
  const edge = new THREE.Line(new THREE.BufferGeometry().setFromPoints(outline), new THREE.LineBasicMaterial({ color: tone("reach") }));
  area.position.z = edge.position.z = -LAYER;
  return [area, edge];
}

function pathOf(points) {
  const distinct = vectors(points).filter((point, i, all) => !i || !point.equals(all[i - 1]));
  if (distinct.length < 2) return [];
  return [new THREE.Mesh(new THREE.TubeGeometry(new THREE.CatmullRomCurve3(distinct), 48, 0.0016, 6), ink(tone("path")))];
}

function tagAt(pose, size) {
  const tag = new THREE.Mesh(new THREE.RingGeometry(0.3, Math.SQRT1_2, 4, 1, Math.PI / 4), ink("#7c8698"));
  place(tag, pose, [size, size, 1]);
  return tag;
}
