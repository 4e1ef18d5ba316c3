"""An apriltag_ros node for each camera, behind a rectifier of ours."""

from so101_bringup.graph.installed import require
from so101_bringup.graph.options import GraphOptions, NodeSpec
from so101_core.config import load_config

_CORRECTED_BITS = 2  # as many as our own detector corrects


def nodes(options: GraphOptions) -> list[NodeSpec]:
    require("detector:=apriltag_ros", "apriltag_ros")
    cameras = load_config(options.config).cameras.tag_readers
    return [spec for camera in cameras for spec in camera_nodes(options, camera)]


def camera_nodes(options: GraphOptions, camera: str) -> list[NodeSpec]:
    from so101_perception.tags.detector import DECIMATION

    rectifier = options.our_node(
        f"{camera}_rectifier", "so101_perception", "ros.rectifier_node", "rectifier", camera=camera
    )
    detector = NodeSpec(
        f"{camera}_tag_detector",
        "apriltag_ros",
        "apriltag_node",
        parameters={
            "family": load_config(options.config).tags.family.removeprefix("tag"),
            "detector.decimate": DECIMATION[load_config(options.config).cameras.named(camera).role],
            "max_hamming": _CORRECTED_BITS,
            # No TF: both cameras see the same tags, and a frame can have only one parent.
            "pose_estimation_method": "",
            "use_sim_time": options.sim_time,
        },
        # It looks for camera_info beside the image.
        remappings={
            "image_rect": f"{camera}_camera/rectified/image",
            "detections": f"{camera}_camera/detections",
        },
    )
    return [rectifier, detector]
