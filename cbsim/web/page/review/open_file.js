// The file of deals that is open in Review. Practise reads it too, and the other screens can hand deals over.
//
// A file is its `name`, its `content` in base 64, and how to judge it: `game`, `rules`, `opponents` and
// `player`. It is sent whole with each request, as the `Body` of cbsim/web/screens/review.py.

import { go } from "../browser/address.js";
import { Stored } from "../browser/storage.js";

export const TYPED = "typed.txt"; // the name given to deals that were typed on the page
const MADE_HERE = /^(typed\.txt|analysed\.jsonl|cbsim-\d+\.jsonl)$/;

export const openFile = new Stored("file");

let handedOver = null; // from another screen, for Review to open

export function newFile(keys) {
  return { game: "", rules: "", opponents: "", player: "", ...keys };
}

export function isSameDeals(one, other) {
  return one.name === other.name && one.content === other.content;
}

/**
 * Return whether opening this file would drop deals that were made on this page, and so may exist nowhere
 * else.
 */
export function wouldLoseDeals(file) {
  const old = openFile.value;
  // A match that has gone on since it was last reviewed begins with the same deals, so nothing is lost.
  return Boolean(old) && MADE_HERE.test(old.name) && !atob(file.content).startsWith(atob(old.content));
}

/** Return a promise of a blob or a string in base 64. */
export function contentOf(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(new Blob([blob]));
  });
}

export function bytesOf(file) {
  return Uint8Array.from(atob(file.content), (byte) => byte.charCodeAt(0));
}

/** Go to Review with deals that were played on this page, to open them at this `deal`. */
export async function reviewRecords(name, records, opponents = "", deal = 1) {
  handedOver = { file: newFile({ name, content: await contentOf(records), opponents }), place: { deal } };
  go("/review");
}

/** Return what another screen has sent to Review, if anything, and only once. */
export function takeHandedOver() {
  const taken = handedOver;
  handedOver = null;
  return taken;
}
