"""The Python API of the SO-101 arm. Start with `connect`."""

from collections.abc import Sequence
from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from so101.robot import Robot


def connect(
    port: str | PathLike[str] | None = None,
    *,
    sim: bool = False,
    config: str | PathLike[str] | None = None,
    calibration: str | PathLike[str] | None = None,
    follower: bool = False,
    profile: str = "measured",
    seed: int = 0,
    rig_seed: int | None = None,
    faults: Sequence[str] = (),
    scene: str = "cube",
    namespace: str = "",
) -> "Robot":
    """The arm on a serial port, a twin, or with neither the arm of the running ROS 2 graph.

    Use it in a `with` block, or call `close` at the end. Either parks the arm.

    Args:
        port: Such as "/dev/ttyACM0". The torque comes on where the arm stands.
        sim: Use a twin, in this process. Its time passes only during calls.
        config: A YAML file with the keys that differ from the defaults.
        calibration: LeRobot's file, ours, or an identity. The servos must hold the same.
        follower: Confirms that an arm that looks like a leader is none.
        profile: The twin's flaws: ideal, measured, harsh or homemade.
        seed: Draws the twin's scene, and its rig unless `rig_seed` is given.
        rig_seed: Draws the twin's rig.
        faults: For the twin, as `so101 twin --help` lists them.
        scene: What is on the twin's table: cube, objects, stack, sorting or brick. For any but the
            first, a twin that has no alignment is aligned first.
        namespace: The graph's ROS namespace.

    Raises:
        So101Error: With the cause and the remedy.
    """
    # Only now, so that the command line can limit NumPy's threads before it is imported.
    from so101.robot import Robot
    from so101.target import Target, path_of

    target = Target(
        port=path_of(port, "port"),
        sim=sim,
        config=path_of(config, "config"),
        calibration=path_of(calibration, "calibration"),
        follower=follower,
        profile=profile,
        seed=seed,
        rig_seed=rig_seed,
        faults=(faults,) if isinstance(faults, str) else faults,
        scene=scene,
        namespace=namespace,
    )
    return Robot(target)
