"""The scene node: where the overhead camera, the cube and the plate are."""

from typing import Any

from geometry_msgs.msg import Point, PoseStamped, Transform, TransformStamped, Vector3
from std_msgs.msg import ColorRGBA
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import Marker, MarkerArray

from so101_core.alignment import Alignment
from so101_core.frames import BASE_FRAME, OVERHEAD_CAMERA_FRAME, transform
from so101_core.ports import Frame, Scene, TagFrame
from so101_interfaces.msg import SceneEstimate
from so101_perception.scene.estimator import SceneEstimator
from so101_perception.scene.reach import reach_outline
from so101_ros import convert
from so101_ros.alignment import LATCHED, AlignmentFeed
from so101_ros.feeds import SCENE_TOPIC, TaggedFrames, on_demand
from so101_ros.runtime import So101Node, run_node


class SceneNode(So101Node):
    can_wait = True

    def __init__(self, **options: Any) -> None:
        super().__init__("scene", **options)
        self._estimator = SceneEstimator(self.config)
        self._alignment = AlignmentFeed(self, self._realign)
        self._estimate = self.create_publisher(SceneEstimate, SCENE_TOPIC, 1)
        self._cube = self.create_publisher(PoseStamped, "cube_pose", 1)
        self._target = self.create_publisher(PoseStamped, "target_pose", 1)
        self._markers = self.create_publisher(MarkerArray, "scene/markers", 1)
        self._tf = self.create_publisher(TFMessage, "/tf", 100)
        outputs = [self._estimate, self._cube, self._target, self._markers, self._tf]
        on_demand(self, outputs, TaggedFrames(self, "overhead_camera", self._look).feeds)
        self.create_publisher(Marker, "scene/reach", LATCHED).publish(self._reach())

    def _realign(self, alignment: Alignment) -> None:
        self._estimator = SceneEstimator(alignment.config(self.config), alignment.overhead_pose)

    def _reach(self) -> Marker:
        marker = Marker(header=convert.header(0.0, BASE_FRAME), ns="reach", type=Marker.LINE_STRIP)
        marker.points = [Point(x=x, y=y, z=z) for x, y, z in reach_outline(self.config).tolist()]
        marker.scale, marker.color = _vector(0.003, 0, 0), ColorRGBA(r=0.3, g=0.8, b=0.5, a=1.0)
        return marker

    def _look(self, frame: Frame, tags: TagFrame) -> None:
        if self._alignment.pending:
            return
        scene = self._estimator.estimate(frame, tags)
        self._estimate.publish(convert.scene_msg(scene))
        header = convert.header(scene.stamp, BASE_FRAME)
        for publisher, pose in ((self._cube, scene.cube), (self._target, scene.plate)):
            if pose is not None:
                publisher.publish(PoseStamped(header=header, pose=convert.pose_msg(pose)))
        children = {OVERHEAD_CAMERA_FRAME: scene.camera, "cube": scene.cube, "plate": scene.plate}
        transforms = []
        for child, pose in children.items():
            if pose is not None:
                moved = Transform(
                    translation=_vector(*pose[:3, 3]), rotation=convert.pose_msg(pose).orientation
                )
                transforms.append(
                    TransformStamped(header=header, child_frame_id=child, transform=moved)
                )
        self._tf.publish(TFMessage(transforms=transforms))
        self._markers.publish(self._boxes(scene))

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
