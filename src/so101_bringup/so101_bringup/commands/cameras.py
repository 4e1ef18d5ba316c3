"""`so101 camera`."""

import math
import os
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from so101.terminal import note
from so101_bringup.commands.options import ConfigFile, Json
from so101_bringup.commands.output import Output, progress
from so101_core.errors import BadInputError, So101Error
from so101_core.results import unused_name

if TYPE_CHECKING:
    from so101_core.config import Config
    from so101_core.ports import Lens
    from so101_perception.capture.devices import Device
    from so101_perception.capture.look import Look

_MIRRORED = "The picture is mirrored. 'so101 align' finds that and undoes it."
# A camera that has no role yet must not be given another camera's values.
_DEFAULT_CONTROLS = {"focus": "fixed", "exposure": "auto"}

CameraName = Annotated[
    str | None,
    typer.Option(
        "--camera",
        metavar="NAME",
        help="Which configured camera, such as wrist or overhead.",
        parser=str.lower,
    ),
]


def _settings(config: Path | None) -> "Config":
    """Without --config, what `so101 setup` has written."""
    from so101_core.config import load_config
    from so101_core.setups import found_config

    return load_config(config or found_config())


def list_cameras(
    look: Annotated[
        bool,
        typer.Option("--look", help="Open each: show its view, rate, focus and exposure."),
    ] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Look, and save a picture from each here.")
    ] = None,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """List the cameras that are plugged in, each with a path that lasts."""
    from so101_perception.capture.devices import HAS_V4L2, find_cameras, is_device, node_of

    output, settings, devices = Output(as_json), _settings(config), find_cameras()
    paths = {name: Path(camera.device) for name, camera in settings.cameras if camera.device}
    entries, faults = [], []
    for device in devices:
        role = next((n for n, path in paths.items() if node_of(path) == device.node), None)
        entry: dict[str, Any] = {
            "path": str(device.path),
            "node": str(device.node),
            "name": device.name,
            "by_id": device.by_id and str(device.by_id),
            "by_path": device.by_path and str(device.by_path),
            "lookalike": device.lookalike,
            "sizes": [f"{width}x{height}" for width, height in device.sizes],
            "configured_as": role,
            "problem": device.problem or None,
        }
        if (look or out) and not device.problem:
            entry |= _look_through(device, settings, role, out)
        if role and device.lookalike and paths[role].parent.name == "by-id":
            entry["problem"] = f"Set cameras.{role}.device to {device.path}; by-id is ambiguous."
        _describe(output, entry)
        entries.append(entry)
        faults += [entry["problem"]] if entry["problem"] else []
    for name, path in paths.items():
        if is_device(path) and all(entry["configured_as"] != name for entry in entries):
            faults.append(f"cameras.{name}.device is {path}, which is not plugged in.")
            output.say(faults[-1])
    if not devices:
        in_a_container = "; a container also needs its /dev/video* passed in" if HAS_V4L2 else ""
        output.say(f"No camera found. Plug one in{in_a_container}.")
    output.finish({"cameras": entries, "problems": faults}, ok=not faults)


def _look_through(
    device: "Device", settings: "Config", role: str | None, out: Path | None
) -> dict[str, Any]:
    from so101_perception.capture.image_files import write_picture
    from so101_perception.capture.look import look, with_camera

    settings, name = (settings, role) if role else _any_camera(settings)
    camera = settings.cameras.named(name)
    wanted = camera.width, camera.height
    width, height = min(device.sizes, key=lambda size: math.dist(size, wanted), default=wanted)
    changes = {"device": str(device.path), "width": width, "height": height}
    if role is None:
        changes |= {"rate": 30, **_DEFAULT_CONTROLS}
    note(f"Looking through {device.node}.")
    try:
        seen = look(with_camera(settings, name, **changes), name)
    except So101Error as error:
        return {"problem": str(error)}
    entry = _seen(seen) | {"tag_ids": seen.tag_ids}
    if role in settings.cameras.tag_readers and seen.view not in (None, role):
        entry["problem"] = _wrong_view(role, seen.view)
    if out is not None:
        out.mkdir(parents=True, exist_ok=True)
        stem = device.node.name.replace(":", "-")
        write_picture(picture := unused_name(out / f"{stem}.png"), seen.rgb)
        entry["picture"] = str(picture)
    return entry


