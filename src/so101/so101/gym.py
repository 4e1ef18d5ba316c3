"""`import so101.gym` registers so101/PickPlace-v0: the twin, behind the driver and its guard."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium import spaces

from so101.jobs.remote_control import RemoteControl, remote_control
from so101.session.twin import TwinSession, twin_for
from so101.target import LARGEST_SEED, Target, path_of
from so101_core.config import load_config
from so101_core.errors import BadInputError, So101Error
from so101_core.frames import Array
from so101_core.joints import GRIPPER
from so101_core.ports import Image
from so101_core.workcell import Workcell
from so101_data.units import parse_units
from so101_hardware.calibration.identify import Expectation
from so101_recorder.plan import TASK, RecordingFormat
from so101_sim.folders import twin_fits
from so101_sim.judge import SUCCESS_MM
from so101_sim.world.profiles import profile_named
from so101_sim.world.tabletop import parse_scene

_HALF_TURN = 181.0  # deg; no joint reads more, since LeRobot divides a turn by 4095
_GOAL_MARGIN = 10.0  # deg beyond the URDF's range, where a calibrated one may end
_JUDGED = ("lifted", "placed", "error_mm", "peak_force_n", "others_moved")


class PickPlaceEnv(gymnasium.Env[dict[str, Any], Array]):
    """Observations and actions are in LeRobot's layout and units; see docs/lerobot.md."""

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["rgb_array"], "render_fps": 30}  # type: ignore[misc]

    def __init__(
        self,
        profile: str = "measured",
        scene: str = "cube",
        rig_seed: int | None = None,
        cameras: Sequence[str] | None = None,
        size: tuple[int, int] = (320, 240),
        fps: int = 30,
        units: str = "degrees",
        config: Path | str | None = None,
        render_mode: str | None = None,
    ) -> None:
        Target(sim=True, profile=profile, scene=scene, rig_seed=rig_seed)  # It checks them.
        self._profile, self._scene = profile_named(profile).name, parse_scene(scene)
        self._config, self._rig_seed = load_config(path_of(config, "config")), rig_seed
        self._units, self._fps = parse_units(units) or "degrees", fps
        named = None if cameras is None else (cameras,) if isinstance(cameras, str) else (*cameras,)
        wanted = RecordingFormat(Path(), cameras=named, size=size, fps=fps)
        self._sizes = dict.fromkeys(wanted.camera_names(self._config), size)
        if render_mode not in (None, "rgb_array"):
            raise BadInputError(f"There is no render mode {render_mode!r}.", "Choose rgb_array.")
        self.render_mode = render_mode
        vars(self)["metadata"] = self.metadata | {"render_fps": fps}
        model, percent = self._config.arm.nominal, self._units == "percent"
        reach = np.degrees(model.upper - model.lower)[:GRIPPER] / 2 + _GOAL_MARGIN
        self.action_space = _joints(100.0 if percent else reach.clip(max=_HALF_TURN))
        parts: dict[str, spaces.Space[Any]] = {
            "agent_pos": _joints(100.0 if percent else _HALF_TURN)
        }
        if self._sizes:
            shape = (size[1], size[0], 3)
            pixels: dict[str, Any] = {n: spaces.Box(0, 255, shape, np.uint8) for n in self._sizes}
            parts["pixels"] = spaces.Dict(pixels)
        self.observation_space = spaces.Dict(parts)
        self._resources = ExitStack()
        self._episode: tuple[TwinSession, RemoteControl] | None = None
        self._last: dict[str, Any] = {}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """A seed gives the scene and the rig that `so101 eval` has for it. The arm is at home."""
        super().reset(seed=seed)
        self.close()
        seed = int(self.np_random.integers(LARGEST_SEED)) if seed is None else seed
        target = Target(
            sim=True,
            profile=self._profile,
            seed=seed % (LARGEST_SEED + 1),
            rig_seed=self._rig_seed,
            scene=self._scene,
        )
        enter = self._resources.enter_context
        twin = enter(closing(twin_for(target, self._config)))
        twin.plant.put(np.append(Workcell(twin.config).paths.home, 0.0))
        fits = twin_fits(target.profile, target.seed, target.rig_seed, self._config)
        session = enter(TwinSession(twin, self._config, Expectation(fits=fits)))
        control = enter(remote_control(session, self._sizes, self._units, self._fps))
        twin.judge.begin()
        self._episode = session, control
        return self._observe(), self._info("")

    def step(self, action: Array) -> tuple[dict[str, Any], float, bool, bool, dict[str, Any]]:
        """The reward is 1 at success. A collision or a fault ends the episode too."""
        (session, control), stopped = self._running(), ""
        try:
            for _ in range(round(1 / (self._fps * control.period))):
                control.steer(np.asarray(action, float))
                control.ports.clock.sleep(control.period)
            self._observe()
        except BadInputError:
            raise
        except So101Error as error:
            stopped = str(error)
        info, judge = self._info(stopped), session.twin.judge
        ended = bool(info["is_success"] or info["violation"] or info["others_moved"] or stopped)
        late = bool(session.twin.time - judge.started >= judge.time_limit)
        return self._last, float(info["is_success"]), ended, late, info

    def render(self) -> Image | None:
        """The fixed camera's whole picture, or else the first camera's."""
        if self.render_mode is None:
            return None
        cameras = self._config.cameras
        camera = self._running()[0].camera(cameras.fixed_name or cameras.names[0], False)
        return camera.next_frame(-np.inf).rgb.copy()

    def close(self) -> None:
        self._episode = None
        self._resources.close()

    def _running(self) -> tuple[TwinSession, RemoteControl]:
        if self._episode is None:
            raise BadInputError("No episode has begun.", "Call reset() first.")
        return self._episode

    def _observe(self) -> dict[str, Any]:
        seen = self._running()[1].observe()
        self._last = {"agent_pos": seen.state.astype(np.float32)}
        if self._sizes:
            self._last["pixels"] = {name: rgb.copy() for name, rgb in seen.pictures.items()}
        return self._last

    def _info(self, stopped: str) -> dict[str, Any]:
        """The judge's truth is for scoring. A policy that reads it would not run on an arm."""
        session, control = self._running()
        verdict, tabletop = session.verdict(), session.twin.scenario.tabletop
        near = tabletop is not None or verdict["error_mm"] <= SUCCESS_MM
        return {name: verdict[name] for name in _JUDGED} | {
            "is_success": bool(verdict["placed"] and near),
            "violation": verdict["violation"] or "",
            "limit": str(control.ports.servos.cycle().limit),
            "stopped": stopped,
            "task": TASK if tabletop is None else tabletop.request,
        }


def _joints(reach: Array | float) -> spaces.Space[Any]:
    """Five joints within so much either way, and the gripper from 0 to 100."""
    high = np.append(np.broadcast_to(reach, GRIPPER), 100).astype(np.float32)
    return spaces.Box(np.append(-high[:GRIPPER], np.float32(0)), high)


gymnasium.register("so101/PickPlace-v0", "so101.gym:PickPlaceEnv")
