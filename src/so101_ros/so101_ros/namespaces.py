"""How several arms share one ROS domain."""

import re

from so101_core.errors import BadInputError

TF_TOPIC = "/tf"
STATIC_TF_TOPIC = "/tf_static"
TF_DEPTH = 100  # messages, as in tf2_ros

# Each arm has its own tree of frames, and each twin its own time. Without a namespace, these are
# the usual names.
OWN_TOPICS = {TF_TOPIC: "tf", STATIC_TF_TOPIC: "tf_static", "/clock": "clock"}


def check_namespace(namespace: str) -> None:
    if namespace and not re.fullmatch(r"/?[A-Za-z]\w*(/[A-Za-z]\w*)*", namespace, re.ASCII):
        raise BadInputError(
            f"The namespace {namespace!r} is not a ROS name. Use letters, digits and underscores, "
            "beginning with a letter."
        )
