"""One plot for each experiment of `so101 characterize`."""

import io
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from so101_calibration.identification import backdrive, grip
from so101_calibration.identification.estimate import Raw
from so101_calibration.identification.measurements import Measurements, of_kind, sag_trials, sweeps
from so101_core.joints import ARM_JOINTS, LIFT
from so101_hardware.driver.torques import HINGES

_MARKERS = "osD^v"


def plots(records: dict[str, Raw], findings: Measurements) -> Iterator[tuple[str, bytes]]:
    """The kind of experiment, and a PNG file."""
    drawers = {
        "sag": (_sag, 3),
        "response": (_response, 5),
        "backlash": (_backlash, 3),
        "backdrive": (_backdrive, 3),
        "grip": (_grip, 1),
        "heating": (_heating, 2),
    }
    for kind, (draw, panels) in drawers.items():
        if kind == "sag" or (
            findings.estimates and (kind == "backdrive" or of_kind(records, kind))
        ):
            figure, file = Figure(figsize=(11, 3.6), layout="constrained"), io.BytesIO()
            row = figure.subplots(1, panels, squeeze=False)[0]
            draw(row, records, findings)
            for axes in row:
                axes.grid(alpha=0.3)
            if (legend := row[0].get_legend_handles_labels())[0]:
                figure.legend(*legend, loc="outside lower center", ncols=7)
            figure.savefig(file, format="png", dpi=100)
            yield kind, file.getvalue()


def _sag(row: Any, records: dict[str, Raw], findings: Measurements) -> None:
    trials = sag_trials(records)
    errors, gains, loads = (np.array([t[k] for t in trials]) for k in ("error", "gain", "payload"))
    for axes, name, law, seen in zip(
        row,
        ARM_JOINTS[HINGES],
        np.degrees(findings.sag.predicted.T),
        np.degrees(errors.T),
        strict=True,
    ):
        axes.axline((0, 0), slope=1, color="grey", linewidth=1)
        for index, gain in enumerate(np.unique(gains)):
            axes.plot([], [], "o", color=f"C{index}", label=f"P = {gain}")
            for marker, load in zip(_MARKERS, np.unique(loads), strict=False):
                chosen = (gains == gain) & (loads == load)
                axes.plot(law[chosen], seen[chosen], marker, color=f"C{index}", alpha=0.8)
        for marker, load in zip(_MARKERS, np.unique(loads), strict=False):
            axes.plot([], [], marker, color="black", fillstyle="none", label=f"{load * 1e3:g} g")
        axes.set(title=name, xlabel="(gravity − feed-forward) / kp (deg)")
    row[0].set(ylabel="steady error (deg)")


def _response(row: Any, records: dict[str, Raw], _findings: Measurements) -> None:
    for axes, name, run in zip(row, ARM_JOINTS, records["response"]["runs"], strict=True):
        times, reference, angle, _ = np.transpose(run)
        for label, values in (("commanded", reference), ("measured", angle)):
            axes.plot(times, np.degrees(values - reference[0]), label=label, linewidth=1)
        axes.set(title=name, xlabel="time (s)")
    row[0].set(ylabel="angle (deg)")


def _backlash(row: Any, records: dict[str, Raw], _findings: Measurements) -> None:
    for axes, (name, legs) in zip(row, records["backlash"].items(), strict=True):
        angles = np.degrees([0, *(angle for _, angle in legs)])
        axes.plot(angles, "o-", drawstyle="steps-mid")
        axes.set(title=name, xlabel="tipping", xticks=range(len(angles)))
    row[0].set(ylabel="encoder (deg)")


def _backdrive(row: Any, records: dict[str, Raw], findings: Measurements) -> None:
    for raw in sweeps(records):
        speeds, efforts = backdrive.resistance(raw, findings.torques)
        load = findings.torques.gravity(np.array(raw["joints"]), raw["payload"])[LIFT]
        label = f"{raw['payload'] * 1e3:g} g, {abs(load):.2f} N·m on the shoulder"
        for axes, speed, effort in zip(row, speeds.T[HINGES], efforts.T[HINGES], strict=True):
            (points,) = axes.plot(speed, effort, "o", label=label)
            ends = np.array([0, speed.max()])
            line = np.polyval(np.polyfit(speed, effort, 1), ends)
            axes.plot(ends, line, color=points.get_color(), linewidth=1)
    for axes, name in zip(row, ARM_JOINTS[HINGES], strict=True):
        axes.set(title=name, xlabel="speed (rad/s)", xlim=(0, None), ylim=(0, None))
    row[0].set(ylabel="resisting torque (N·m)")


def _grip(row: Any, records: dict[str, Raw], findings: Measurements) -> None:
    for fell, style, label in ((False, "oC2", "held"), (True, "XC3", "fell")):
        points = [
            (force, raw["mass"] * 1e3)
            for raw in of_kind(records, "grip")
            for force, step in zip(
                grip.forces(raw, findings.torques.model), raw["steps"], strict=True
            )
            if step[1] == fell
        ]
        row[0].plot(*np.reshape(points, (-1, 2)).T, style, label=label)
    row[0].set(xlabel="force on each pad (N)", ylabel="load (g)", xlim=(0, None), ylim=(0, 320))


def _heating(row: Any, _records: dict[str, Raw], findings: Measurements) -> None:
    times, watts, read, fitted = np.transpose(np.asarray(findings.heat_curve))
    row[0].plot(times, read, ".", label="read")
    row[0].plot(times, fitted, label="fitted")
    row[0].set(xlabel="time (s)", ylabel="shoulder_lift (°C)")
    row[1].plot(times, watts, color="C3")
    row[1].set(xlabel="time (s)", ylabel="I²R (W)", ylim=(0, None))
