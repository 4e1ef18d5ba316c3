"""The half of the benchmarks that runs in LeRobot's environment. They start it.

It takes a job's name and its arguments as JSON, and prints the result as its last line.
"""

import json
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
from lerobot.datasets.lerobot_dataset import LeRobotDataset
from pacing import feed

NAME = "local/so101"
JOINTS = ("shoulder_pan", "shoulder_lift", "elbow_flex", "wrist_flex", "wrist_roll", "gripper")
STATE = "observation.state"


def opened(root: str) -> LeRobotDataset:
    return LeRobotDataset(NAME, root, video_backend="pyav", return_uint8=True)


def created(root: str, fps: int, shapes: dict[str, tuple], **options: object) -> LeRobotDataset:
    joints = {"dtype": "float32", "shape": (6,), "names": [f"{joint}.pos" for joint in JOINTS]}
    features = {"action": joints, STATE: dict(joints)} | {
        key: {"dtype": "video", "shape": shape, "names": ["height", "width", "channels"]}
        for key, shape in shapes.items()
    }
    return LeRobotDataset.create(NAME, fps, features, root, "so_follower", **options)


def dump(root: str, out: str) -> dict:
    """Saves every item as LeRobot gives it."""
    from importlib.metadata import version

    dataset = opened(root)
    items = [dataset[index] for index in range(len(dataset))]
    np.savez(out, **{key: np.array([np.asarray(item[key]) for item in items]) for key in items[0]})
    return {"version": version("lerobot"), "episodes": dataset.num_episodes}


def write(root: str, source: str, fps: int) -> dict:
    given = dict(np.load(source))
    episodes, tasks = given.pop("episode_index"), given.pop("task")
    shapes = {key: values.shape[1:] for key, values in given.items() if values.ndim == 4}
    dataset = created(root, fps, shapes)
    for episode in np.unique(episodes):
        for row in np.flatnonzero(episodes == episode):
            dataset.add_frame({key: given[key][row] for key in given} | {"task": str(tasks[row])})
        dataset.save_episode(parallel_encoding=False)
    dataset.finalize()
    return {}


def survey(roots: list[str]) -> list[int]:
    """Opens each, reads both ends of every episode that training would, and counts episodes."""
    counts = []
    for root in roots:
        dataset = opened(root)
        for number, row in enumerate(dataset.meta.episodes):
            for index in (row["dataset_from_index"], row["dataset_to_index"] - 1):
                item = dataset[index]
                assert (item["episode_index"], item["task"]) == (number, row["tasks"][0]), root
        counts.append(dataset.num_episodes)
    return counts


def pace(root: str, source: str, frames: int, paced: bool, streaming: bool) -> dict:
    import av

    film, joints = np.load(source), np.zeros(6, np.float32)
    keys = [f"observation.images.{name}" for name in ("wrist", "overhead")]
    # As lerobot-record sets them. Unpaced, the queue must hold everything, or it drops frames.
    options = {"streaming_encoding": True, "encoder_queue_maxsize": 30 if paced else frames}
    options = options if streaming else {"image_writer_threads": 4 * len(keys)}
    dataset = created(root, 30, dict.fromkeys(keys, film.shape[2:]), **options)

    def add(frame: int) -> None:
        pictures = dict(zip(keys, film[frame % len(film)], strict=True))
        dataset.add_frame({"action": joints, STATE: joints, "task": "pick"} | pictures)

    result = feed(add, dataset.save_episode, frames, paced)
    dataset.finalize()
    stored = []
    for path in Path(root).rglob("*.mp4"):
        with av.open(str(path)) as file:
            stored.append(file.streams.video[0].frames)
    return result | {"dropped": frames - min(stored)}


def connections(port: str, tries: int) -> int:
    """How often LeRobot's own follower connects, reads and disconnects."""
    from lerobot.robots.so_follower import SOFollower, SOFollowerRobotConfig

    good = 0
    for _ in range(tries):
        robot = SOFollower(SOFollowerRobotConfig(port=port, id="twin"))
        try:
            robot.connect(calibrate=False)
            robot.bus.sync_read("Present_Position", normalize=False)
            robot.disconnect()
            good += 1
        except (ConnectionError, RuntimeError):
            with suppress(ConnectionError, RuntimeError):
                robot.bus.disconnect(False)
    return good


def calibration(port: str, folder: str) -> dict:
    """Saves what a leader's servos hold, as lerobot-calibrate would have."""
    from lerobot.teleoperators.so_leader import SOLeader, SOLeaderTeleopConfig

    leader = SOLeader(SOLeaderTeleopConfig(port=port, id="twin", calibration_dir=Path(folder)))
    leader.bus.connect()
    leader.calibration = leader.bus.read_calibration()
    leader._save_calibration()
    leader.bus.disconnect()
    return {}


def actions(checkpoint: str, source: str, task: str, seed: int) -> list:
    """The first chunk that select_action plays after these frames, as lerobot-rollout calls it."""
    import torch
    from lerobot.configs import PreTrainedConfig
    from lerobot.policies import get_policy_class, make_pre_post_processors
    from lerobot.policies.utils import prepare_observation_for_inference

    from lerobot_robot_so101.policy_server import LOCAL_THREADS

    torch.set_num_threads(LOCAL_THREADS)  # In bfloat16, the actions depend on the thread count.
    config, frames = PreTrainedConfig.from_pretrained(checkpoint), dict(np.load(source))
    policy = get_policy_class(config.type).from_pretrained(checkpoint)
    before, after = make_pre_post_processors(config, checkpoint)

    def act(frame: int) -> list[float]:
        seen = {key: values[frame] for key, values in frames.items()}
        batch = before(prepare_observation_for_inference(seen, torch.device("cpu"), task))
        return after(policy.select_action(batch))[0].tolist()

    with torch.inference_mode():
        for _ in range(config.n_action_steps):  # Its queue of actions is then empty again.
            act(0)
        torch.manual_seed(seed)
        return [act(1) for _ in range(config.n_action_steps)]


if __name__ == "__main__":
    job = globals()[sys.argv[1]]
    print("\n" + json.dumps(job(**json.loads(sys.argv[2]))))
