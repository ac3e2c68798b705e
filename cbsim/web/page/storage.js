// What the browser keeps over a reload. The format's version is in each key, so no version overwrites another's.

const FORMAT = 1;

function keyOf(name) {
  return `cbsim.${name}.${FORMAT}`;
}

export function load(name) {
  try {
    return JSON.parse(localStorage.getItem(keyOf(name)));
  } catch {
    return null;
  }
}

/** Return whether it was kept. Storage may be full or turned off. */
export function save(name, value) {
  try {
    localStorage.removeItem(keyOf(name)); // or a reload after a failure would bring back an older one
    localStorage.setItem(keyOf(name), JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export const preferences = load("preferences") ?? {};

export function prefer(changes) {
  save("preferences", Object.assign(preferences, changes));
}
