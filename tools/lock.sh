#!/usr/bin/env bash
# Regenerates requirements/*.txt. Arguments go to `uv pip compile`: without any, versions that
# still fit are kept; --upgrade or --upgrade-package NAME moves them.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# A change to the inputs alone does not touch the environment, so its uv is there to use.
uv=(uv)
command -v uv >/dev/null || uv=(./so101 exec uv)

compile() {
    local name=$1
    shift
    echo "Locking requirements/$name.txt" >&2
    "${uv[@]}" pip compile --quiet --universal --python-version 3.10 --no-python-downloads \
        --generate-hashes --custom-compile-command tools/lock.sh \
        --output-file "requirements/$name.txt" "requirements/$name.in" "$@"
}

compile base pyproject.toml "$@"
compile installer --constraints requirements/base.txt "$@"
compile ros-wheels "$@"
compile system-ros pyproject.toml --constraints requirements/installer.txt \
    --no-emit-package numpy --no-emit-package empy "$@"
