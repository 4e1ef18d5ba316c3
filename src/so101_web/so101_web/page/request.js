// The words of a pick. A click on a thing fills them in, and only the button moves the arm.

import { byId } from "./dom.js";

const place = ([x, y]) => `at ${x.toFixed(3)} ${y.toFixed(3)}`;

export function words() {
  return { what: byId("what").value, where: byId("where").value };
}

/** The first click names what to pick, the second where to put it, and a third starts again. */
export function choose(point, thing) {
  const [what, where] = [byId("what"), byId("where")];
  const name = thing ? `thing ${place(point)}` : place(point);
  if (what.value && !where.value) {
    where.value = name;
  } else if (thing) {
    [what.value, where.value] = [name, ""];
  }
}
