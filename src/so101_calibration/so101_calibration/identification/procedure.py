"""The order of the experiments, and what the owner is asked to do between them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from so101_calibration.identification import backdrive, backlash, grip, heating, response, sag
from so101_calibration.identification.arm_under_test import ArmUnderTest
from so101_calibration.identification.estimate import Raw
from so101_calibration.identification.journal import ExperimentJournal
from so101_calibration.identification.measurements import Measurements, conclude
from so101_core.errors import BadInputError, CancelledError
from so101_core.holding import require_empty_jaws
from so101_core.joints import GRIPPER
from so101_core.operator import Operator, OperatorRequest
from so101_hardware.driver.driver import PERIOD
from so101_hardware.dynamics_file import Dynamics

OPTIONAL = ("weights", "grip", "response", "backlash", "heating", "check")
_LIGHTEST, _HEAVIEST, _MOST_WEIGHTS = 0.05, 0.3, 4
_UPRIGHT = (-0.25, -1.1, -0.1)
_SHORTEST, _LONGEST = 20.0, 900.0


@dataclass(frozen=True)
class ExperimentPlan:
    weights: tuple[float, ...] = (0.1, 0.25)
    """Kilograms."""
    heating_time: float = 90.0
    skip: tuple[str, ...] = ()

    def check(self) -> None:
        for name in self.skip:
            if name not in OPTIONAL:
                raise BadInputError(f"--skip is {name!r}. Choose from: {', '.join(OPTIONAL)}.")
        for mass in self.weights:
            if not _LIGHTEST <= mass <= _HEAVIEST:
                raise BadInputError(
                    f"--weight is {mass * 1e3:g}. Give grams, from {_LIGHTEST * 1e3:g} to "
                    f"{_HEAVIEST * 1e3:g}."
                )
        if len(self.weights) > _MOST_WEIGHTS:
            raise BadInputError(f"Give at most {_MOST_WEIGHTS} weights.")
        if not _SHORTEST <= self.heating_time <= _LONGEST:
            raise BadInputError(
                f"--heating-time is {self.heating_time:g}. Give {_SHORTEST:g} to {_LONGEST:g} s."
            )


class Procedure:
    def __init__(
        self,
        stand: ArmUnderTest,
        owner: Operator | None,
        plan: ExperimentPlan,
        journal: ExperimentJournal,
    ) -> None:
        self._stand, self._owner, self._journal = stand, owner, journal
        self.skipped = dict.fromkeys(plan.skip, "It was left out with --skip.")
        if owner is None:
            reason = "It needs your hands, and there is no terminal to ask for them."
            self.skipped = dict.fromkeys(("weights", "grip"), reason) | self.skipped
        steps: dict[str, Callable[[], Raw | None]] = {"sag": self._load}
        for kind, run in (("weights", self._weigh), ("grip", self._grip)):
            steps |= {f"{kind} {mass * 1e3:g} g": partial(run, mass) for mass in plan.weights}
        steps |= {
            "response": partial(response.measure, stand),
            "backlash": partial(backlash.measure, stand),
            "heating": partial(heating.measure, stand, plan.heating_time),
            "check": self._check,
        }
        self.steps = {n: s for n, s in steps.items() if n.partition(" ")[0] not in self.skipped}
        self._dynamics = Dynamics()

    def run(self, begin: Callable[[str], None]) -> Measurements:
        """Leaves the arm home. It ends early if gravity, which the rest needs, cannot be fitted."""
        stand, records = self._stand, self._journal.records
        text = "Take off any weight or cube that the arm still holds."
        if records and self._owner is not None and not self._ask("remove_weight", text):
            raise CancelledError(f"{text} Then run this again.")
        require_empty_jaws(stand.arm, stand.clock, stand.config)
        stand.arm.start_grip(stand.model.lower[GRIPPER] + 0.1)
        stand.arm.follow(stand.driver.paths.free_move(stand.arm.joints(), stand.pose(sag.POSES[0])))
        findings = None
        for name, step in self.steps.items():
            if name not in records:
                if records:
                    findings = findings or self._conclude()
                    if findings.dynamics is None:
                        left = (n for n in self.steps if n not in records and n not in self.skipped)
                        self.skipped |= dict.fromkeys(list(left), "Gravity could not be fitted.")
                        break
                begin(name)
                if (raw := step()) is None:
                    self.skipped[name] = "You gave it up, or the arm is too weak for the weight."
                else:
                    self._journal.add({name: raw})
                    findings = None if name.startswith(("sag", "weights")) else findings
        stand.driver.stiffen()
        stand.wait(0.5)
        stand.arm.follow(stand.driver.paths.free_move(stand.arm.joints(), stand.driver.paths.home))
        return self._conclude()

    def _conclude(self) -> Measurements:
        """What is known so far is fed forward in the experiments to come."""
        stand = self._stand
        model, applied = stand.config.arm.nominal, stand.driver.alignment.zeros
        findings = conclude(model, self._journal.records, applied)
        self._dynamics = findings.dynamics or Dynamics()
        stand.driver.use(self._dynamics)
        return findings

    def _ask(self, kind: str, text: str, mass: float = 0.0) -> bool:
        request, wait = (
            OperatorRequest(kind, text, mass=mass),
            partial(self._stand.clock.sleep, PERIOD),
        )
        return self._owner is not None and self._owner.do(request, wait)

    def _load(self) -> Raw:
        stand = self._stand
        poses = [sag.EASY_POSE] if stand.payload else [sag.EASY_POSE, _UPRIGHT]
        raw = sag.measure(stand)
        return raw | {"sweeps": [backdrive.measure(stand, stand.pose(pose)) for pose in poses]}

    def _weigh(self, mass: float) -> Raw | None:
        stand = self._stand
        stand.go(stand.pose(sag.EASY_POSE))
        text = f"Tape {mass * 1e3:g} g to the fixed jaw's pad, on a string. Keep it all under 5 cm."
        if not (self._bears(mass) and self._ask("hang_weight", text, mass)):
            return None
        stand.carry(mass)
        raw = self._load()
        stand.go(stand.pose(sag.EASY_POSE))
        if not self._ask("remove_weight", "Take the weight off."):
            raise CancelledError("The weight is still on the arm. Take it off, and run this again.")
        stand.carry(0.0)
        return raw

    def _grip(self, mass: float) -> Raw | None:
        if self._owner is None or not self._bears(mass):
            return None
        return grip.measure(self._stand, self._owner, mass)

    def _bears(self, mass: float) -> bool:
        return self._stand.bears(self._stand.pose(sag.EASY_POSE), mass)

    def _check(self) -> Raw:
        stand, errors = self._stand, {}
        for name, dynamics in (("before", Dynamics()), ("after", self._dynamics)):
            stand.driver.use(dynamics)
            trials = [sag.trial(stand, stand.pose(hinges), None, 1.0) for hinges in sag.HELD_OUT]
            errors[name] = [trial["error"] for trial in trials]
        return errors