def _any_camera(settings: "Config") -> tuple["Config", str]:
    """Settings and a name under which to open a device that has none."""
    from so101_core.config import load_config

    if not settings.cameras.names:
        settings = settings.model_copy(update={"cameras": load_config().cameras})
    return settings, settings.cameras.fixed_name or settings.cameras.names[0]


def _seen(seen: "Look") -> dict[str, Any]:
    settings = asdict(seen.settings) if seen.settings else {}
    return {"view": seen.view, "mirrored": seen.mirrored, "rate_hz": seen.rate, **settings}


def _controls(entry: dict[str, Any]) -> dict[str, str]:
    """A camera's focus and exposure in words, from what `_seen` gives. Nothing for a file."""
    lines = {}
    for name, key, unit in (("focus", "focus", ""), ("exposure", "exposure_s", " s")):
        if key in entry:
            lines[name] = _setting(entry[key], unit)
    return lines


def _setting(setting: dict[str, Any] | None, unit: str) -> str:
    if setting is None:
        return "cannot be set from the computer"
    mode = "automatic" if setting["automatic"] else "fixed"
    if setting["value"] is None:
        return f"{mode}; takes no number"
    value, low, high, step = (setting[key] for key in ("value", "minimum", "maximum", "step"))
    return f"{mode}, now {value:g}{unit}; takes {low:g} to {high:g}{unit}, in steps of {step:g}"


def _describe(output: Output, entry: dict[str, Any]) -> None:
    lines = {"device": entry["path"], "sizes": " ".join(entry["sizes"])}
    if entry["lookalike"]:
        lines["note"] = "Another camera has the same identity. Keep each in its own socket."
    lines["configured as"] = entry["configured_as"]
    if "view" in entry:
        lines["view"] = entry["view"] or "unknown: no cube close by, and too few corner tags"
        lines["delivers"] = entry["rate_hz"] and f"{entry['rate_hz']:.1f} Hz"
        lines |= _controls(entry) | {"mirrored": entry["mirrored"] and _MIRRORED}
    lines |= {"picture": entry.get("picture"), "problem": entry["problem"]}
    output.say(f"{entry['name']} ({entry['node']})")
    output.say("\n".join(f"  {key}: {text}" for key, text in lines.items() if text))


def _wrong_view(role: str | None, view: str | None) -> str:
    return (
        f"The {role} camera has the {view} camera's view. Exchange cameras.{role}.device and "
        f"cameras.{view}.device, or the two plugs."
    )


