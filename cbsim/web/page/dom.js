// Screens describe themselves with `h`, and `redraw` changes only what differs. So the focus, a half-made
// tap and an open panel all outlast an answer that sharpens. Text only ever becomes text nodes.

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = /^(on.*|value)$/;
const described = new WeakMap();

let view = () => [];
let isDue = false;
let isFocusAdrift = false;

/** Describe an element, as in h("p.note", { title: "A note" }, "text"). The attributes may be left out. */
export function h(selector, ...children) {
  const hasAttributes = children[0]?.constructor === Object && !("selector" in children[0]);
  const { key = "", ...attributes } = hasAttributes ? children.shift() : {};
  return { selector, identity: `${selector} ${key}`, attributes, children };
}

export function mount(describe) {
  view = describe;
  redraw();
}

export function redraw() {
  if (!isDue) queueMicrotask(draw);
  isDue = true;
}

/** Have a screen reader say this. */
export function announce(text) {
  document.getElementById("spoken").textContent = text;
}

function draw() {
  isDue = false;
  const focused = document.activeElement;
  updateChildren(document.getElementById("page"), view());
  keepFocus(focused);
}

/** If a control has gone from under the keyboard, go to the next that is marked `data-next`, once there is one. */
function keepFocus(before) {
  if (before !== document.body) isFocusAdrift = !before.isConnected || before.disabled === true;
  const next = isFocusAdrift ? document.querySelector("[data-next]:not(:disabled)") : before;
  if (next && next !== document.activeElement) next.focus({ preventScroll: true });
}

function updateChildren(parent, children) {
  const spare = [...parent.childNodes];
  const nodes = [children]
    .flat(Infinity)
    .filter((child) => child || child === 0)
    .map((child) => {
      const isText = typeof child !== "object";
      const place = spare.findIndex((node) =>
        isText ? node instanceof Text : described.get(node)?.identity === child.identity,
      );
      const node = place >= 0 ? spare.splice(place, 1)[0] : isText ? new Text() : create(child, parent);
      if (!isText) update(node, child);
      else if (node.data !== String(child)) node.data = child;
      return node;
    });
  for (const node of spare) node.remove();
  for (const [place, node] of nodes.entries()) {
    if (parent.childNodes[place] !== node) parent.insertBefore(node, parent.childNodes[place] ?? null);
  }
}

function create({ selector }, parent) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElementNS(tag === "svg" ? SVG : parent.namespaceURI, tag);
  element.classList.add(...classes);
  return element;
}

function update(element, description) {
  const before = described.get(element)?.attributes ?? {};
  described.set(element, description);
  updateChildren(element, description.children); // first, so that a list has the option to select
  for (const name of Object.keys({ ...before, ...description.attributes })) {
    const value = description.attributes[name];
    if (value === before[name]) continue;
    if (name === "style") element.style.cssText = value ?? "";
    else if (PROPERTIES.test(name)) element[name] = value ?? "";
    else if (value === undefined || value === null || (value === false && !name.startsWith("aria-"))) {
      element.removeAttribute(name);
    } else element.setAttribute(name, value);
  }
}
