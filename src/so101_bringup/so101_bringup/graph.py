"""The graph's nodes, listed once. The launch files and `so101 up` both start them from here."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from so101_bringup.threads import one_thread_each
from so101_core.config import load_config
from so101_core.errors import BadInputError
from so101_hardware.identify import expectation_from
from so101_perception.lenses import configured_lens
from so101_sim.fault_names import parse_fault
from so101_sim.profiles import profile_named

START_TIME = 120.0
SHUTDOWN_TIME = 30
"""Seconds that the driver, and the twin beneath it, get for parking."""


@dataclass(frozen=True)
class TwinOptions:
    profile: str = "measured"
    seed: int = 0
    rig_seed: int | None = None
    realtime: bool = False
    faults: str = ""
    """Parted by commas."""


@dataclass(frozen=True)
class GraphOptions:
    port: Path
    """The arm's serial port; with a twin, where the twin makes its port."""
    twin: TwinOptions | None = None
    config: Path | None = None
    namespace: str = ""
    calibration: Path | None = None

    def check(self) -> None:
        """Refuse bad input before any process starts."""
        config = load_config(self.config)
        for name in ("wrist", "overhead"):
            if self.twin is None and config.cameras.named(name).device:
                configured_lens(config, name)
        check_namespace(self.namespace)
        expectation_from(self.calibration)
        if self.twin is not None:
            profile_named(self.twin.profile)
            for fault in filter(None, self.twin.faults.split(",")):
                parse_fault(fault)


@dataclass(frozen=True)
class NodeSpec:
    name: str
    package: str
    executable: str
    module: str
    parameters: dict[str, Any]

    @property
    def remapped_name(self) -> str | None:
        """Some nodes share an executable. A remap would rename the twin's cameras too."""
        return self.name if self.executable != self.name else None


def nodes(options: GraphOptions) -> list[NodeSpec]:
    twin, port = options.twin, str(options.port)
    config = str(options.config.resolve()) if options.config else ""

    arm: dict[str, Any] = {"port": port, "calibration": str(options.calibration or "")}

    def node(name: str, package: str, module: str, executable: str = "", **own: Any) -> NodeSpec:
        parameters = {"config": config, "use_sim_time": bool(twin and not twin.realtime)} | own
        return NodeSpec(name, package, executable or name, f"{package}.{module}", parameters)

    specs = [
        node(
            "servo_driver",
            "so101_hardware",
            "driver_node",
            **arm,
            wait_for_port=60.0 if twin else 0.0,
        ),
        *(
            node(
                f"{camera}_tag_detector",
                "so101_perception",
                "detector_node",
                "tag_detector",
                camera=camera,
            )
            for camera in ("wrist", "overhead")
        ),
        node("scene", "so101_perception", "scene_node"),
        node("pbvs", "so101_pbvs", "pbvs_node"),
        node("pick_place", "so101_pick_place", "pick_place_node"),
        node("diagnostics", "so101_diagnostics", "diagnostics_node", **arm),
    ]
    if twin is None:
        # A camera without a device is left to a driver of the user's own.
        cameras = load_config(options.config).cameras
        return specs + [
            node(f"{name}_camera", "so101_perception", "camera_node", "camera", camera=name)
            for name in ("wrist", "overhead")
            if cameras.named(name).device
        ]
    rig_seed = -1 if twin.rig_seed is None else twin.rig_seed
    world: dict[str, Any] = vars(twin) | {"link": port, "rig_seed": rig_seed, "use_sim_time": False}
    return [node("twin", "so101_sim", "twin_node", **world), *specs]


def node_environment() -> dict[str, str]:
    """What a node's process needs beyond the user's own variables, which win."""
    log_format = "RCUTILS_CONSOLE_OUTPUT_FORMAT"
    return one_thread_each() | {log_format: os.environ.get(log_format, "[{severity}] {message}")}


def check_namespace(namespace: str) -> None:
    if namespace and not re.fullmatch(r"/?[A-Za-z]\w*(/[A-Za-z]\w*)*", namespace, re.ASCII):
        raise BadInputError(
            f"The namespace {namespace!r} is not a ROS name. Use letters, digits and underscores, "
            "beginning with a letter."
        )
