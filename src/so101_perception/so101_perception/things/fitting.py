"""Fits each form of solid to the tangent planes of one thing, by Levenberg-Marquardt."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from so101_core.frames import Array, turn_z
from so101_core.solids import CONTAINERS, Form, Solid, support
from so101_perception.things.views import Tangents

# The unknowns: x, y, yaw, length, width, height and skew. Then the arm's error in its x, y, z and
# yaw, and how that differs in each later view from the wrist.
_X, _Y, _YAW, _LENGTH, _WIDTH, _HEIGHT, _SKEW = range(7)
_SCALES = 0.01, 0.01, 0.5, 0.01, 0.01, 0.01, 0.5  # a like step in each of the solid's own
_ARM_SCALES = 0.01, 0.01, 0.01, 0.5  # and in each of the arm's
# For each form: the unknowns that are its length and its height, and the yaws to start from.
_FORMS: dict[Form, tuple[int, int, Array]] = {
    "cube": (_WIDTH, _WIDTH, np.arange(3) * math.pi / 6),
    "brick": (_LENGTH, _HEIGHT, np.arange(6) * math.pi / 6),
    "ramp": (_LENGTH, _HEIGHT, np.arange(8) * math.pi / 4),
    "triangle": (_LENGTH, _HEIGHT, np.arange(8) * math.pi / 4),
    "ball": (_WIDTH, _WIDTH, np.zeros(1)),
    "cylinder": (_WIDTH, _HEIGHT, np.zeros(1)),
    "roller": (_LENGTH, _WIDTH, np.arange(4) * math.pi / 4),
    "bowl": (_WIDTH, _HEIGHT, np.zeros(1)),
    "box": (_LENGTH, _HEIGHT, np.arange(3) * math.pi / 6),
}
THINGS: tuple[Form, ...] = tuple(form for form in _FORMS if form not in CONTAINERS)
_FREEDOM: dict[Form, int] = {"ball": 0, "cube": 1, "cylinder": 1, "roller": 2, "triangle": 4}
"""Unknowns beyond a ball's. The other forms have three."""
_PER_UNKNOWN = 1.5  # of cost; a form with more must fit that much better, as by Akaike's criterion
_ARM_ERROR = (
    0.005,
    0.012,
    0.004,
    0.04,
)  # m outward, sideways and up, and rad; a pan drifts by degrees
_BACKLASH = 0.004, 0.004, 0.003, 0.03  # likewise, between two of its poses
_USUAL_HEIGHT = {
    False: (0.03, 0.02),
    True: (0.048, 0.012),
}  # m, and its spread; for a container or not
_USUAL_FLOOR = 0.65, 0.12  # of a bowl's rim, and its spread
_SMALLEST = 0.005  # m; no side is thinner
_REPEATS = 4.0  # neighbouring tangents that share one error, and so count as one
_AT_A_BORDER = 3.0  # times the error, at a hidden edge: some of what hides it may be in the outline
_STEADY: dict[Form, float] = {"brick": 2.5, "cylinder": 4.0, "roller": 0.8}
"""Its height over its narrower side, up to which it stands readily. Other forms are as a brick."""
_TOPPLING = 2.0  # standard deviations for each unit more
_ON_ITS_EDGE = 4.0  # times that, for a roller that is shorter than it is thick
_HIDDEN = 0.12  # the weight of a solid's reaching past a hidden edge; it only keeps it small
_OUTLIER = 2.0  # standard deviations, beyond which an error counts linearly
_STARTS = np.array([[1.2, 0.7, 0.7], [1.9, 0.45, 0.4]])  # of `across`: stout, and slender
_STEPS = 14
_STEP = 1e-4  # of each scale, for the differences


@dataclass(frozen=True, eq=False)
class Fit:
    solid: Solid
    """As the fixed camera has it."""
    arm_error: Array
    arm_turn: float
    """Add these for where the arm finds it."""
    cost: float
    """About twice the negative log-likelihood."""


def fit_forms(tangents: Tangents, forms: Iterable[Form], near: Array, across: float) -> list[Fit]:
    """Best first. `near` is about the middle of its underside, and `across` about its size."""
    return sorted((_fit(tangents, form, near, across) for form in forms), key=lambda fit: fit.cost)


def shift_to_fit(tangents: Tangents, solid: Solid, steadiness: float) -> tuple[Array, float]:
    """The level shift that brings a known solid to the planes, and its median error in metres.

    Where they say nothing the solid stays, as if so many planes held it there.
    """
    seen = ~tangents.hidden
    normals, gaps = (
        tangents.normals[seen, :2],
        (tangents.offsets - solid.reach(tangents.normals))[seen],
    )
    weights: Array = np.ones(len(gaps))
    shift: Array = np.zeros(2)
    for _ in range(3):
        weighed = normals.T * weights
        shift[:] = np.linalg.solve(weighed @ normals + steadiness * np.eye(2), weighed @ gaps)
        weights = 1 / (1 + ((gaps - normals @ shift) / (3 * tangents.errors[seen])) ** 2)
    return np.append(shift, 0), float(np.median(np.abs(gaps - normals @ shift)))


