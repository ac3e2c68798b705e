// What the browser keeps over a reload. Each thing is stored with its format's version.

const FORMAT = 1;

export function load(name) {
  try {
    const stored = JSON.parse(localStorage.getItem(`cbsim.${name}`));
    return stored?.format === FORMAT ? stored : null;
  } catch {
    return null;
  }
}

/** Return whether it was kept. Storage may be full or turned off. */
export function save(name, value) {
  try {
    localStorage.removeItem(`cbsim.${name}`); // or a reload after a failure would bring back an older one
    if (value) localStorage.setItem(`cbsim.${name}`, JSON.stringify({ ...value, format: FORMAT }));
    return true;
  } catch {
    return false;
  }
}

export const preferences = load("preferences") ?? {};

export function prefer(changes) {
  save("preferences", Object.assign(preferences, changes));
}
