"""The target that a servo's position loop follows: it ramps toward the goal, and never jumps."""

import math

TOP_SPEED = 3400.0  # ticks/s; the ramp goes no faster, whatever GOAL_VELOCITY asks
_LEAST_SPEED = 50.0  # ticks/s; braking ends at this speed, so that the target arrives


class Ramp:
    """In ticks and seconds. It brakes in time for each goal, so it lags behind a moving one."""

    def __init__(self, acceleration: float, target: float = 0.0) -> None:
        """An acceleration of 0 is no limit."""
        self.acceleration, self.top_speed = acceleration, TOP_SPEED
        self.target, self.speed = target, 0.0

    def step(self, goal: float, dt: float) -> float:
        gap, change = goal - self.target, self.acceleration * dt
        if not (gap or self.speed):
            return self.target
        if change:  # Comparisons, since `min` and `max` cost more than the rest.
            stoppable = math.sqrt(2 * self.acceleration * abs(gap)) - change / 2
            if stoppable < _LEAST_SPEED:
                stoppable = _LEAST_SPEED
            wanted = math.copysign(self.top_speed if stoppable > self.top_speed else stoppable, gap)
            if wanted > self.speed + change:
                self.speed += change
            elif wanted < self.speed - change:
                self.speed -= change
            else:
                self.speed = wanted
        else:
            self.speed = math.copysign(self.top_speed, gap)
        if 0 <= gap / dt <= self.speed or self.speed <= gap / dt <= 0:
            self.target, self.speed = goal, 0.0
        else:
            self.target += self.speed * dt
        return self.target
