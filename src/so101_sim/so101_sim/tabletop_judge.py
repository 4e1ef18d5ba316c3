"""Scores an episode in a scene without tags."""

import math
from dataclasses import replace

import numpy as np

from so101_core.config import Config
from so101_core.frames import Array
from so101_sim.judge import STILL_SPEED, Judge, Verdict
from so101_sim.world.plant import Plant
from so101_sim.world.scenario import Scenario
from so101_sim.world.tabletop import Goal, Tabletop, container_name, toy_name

TIME_LIMIT = 60.0  # s for each thing that is asked for
STACK_REST_TIME = 2.0  # s for which a stack must stand
MOVED = 0.01  # m
_PERIOD = 25  # physics steps between two looks, or 50 ms


def time_limit(tabletop: Tabletop) -> float:
    return TIME_LIMIT * max(1, len(tabletop.goals))


class TabletopJudge(Judge):
    def __init__(self, plant: Plant, config: Config, scenario: Scenario) -> None:
        assert scenario.tabletop is not None
        self._tabletop = tabletop = scenario.tabletop
        self._toys = [toy_name(index) for index in range(len(tabletop.toys))]
        wanted = [goal.thing for goal in tabletop.goals]
        others = [name for name in self._toys if name not in wanted]
        others += [container_name(index) for index in range(len(tabletop.containers))]
        self._others = [plant.data.geom(name) for name in others + ["plate"] * tabletop.has_plate]
        self._toy_geoms = [plant.model.geom(name).id for name in self._toys]
        self.time_limit = time_limit(tabletop)
        if tabletop.kind == "stack":
            self.rest_time = STACK_REST_TIME
        super().__init__(plant, config, scenario, wanted or self._toys)
        self._lying = config.table.height + tabletop.toys[0].height / 2

    def begin(self) -> None:
        super().begin()
        self._places = [np.array(geom.xpos) for geom in self._others]
        self._moved: set[int] = set()
        self._steps, self._grasped = 0, False
        self._fulfilled_since: float | None = None

    def watch(self) -> None:
        super().watch()
        self._steps += 1
        if self._steps % _PERIOD:
            return
        for geom, place in zip(self._others, self._places, strict=True):
            if math.dist(geom.xpos, place) > MOVED:
                self._moved.add(geom.id)
        pairs = self._plant.data.contact.geom
        with_arm = pairs[np.isin(pairs, self.arm_geoms).any(axis=1)]
        self._grasped |= bool(np.isin(with_arm, self._toy_geoms).any())
        if self.held or not all(self._rests_at(goal, pairs) for goal in self._tabletop.goals):
            self._fulfilled_since = None
        elif self._fulfilled_since is None:
            self._fulfilled_since = self._plant.data.time

    def verdict(self) -> Verdict:
        verdict, goals, data = super().verdict(), self._tabletop.goals, self._plant.data
        now, since = min(data.time, self.started + self.time_limit), self._fulfilled_since
        rested = bool(goals) and since is not None and now - since >= self.rest_time
        ends = [(data.body(g.thing).xpos[:2], data.geom(g.destination).xpos[:2]) for g in goals]
        return replace(
            verdict,
            placed=rested and verdict.violation is None and not self._moved,
            error_mm=round(1e3 * max((math.dist(*pair) for pair in ends), default=0.0), 2),
            target_m=self._in_base(*ends[0][1]) if goals else verdict.target_m,
            others_moved=len(self._moved),
            grasped=self._grasped,
        )

    def _rests_at(self, goal: Goal, pairs: Array) -> bool:
        """Still, and borne by the destination or by other things: never by the table alone."""
        model, data = self._plant.model, self._plant.data
        if math.hypot(*data.joint(goal.thing).qvel[:3]) > STILL_SPEED:
            return False
        touched = pairs[(pairs == model.geom(goal.thing).id).any(axis=1)]
        on_table = model.geom("table").id in touched
        place = data.geom(goal.destination)
        offset = (data.body(goal.thing).xipos - place.xpos) @ place.xmat.reshape(3, 3)
        if goal.destination == "plate":
            return bool(np.abs(offset[:2]).max() <= self._config.plate.size / 2)
        if goal.destination in self._toys:
            return (
                place.id in touched
                and not on_table
                and data.body(goal.thing).xipos[2] > place.xpos[2]
            )
        container = self._tabletop.containers[int(goal.destination.removeprefix("container"))]
        half = np.array([container.footprint.width, container.footprint.length]) / 2
        order = 2 if container.noun == "bowl" else np.inf
        return bool(np.linalg.norm(offset[:2] / half, order) <= 1) and not on_table
