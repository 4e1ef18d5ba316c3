"""`so101 characterize`: the order of the experiments, and what the operator does between them."""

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
from so101_core.moves import way_home
from so101_core.operator import Operator, OperatorRequest
from so101_hardware.driver.driver import PERIOD
from so101_hardware.dynamics_file import Dynamics

OPTIONAL = ("weights", "grip", "response", "backlash", "heating", "check")
_LIGHTEST = 0.05  # kg; a lighter weight is lost in the gear's friction
_HEAVIEST = 0.3  # kg; bounds the load on the servos and on the printed jaw
_MOST_WEIGHTS = 4  # weights; bounds the run's length, since each repeats the sweeps
_UPRIGHT = (-0.25, -1.1, -0.1)  # rad of the three hinges; shows friction under hardly any load
_SHORTEST = 20.0  # s of heating; in less, the thermometer's whole degrees show nothing
_LONGEST = 900.0  # s of heating; bounds the run's length


@dataclass(frozen=True)
class ExperimentPlan:
    weights: tuple[float, ...] = (0.1, 0.25)
    """Kilograms."""
    heating_time: float = 90.0
    skip: tuple[str, ...] = ()

    def check(self) -> None:
        for name in self.skip:
            if name not in OPTIONAL:
                raise BadInputError(f"--skip is {name!r}.", f"Choose from: {', '.join(OPTIONAL)}.")
        for mass in self.weights:
            if not _LIGHTEST <= mass <= _HEAVIEST:
                raise BadInputError(
                    f"--weight is {mass * 1000.0:g}.",
                    f"Give grams, from {_LIGHTEST * 1000.0:g} to {_HEAVIEST * 1000.0:g}.",
                )
        if len(self.weights) > _MOST_WEIGHTS:
            raise BadInputError(f"Give at most {_MOST_WEIGHTS} weights.")
        if not _SHORTEST <= self.heating_time <= _LONGEST:
            raise BadInputError(
                f"--heating-time is {self.heating_time:g}.",
                f"Give {_SHORTEST:g} to {_LONGEST:g} s.",
            )


class Procedure:
    def __init__(
        self,
        tested: ArmUnderTest,
        operator: Operator | None,
        plan: ExperimentPlan,
        journal: ExperimentJournal,
    ) -> None:
        self._tested, self._operator, self._journal = tested, operator, journal
        self.skipped = dict.fromkeys(plan.skip, "It was left out with --skip.")
        if operator is None:
            reason = "It needs your hands, and there is no terminal to ask for them."
            self.skipped = dict.fromkeys(("weights", "grip"), reason) | self.skipped
        steps: dict[str, Callable[[], Raw | None]] = {"sag": self._load}
        for kind, run in (("weights", self._weigh), ("grip", self._grip)):
            steps |= {f"{kind} {mass * 1e3:g} g": partial(run, mass) for mass in plan.weights}
        steps |= {
            "response": partial(response.measure, tested),
            "backlash": partial(backlash.measure, tested),
            "heating": partial(heating.measure, tested, plan.heating_time),
            "check": self._check,
        }
        self.steps = {n: s for n, s in steps.items() if n.partition(" ")[0] not in self.skipped}
        self._dynamics = Dynamics()

    def run(self, begin: Callable[[str], None]) -> Measurements:
        """Leaves the arm home. It ends early if gravity, which the rest needs, cannot be fitted."""
        tested, records = self._tested, self._journal.records
        text = "Take off any weight or cube that the arm still holds."
        if records and self._operator is not None and not self._ask("remove_weight", text):
            raise CancelledError(text, "Then run this again.")
        require_empty_jaws(tested.arm, tested.clock, tested.config)
        tested.arm.start_grip(tested.model.lower[GRIPPER] + 0.1)
        tested.arm.follow(
            tested.driver.paths.free_move(tested.arm.joints(), tested.pose(sag.POSES[0]))
        )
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
        tested.driver.stiffen()
        tested.wait(0.5)
        tested.arm.follow(way_home(tested.driver.paths, tested.arm.joints()))
        return self._conclude()

    def _conclude(self) -> Measurements:
        """What is known so far is fed forward in the experiments to come."""
        tested = self._tested
        model, applied = tested.config.arm.nominal, tested.driver.alignment.zeros
        findings = conclude(model, self._journal.records, applied)
        self._dynamics = findings.dynamics or Dynamics()
        tested.driver.use(self._dynamics)
        return findings

    def _ask(self, kind: str, text: str, mass: float = 0.0) -> bool:
        request, wait = (
            OperatorRequest(kind, text, mass=mass),
            partial(self._tested.clock.sleep, PERIOD),
        )
        return self._operator is not None and self._operator.do(request, wait)

    def _load(self) -> Raw:
        tested = self._tested
        poses = [sag.EASY_POSE] if tested.payload else [sag.EASY_POSE, _UPRIGHT]
        raw = sag.measure(tested)
        return raw | {"sweeps": [backdrive.measure(tested, tested.pose(pose)) for pose in poses]}

    def _weigh(self, mass: float) -> Raw | None:
        tested = self._tested
        tested.go(tested.pose(sag.EASY_POSE))
        text = f"Tape {mass * 1e3:g} g to the fixed jaw's pad, on a string. Keep it all under 5 cm."
        if not (self._bears(mass) and self._ask("hang_weight", text, mass)):
            return None
        tested.carry(mass)
        raw = self._load()
        tested.go(tested.pose(sag.EASY_POSE))
        if not self._ask("remove_weight", "Take the weight off."):
            raise CancelledError(
                "The weight is still on the arm.", "Take it off, and run this again."
            )
        tested.carry(0.0)
        return raw

    def _grip(self, mass: float) -> Raw | None:
        if self._operator is None or not self._bears(mass):
            return None
        return grip.measure(self._tested, self._operator, mass)

    def _bears(self, mass: float) -> bool:
        return self._tested.bears(self._tested.pose(sag.EASY_POSE), mass)

    def _check(self) -> Raw:
        tested, errors = self._tested, {}
        for name, dynamics in (("before", Dynamics()), ("after", self._dynamics)):
            tested.driver.use(dynamics)
            trials = [sag.trial(tested, tested.pose(hinges), None, 1.0) for hinges in sag.HELD_OUT]
            errors[name] = [trial["error"] for trial in trials]
        return errors
