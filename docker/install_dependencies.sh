#!/usr/bin/env bash
# Installs what the workspace needs on an installed ROS 2, for the image and for CI. Run as root.
#
#   docker/install_dependencies.sh VENV
#
# The ROS and Ubuntu packages come from rosdep, and those from PyPI go into the environment VENV.
set -euo pipefail

venv=${1:?Name the folder for the virtual environment.}
cd "$(dirname "${BASH_SOURCE[0]}")/.."
export DEBIAN_FRONTEND=noninteractive

apt-get update
apt-get install --yes --no-install-recommends python3-venv
rosdep update --rosdistro "$ROS_DISTRO"
rosdep install --from-paths src --ignore-src --rosdistro "$ROS_DISTRO" --default-yes

# The lock leaves NumPy out, and --no-deps keeps it out: cv_bridge is compiled against the system's.
/usr/bin/python3 -m venv --system-site-packages "$venv"
"$venv/bin/python" -m pip install --no-cache-dir --require-hashes --no-deps --only-binary :all: \
    --ignore-installed --requirement requirements/installer.txt
"$venv/bin/uv" pip install --no-cache --python "$venv/bin/python" --require-hashes --no-deps \
    --no-build-isolation --requirements requirements/system-ros.txt

numpy='import numpy; print(numpy.__file__)'
if [[ $("$venv/bin/python" -c "$numpy") != "$(/usr/bin/python3 -c "$numpy")" ]]; then
    echo "$venv hides the NumPy that ROS 2 came with. Regenerate the locks: tools/lock.sh" >&2
    exit 1
fi