def _fit(tangents: Tangents, form: Form, near: Array, across: float) -> Fit:
    length, height, yaws = _FORMS[form]
    usual_height, spread = _USUAL_HEIGHT[form in CONTAINERS]
    usual_skew, skew_spread = _USUAL_FLOOR if form == "bowl" else (0.0, 0.5)
    views = tangents.wrist_views
    views[:1] = tangents.by_arm  # The first one's error is in all of them.
    loose, of_arm = max(across, 0.03), [_ARM_ERROR, *[_BACKLASH] * len(views)][: len(views)]
    means = np.append(
        [*near[:2], 0, across, across, usual_height, usual_skew], np.zeros(4 * len(views))
    )
    spreads = np.append([1, 1, 1e3, loose, loose, spread, skew_spread], of_arm)
    scales = np.array(_SCALES + _ARM_SCALES * len(views))
    from_radial = turn_z(math.atan2(near[1], near[0]))
    x, y, z = tangents.normals.T
    errors = tangents.errors * math.sqrt(_REPEATS) * np.where(tangents.hidden, _AT_A_BORDER, 1)

    def sizes(values: Array) -> Array:
        sides = np.maximum(values[[length, _WIDTH, height]], _SMALLEST)
        return np.concatenate([sides, values[[_SKEW]].clip(-1, 1)])

    def residuals(unknowns: Array) -> Array:
        values = np.moveaxis(unknowns, -1, 0)[..., None]
        own = unknowns[..., len(_SCALES) :].reshape(*unknowns.shape[:-1], len(views), 4)
        dx, dy, dz, turn = np.moveaxis((own @ from_radial.T).swapaxes(-1, -2) @ views, -2, 0)
        cos, sin = np.cos(values[_YAW] + turn), np.sin(values[_YAW] + turn)
        reach = support(form, sizes(values), cos * x + sin * y, cos * y - sin * x, z)
        reach = reach + x * (values[_X] + dx) + y * (values[_Y] + dy) + z * (near[2] + dz)
        beyond = (reach - tangents.offsets) / errors
        beyond = np.where(tangents.hidden & (beyond > 0), _HIDDEN * beyond, beyond)
        # The probes keep the weights of the point that they surround, or steps would overshoot.
        robust = beyond / (1 + (beyond[:, :1] * math.sqrt(_REPEATS) / _OUTLIER) ** 2) ** 0.25
        *sides, tall, _ = sizes(values)
        toppling = np.maximum(tall / np.minimum(*sides) - _STEADY.get(form, _STEADY["brick"]), 0)
        if form == "roller":  # A disc does not stay on its edge.
            toppling = np.maximum(tall / sides[0] - _STEADY[form], 0) * _ON_ITS_EDGE
        return np.concatenate([robust, _TOPPLING * toppling, (unknowns - means) / spreads], axis=-1)

    starts = _STARTS[: 1 + (length == _LENGTH and form not in CONTAINERS)]
    unknowns = np.tile(means, (len(starts) * len(yaws), 1))
    unknowns[:, _YAW] = yaws = np.tile(yaws, len(starts))
    if form not in CONTAINERS:
        sides = np.repeat(starts, len(yaws) // len(starts), axis=0) * across
        unknowns[:, [_LENGTH, _WIDTH, _HEIGHT]] = np.minimum(sides, (1, 1, usual_height))
    count = len(scales)
    probes = np.vstack([0 * scales, np.diag(_STEP * scales)])
    damping, best = np.ones(len(yaws)), unknowns
    costs, gradients = np.full(len(yaws), np.inf), np.zeros((len(yaws), count, 1))
    curvatures = np.zeros((len(yaws), count, count))
    for _ in range(_STEPS):
        rows = residuals(unknowns[:, None] + probes)
        jacobians, tried = (rows[:, 1:] - rows[:, :1]) / _STEP, (rows[:, 0] ** 2).sum(axis=1)
        better = tried < costs
        best, costs = np.where(better[:, None], unknowns, best), np.minimum(tried, costs)
        gradients[better] = (jacobians @ rows[:, 0, :, None])[better]
        curvatures[better] = (jacobians @ jacobians.transpose(0, 2, 1))[better]
        damping = np.where(better, damping / 3, damping * 10)
        steps = np.linalg.solve(curvatures + damping[:, None, None] * np.eye(count), gradients)
        unknowns = best - steps[..., 0] @ probes[1:] / _STEP
    found = best[np.argmin(costs)]
    solid = Solid(form, np.append(found[:2], near[2]), float(found[_YAW]), *sizes(found).tolist())
    cost = float(costs.min()) + _PER_UNKNOWN * _FREEDOM.get(form, 3)
    x_error, y_error, _, yaw_error = from_radial @ np.append(found, np.zeros(4))[len(_SCALES) :][:4]
    return Fit(solid, np.array([x_error, y_error, 0]), float(yaw_error), cost)