def calibrate(
    source: Annotated[
        Path | None,
        typer.Argument(
            metavar="SOURCE",
            help="A camera, a video of up to 36000 frames, or a folder of up to 400 pictures. "
            "By default the configured device.",
        ),
    ] = None,
    name: CameraName = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="By default the configured intrinsics, or NAME.yaml."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")] = False,
    pictures: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Keep a camera's views here, and resume from them."),
    ] = None,
    timeout: Annotated[
        int, typer.Option(min=1, max=3600, metavar="SECONDS", help="How long to watch a camera.")
    ] = 300,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Find a camera's intrinsics from views of the board that 'so101 tags print' makes."""
    from so101_perception.capture.devices import is_device, settings_of
    from so101_perception.capture.look import with_camera
    from so101_perception.capture.real_camera import open_camera
    from so101_perception.intrinsics.intrinsics_file import write_intrinsics
    from so101_perception.intrinsics.lens_calibration import (
        calibrate_live,
        calibrate_recording,
        open_recording,
    )
    from so101_perception.intrinsics.lenses import size_mismatch

    output, settings = Output(as_json), _settings(config)
    camera = settings.cameras.named(name) if name else None
    if source is None and not (camera and camera.device):
        raise BadInputError(
            "Say what to calibrate: give a camera, a video or a folder, or --camera with a "
            "--config that sets its device."
        )
    source = (source or Path(camera.device if camera else "")).absolute()
    out = out or Path((camera and camera.intrinsics) or f"{name or 'camera'}.yaml")
    _check_writable(out, force)
    focus = set_focus = None
    if not is_device(source):
        if pictures is not None:
            raise BadInputError("--pictures keeps a live camera's views. Leave it out for a file.")
        recording = open_recording(source)
        with progress("Finding the board", recording.count) as advance:
            fit = calibrate_recording(recording, advance)
    elif name is None or camera is None:
        raise BadInputError(
            "Add --camera NAME, which sets the picture's size.",
            f"The configuration has: {', '.join(settings.cameras.names) or 'none'}.",
        )
    elif camera.focus == "auto":
        raise BadInputError(
            f"cameras.{name}.focus is auto, and autofocus changes the focal length. Set it to "
            "fixed, or to a number from 'so101 camera list --look'."
        )
    else:
        with open_camera(
            with_camera(settings, name, device=str(source)), name, calibrated=False
        ) as real:
            for warning in real.connection.warnings:
                note(warning)
            note(
                f"Watching at {real.connection.mode}. Let the board fill half the picture. Rest it "
                "for a moment in every part of the picture, tilted another way each time."
            )
            controls = settings_of(source)
            focus = controls.focus.value if controls and controls.focus else None
            if focus is not None or controls is None:
                set_focus = str(camera.focus)
            fit = calibrate_live(real, timeout, note, pictures)
    _check_writable(out, force)
    write_intrinsics(out, fit.lens, f"{name}_camera" if name else "camera", set_focus)
    output.say(
        f"{_summary(fit.lens)}\nFrom {fit.views} views: corners fit within {fit.error_px:.2f} px, "
        f"and the focal length's standard error is {fit.focal_sigma:.2%}.\nWrote {out}."
    )
    if focus is not None:
        output.say(f"It is for focus {focus:g}. Calibrate again if cameras.{name}.focus changes.")
    if fit.mirrored:
        output.say(f"{_MIRRORED} The file describes the picture as the camera delivers it.")
    if camera is None or camera.intrinsics != str(out.absolute()):
        output.say(f"Set cameras.{name or 'NAME'}.intrinsics to it in your configuration.")
    if camera is not None:
        for finding in size_mismatch(fit.lens, camera.width, camera.height, f"cameras.{name}"):
            note(finding.message)
    quality = {"views": fit.views, "error_px": fit.error_px, "focal_sigma": fit.focal_sigma}
    conditions = {"bow_m": fit.bow, "focus": focus, "mirrored": fit.mirrored}
    output.finish({"file": str(out), **_figures(fit.lens), **quality, **conditions})


def _check_writable(out: Path, force: bool) -> None:
    if out.exists() and not out.is_file():
        raise BadInputError(f"{out} is not a plain file. Name one with --out, such as wrist.yaml.")
    if out.exists() and not force:
        raise BadInputError(f"{out} exists. Add --force to replace it, or name another with --out.")
    if not (out.parent.is_dir() and os.access(out.parent, os.W_OK)):
        raise BadInputError(f"{out.parent} is not a folder you can write in. Change --out.")


