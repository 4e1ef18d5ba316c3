"""Any of LeRobot's policies, from observations to a chunk of actions."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from lerobot.configs import PreTrainedConfig
from lerobot.policies import get_policy_class, make_pre_post_processors
from lerobot.policies.utils import populate_queues, prepare_observation_for_inference
from lerobot.processor import NormalizerProcessorStep
from lerobot.utils.constants import ACTION, OBS_IMAGES
from numpy.typing import NDArray

from lerobot_robot_so101.messages import Arrays


class ChunkPredictor:
    def __init__(self, folder: Path, device: str | None) -> None:
        config = PreTrainedConfig.from_pretrained(folder)
        accelerator = torch.accelerator.current_accelerator(check_available=True)
        config.device = self.device = device or (accelerator.type if accelerator else "cpu")
        if hasattr(config, "pretrained_backbone_weights"):
            config.pretrained_backbone_weights = None  # The checkpoint replaces them.
        self._policy = get_policy_class(config.type).from_pretrained(folder, config=config)
        self._before, self._after = make_pre_post_processors(
            config, folder, preprocessor_overrides={"device_processor": {"device": self.device}}
        )
        for step in self._before.steps:
            if isinstance(step, NormalizerProcessorStep):
                _adopt_migrated(step, list(config.input_features))
        renamed = (key for step in self._before.steps for key in getattr(step, "rename_map", ()))
        self._keys = {key.lower(): key for key in (*config.input_features, *renamed)}

    def predict(
        self, observations: Sequence[Arrays], task: str, seed: int | None
    ) -> NDArray[np.float32]:
        """The observations are a frame apart, oldest first, and their keys in lower case."""
        policy, config = self._policy, self._policy.config
        for each in (policy, self._before, self._after):
            each.reset()
        with torch.inference_mode():
            for observation in observations:
                named = {self._keys[key]: values for key, values in observation.items()}
                batch = self._before(
                    prepare_observation_for_inference(
                        named, torch.device(self.device), task, "so_follower"
                    )
                )
                batch.pop(ACTION, None)
                if config.n_obs_steps > 1:  # as the policy's select_action does in each frame
                    if pictures := [batch[key] for key in config.image_features]:
                        batch[OBS_IMAGES] = torch.stack(pictures, dim=-4)
                    populate_queues(policy._queues, batch)
            if seed is not None:
                torch.manual_seed(seed)
            chunk = self._after(policy.predict_action_chunk(batch))
        return np.asarray(chunk[0].float().cpu().numpy(), np.float32)


def _adopt_migrated(normalizer: Any, features: list[str]) -> None:
    """LeRobot's migration turns wrist_left into wrist.left, and then leaves it unnormalised."""
    stored, names = normalizer.state_dict(), {key.replace("_", "."): key for key in features}
    parts = ((*key.rpartition(".")[::2], value) for key, value in stored.items())
    renamed = {f"{names[key]}.{name}": value for key, name, value in parts if key in names}
    normalizer.load_state_dict(renamed | stored)
