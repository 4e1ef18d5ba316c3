name: Wheel

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: wheel-${{ github.ref }}
  cancel-in-progress: true

jobs:
  without-ros:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"

      - name: Install the wheel
        run: python -m pip install '.[train]' hypothesis pytest

      - name: Import all that needs no ROS
        run: python tools/check_platforms.py imports

      # None of these renders, since the runners have no graphics card.
      - name: Commands
        run: |
          so101 --version
          so101 camera list --json
          so101 devices --json || test $? = 1
          so101 tags print --out "$RUNNER_TEMP/tags"
          so101 move 0.22 0.06 0.12 --sim
          so101 demo || test $? = 2

      # A short folder, since macOS allows a socket's path 104 bytes.
      - name: Tests
        run: >
          python -m pytest --basetemp "$RUNNER_TEMP/t"
          src/so101_core/test/test_files.py
          src/so101_hardware/test/driver/test_stop_line.py
          src/so101_perception/test/capture/test_named_cameras.py
          src/so101/test/test_readiness.py

  types:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"

      - name: mypy, as if on macOS and on Windows
        run: |
          python -m pip install --no-deps --requirement requirements/base.txt
          python tools/check_platforms.py types
