"""The twin in a ROS graph: a serial port, camera nodes, /clock, the judge and the operator."""

import json
import queue
import threading
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rcl_interfaces.msg import SetParametersResult
from rclpy.node import Node
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo
from std_msgs.msg import Header
from std_srvs.srv import Trigger

from so101_core.errors import BadInputError, So101Error
from so101_core.operator import REQUEST_TOPIC, OperatorRequest
from so101_core.ports import Frame, Lens
from so101_interfaces.msg import OwnerRequest
from so101_interfaces.srv import LayThing
from so101_ros import convert
from so101_ros.clock import ACK_TOPIC, CLOCK_TOPIC
from so101_ros.convert_vision import camera_info_msg
from so101_ros.graph_lock import is_locked
from so101_ros.mailbox import Mailbox
from so101_ros.pictures import PicturePublisher
from so101_ros.runtime import So101Node, run_node
from so101_sim.faults.disturbances import Disturbance
from so101_sim.faults.injection import Faults
from so101_sim.people.operator import SimulatedOperator
from so101_sim.people.recording_operator import RecordingOperator
from so101_sim.rendering.cameras import Exposure
from so101_sim.ros.operator_service import OperatorService
from so101_sim.ros.pacing import TICK, Pacer
from so101_sim.servos.serial_port import RealTime, VirtualPort
from so101_sim.twin import Twin
from so101_sim.world.laying import lay
from so101_sim.world.profiles import profile_named
from so101_sim.world.scenario import sample_scenario
from so101_sim.world.tabletop import parse_scene
from so101_sim.world.tabletop_sampling import with_tabletop

_DRIVER_POLL = 0.05  # wall s; bounds how long the twin stays after the driver has gone
_LONGEST_STAY = 25.0  # wall s that it waits for that; its supervisor kills it after 30
_JOIN_TIME = 5.0  # wall s; bounds the wait for a picture that is being rendered
_QUEUED_ACKS = 100  # several from each node, should this process be late


class TwinCameraNode(Node):
    def __init__(self, camera: str, frame_id: str, lens: Lens, context: Any) -> None:
        super().__init__(f"{camera}_camera", context=context, start_parameter_services=False)
        self._frame_id = frame_id
        self.images = PicturePublisher(self, "~/image_raw")
        self._infos = self.create_publisher(CameraInfo, "~/camera_info", 2)
        self._lens, self._info = lens, camera_info_msg(lens, Header(frame_id=frame_id))
        self.last_stamp = 0.0
        self.rendering = False

    def announce(self, lens: Lens, stamp: float) -> None:
        if lens is not self._lens:
            self._lens, self._info = lens, camera_info_msg(lens, self._info.header)
        self._info.header.stamp = convert.time_msg(stamp)
        self._infos.publish(self._info)

    def publish(self, frame: Frame, epoch: float) -> None:
        self.images.publish(frame.rgb, convert.header(epoch + frame.stamp, self._frame_id))


