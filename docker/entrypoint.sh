#!/usr/bin/env bash
# Runs a command with ROS 2 and the workspace sourced.
set -e
# shellcheck source=/dev/null
. /opt/so101/install/setup.bash
exec "$@"
