// A move changes what is under the finger, so the second tap of a double tap would make another move.

const DOUBLE_TAP_MS = 300;
const REACH = 24; // in pixels

let last = null;

export function ignoreDoubleTap(event) {
  const button = event.target.closest("button");
  if (!button || event.detail === 0) return; // a key makes a click with no count
  const isDouble =
    last &&
    event.timeStamp - last.event.timeStamp < DOUBLE_TAP_MS &&
    Math.hypot(event.screenX - last.event.screenX, event.screenY - last.event.screenY) < REACH;
  const isMeantTwice = last?.button.isConnected && last.button.matches("[aria-pressed], [data-repeats]");
  if (!isDouble || isMeantTwice) last = { event, button };
  else {
    event.preventDefault();
    event.stopPropagation();
  }
}
