"""An object type of your own: a red block without tags, which the fixed camera finds by colour."""

import cv2

from so101_core.frames import Array, transform
from so101_core.objects import ObjectModel
from so101_pick_place.objects.base import ObjectType, TableView

FEWEST_PIXELS = 100  # a block covers several times as many; noise covers fewer


class RedBlock(ObjectType):
    name = "red block"
    model = ObjectModel(name, size=(0.03, 0.03, 0.03))

    def detect(self, view: TableView) -> list[Array]:
        red, green, blue = view.frame.rgb.astype(int).transpose(2, 0, 1)
        is_red = (red > 40) & (red > 3 * green) & (red > 3 * blue)
        _, _, stats, centres = cv2.connectedComponentsWithStats(is_red.astype("uint8"))
        middle = self.config.table.height + self.model.height / 2
        return [
            transform(view.point_at(centre, middle))
            for centre, area in zip(centres[1:], stats[1:, cv2.CC_STAT_AREA], strict=True)
            if area >= FEWEST_PIXELS
        ]
