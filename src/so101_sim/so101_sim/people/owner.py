"""A twin's owner during `so101 setup`, who lays out what the guide asks for."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from so101_core.config import Config
from so101_core.frames import Array, apply, transform, turn_z
from so101_core.joints import PAN
from so101_core.operator import Operator, OperatorRequest
from so101_sim.faults.injection import Faults
from so101_sim.people.operator import SimulatedOperator
from so101_sim.twin import Twin
from so101_sim.world.scenario import Scenario
from so101_sim.world.sheet import knocked, sample_sheet
from so101_sim.world.tabletop import toy_name
from so101_sim.world.tabletop_sampling import with_trial_thing

_ASIDE = 2.0  # m; beyond the table's edge, where a thing waits until it is asked for
_KNOCK_TIME = 15.0, 70.0  # s after the sheet was laid; while the arm looks at it


def cleared(config: Config, scenario: Scenario, kind: str) -> Scenario:
    """With the sheet and the trial's thing at hand, and neither on the table."""
    scenario = with_trial_thing(config, scenario)
    assert scenario.tabletop is not None
    (toy,) = scenario.tabletop.toys
    waiting = replace(toy, footprint=replace(toy.footprint, x=-_ASIDE, y=_ASIDE))
    return replace(
        scenario,
        plate=waiting.footprint,
        tabletop=replace(scenario.tabletop, toys=(waiting,)),
        sheet=replace(sample_sheet(config, scenario.rig, kind), away=True),
    )


class SimulatedOwner(SimulatedOperator):
    def __init__(self, twin: Twin, faults: Faults, kind: str, asked: Operator | None) -> None:
        """The twin's scenario is `cleared`. Nothing is done unless whoever is `asked` agrees."""
        super().__init__(twin, faults, twin.arm)
        self._kind, self._agrees = kind, asked
        self._earlier_peak = 0.0

    @property
    def peak_force_n(self) -> float:
        return max(self._earlier_peak, self._twin.verdict().peak_force_n)

    def do(self, request: OperatorRequest, meanwhile: Callable[[], None] | None = None) -> bool:
        if self._agrees is not None and not self._agrees.do(request):
            return False
        scenario = self._twin.scenario
        assert scenario.sheet is not None
        if request.kind == "lay_sheet":
            first = scenario.sheet.away
            self._stage(
                sheet=replace(scenario.sheet, away=False, covered=first and scenario.sheet.covered)
            )
            if first and self._kind == "knocked":
                self._twin.later(self._rng.uniform(*_KNOCK_TIME), self._knock)
        elif request.kind == "lay_thing":
            laid = with_trial_thing(self._twin.config, scenario)
            self._stage(
                sheet=replace(scenario.sheet, away=True), tabletop=laid.tabletop, plate=laid.plate
            )
        elif request.kind != "clear_table":
            return super().do(request, meanwhile)
        self.asked.append(request)
        return True

    def miss_of(self, target: Array) -> float:
        """Metres, level, from the thing to this point of base_link, for the judge.

        Without corner tags, base_link's x is wherever the pan reads zero.
        """
        twin, scenario = self._twin, self._twin.scenario
        error = math.radians(
            scenario.rig.zero_error_deg[PAN] + scenario.conditions.zero_drift_deg[PAN]
        )
        x, y, _ = twin.arm.outward(-error)
        axis = twin.arm.pan_axis
        turned = transform(axis) @ turn_z(math.atan2(y, x))
        point = apply(scenario.rig.base.matrix() @ turned, target - axis)
        return math.dist(twin.plant.data.body(toy_name(0)).xipos[:2], point[:2])

    def _knock(self) -> None:
        if (sheet := self._twin.scenario.sheet) is not None:
            self._stage(sheet=knocked(sheet, self._rng))

    def _stage(self, **changes: Any) -> None:
        self._earlier_peak = self.peak_force_n
        self._twin.restage(replace(self._twin.scenario, **changes))
