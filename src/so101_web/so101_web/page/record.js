import { byId, note, onSubmit } from "./dom.js";
import { lackOfCameras } from "./words.js";

export class Recording {
  constructor(send, episodes) {
    onSubmit(byId("record-form"), (values) => {
      episodes.prefer(`datasets/${values.name.trim()}`);
      send({ do: "record", ...values });
    });
  }

  /** Nobody moves a twin's plate unless the owner drags it, so there it is not asked for at first. */
  prepare({ arm, twin }) {
    byId("record-form").elements.move_plate.defaultChecked = !twin;
    if (arm) note(byId("record-lacks"), (byId("panel-record").dataset.lacks = lackOfCameras(arm, "Recording by itself")));
  }
}
