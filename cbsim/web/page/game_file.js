// The file of deals that is open, which Review and Practise share. Its content is kept in base 64.

import { go } from "./address.js";
import { load, save } from "./storage.js";

export let file = load("file");
export let isKept = true;

export function setFile(changes) {
  file = { game: "", rules: "", opponents: "", player: "", ...changes };
  isKept = save("file", file);
}

export function contentOf(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(new Blob([blob]));
  });
}

/** Open Review on deals that were played on this page. */
export async function reviewRecords(name, records, opponents = "") {
  setFile({ name, content: await contentOf(records), opponents });
  go("/review");
}
