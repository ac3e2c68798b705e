// What the browser keeps in localStorage: the match, the quiz, Review's file and the user's preferences.
//
// Each key ends in the version of its format, as in "cbsim.match.1", so that no release overwrites another's.

/**
 * One stored value, which all tabs share. A tab may replace only the value that it last saw, so a tab that has
 * fallen behind cannot overwrite newer work.
 */
export class Stored {
  value = null;
  isStored = true; // false if storage is full or turned off, and then the value lasts only until a reload
  #keys;
  #lastSeen = null;

  /** Until a value has been stored in this `format`, one in an earlier format is read in its place. */
  constructor(name, format = 1) {
    this.#keys = Array.from({ length: format }, (_, older) => `cbsim.${name}.${format - older}`);
    this.refresh();
  }

  /** Load what another tab has stored since this one last looked, and return whether there was anything. */
  refresh() {
    try {
      const text = this.#keys.map((key) => localStorage.getItem(key)).find(Boolean);
      if (!text || text === this.#lastSeen) return false;
      this.#lastSeen = text;
      this.value = JSON.parse(text, withTodaysPlayers);
      this.isStored = true;
      return true;
    } catch {
      return false;
    }
  }

  /** Store a value and return true. If another tab has stored one first, load that instead and return false. */
  replace(value) {
    if (this.refresh()) return false;
    this.value = value;
    try {
      const text = JSON.stringify(value);
      localStorage.setItem(this.#keys[0], text);
      this.#lastSeen = text;
      this.isStored = true;
    } catch {
      this.isStored = false;
    }
    return true;
  }

  /** Store what the function `change` makes of the newest value. */
  update(change) {
    this.refresh();
    this.replace(change(this.value));
  }
}

/** Return a setting's value. Old storage and bookmarks may name the player strong-1, which strong replaces. */
export function withTodaysPlayers(key, value) {
  const namesPlayers = ["me", "opponents"].includes(key) && typeof value === "string";
  return namesPlayers ? value.replace(/\bstrong-1\b/gi, "strong") : value;
}

const preferences = new Stored("preferences");

export function preference(name) {
  return preferences.value?.[name];
}

export function setPreferences(changes) {
  preferences.update((old) => ({ ...old, ...changes }));
}