class TwinNode(So101Node):
    publishes_pictures = True

    def __init__(self, **options: Any) -> None:
        super().__init__("twin", **options)
        link, seed, rig_seed = (
            self.setting("link", ""),
            self.setting("seed", 0),
            self.setting("rig_seed", -1),
        )
        if not link or seed < 0:
            raise BadInputError(
                "twin needs the parameter 'link', a path, and a 'seed' of 0 or more."
            )
        profile = profile_named(self.setting("profile", "measured"), self.setting("arm", ""))
        rig, later = None if rig_seed < 0 else rig_seed, self.setting("day_later", False)
        scenario = sample_scenario(self.config, profile, seed, rig, later)
        scene, things = parse_scene(self.setting("scene", "cube")), self.setting("things", "")
        scenario = with_tabletop(self.config, scenario, scene, Path(things) if things else None)
        mjcf = self.setting("mjcf", "")
        self._twin = Twin(self.config, scenario, Path(mjcf) if mjcf else None)
        if disturb := self.setting("disturb", ""):
            Disturbance(self._twin, disturb)
        self._faults = Faults(self._twin)
        self._faults.set(self.setting("faults", "").split(","))
        self._world = threading.Lock()
        lens = self._twin.renderer.lens
        self._cameras = {
            name: TwinCameraNode(name, self.config.cameras.frame(name), lens(name), self.context)
            for name in self.config.cameras.names
        }
        self._exposures: queue.Queue[Exposure | None] = queue.Queue()
        self._pacer = Pacer(self._twin.bus)
        self._realtime, self._epoch = self.setting("realtime", False), 0.0
        if not self._realtime:
            self._clock_out = self.create_publisher(Clock, CLOCK_TOPIC, 1)
            self._acks = Mailbox(self, Header, ACK_TOPIC, _QUEUED_ACKS)
        self._recording_operator = RecordingOperator(self._twin, profile)
        self.create_subscription(OwnerRequest, REQUEST_TOPIC, self._on_request, 1)
        operator = SimulatedOperator(self._twin, self._faults, self._twin.arm)
        OperatorService(self, self._twin, operator, self._world)
        self.create_service(Trigger, "~/begin", self._begin)
        self.create_service(Trigger, "~/verdict", self._verdict)
        self.create_service(Trigger, "~/track", self._track)
        self.create_service(LayThing, "~/lay", self._lay)
        self.add_on_set_parameters_callback(self._on_parameters)
        self._port = VirtualPort(self._twin.bus, Path(link))
        self._done, self._rendering_ready = threading.Event(), threading.Event()
        self._threads = [
            threading.Thread(target=self._guarded, args=(loop,), daemon=True)
            for loop in (
                self._run_in_real_time if self._realtime else self._run_paced,
                self._render,
            )
        ]
        for thread in self._threads:
            thread.start()

    def finish(self) -> None:
        """The twin stays until the driver has gone. A silent bus may only mean that it plans."""
        self._pacer.waits_for_nodes = False
        deadline = time.monotonic() + _LONGEST_STAY
        graph = self.get_namespace(), self.context.get_domain_id()
        while time.monotonic() < deadline and is_locked("driver", *graph):
            time.sleep(_DRIVER_POLL)
        self._done.set()
        self._exposures.put(None)
        for thread in self._threads:
            thread.join(_JOIN_TIME)
        self._port.close()
        for camera in self._cameras.values():
            camera.destroy_node()

    def _guarded(self, loop: Any) -> None:
        try:
            loop()
        except Exception as error:
            self.fail(error)

    def _run_in_real_time(self) -> None:
        self._rendering_ready.wait()
        realtime = RealTime(self._twin, self._port)
        self._epoch = time.time() - self._twin.time
        while not self._done.is_set():
            with self._world:
                realtime.step()
            self._expose()

    def _run_paced(self) -> None:
        twin, pacer = self._twin, self._pacer
        while not self._done.is_set():
            self._port.serve(pacer.pause())
            for ack, _ in self._acks.take():
                pacer.acknowledge(ack.frame_id, convert.seconds(ack.stamp))
            rendering = any(camera.rendering for camera in self._cameras.values())
            if not rendering and pacer.may_tick(twin.time):
                with self._world:
                    twin.advance(TICK)
                self._publish_time()
                self._expose()
            elif pacer.must_repeat():
                self._publish_time()

    def _publish_time(self) -> None:
        self._clock_out.publish(Clock(clock=convert.time_msg(round(self._twin.time, 6))))

    def _expose(self) -> None:
        for name, camera in self._cameras.items():
            if (exposure := self._twin.exposure(name, camera.last_stamp)) is None:
                continue
            camera.last_stamp = exposure.stamp
            camera.announce(self._twin.renderer.lens(name), self._epoch + exposure.stamp)
            wanted = camera.images.wanted and not self.ending.is_set()
            if wanted and not camera.rendering:
                camera.rendering = True
                self._exposures.put(exposure)

    def _render(self) -> None:
        try:
            if self._realtime:  # Simulated time waits while the first picture loads OpenGL.
                self._twin.renderer.open()
        finally:
            self._rendering_ready.set()
        while (exposure := self._exposures.get()) is not None:
            camera = self._cameras[exposure.camera]
            camera.publish(self._twin.renderer.render(exposure), self._epoch)
            camera.rendering = False
        self._twin.close()

    def _on_request(self, message: OwnerRequest) -> None:
        with self._world:
            self._recording_operator.ask(OperatorRequest(message.kind, message.text))

    def _begin(self, _request: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        with self._world:
            self._twin.judge.begin()
        response.success = True
        return response

    def _verdict(self, _request: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        with self._world:
            response.success, response.message = (
                True,
                json.dumps(asdict(self._twin.verdict())),
            )
        return response

    def _track(self, _request: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        with self._world:
            track = self._twin.track()
        response.success, response.message = True, json.dumps(track.round(5).tolist())
        return response

    def _lay(self, request: LayThing.Request, response: LayThing.Response) -> LayThing.Response:
        try:
            with self._world:
                sentence = lay(self._twin, request.thing, request.x, request.y)
            response.outcome = convert.outcome_msg(None, sentence)
        except So101Error as error:
            response.outcome = convert.outcome_msg(error)
        return response

    def _on_parameters(self, parameters: list[Any]) -> SetParametersResult:
        try:
            if any(parameter.name != "faults" for parameter in parameters):
                raise BadInputError("Only 'faults' can be changed while the twin runs.")
            with self._world:
                self._faults.set(str(parameters[-1].value).split(","))
        except So101Error as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)


def main() -> None:
    run_node(TwinNode)


if __name__ == "__main__":
    main()
