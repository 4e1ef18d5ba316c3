import { byId, make, write } from "./dom.js";

export class Cameras {
  constructor(names, tagReaders) {
    this.views = names.map((name) => {
      const [canvas, caption] = [make("canvas"), make("figcaption")];
      return { name, canvas, caption, readsTags: tagReaders.includes(name), figure: make("figure", { id: `${name}-camera` }, canvas, caption) };
    });
    byId("cameras").replaceChildren(...this.views.map((view) => view.figure));
  }

  async draw(camera, jpeg) {
    const { canvas } = this.views[camera];
    const picture = await createImageBitmap(jpeg);
    Object.assign(canvas, { width: picture.width, height: picture.height });
    canvas.getContext("2d").drawImage(picture, 0, 0);
    picture.close();
  }

  show({ tags }) {
    for (const { name, caption, readsTags, figure } of this.views) {
      const ids = tags[name];
      figure.classList.toggle("stale", !ids);
      const found = ids?.length ? `tags ${ids.join(", ")}` : "no tags";
      write(caption, !ids ? `${name}: no picture` : readsTags ? `${name}: ${found}` : name);
    }
  }
}
