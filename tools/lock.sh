#!/usr/bin/env bash
# Regenerates requirements/*.txt. Arguments go to `uv pip compile`: without any, versions that
# still fit are kept; --upgrade or --upgrade-package NAME moves them.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Found once, since the first new lock would have ./so101 set everything up again.
uv=$(command -v uv || ./so101 exec sh -c 'command -v uv')

compile() {
    local name=$1
    shift
    echo "Locking requirements/$name.txt" >&2
    "$uv" pip compile --quiet --universal --python-version 3.10 --no-python-downloads \
        --generate-hashes --custom-compile-command tools/lock.sh \
        --output-file "requirements/$name.txt" "requirements/$name.in" "$@"
}

compile base pyproject.toml "$@"
compile installer --constraints requirements/base.txt "$@"
compile ros-wheels "$@"
compile system-ros pyproject.toml --constraints requirements/installer.txt \
    --no-emit-package numpy --no-emit-package empy "$@"
