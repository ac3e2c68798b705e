// Asking the server. An answer comes in parts, called events: a line of JSON for each, and last
// `{ done: true }`.
//
// The server keeps no state, so a question that is cut off is simply asked again.

import { redraw } from "./dom.js";

const RETRY_MS = 1500;
const SILENCE_MS = 8000; // after this the server counts as lost, since it sends a heartbeat every two seconds
const SLOWEST_UPLOAD = 15; // in bytes a millisecond: a large request is allowed this much longer
const FORBIDDEN = 403;
const BUSY = 429;

const askers = [];

/** What the banner should say, if anything: `lost`, `compiling`, or why the server `refused` us. */
export function connection() {
  const first = (field) => askers.find((asker) => asker[field])?.[field];
  return { lost: first("lost"), refused: first("refused"), compiling: first("compiling") };
}

export function isBusy() {
  return askers.some((asker) => asker.busy);
}

export function cancelAll() {
  for (const asker of askers) if (!asker.outlivesScreens) asker.cancel();
}

/**
 * Asks one question at a time: a new one cancels the old. A screen has one for each thing that it may be
 * waiting for, and reads its `busy`, `error` and `field` as it draws. Leaving the screen cancels the
 * question, unless the asker `outlivesScreens`.
 */
export class Asker {
  #question = null;

  constructor({ outlivesScreens = false } = {}) {
    this.outlivesScreens = outlivesScreens;
    this.cancel();
    askers.push(this);
  }

  cancel() {
    this.#question?.abort();
    Object.assign(this, {
      busy: false,
      compiling: false,
      lost: false,
      refused: null,
      error: null,
      field: null,
    });
  }

  /**
   * Call `onEvent` with each part of the answer as it comes. A refusal sets `error`, and `field` if it names
   * one.
   */
  async ask(route, body, onEvent) {
    const wasLost = this.lost;
    this.cancel();
    this.#question = new AbortController();
    const { signal } = this.#question;
    Object.assign(this, { busy: true, lost: wasLost });
    redraw();
    while (!signal.aborted && !(await this.#tryOnce(route, body, onEvent, signal))) {
      redraw();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    if (!signal.aborted) Object.assign(this, { busy: false, compiling: false });
    redraw();
  }

  /** Return whether the server answered to the end. */
  async #tryOnce(route, body, onEvent, signal) {
    for await (const event of eventsOf(route, body, signal)) {
      if (signal.aborted) break;
      this.lost = Boolean(event.lost);
      this.refused = event.status === FORBIDDEN ? event.error : null;
      if (this.lost || this.refused || event.status === BUSY) break;
      if (event.done) return true;
      if (event.error) Object.assign(this, { error: event.error, field: event.field ?? null });
      if (Object.keys(event).length) this.compiling = Boolean(event.compiling);
      onEvent(event);
      redraw();
      if (event.status) return true;
    }
    return false;
  }
}

/**
 * Yield the events of one request, and then `{ lost: true }`. A caller stops before that if it sees `done`.
 */
async function* eventsOf(route, body, signal) {
  const connection = new AbortController();
  const hangUp = () => connection.abort();
  signal.addEventListener("abort", hangUp);
  let timer;
  const restartTimer = (more = 0) => {
    clearTimeout(timer);
    timer = setTimeout(hangUp, SILENCE_MS + more);
  };
  try {
    const text = JSON.stringify(body);
    restartTimer(text.length / SLOWEST_UPLOAD);
    const response = await fetch(`/page/${route}`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: text,
      signal: connection.signal,
    });
    if (!response.ok) return yield { ...(await response.json()), status: response.status };
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      restartTimer();
      const lines = (rest + chunk.value).split("\n");
      rest = lines.pop();
      for (const line of lines) yield JSON.parse(line);
    }
  } catch {
    // A failed connection, a timeout and a broken line of JSON all mean that the server was lost.
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", hangUp);
  }
  yield { lost: true };
}
