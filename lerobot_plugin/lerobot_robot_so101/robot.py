"""LeRobot's Robot, with the names and units of its own SO-101 follower."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from lerobot.cameras import CameraConfig, make_cameras_from_configs
from lerobot.robots import Robot, RobotConfig

from lerobot_robot_so101.bridge import Bridge, BridgeError


@RobotConfig.register_subclass("so101_guarded")
@dataclass
class SO101GuardedConfig(RobotConfig):
    # A serial port, or the twin. With neither, the running graph.
    port: str | None = None
    sim: bool = False
    # More of so101's options, such as [--config=mine.yaml] or [--scene=objects, --seed=3].
    options: list[str] = field(default_factory=list)
    # LeRobot's own cameras.
    cameras: dict[str, CameraConfig] = field(default_factory=dict)
    # so101's cameras. By default all that it has set up, unless LeRobot has its own.
    views: list[str] | None = None
    width: int = 320
    height: int = 240
    # The rate at which actions come.
    fps: int = 30
    use_degrees: bool = True
    # Fold the arm and switch its torque off at the end. Otherwise it holds its pose.
    park: bool = False


class SO101Guarded(Robot):
    config_class = SO101GuardedConfig
    name = "so_follower"  # so that its datasets go with those of LeRobot's own follower
    supports_position_hold = True
    record_sent_action = True

    def __init__(self, config: SO101GuardedConfig) -> None:
        super().__init__(config)
        self.config = config
        self.cameras = make_cameras_from_configs(config.cameras)
        self._bridge: Bridge | None = None
        self._connected = False

    @cached_property
    def observation_features(self) -> dict[str, Any]:
        config, views = self.config, self._description["views"]
        own = {name: (camera.height, camera.width, 3) for name, camera in self.cameras.items()}
        return self.action_features | dict.fromkeys(views, (config.height, config.width, 3)) | own

    @cached_property
    def action_features(self) -> dict[str, Any]:
        return dict.fromkeys(self._description["joints"], float)

    @property
    def is_connected(self) -> bool:
        return self._connected

    @property
    def is_calibrated(self) -> bool:
        """The servos hold the calibration, and so101 refuses an arm without one."""
        return True

    def calibrate(self) -> None:
        raise BridgeError("Calibrate with 'so101 calibrate', or with --robot.type=so101_follower.")

    def configure(self) -> None:
        """so101's driver sets the servos' registers."""

    def connect(self, calibrate: bool = True) -> None:
        for camera in self.cameras.values():
            camera.connect()
        self._open().ask("connect")
        self._connected = True

    def get_observation(self) -> dict[str, Any]:
        answer, pictures = self._live().ask("observe")
        own = {name: camera.read_latest() for name, camera in self.cameras.items()}
        return {**answer["joints"], **pictures, **own}

    def send_action(self, action: dict[str, Any]) -> dict[str, float]:
        """Returns the goals that the guard has let through."""
        goals = {name: float(value) for name, value in action.items() if name.endswith(".pos")}
        return dict(self._live().ask("act", joints=goals)[0]["joints"])

    def disconnect(self) -> None:
        self._connected = False
        for camera in self.cameras.values():
            if camera.is_connected:
                camera.disconnect()
        if self._bridge is not None and self._bridge.is_open:
            self._bridge.ask("disconnect", park=self.config.park)
            self._bridge.close()

    @cached_property
    def _description(self) -> dict[str, Any]:
        """LeRobot asks for the features before it connects. The arm is not touched."""
        return self._open().ask("describe")[0]

    def _live(self) -> Bridge:
        if not (self._connected and self._bridge and self._bridge.is_open):
            raise BridgeError("The arm is not connected.")
        return self._bridge

    def _open(self) -> Bridge:
        if self._bridge is None or not self._bridge.is_open:
            self._bridge = Bridge(_options(self.config))
        return self._bridge


def _options(config: SO101GuardedConfig) -> list[str]:
    options = [f"--size={config.width}x{config.height}", f"--fps={config.fps}", *config.options]
    options.append(f"--units={'degrees' if config.use_degrees else 'percent'}")
    if config.port is not None:
        options.append(f"--port={config.port}")
    if config.sim:
        options.append("--sim")
    if config.views is not None or config.cameras:
        options.append(f"--cameras={','.join(config.views or ['none'])}")
    return options
