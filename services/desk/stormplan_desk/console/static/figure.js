// A figure's data is in the page, just before the element that a library draws it in.
export function drawEach(kind, draw) {
  const drawn = new WeakMap();
  function all() {
    for (const source of document.querySelectorAll(`[data-draws=${kind}]`)) {
      const element = source.nextElementSibling, now = source.innerHTML, last = drawn.get(element);
      if (last?.now === now) continue;
      const data = source.content ?? JSON.parse(source.textContent);
      drawn.set(element, { now, made: draw(element, data, last?.made) });
      element.dataset.drawn = "";
    }
  }
  all();
  document.addEventListener("redrawn", all);
}

export const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();
export const font = getComputedStyle(document.body).fontFamily;
export const narrow = matchMedia("(max-width: 860px)");
// These libraries take a string as HTML, and an element as it is.
export const text = (words, className = "") =>
  Object.assign(document.createElement("span"), { textContent: words, className });
