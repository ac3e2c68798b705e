// What the browser keeps in localStorage: the match, the quiz, Review's file and the user's preferences.
//
// Each key ends in the version of its format, as in "cbsim.match.1", so that no release overwrites another's.

/**
 * One stored value, which all tabs share. A tab may replace only the value that it last saw, so a tab that
 * has fallen behind cannot overwrite newer work.
 */
export class Stored {
  value = null;
  isStored = true; // false if storage is full or turned off, and then the value lasts only until a reload
  #name;
  #upgrades;
  #lastSeen = null;

  /**
   * Each of the `upgrades` turns a value of one format into the next, starting from format 1. They are used
   * for as long as the browser has a value only in an earlier format, which is left as it is.
   */
  constructor(name, upgrades = []) {
    this.#name = name;
    this.#upgrades = upgrades;
    this.refresh();
  }

  #key(format = this.#upgrades.length + 1) {
    return `cbsim.${this.#name}.${format}`;
  }

  /** Load what another tab has stored since this one last looked, and return whether there was anything. */
  refresh() {
    try {
      let format = this.#upgrades.length + 1;
      while (format > 1 && !localStorage.getItem(this.#key(format))) format--;
      const text = localStorage.getItem(this.#key(format));
      if (!text || text === this.#lastSeen) return false;
      this.#lastSeen = text;
      const stored = JSON.parse(text, withStrong1Replaced);
      this.value = this.#upgrades.slice(format - 1).reduce((value, upgrade) => upgrade(value), stored);
      this.isStored = true;
      return true;
    } catch {
      return false; // storage is turned off, or what it holds cannot be read
    }
  }

  /**
   * Store a value and return true. If another tab has stored one first, load that instead and return false.
   */
  replace(value) {
    if (this.refresh()) return false;
    this.value = value;
    try {
      const text = JSON.stringify(value);
      localStorage.setItem(this.#key(), text);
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

/**
 * Return a setting's value. Old storage and bookmarks may name the player strong-1, which strong replaces.
 */
export function withStrong1Replaced(key, value) {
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
