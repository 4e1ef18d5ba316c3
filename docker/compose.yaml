# From the repository's root: docker compose -f docker/compose.yaml up twin    (or: up arm)
name: so101

x-graph: &graph
  image: so101
  build:
    context: ..
    dockerfile: docker/Dockerfile
  # DDS finds its peers over the host's loopback interface, and reaches them through shared memory,
  # which only processes of the same user can open.
  network_mode: host
  ipc: host
  user: "${SO101_UID:-1000}:${SO101_GID:-1000}"
  init: true
  # The driver has 30 s to park the arm.
  stop_signal: SIGINT
  stop_grace_period: 45s

x-environment: &environment
  ROS_DOMAIN_ID: "${ROS_DOMAIN_ID:-0}"
  # With true, anyone on the network can move the arm.
  SO101_NETWORK: "${SO101_NETWORK:-false}"

services:
  twin:
    <<: *graph
    profiles: [twin]
    environment: *environment
    command: ros2 launch --noninteractive so101_bringup sim.launch.py ${SO101_ARGUMENTS:-}

  arm:
    <<: *graph
    profiles: [arm]
    environment:
      <<: *environment
      XDG_DATA_HOME: /data
    group_add: ["${SO101_SERIAL_GROUP:-dialout}", "${SO101_VIDEO_GROUP:-video}"]
    devices:
      - "${SO101_PORT:-/dev/ttyACM0}:/dev/ttyACM0"
      - "${SO101_WRIST_CAMERA:-/dev/video0}:/dev/wrist_camera"
      - "${SO101_OVERHEAD_CAMERA:-/dev/video2}:/dev/overhead_camera"
    volumes:
      - type: bind
        source: "${SO101_DATA:-~/.local/share/so101}"
        target: /data/so101
        bind:
          create_host_path: false
    command: >-
      ros2 launch --noninteractive so101_bringup arm.launch.py
      port:=/dev/ttyACM0 config:=/data/so101/docker.yaml ${SO101_ARGUMENTS:-}
