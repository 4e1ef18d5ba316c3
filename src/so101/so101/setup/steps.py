"""The set-up's steps in their order. Each first sees whether it has been done."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from so101.session.base import Session
from so101.setup.cameras import same_device, try_cameras, with_cameras
from so101.setup.choices import Choices
from so101.setup.folder import SetupFolder, digest
from so101.setup.measuring import Measuring
from so101.setup.progress import TITLES, Listener, SetupResult, State, Step
from so101.setup.trial import Trial, try_a_pick
from so101_core.config import load_config
from so101_core.errors import (
    BadInputError,
    CancelledError,
    Code,
    ServoFaultError,
    So101Error,
    StaleCameraError,
    TagsLostError,
)
from so101_core.mounts import DEFAULT_MOUNT, MountName
from so101_core.operator import OperatorRequest
from so101_core.shell import quoted
from so101_hardware.calibration.identify import wrong_setting
from so101_hardware.calibration.joint_map import range_flaws, read_calibration
from so101_hardware.calibration.procedure import Calibrator
from so101_perception.capture.candidates import CameraCandidate
from so101_perception.printing.setup_sheet import write_sheets

Outcome = tuple[State, str]

_LIKELIEST_MOUNT: MountName = "hex_nut"  # the maker's own
_CLEAR = (
    "The arm on {} is about to move. Clamp its base to the table, empty its jaws, and clear 50 cm "
    "around it. Keep a hand near its power switch."
)
_LAY_SHEET = (
    "Lay the sheet flat on the table, with its middle 20 to 30 cm in front of the arm's base, "
    "turned any way. Print {}, or show {} on a tablet, as large as it fits."
)
_LAY_THING = (
    "{}Put one small thing on the table, about 20 cm in front of the arm. Best is a block of 2 to "
    "3 cm, in a colour that stands out."
)


class Steps:
    def __init__(
        self,
        session: Session,
        folder: SetupFolder,
        choices: Choices,
        listener: Listener,
        options: Sequence[str],
        leader: Path | None = None,
    ) -> None:
        """`options` are those that name this arm in a later command."""
        self._session, self._folder, self._choices = session, folder, choices
        self._listener, self._options, self._leader = listener, options, leader
        self._steps = {name: Step(name) for name in TITLES}
        self._running, self._identity = "arm", ""
        self._warned = self._sheet_is_out = False
        self._figures = folder.record.figures
        self.trial: Trial | None = None

    def run(self) -> SetupResult:
        session, failure = self._session, None
        record = self._folder.record
        if self._choices.again:
            record.pending, record.tried = ["doctor", "cameras", "wrist", "fixed"], ""
        self._listener.on_session(session)
        for step in self._steps.values():
            self._listener.on_step(step)
        for self._running in TITLES:
            self._set("running", "")
            try:
                self._folder.save_record()
                self._set(*getattr(self, f"_{self._running}")())
                record.pending = [name for name in record.pending if name != self._running]
            except So101Error as error:
                if error.code == Code.INTERNAL_ERROR:
                    raise
                self._set("failed", failure := str(error))
                break
            finally:
                self._folder.save_record()
        if failure is None and self._warned:
            session.park()
        steps, figures = tuple(self._steps.values()), dict(self._figures)
        left = [step.detail for step in steps if step.state == "waiting" and step.detail]
        if failure is not None or left:
            again = self._command("setup", "--out", str(self._folder.path), *self._choices.options)
            return SetupResult(
                False, failure or left[0], steps, self._folder.config_path, (again,), figures
            )
        return SetupResult(
            True, self._accuracy(), steps, self._folder.config_path, self._next(), figures
        )

    def _set(self, state: State, detail: str) -> None:
        self._steps[self._running] = step = Step(self._running, state, detail)
        self._listener.on_step(step)

    def _say(self, text: str) -> None:
        self._set("running", text)

    def _have(self, kind: str, text: str) -> None:
        """Without an operator, it is taken to have been done."""
        operator = self._session.operator
        if operator is not None and not operator.do(OperatorRequest(kind, text)):
            raise CancelledError("The set-up was given up.", "What it has done so far is kept.")

    def _warn(self) -> None:
        """Before the first motion."""
        if not self._warned:
            self._have("clear_table", _CLEAR.format(self._session.name))
            self._warned = True

    @property
    def _again(self) -> bool:
        """Whether the step that runs is to be done anew. That outlasts a set-up that is killed."""
        return self._running in self._folder.record.pending

    @property
    def _measuring(self) -> Measuring:
        show = self._listener.on_picture
        return Measuring(self._session, self._folder, self._identity, self._say, show)

    def _arm(self) -> Outcome:
        session, leader = self._session, self._leader
        if self._choices.mount is not None:
            session.reconfigure(session.config.changed("arm", camera_mount=self._choices.mount))
        return "done", f"It is {session.name}." + (f" The leader is {leader}." if leader else "")

    def _calibration(self) -> Outcome:
        session, store = self._session, self._session.expectation.store
        assert store is not None
        with session.bus() as bus, session.job() as job:
            store.undo_unfinished(bus)
            held, model = read_calibration(bus), session.config.arm.nominal
            if not (range_flaws(held, model) or wrong_setting(bus)):
                calibration = session.expectation.in_use(held)
                session.expectation.vet(calibration)
                self._identity, ours = calibration.identity, store.recall(held) is not None
                return (
                    "done",
                    "They hold one."
                    if ours
                    else "Took over the one that they hold, as LeRobot leaves it.",
                )
            if session.operator is None:
                raise BadInputError(
                    "The servos hold no calibration, and making one needs your hands.",
                    "Run this in a terminal. Or put LeRobot's file into them, with "
                    "'so101 calibration apply FILE'.",
                )
            self._identity = (
                Calibrator(bus, job, session.operator, model, self._say).run(store).identity
            )
        return "done", f"Made calibration {self._identity}."

    def _doctor(self) -> Outcome:
        record = self._folder.record
        if record.checked != self._identity or self._again:
            self._warn()
            if findings := self._session.diagnose(self._say, ask=False).findings:
                raise ServoFaultError(
                    findings[0].evidence,
                    f"{findings[0].next_step} '{self._command('doctor')}' can tell more.",
                )
            record.checked = self._identity
        return "done", "The doctor has found no fault."

    def _cameras(self) -> Outcome:
        session, choices, record = self._session, self._choices, self._folder.record
        roles = ("wrist", "fixed") if choices.cameras is None else choices.cameras
        candidates, notes = self._candidates() if roles else [], []
        if self._again or not self._cameras_are_known(candidates, roles):
            if candidates:
                self._warn()
                self._say("Moving the wrist, to see which picture follows it.")
            seen = try_cameras(session, candidates, self._listener.on_picture)
            config = with_cameras(session.config, seen, roles)
            if missing := set(choices.cameras or ()) - config.cameras.roles:
                raise StaleCameraError(
                    f"No {' and no '.join(sorted(missing))} camera shows the arm moving.",
                    "Plug it in, take off its lens cap, and aim a fixed one at the arm.",
                )
            left_out = [each for each in seen if each.role not in roles]
            record.unused = [each.candidate.device for each in left_out if not each.problem]
            notes = [
                f"{each.candidate.label} is not used. {each.problem}".strip() for each in left_out
            ]
            session.reconfigure(config)
        path = self._folder.config_path
        if not path.exists() or session.config != load_config(path):
            self._folder.save_config(session.config)
        self._folder.on_saved()
        cameras = session.config.cameras
        found = [f"{name}: {cameras.named(name).device or 'the twin'}" for name in cameras.names]
        return "done", " ".join([f"{'; '.join(found) or 'There is none'}.", *notes])

    def _configured_devices(self) -> list[str]:
        cameras = self._session.config.cameras
        return [cameras.named(name).device for name in cameras.names]

    def _candidates(self) -> list[CameraCandidate]:
        """Those that were named. Otherwise all that are plugged in, and any configured socket."""
        session, named = self._session, self._choices.devices
        found = list(session.camera_candidates(named))
        sockets = [each for each in self._configured_devices() if each and Path(each).is_socket()]
        if sockets and not (named or session.simulated):
            found += session.camera_candidates(sockets)
        return found

    def _cameras_are_known(self, candidates: list[CameraCandidate], roles: Sequence[str]) -> bool:
        """Whether those that are configured are all there, and no new one could fill a role."""
        configured, record = self._session.config.cameras.roles, self._folder.record
        if self._session.simulated:
            return bool(record.written)
        own, there = self._configured_devices(), [each.device for each in candidates]
        if not all(any(same_device(mine, each) for each in there) for mine in own):
            return False
        new = [d for d in there if not any(same_device(d, old) for old in (*own, *record.unused))]
        return configured == set(roles) or (self._choices.cameras is None and not new)

    def _wrist(self) -> Outcome:
        if self._session.config.cameras.wrist_name is None:
            return "skipped", "There is none."
        if self._again or self._measuring.stored("wrist") is None:
            self._warn()
            lay = _LAY_SHEET.format(*write_sheets(self._folder.path))
            self._have("lay_sheet", lay)
            self._sheet_is_out = True
            config = self._session.config
            if self._choices.mount is None and config.arm.camera_mount == DEFAULT_MOUNT:
                self._session.reconfigure(config.changed("arm", camera_mount=_LIKELIEST_MOUNT))
            try:
                result = self._measuring.wrist()
            except TagsLostError as error:
                if self._session.operator is None:
                    raise TagsLostError(error.cause, lay) from None
                self._have("lay_sheet", str(error))
                result = self._measuring.wrist()
            self._figures.clear()
            self._figures["wrist"] = {
                "error_mm": _mm(result.alignment.error or 0.0),
                "poses": result.poses,
                "sheet_scale": round(result.sheet_scale, 3),
                "on_screen": result.on_screen,
                "knocks": result.knocks,
            }
        return "done", self._wrist_in_words()

    def _wrist_in_words(self) -> str:
        text = f"It is on the {self._session.config.arm.camera_mount} mount."
        if (found := self._figures.get("wrist")) is None:
            return text
        text += f" It finds the sheet within {found['error_mm']} mm."
        if abs(found["sheet_scale"] - 1) > 0.015 and not found["on_screen"]:
            text += f" The sheet is printed at {found['sheet_scale']:.0%}, which was allowed for."
        return text + " The sheet moved meanwhile, which was allowed for." * bool(found["knocks"])

    def _fixed(self) -> Outcome:
        cameras, measuring = self._session.config.cameras, self._measuring
        if cameras.fixed_name is None:
            return "skipped", "There is none."
        stored = None if self._again else measuring.stored(*cameras.roles)
        if stored is None or stored.showing:
            self._warn()
        if stored is None or not measuring.fixed_camera_is_in_place(stored):
            if stored is not None:
                self._say("It has moved since it was measured.")
                # Should measuring it fail, its plug may have traded places with the wrist's.
                self._folder.record.pending.append("cameras")
            result = measuring.fixed()
            self._folder.record.pending = []
            self._figures["fixed"] = {"error_mm": _mm(result.error), "poses": result.poses}
        found = self._figures.get("fixed")
        return (
            "done",
            f"It finds the jaw within {found['error_mm']} mm." if found else "It is aligned.",
        )

    def _trial(self) -> Outcome:
        session, record = self._session, self._folder.record
        if not session.config.cameras.names:
            return "skipped", "A pick needs a camera."
        if not self._choices.trial:
            return "skipped", "It was not asked for."
        alignment = digest(session.workcell().alignment.model_dump_json().encode())
        if record.tried != alignment:
            lay = _LAY_THING.format(
                "Take the sheet away. " * ("wrist" in session.config.cameras.roles)
            )
            if session.operator is None and self._sheet_is_out:
                return "waiting", f"{lay} Then run the set-up again."
            self._warn()
            self._have("lay_thing", lay)
            self.trial = try_a_pick(session, self._say)
            self._figures["trial"] = {
                "thing": self.trial.label,
                "distance_mm": _mm(self.trial.distance),
            }
            record.tried = alignment
        found = self._figures["trial"]
        return (
            "done",
            f"The {found['thing']} lies {found['distance_mm']} mm from where it was sent.",
        )

    def _accuracy(self) -> str:
        if not self._session.config.cameras.names:
            return (
                "The arm is ready for teleoperation, the doctor and Python. Picking needs a camera."
            )
        if self._steps["trial"].state != "done":
            return "The arm is set up. It has not picked anything up since."
        return (
            f"The arm is ready. By its own camera, it has put a thing down "
            f"{self._figures['trial']['distance_mm']} mm from where it meant to."
        )

    def _next(self) -> tuple[str, ...]:
        has_ros = find_spec("rclpy") is not None
        commands = [self._command("live" if has_ros else "doctor")]
        if self._session.config.cameras.names:
            commands.append(self._command("objects"))
        if self._leader is not None:
            commands.append(self._command("teleop", "--leader", str(self._leader)))
        return tuple(commands)

    def _command(self, verb: str, *more: str) -> str:
        options = list(self._options)
        is_found = not (self._session.simulated or self._folder.record.began_from)
        if self._folder.config_path.exists() and not is_found:
            options += ["--config", str(self._folder.config_path)]
        return " ".join(map(quoted, ["so101", verb, *options, *more]))


def _mm(metres: float) -> float:
    return round(metres * 1e3, 1)
