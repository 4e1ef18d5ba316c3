# Build from the repository's root: docker build -f docker/Dockerfile -t so101 .
FROM ros:jazzy-ros-base-noble AS manifests
COPY src /manifests
RUN find /manifests ! -type d ! -name package.xml -delete && find /manifests -type d -empty -delete

FROM ros:jazzy-ros-base-noble
SHELL ["/bin/bash", "-o", "pipefail", "-c"]
WORKDIR /opt/so101

# Only a change to a package.xml or to a lock installs the dependencies again.
COPY --from=manifests /manifests src
COPY requirements requirements
COPY docker/install_dependencies.sh docker/
RUN docker/install_dependencies.sh /opt/so101/venv && rm -rf /var/lib/apt/lists/*
ENV PATH=/opt/so101/venv/bin:$PATH

# Run by the environment's Python, colcon makes the nodes run in that environment too.
COPY . .
# hadolint ignore=SC1091
RUN . /opt/ros/jazzy/setup.bash \
    && python -m colcon build --base-paths src \
    && ln -s /opt/so101/install/so101_bringup/lib/so101_bringup/so101 venv/bin/so101 \
    && rm -rf build log

# Any user id can then run it.
ENV HOME=/tmp
USER 1000:1000
# On SIGINT `ros2 launch` lets the driver park the arm. On SIGTERM it leaves at once.
STOPSIGNAL SIGINT
ENTRYPOINT ["/opt/so101/docker/entrypoint.sh"]
CMD ["ros2", "launch", "--noninteractive", "so101_bringup", "sim.launch.py"]
