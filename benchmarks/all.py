"""Runs every benchmark, one after another, and keeps what each prints.

./so101 exec python benchmarks/all.py [--lerobot PYTHON] [--only NAME ...] [--out DIR] [--list]

It takes several hours on two cores, which should be idle. The same command goes on with those that
have not finished. One that needs what is not there is left out, and named.
"""

import argparse
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import lerobot_python

from so101_bringup.graph.installed import prefix_of
from so101_sim.faults.disturbance_names import DISTURBANCE_KINDS


class Job(NamedTuple):
    command: str
    """A script in this folder or a command of so101. {out}, {lerobot} and {mjcf} are filled in."""
    package: str = ""
    """Of ROS, which it needs."""


EVAL = "eval --jobs 2 --seed 70000"
DISTURBED = "eval --jobs 2 --seed 97000 --rig-seed 7000 --per-rig 1 --episodes 10 --disturb"
OVER_ROS = "eval --via ros --seed 71000 --per-rig 2 --episodes"
THINGS = "eval --profile homemade --rig-seed 26000"
OBJECTS = f"{THINGS} --seed 270000 --scene objects --per-rig 6 --episodes 60 --jobs 2"
POLICY = "eval --jobs 2 --seed 61000 --episodes 50 --controller act"
SHIPPED_RECIPE = "learn --sim --rig-seed 5 --jobs 2"
BRICK = "--profile homemade --rig-seed 14003 --scene brick --jobs 2"
BRICK_TASK = "--task 'put the red brick in the bowl'"
BRICK_RECIPE = "--episodes 56 --demonstrations 48 --minutes 8 --rounds 1"
SET_UP = "set_up.py --cameras wrist --first-rig 24000 --rigs 2 --sheet"
BARE = "eval --profile homemade --jobs 2"
JOBS = {
    "setup": Job("set_up.py"),
    **{f"setup-{n}": Job(f"{SET_UP} {n}") for n in ("small", "tablet", "covered", "knocked")},
    "setup-killed": Job("set_up.py --rigs 2 --kill"),
    "setup-things": Job(f"{OBJECTS} --no-corner-tags"),
    "wrist-alone": Job(f"{BARE} --seed 220000 --episodes 50 --per-rig 5 --cameras wrist"),
    "fixed-alone": Job(f"{BARE} --seed 230000 --episodes 50 --per-rig 5 --cameras fixed"),
    **{
        f"{role}-things": Job(
            f"{BARE} --scene objects --seed {seed} --episodes 30 --per-rig 3 --cameras {role}"
        )
        for role, seed in (("wrist", 220000), ("fixed", 230000))
    },
    "homemade": Job(f"{THINGS} --seed 140500 --per-rig 5 --episodes 50 --jobs 2"),
    "homemade_ros": Job(f"{THINGS} --seed 140500 --per-rig 5 --episodes 5 --via ros"),
    "unaligned": Job(f"{THINGS} --seed 140500 --per-rig 2 --episodes 20 --no-align"),
    "measured": Job(f"{EVAL} --per-rig 3 --episodes 30"),
    "harsh": Job(f"{EVAL} --per-rig 2 --episodes 12 --profile harsh"),
    "day_later": Job(f"{EVAL} --per-rig 2 --episodes 20 --day-later"),
    "mjcf": Job(f"{EVAL} --per-rig 3 --episodes 6 --mjcf {{mjcf}}"),
    **{name: Job(f"{DISTURBED} {name}") for name in DISTURBANCE_KINDS},
    "blows": Job(
        "eval --jobs 2 --seed 98000 --per-rig 1 --episodes 100 --no-align --disturb collision"
    ),
    "objects": Job(OBJECTS),
    "white": Job(  # These four rigs happen to have white tables.
        f"{BARE} --rig-seed 39729 --seed 281000 --scene objects --per-rig 8 --episodes 32"
    ),
    "stack": Job(f"{THINGS} --seed 140600 --scene stack --per-rig 2 --episodes 20 --jobs 2"),
    "absent": Job(f"{THINGS} --seed 140200 --scene absent --per-rig 1 --episodes 10 --jobs 2"),
    "meshes": Job("meshes.py {out}/meshes"),
    "things": Job(
        f"{THINGS} --seed 140400 --scene objects --things {{out}}/meshes --per-rig 1 --episodes 10"
    ),
    "sorting": Job("sorting.py 200009 12"),
    "things_latency": Job("things_latency.py --episodes 4"),
    "photographs": Job("photographs.py ../shared/data/photos/objects"),
    "ros2_control": Job(f"{OVER_ROS} 10 --control ros2_control", "controller_manager"),
    "apriltag_ros": Job(f"{OVER_ROS} 10 --detector apriltag_ros", "apriltag_ros"),
    "moveit": Job(f"{OVER_ROS} 10 --planner moveit", "moveit_py"),
    "ablation": Job("ablation.py --episodes 12"),
    "alignment": Job("alignment.py --rigs 6"),
    "characterize": Job("characterize.py 20020 4"),
    "realtime": Job("realtime.py --picks 3"),
    "port": Job("port.py --rigs 1"),
    **{
        name: Job(f"{name}.py")
        for name in ("bus", "collisions", "compute_costs", "doctor", "thermal", "real_arms")
    },
    "wrong_commands": Job("wrong_commands.py"),
    "real_episodes": Job("real_episodes.py ../shared/data/real-arms/two-arm 7"),
    "guard_cost": Job("guard_cost.py"),
    "idle_graph": Job("idle_graph.py --seconds 15 --rounds 1"),
    "episode_speed": Job("episode_speed.py"),
    "live_page": Job("live_page.py --rounds 1 --seconds 10"),
    "soft": Job("soft.py 20000 4"),
    "intrinsics": Job("intrinsics.py --seeds 4"),
    "dataset_scaling": Job("dataset_scaling.py"),
    "dataset_kills": Job("dataset_kills.py --kills 10 --lerobot {lerobot}"),
    "dataset_writing": Job("dataset_writing.py --lerobot {lerobot}"),
    "lerobot_interop": Job("lerobot_interop.py {lerobot}"),
    "lerobot_commands": Job("lerobot_commands.py {lerobot}"),
    "lerobot_policies": Job("lerobot_policies.py {lerobot}"),
    "gym_speed": Job("gym_speed.py"),
    "lerobot_policy": Job("lerobot_policy.py {lerobot}"),
    "policy_realtime": Job("policy_realtime.py"),
    "policy_inference": Job("policy_inference.py"),
    "recording": Job("recording.py {out}/dataset --episodes 20"),
    "learning": Job(f"{SHIPPED_RECIPE} --out {{out}}/learned"),
    "retrained": Job(f"{POLICY} --checkpoint {{out}}/learned/policy --rig-seed 5"),
    "policy": Job(POLICY),
    "policy_moved": Job(f"{POLICY} --seed 61200 --episodes 10 --disturb cube_moved"),
    "brick_learning": Job(f"learn --sim {BRICK} {BRICK_TASK} {BRICK_RECIPE} --out {{out}}/brick"),
    "brick": Job(f"eval {BRICK} --checkpoint {{out}}/brick/policy --seed 63000 --episodes 50"),
    "corrections": Job("corrections.py {out}/corrections"),
    "learning_speed": Job("learning_speed.py"),
    "policy_ablation": Job("policy_ablation.py --episodes 10 --only pictures unaligned"),
}


