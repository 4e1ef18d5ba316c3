export const byId = (id) => document.getElementById(id);

/** Strings among the children become text, never markup. */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Leaves unchanged text alone, so that it can be selected, and is read aloud only once. */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Shows the text, or hides the element if there is none. */
export function note(element, text) {
  element.hidden = !text;
  write(element, text || "");
}

const filledWith = new WeakMap();

/** Rebuilds the children only when `content` has changed, lest a click land on one that has gone. */
export function fill(element, content, build) {
  const key = JSON.stringify(content);
  if (filledWith.get(element) === key) return false;
  filledWith.set(element, key);
  element.replaceChildren(...build(content));
  return true;
}

/** `pairs` are values with their labels. The choice stays, if it is still among them. */
export function offer(select, pairs, chosen = select.value) {
  fill(select, pairs, () => pairs.map(([value, label]) => new Option(label, value)));
  if (pairs.some(([value]) => value === chosen)) select.value = chosen;
}

export function swatch(colour) {
  const element = make("i");
  element.style.background = colour;
  return element;
}

/** A form's fields by name, with numbers as numbers and ticks as booleans. */
export function valuesOf(form) {
  const value = (input) => ({ number: input.valueAsNumber, checkbox: input.checked })[input.type] ?? input.value;
  return Object.fromEntries([...form.querySelectorAll("input[name]")].map((input) => [input.name, value(input)]));
}

export function onSubmit(form, act) {
  form.onsubmit = (event) => {
    event.preventDefault();
    act(valuesOf(form));
  };
}

export async function paint(canvas, jpeg) {
  const picture = await createImageBitmap(jpeg);
  Object.assign(canvas, { width: picture.width, height: picture.height });
  canvas.getContext("2d").drawImage(picture, 0, 0);
  picture.close();
}
