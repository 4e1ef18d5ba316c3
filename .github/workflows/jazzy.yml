name: Jazzy

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: jazzy-${{ github.ref }}
  cancel-in-progress: true

jobs:
  colcon:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    container:
      image: ros:jazzy-ros-base-noble
      # Each node that publishes pictures takes 24 MiB of shared memory; Docker's default is 64.
      options: --shm-size=1g
    defaults:
      run:
        shell: bash
    env:
      ROS_AUTOMATIC_DISCOVERY_RANGE: LOCALHOST
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - name: rosdep install, and the PyPI packages
        run: |
          docker/install_dependencies.sh /opt/venv
          echo /opt/venv/bin >> "$GITHUB_PATH"

      - name: colcon build
        run: |
          source /opt/ros/jazzy/setup.bash
          python -m colcon build --base-paths src

      # The tests of most packages run on the twin, so they need the whole workspace sourced.
      - name: colcon test
        run: |
          source install/setup.bash
          python -m colcon test --base-paths src --executor sequential \
            --event-handlers console_direct+ --return-code-on-test-failure

      - name: Summary
        if: ${{ !cancelled() }}
        run: python3 -m colcon test-result --verbose