def lack(job: Job, given: argparse.Namespace) -> str | None:
    if job.package and prefix_of(job.package) is None:
        return f"the ROS package {job.package}"
    wanted = (name for name in ("lerobot", "mjcf") if f"{{{name}}}" in job.command)
    return next((f"--{name}" for name in wanted if getattr(given, name) is None), None)


def command_of(job: Job, given: argparse.Namespace) -> list[str]:
    first, *rest = (word.format_map(vars(given)) for word in shlex.split(job.command))
    if first.endswith(".py"):
        return [sys.executable, str(Path(__file__).with_name(first)), *rest]
    return [sys.executable, "-m", "so101_bringup.cli", first, *rest]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lerobot", type=Path, metavar="PYTHON", help=lerobot_python.HELP)
    parser.add_argument("--mjcf", type=Path, metavar="FILE", help="MuJoCo Menagerie's so101.xml")
    parser.add_argument("--only", nargs="+", choices=JOBS, default=JOBS, metavar="NAME")
    parser.add_argument("--out", type=Path, default=Path("runs/benchmarks"), metavar="DIR")
    parser.add_argument("--list", action="store_true", help="print the commands, and run none")
    given, failed = parser.parse_args(), []
    for name in given.only:
        job, result = JOBS[name], given.out / f"{name}.txt"
        if given.list:
            print(f"{name:<19}{job.command}")
        elif missing := lack(job, given):
            print(f"{name}: left out, since it needs {missing}.")
        elif not result.exists():
            given.out.mkdir(parents=True, exist_ok=True)
            if name == "recording":  # It measures one unbroken run.
                shutil.rmtree(given.out / "dataset", ignore_errors=True)
            print(f"{name}: {shlex.join(command := command_of(job, given))}", flush=True)
            with (draft := result.with_suffix(".unfinished")).open("w") as file:
                status = subprocess.run(command, stdout=file, check=False).returncode
            if status:
                failed.append(name)
            else:
                draft.rename(result)
    if not given.list:
        print(f"The results are in {given.out}. Failed: {', '.join(failed) or 'none'}.")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
