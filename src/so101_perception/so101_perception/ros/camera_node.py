"""A real camera's node: camera_info for every frame, and pictures while someone listens."""

import threading
import time
from typing import Any

from sensor_msgs.msg import CameraInfo

from so101_core.errors import StaleCameraError
from so101_core.ports import LazyFrame
from so101_perception.capture.connection import Connection
from so101_perception.ros.published_lens import published_lens
from so101_ros.convert import header
from so101_ros.convert_vision import camera_info_msg
from so101_ros.pictures import PicturePublisher
from so101_ros.runtime import So101Node, run_node

_REPORT_PERIOD = 0.5  # s; bounds how long a change in the camera goes unlogged
_JOIN_TIME = 5.0  # s; bounds the wait for a camera that has stopped answering


class CameraNode(So101Node):
    publishes_pictures = True

    def __init__(self, **options: Any) -> None:
        super().__init__("camera", **options)
        self._camera = name = self.setting("camera", "wrist")
        self._connection = Connection(name, self.config.cameras.named(name))
        self._frame_id = self.config.cameras.frame(name)
        self._lens = published_lens(self.config, name)
        self._images = PicturePublisher(self, f"{name}_camera/image_raw")
        self._infos = self.create_publisher(CameraInfo, f"{name}_camera/camera_info", 5)
        self._said: list[str] = []
        try:
            self._connection.open()
        except StaleCameraError as error:
            self._connection.problem = error
        self.create_timer(_REPORT_PERIOD, self._report)
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._capture, daemon=True)
        self._thread.start()

    def finish(self) -> None:
        self._done.set()
        self._thread.join(_JOIN_TIME)

    def _capture(self) -> None:
        try:
            while not self._done.is_set():
                frames = self._connection.poll()
                for frame in frames:
                    # When the computer lags, older pictures would only add to the delay.
                    self._publish(frame, with_picture=frame is frames[-1])
        except Exception as error:
            self.fail(error)
        finally:
            self._connection.close()

    def _publish(self, frame: LazyFrame, with_picture: bool) -> None:
        # Reading both clocks anew for each frame follows any step of the node's clock.
        before, now, after = time.monotonic(), self.time.now(), time.monotonic()
        stamp = header(max(0.0, now - (before + after) / 2 + frame.stamp), self._frame_id)
        self._infos.publish(camera_info_msg(self._lens, stamp))
        if with_picture and self._images.wanted:
            if (rgb := frame.decode()) is not None:
                self._images.publish(rgb, stamp)
            else:
                self.warn(
                    StaleCameraError(
                        f"The {self._camera} camera damages frames.", "Check its cable."
                    )
                )

    def _report(self) -> None:
        connection = self._connection
        if (problem := connection.problem) is not None:
            self.warn(problem)
            self._said = []
            return
        news = [f"The {self._camera} camera delivers {connection.mode}.", *connection.warnings]
        for text in news:
            if text not in self._said and text is news[0]:
                self.get_logger().info(text)
            elif text not in self._said:
                self.get_logger().warning(text)
        self._said = news


def main() -> None:
    run_node(CameraNode)


if __name__ == "__main__":
    main()
