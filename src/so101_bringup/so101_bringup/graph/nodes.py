"""The graph's nodes, listed once. The launch files and `so101 up` both start them from here."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from so101_bringup.graph.options import GraphOptions, NodeSpec, told_config
from so101_bringup.graph.parts import apriltag_ros, description, moveit, ros2_control, rviz
from so101_core.config import load_config
from so101_core.errors import BadInputError
from so101_core.setups import found_config
from so101_core.threads import one_thread_each
from so101_hardware.calibration.identify import expectation_from
from so101_ros.dds import dds_environment, network_is_open
from so101_ros.namespaces import OWN_TOPICS, check_namespace
from so101_sim.faults.disturbance_names import parse_disturbance
from so101_sim.faults.fault_names import parse_fault
from so101_sim.folders import twin_fits
from so101_sim.world.profiles import profile_named
from so101_sim.world.tabletop import parse_scene

START_TIME = 120.0  # s; bounds the wait for a dozen processes that start on a busy computer
SHUTDOWN_TIME = 30  # s that the driver, and the twin beneath it, get for parking
_PORT_TIME = 60.0  # s that the driver waits for the twin's port, which starts beside it


def nodes(options: GraphOptions) -> list[NodeSpec]:
    """Raises BadInputError, before any process starts, for bad input or a missing package."""
    check_namespace(options.namespace)
    expectation_from(options.calibration)
    if options.twin is None and options.config is None:
        options = replace(options, config=found_config(options.port))
    options = replace(options, config=told_config(options.twin, options.config))
    config = load_config(options.config)
    node, parts, twin = options.our_node, options.parts, options.twin
    world = _world(options)
    arm: dict[str, Any] = {"port": str(options.port), "calibration": str(options.calibration or "")}
    driver: dict[str, Any] = arm | {
        "wait_for_port": _PORT_TIME if options.twin else 0.0,
        "control": parts.control,
        "follower": options.follower,
        "twin": twin is not None,
        "fits": str(
            options.fits
            or (twin and twin_fits(twin.profile, twin.seed, twin.rig_seed, config))
            or ""
        ),
    }
    ours = [
        node("servo_driver", "so101_hardware", "ros.driver_node", **driver),
        node("scene", "so101_perception", "ros.scene_node"),
        node("pbvs", "so101_pbvs", "ros.pbvs_node"),
        node("pick_place", "so101_pick_place", "ros.pick_place_node", planner=parts.planner),
        node("diagnostics", "so101_diagnostics", "ros.diagnostics_node", **arm),
    ]
    if parts.recorder:
        ours.append(node("recorder", "so101_recorder", "ros.recorder_node", planner=parts.planner))
    if parts.act:
        ours.append(node("act", "so101_act", "ros.act_node"))
    if parts.control == "ros2_control":
        ours = [*map(ros2_control.beneath, ours), *ros2_control.nodes(options)]
    specs = [
        *world,
        *ours,
        *(apriltag_ros.nodes if parts.detector == "apriltag_ros" else _detectors)(options),
        *(moveit.nodes(options) if parts.planner == "moveit" else ()),
        *(rviz.nodes(options) if parts.rviz else ()),
        *description.nodes(options),
    ]
    return [replace(spec, remappings=OWN_TOPICS | spec.remappings) for spec in specs]


def _world(options: GraphOptions) -> list[NodeSpec]:
    """The twin, or the real cameras. One without a device is left to the user's own driver."""
    config, twin = load_config(options.config), options.twin
    if twin is None:
        from so101_perception.ros.published_lens import published_lens

        names = [name for name in config.cameras.names if config.cameras.named(name).device]
        for name in names:
            published_lens(config, name)
        return [
            options.our_node(
                f"{name}_camera", "so101_perception", "ros.camera_node", "camera", camera=name
            )
            for name in names
        ]
    if options.port.exists():  # The driver would find it first, and take it for the twin's.
        raise BadInputError(f"{options.port} exists.", "Give the twin's port a new name, or none.")
    profile_named(twin.profile, twin.arm)
    for fault in filter(str.strip, twin.faults.split(",")):
        parse_fault(fault)
    parse_scene(twin.scene)
    if twin.disturb:
        parse_disturbance(twin.disturb)
    if twin.mjcf:
        from so101_sim.world.foreign_model import load_foreign

        load_foreign(Path(twin.mjcf), config.arm.nominal)
    rig_seed = -1 if twin.rig_seed is None else twin.rig_seed
    own: dict[str, Any] = {"link": str(options.port), "rig_seed": rig_seed, "use_sim_time": False}
    return [options.our_node("twin", "so101_sim", "ros.twin_node", **vars(twin) | own)]


def _detectors(options: GraphOptions) -> list[NodeSpec]:
    where = "so101_perception", "ros.detector_node", "tag_detector"
    names = load_config(options.config).cameras.tag_readers
    return [options.our_node(f"{name}_tag_detector", *where, camera=name) for name in names]


def node_environment() -> dict[str, str]:
    """What a node's process needs. Except for DDS's reach, the user's own variables win."""
    log_format = "RCUTILS_CONSOLE_OUTPUT_FORMAT"
    logging = {log_format: os.environ.get(log_format, "[{severity}] {message}")}
    return one_thread_each() | logging | dds_environment(network_is_open())
