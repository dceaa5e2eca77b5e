// Build elements. Strings become text nodes, so nothing that a user has named is read as markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** A function among the attributes listens to the event of that name. Empty children are left out. */
export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const icon = (name) => html("ha-icon", { icon: `mdi:${name}`, "aria-hidden": "true" });

export const fire = (element, type, detail) =>
  element.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));

/** The `id` keeps the focus on it through a redraw. One that shows only an icon needs a `label`. */
export const button = (id, style, click, content, label) =>
  html("button", { id, class: `pill ${style}`, click, title: label, "aria-label": label }, content);
