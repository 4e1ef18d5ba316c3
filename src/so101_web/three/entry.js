// The parts of three.js that the page uses. build.sh bundles them.

export {
  AmbientLight, BoxGeometry, BufferAttribute, BufferGeometry, CatmullRomCurve3, Color,
  CylinderGeometry, DirectionalLight, DoubleSide, Group, HemisphereLight, LatheGeometry, Line,
  LineBasicMaterial, LineSegments, Matrix4, Mesh, MeshBasicMaterial, MeshLambertMaterial,
  MeshPhongMaterial, PerspectiveCamera, Plane, PlaneGeometry, Raycaster, RingGeometry, SRGBColorSpace,
  Scene, Shape, ShapeGeometry, SphereGeometry, TubeGeometry, Vector2, Vector3, WebGLRenderer,
} from "three";
export { toCreasedNormals } from "three/addons/utils/BufferGeometryUtils.js";
