"""Some webcams deliver their pictures flipped left to right, and no tag decodes in those."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from so101_core.ports import Camera, Finding, Frame, Lens, next_examined


def flipped_lens(lens: Lens) -> Lens:
    """That of the same camera's pictures, flipped left to right."""
    matrix, rectified, distortion = (
        lens.matrix.copy(),
        lens.rectified.copy(),
        lens.distortion.copy(),
    )
    for each in (matrix, rectified):
        each[0, 2] = lens.width - 1 - each[0, 2]
    distortion[3] *= -1  # p2
    return replace(lens, matrix=matrix, distortion=distortion, rectified=rectified)


def flipped(frame: Frame) -> Frame:
    return Frame(frame.stamp, np.ascontiguousarray(frame.rgb[:, ::-1]), flipped_lens(frame.lens))


@dataclass
class Unmirrored:
    """The Camera port, on a camera that may be mirrored."""

    camera: Camera
    mirrored: bool

    def next_frame(self, after: float) -> Frame:
        frame = self.camera.next_frame(after)
        return flipped(frame) if self.mirrored else frame

    def next_examined(
        self, after: float, examine: Callable[[Frame], Finding]
    ) -> tuple[Frame, Finding]:
        if not self.mirrored:
            return next_examined(self.camera, after, examine)
        frame = self.next_frame(after)
        return frame, examine(frame)