def check(
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="FILE",
            help="ROS YAML, or OpenCV YAML, XML or JSON, of up to 512 KiB. By default the "
            "configured intrinsics.",
        ),
    ] = None,
    name: CameraName = None,
    source: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            help="A camera, video or picture to compare with. By default the configured device.",
        ),
    ] = None,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Check that a calibration is plausible, and that it suits the camera."""
    from so101_perception.capture.devices import is_device
    from so101_perception.capture.look import look, with_camera
    from so101_perception.intrinsics.intrinsics_file import read_intrinsics
    from so101_perception.intrinsics.lenses import (
        LensFinding,
        focus_mismatch,
        implausible,
        size_mismatch,
    )

    output, settings = Output(as_json), _settings(config)
    cameras = dict(settings.cameras)
    if file is None and not (name and settings.cameras.named(name).intrinsics):
        raise BadInputError(
            "Name a FILE, or give --camera with a --config that sets its intrinsics."
        )
    file = file or Path(cameras[name or ""].intrinsics)
    intrinsics = read_intrinsics(file)
    lens, notes, findings = intrinsics.lens, list(intrinsics.notes), implausible(intrinsics.lens)
    users = (
        n
        for n, c in cameras.items()
        if c.intrinsics and Path(c.intrinsics).resolve() == file.resolve()
    )
    name = name or next(users, None)
    fits = [n for n, c in cameras.items() if (c.width, c.height) == (lens.width, lens.height)]
    if name is not None:
        camera = settings.cameras.named(name)
        findings += size_mismatch(lens, camera.width, camera.height, f"cameras.{name}")
        findings += focus_mismatch(intrinsics, camera, name)
        source = source or (Path(camera.device) if camera.device else None)
    elif not fits:
        sizes = ", ".join(f"{n} {c.width}x{c.height}" for n, c in cameras.items())
        notes.append(f"No configured camera has this size ({sizes}). To use it, set one to match.")
    result: dict[str, Any] = {"file": str(file), "camera": name, **_figures(lens), "fits": fits}
    unchecked = []
    if source is None:
        unchecked.append("Whether it suits the camera. Give --camera and --config, or --source.")
    else:
        note(f"Looking at {source}.")
        settings, role = (settings, name or fits[0]) if name or fits else _any_camera(settings)
        mode = {"device": str(source.absolute()), "width": lens.width, "height": lens.height}
        if name is None:
            mode |= _DEFAULT_CONTROLS
        try:
            seen = look(with_camera(settings, role, **mode), role)
        except So101Error as error:
            if isinstance(error, BadInputError) and not is_device(source.absolute()):
                raise
            findings.append(LensFinding("device", str(error)))
        else:
            findings += size_mismatch(lens, seen.rgb.shape[1], seen.rgb.shape[0], str(source))
            if name in settings.cameras.tag_readers and seen.view not in (None, name):
                findings.append(LensFinding("swapped", _wrong_view(name, seen.view)))
            if name and seen.view is None:
                unchecked.append("Whether the cameras are swapped: too few tags are in view.")
            notes += [f"It delivers {seen.rate:.1f} Hz."] if seen.rate else []
            notes += [f"It has the {seen.view} camera's view."] if seen.view else []
            notes += [_MIRRORED] if seen.mirrored else []
            result |= _seen(seen)
            notes += [f"{key.title()}: {text}." for key, text in _controls(result).items()]
            notes += seen.warnings
    clean = "No fault found in what could be checked." if unchecked else "No fault found."
    verdict = [finding.message for finding in findings] or [clean]
    verdict += [f"Not checked: {text}" for text in unchecked]
    output.say("\n".join([_summary(lens), *notes, *verdict]))
    result |= {"notes": notes, "unchecked": unchecked, "findings": [*map(asdict, findings)]}
    output.finish(result, ok=not findings)


def _figures(lens: "Lens") -> dict[str, Any]:
    (fx, _, cx), (_, fy, cy), _ = lens.matrix.tolist()
    size = {"width": lens.width, "height": lens.height}
    return size | {"fx": fx, "fy": fy, "cx": cx, "cy": cy, "distortion": lens.distortion.tolist()}


def _summary(lens: "Lens") -> str:
    from so101_perception.intrinsics.lenses import view_deg

    (fx, _, cx), (_, fy, cy), _ = lens.matrix
    across, down = view_deg(lens)
    return (
        f"{lens.width}x{lens.height}, focal lengths {fx:.1f} and {fy:.1f} px ({across:.0f} by "
        f"{down:.0f} degrees), centre ({cx:.1f}, {cy:.1f}), k1 {lens.distortion[0]:.3f}."
    )


def register(app: typer.Typer) -> None:
    group = typer.Typer(
        help="Find, calibrate and check cameras.", epilog="Example: so101 camera list --look"
    )
    group.command("list", epilog="Example: so101 camera list --look")(list_cameras)
    group.command(epilog="Example: so101 camera calibrate --camera wrist --config mine.yaml")(
        calibrate
    )
    group.command(epilog="Example: so101 camera check wrist.yaml --camera wrist")(check)
    app.add_typer(group, name="camera")
