"""One session at the leader arm: from engaging the follower, through its episodes, to parking."""

import math
from collections.abc import Callable

from so101_core.errors import CancelledError
from so101_core.frames import Array
from so101_core.holding import require_empty_jaws
from so101_core.job import WallClock
from so101_core.ports import Clock
from so101_hardware.driver.direct_arm import DirectArm
from so101_hardware.driver.driver import Driver
from so101_recorder.teleoperation.episode_keys import KEYS, QUIT, EpisodeKeys
from so101_recorder.teleoperation.following import Teleoperation
from so101_recorder.teleoperation.leader import Leader

Pressed = Callable[[], list[str]]
"""Gives the keys since the last call, and never waits."""

_MOST_AHEAD = 0.005  # s by which a twin may lead the wall clock; a quarter of a period


def demonstrate(
    leader: Leader,
    driver: Driver,
    clock: Clock,
    episodes: EpisodeKeys | None,
    pressed: Pressed | None,
    seconds: float | None,
    say: Callable[[str], None],
) -> dict[str, object]:
    """It ends at a key, or with no keys after so many seconds, and the arm is then parked.

    Without `episodes` nothing is recorded. Returns `kept`, `discarded` and `limited_s`.
    """
    arm = DirectArm(driver, clock)
    require_empty_jaws(arm, clock, driver.workcell.configured)
    link = Teleoperation(leader, driver, clock, say)
    if pressed is not None:
        _compare_wrists(link, pressed, say)
    elif gap := link.wrist_gap():
        say(f"The wrist will roll {abs(math.degrees(gap)):.0f} deg, to the leader's reading.")
    say("The arm goes to the leader's pose. Hold the leader still.")
    link.engage()
    if pressed is None:
        _follow_for(link, episodes, clock, seconds or 0)
    else:
        say(f"It follows. {KEYS if episodes else 'Q: park, quit.'}")
        _follow_keys(link, episodes, clock, pressed)
    arm.park()
    counts = {"kept": 0, "discarded": 0}
    if episodes is not None:
        episodes.report_saved(wait=True)
        counts = {"kept": episodes.kept, "discarded": episodes.discarded}
    if limits := str(link.limits):
        say(limits)
    return {**counts, "limited_s": link.limits.seconds()}


def correct(
    leader: Leader,
    driver: Driver,
    clock: Clock,
    episodes: EpisodeKeys,
    pressed: Pressed,
    say: Callable[[str], None],
) -> None:
    """From where a policy has left the arm, which holds again at the end."""
    link = Teleoperation(leader, driver, clock, say)
    link.clutch()
    say("You have the arm. K or Enter: keep your correction. R: discard it. Then Q: quit.")
    episodes.press("space")
    _follow_keys(link, episodes, clock, pressed)
    episodes.report_saved(wait=True)


def _compare_wrists(link: Teleoperation, pressed: Pressed, say: Callable[[str], None]) -> None:
    if not link.wrist_gap():
        return
    say("Turn the leader's wrist until it points as the follower's does, and press Enter.")
    while "enter" not in (typed := pressed()):
        if set(typed) & set(QUIT):
            raise CancelledError("Given up. The arm holds its pose.")
        link.wait()
    if gap := link.match_wrists():
        say(f"The wrists' zeros differ by {math.degrees(gap):.0f} deg. That is allowed for.")


def _follow_for(
    link: Teleoperation, episodes: EpisodeKeys | None, clock: Clock, seconds: float
) -> None:
    end = math.inf

    def over(leader: Array) -> bool:
        nonlocal end
        end = min(end, clock.now() + seconds)
        if episodes is not None:
            episodes.watch(leader)
        return clock.now() >= end

    if episodes is not None:
        episodes.press("space")
    link.follow(over)
    if episodes is not None:
        episodes.keep("unjudged")


def _follow_keys(
    link: Teleoperation, episodes: EpisodeKeys | None, clock: Clock, pressed: Pressed
) -> None:
    wall = WallClock()
    offset = clock.now() - wall.now()

    def over(leader: Array) -> bool:
        # A twin left to itself would outrun the person at the keys.
        if (ahead := clock.now() - wall.now() - offset) > _MOST_AHEAD:
            wall.sleep(ahead)
        if episodes is None:
            return any(key in QUIT for key in pressed())
        episodes.watch(leader)
        return any(map(episodes.press, pressed()))

    link.follow(over)
