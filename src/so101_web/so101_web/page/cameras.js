import { byId, make, write } from "./dom.js";
import { origin } from "./space.js";

export class Cameras {
  things = [];

  constructor(names, tagReaders, fixed, choose) {
    this.views = names.map((name) => {
      const [canvas, caption] = [make("canvas"), make("figcaption")];
      if (name === fixed) canvas.onclick = (event) => this.click(event, choose);
      return { name, canvas, caption, readsTags: tagReaders.includes(name), figure: make("figure", { id: `${name}-camera` }, canvas, caption) };
    });
    byId("cameras").replaceChildren(...this.views.map((view) => view.figure));
  }

  /** Of boxes that overlap, as a bowl's and that of a thing in it, the smallest is meant. */
  click({ target, offsetX, offsetY }, choose) {
    const [x, y] = [offsetX / target.clientWidth, offsetY / target.clientHeight];
    const area = ({ box }) => (box[2] - box[0]) * (box[3] - box[1]);
    const under = this.things.filter(({ box }) => box[0] <= x && x <= box[2] && box[1] <= y && y <= box[3]);
    const [thing] = under.sort((a, b) => area(a) - area(b));
    if (thing) choose(origin(thing.pose), thing);
  }

  async draw(camera, jpeg) {
    const { canvas } = this.views[camera];
    const picture = await createImageBitmap(jpeg);
    Object.assign(canvas, { width: picture.width, height: picture.height });
    canvas.getContext("2d").drawImage(picture, 0, 0);
    picture.close();
  }

  show({ tags, things }) {
    this.things = things;
    for (const { name, caption, readsTags, figure } of this.views) {
      const ids = tags[name];
      figure.classList.toggle("stale", !ids);
      const found = ids?.length ? `tags ${ids.join(", ")}` : "no tags";
      write(caption, !ids ? `${name}: no picture` : readsTags ? `${name}: ${found}` : name);
    }
  }
}
