"""The scene node: where the fixed camera, the cube and the plate are."""

from typing import Any

from geometry_msgs.msg import Point, PoseStamped, Vector3
from std_msgs.msg import ColorRGBA
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import Marker, MarkerArray

from so101_core.alignment import Alignment
from so101_core.frames import BASE_FRAME, transform
from so101_core.ports import Frame, Scene, TagFrame
from so101_core.processor import load_scipy
from so101_interfaces.msg import SceneEstimate
from so101_perception.ros.things_publisher import ThingsPublisher
from so101_perception.scene.estimator import SceneEstimator
from so101_perception.scene.reach import reach_outline
from so101_ros import convert
from so101_ros.alignment import LATCHED, AlignmentFeed
from so101_ros.demand import Demand
from so101_ros.feeds import SCENE_TOPIC, TaggedFrames
from so101_ros.namespaces import TF_DEPTH, TF_TOPIC
from so101_ros.runtime import So101Node, run_node


class SceneNode(So101Node):
    can_wait = True

    def __init__(self, **options: Any) -> None:
        super().__init__("scene", **options)
        self._estimator: SceneEstimator | None = None
        self._alignment = AlignmentFeed(self, self._realign)
        fixed = self.config.cameras.fixed_name
        demand = Demand(
            self, TaggedFrames(self, f"{fixed}_camera", self._look).feeds if fixed else []
        )
        self._estimate = demand.output(SceneEstimate, SCENE_TOPIC)
        self._cube = demand.output(PoseStamped, "cube_pose")
        self._target = demand.output(PoseStamped, "target_pose")
        self._markers = demand.output(MarkerArray, "scene/markers")
        self._tf = demand.output(TFMessage, TF_TOPIC, TF_DEPTH)
        self._things = ThingsPublisher(self, demand)
        self.create_publisher(Marker, "scene/reach", LATCHED).publish(self._reach())
        load_scipy()  # The first estimate must come within a client's patience.

    def _realign(self, _alignment: Alignment) -> None:
        self._estimator = None

    def _reach(self) -> Marker:
        marker = Marker(header=convert.header(0.0, BASE_FRAME), ns="reach", type=Marker.LINE_STRIP)
        marker.points = [Point(x=x, y=y, z=z) for x, y, z in reach_outline(self.config).tolist()]
        marker.scale, marker.color = _vector(0.003, 0, 0), ColorRGBA(r=0.3, g=0.8, b=0.5, a=1.0)
        return marker

    def _look(self, frame: Frame, tags: TagFrame) -> None:
        if self._alignment.pending:
            return
        if self._estimator is None:  # Its detectors are large, and quick to make.
            workcell = self._alignment.workcell
            self._estimator = SceneEstimator(workcell.config, workcell.alignment.overhead_pose)
        scene = self._estimator.estimate(frame, tags)
        self._estimate.publish(convert.scene_msg(scene))
        header = convert.header(scene.stamp, BASE_FRAME)
        for publisher, pose in ((self._cube, scene.cube), (self._target, scene.plate)):
            if pose is not None:
                publisher.publish(PoseStamped(header=header, pose=convert.pose_msg(pose)))
        cameras = self.config.cameras
        camera = cameras.frame(cameras.require("fixed"))
        children = {camera: scene.camera, "cube": scene.cube, "plate": scene.plate}
        transforms = [
            convert.transform_msg(header, child, pose)
            for child, pose in children.items()
            if pose is not None
        ]
        self._tf.publish(TFMessage(transforms=transforms))
        self._markers.publish(self._boxes(scene))
        self._things.look(self._alignment.workcell, frame, scene)

    def _boxes(self, scene: Scene) -> MarkerArray:
        edge, plate = self.config.cube.size, self.config.plate
        slab = (
            None if scene.plate is None else scene.plate @ transform((0, 0, -plate.thickness / 2))
        )
        boxes = (
            ("cube", scene.cube, _vector(edge, edge, edge), 0.95),
            ("plate", slab, _vector(plate.size, plate.size, plate.thickness), 0.05),
        )
        markers = []
        for name, pose, scale, grey in boxes:
            marker = Marker(
                header=convert.header(scene.stamp, BASE_FRAME), ns=name, action=Marker.DELETE
            )
            if pose is not None:
                marker.action, marker.type, marker.pose = (
                    Marker.ADD,
                    Marker.CUBE,
                    convert.pose_msg(pose),
                )
                marker.scale, marker.color = scale, ColorRGBA(r=grey, g=grey, b=grey, a=1.0)
            markers.append(marker)
        return MarkerArray(markers=markers)


def _vector(x: float, y: float, z: float) -> Vector3:
    return Vector3(x=float(x), y=float(y), z=float(z))


def main() -> None:
    run_node(SceneNode)


if __name__ == "__main__":
    main()
