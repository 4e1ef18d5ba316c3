"""How far DDS reaches: this computer, unless the user has opened it to the network."""

import os

from so101_core.resources import resource

NETWORK = "SO101_NETWORK"
"""The variable that is `true` after --network or network:=true. The nodes inherit it."""
NETWORK_HELP = "Let ROS 2 reach other computers. Anyone on the network can then move the arm."

_PROFILE_VARIABLES = ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE")
_SEGMENT_BYTES = 512 * 2**10  # Fast DDS's own default
_PICTURE_SEGMENT_BYTES = 24 * 2**20  # as in config/fastdds.xml, which says why


def network_is_open() -> bool:
    return os.environ.get(NETWORK, "").lower() == "true"


def dds_environment(network: bool, publishes_pictures: bool = False) -> dict[str, str]:
    """Variables to set before ROS starts. On the network, the user's own settings apply."""
    if network:
        if publishes_pictures and not any(map(os.environ.get, _PROFILE_VARIABLES)):
            return {NETWORK: "true", _PROFILE_VARIABLES[0]: str(resource("config/fastdds.xml"))}
        return {NETWORK: "true"}
    # With LOCALHOST, rmw_fastrtps adds a UDP transport that listens on every interface, and answers
    # any computer that names this one as a static peer. SYSTEM_DEFAULT leaves our profile alone.
    fast_dds = "fastrtps" in (os.environ.get("RMW_IMPLEMENTATION") or "fastrtps")
    segment = _PICTURE_SEGMENT_BYTES if publishes_pictures else _SEGMENT_BYTES
    return {
        NETWORK: "false",
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT" if fast_dds else "LOCALHOST",
        "ROS_LOCALHOST_ONLY": "",  # its 1 would turn the range into LOCALHOST
        "ROS_STATIC_PEERS": "",
        "ROS_DISCOVERY_SERVER": "",
        "SKIP_DEFAULT_XML_FILE": "1",  # a profile in the working folder would replace ours
        "SO101_SEGMENT_BYTES": str(segment),
        **dict.fromkeys(_PROFILE_VARIABLES, str(resource("config/fastdds_local.xml"))),
    }
