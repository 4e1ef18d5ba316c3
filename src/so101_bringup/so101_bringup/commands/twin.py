"""`so101 twin`."""

import sys
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Annotated

import typer

from so101.terminal import note
from so101_bringup.commands.options import ArmFile, ConfigFile, Json, Profile, RigSeed, Seed
from so101_bringup.commands.output import Output
from so101_core.errors import BadInputError
from so101_sim.faults.fault_names import FAULT_KINDS


def twin(
    link: Annotated[Path, typer.Option(metavar="PATH", help="Where to make the serial port.")],
    fault: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME[:JOINT]", help="A fault to inject. May be repeated."),
    ] = None,
    calibration: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Be the arm that this calibration is of.")
    ] = None,
    leader: Annotated[
        bool, typer.Option("--leader", help="Be a leader arm, which a hand moves to and fro.")
    ] = False,
    cameras: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Serve both cameras too. DIR/twin.yaml names them."),
    ] = None,
    profile: Profile = "measured",
    seed: Seed = 0,
    rig_seed: RigSeed = None,
    arm: ArmFile = None,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Serve the twin's six servos as a serial port, for any program, until Ctrl-C."""
    if sys.platform != "linux":
        raise BadInputError(
            "Only Linux can serve the twin as a serial port.", "Give other commands --sim instead."
        )
    from so101_core.config import load_config
    from so101_core.processor import keep_time
    from so101_hardware.bus.servo_bus import ServoBus
    from so101_hardware.calibration.follower_check import confirm_follower
    from so101_hardware.calibration.joint_map import read_calibration
    from so101_hardware.calibration.store import CalibrationStore
    from so101_sim.faults.injection import Faults
    from so101_sim.people.leader import Hand
    from so101_sim.rendering.camera_sockets import CONFIGURATION, CameraSockets
    from so101_sim.servos.serial_port import RealTime, VirtualPort
    from so101_sim.servos.wire import MemoryLink
    from so101_sim.twin import Twin
    from so101_sim.world.profiles import profile_named
    from so101_sim.world.scenario import sample_scenario

    settings = load_config(config)
    world = Twin(settings, sample_scenario(settings, profile_named(profile, arm), seed, rig_seed))
    if calibration is not None:
        world.plant.adopt(CalibrationStore().load(calibration).calibration, world.arm)
        world.advance(0.1)
    elif not leader:  # The URDF's gripper opens no farther than a leader's trigger.
        confirm_follower(read_calibration(ServoBus(MemoryLink(world.bus, world.advance))))
    Faults(world).set(fault or [])
    if leader:
        Hand(world).move_with(world)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        sockets = None
        if cameras is not None:
            sockets = stack.enter_context(closing(CameraSockets(world, cameras)))
            note(f"Serving the cameras. Give other commands --config {cameras / CONFIGURATION}")
        port = stack.enter_context(closing(VirtualPort(world.bus, link)))
        note(f"Serving the bus at {link}. Ctrl-C ends it.")
        keep_time()  # Real servos answer at once.
        pace = RealTime(world, port)
        while True:
            pace.step()
            if sockets is not None:
                sockets.announce(pace.zero)
    result = {"link": str(link), "faults": fault or [], "served_s": world.time}
    verdict = world.verdict()
    judge = {name: getattr(verdict, name) for name in ("lifted", "error_mm", "peak_force_n")}
    Output(as_json).finish(result | {"judge": judge})


def register(app: typer.Typer) -> None:
    faults = (
        f"  {name + ('[:JOINT]' if kind.joints else ''):<27}{kind.meaning}"
        for name, kind in FAULT_KINDS.items()
    )
    epilog = (
        "\b\nFaults. JOINT is a name or an id, and the gripper if it is left out:\n"
        + "\n".join(faults)
        + "\n\nExample: so101 twin --link /tmp/arm --fault chain_break:wrist_roll"
    )
    app.command(epilog=epilog)(twin)
