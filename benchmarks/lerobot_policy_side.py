"""The half of lerobot_policy.py that runs in LeRobot's environment.

It takes a checkpoint, a file of observations and a file for the chunks, and prints its times.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import torch
from lerobot.policies.act.modeling_act import ACTPolicy
from lerobot.policies.factory import make_pre_post_processors
from safetensors import safe_open

folder, source, out = sys.argv[1:]
policy = ACTPolicy.from_pretrained(folder).eval()
with safe_open(Path(folder, "model.safetensors"), "np") as file:
    strays = set(file.keys()) ^ set(policy.state_dict())  # it loads without minding them
before, after = make_pre_post_processors(policy.config, folder)
given, chunks, seconds = dict(np.load(source)), [], []
for index in range(len(given["observation.state"])):
    began = time.perf_counter()
    seen = {key: torch.tensor(values[index]).float() for key, values in given.items()}
    seen = {key: x.permute(2, 0, 1) / 255 if x.dim() == 3 else x for key, x in seen.items()}
    with torch.inference_mode():
        chunks.append(after(policy.predict_action_chunk(before(seen)))[0].numpy())
    seconds.append(time.perf_counter() - began)
np.save(out, chunks)
print("\n" + json.dumps({"seconds": seconds, "strays": sorted(strays)}))
