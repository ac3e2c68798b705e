// Making sure that a tap does what the user meant, on a page that changes under their finger.
//
// Two things can go wrong. A move changes the buttons, so the second tap of a double tap would make another
// move. And an answer from the server can push a control away between the press of a finger and its release.

const DOUBLE_TAP_MS = 300;
const DOUBLE_TAP_PIXELS = 24; // two taps further apart than this are separate taps

let lastTap = null;
let pressed = null;

export function watchTaps() {
  addEventListener("pointerdown", notePress, { capture: true });
  addEventListener("click", followMovedControl, { capture: true });
  addEventListener("click", ignoreDoubleTap, { capture: true });
}

function isFromKeyboard(click) {
  return click.detail === 0;
}

function notePress(event) {
  const control = event.target.closest("button, a, summary");
  pressed = control && { control, top: control.getBoundingClientRect().top };
}

/** Give a tap to the control that was pressed, if that has since moved from under it. */
function followMovedControl(event) {
  const { control, top } = pressed ?? {};
  pressed = null;
  if (!control?.isConnected || isFromKeyboard(event) || control.contains(event.target)) return;
  if (control.getBoundingClientRect().top === top) return; // the pointer was slid off it on purpose
  event.preventDefault();
  event.stopImmediatePropagation();
  control.click();
}

/** Swallow the second tap of a double tap, unless the button is meant to be tapped repeatedly, as Undo is. */
function ignoreDoubleTap(event) {
  const button = event.target.closest("button");
  if (!button || isFromKeyboard(event)) return;
  const last = lastTap;
  const isDouble =
    last &&
    event.timeStamp - last.event.timeStamp < DOUBLE_TAP_MS &&
    Math.hypot(event.clientX - last.event.clientX, event.clientY - last.event.clientY) < DOUBLE_TAP_PIXELS &&
    isWithin(event, last.box); // or else it is a quick tap on the button beside the last
  const isMeantTwice = last?.button.isConnected && last.button.matches("[aria-pressed], [data-repeats]");
  if (!isDouble || isMeantTwice) lastTap = { event, button, box: button.getBoundingClientRect() };
  else {
    event.preventDefault();
    event.stopPropagation();
  }
}

function isWithin({ clientX, clientY }, box) {
  return box.left <= clientX && clientX <= box.right && box.top <= clientY && clientY <= box.bottom;
}
