// Where the page starts. This draws what is around every screen: the tabs, the theme button and the banner.
//
//   analyse/, play/, review/, practise/   one screen each, starting from its screen.js
//   common/                               what several screens draw: cards, the table, forms and documents
//   browser/                              the address, storage, server requests, and drawing with Preact
//   styles/                               page.css, table.css for cards and the table, results.css, dark.css
//
// A screen.js exports `title`, `enter()`, which is called when the user arrives, and `view()`, which
// describes the screen from the module's variables. It may also export `leave()`, `onKey(event)` and
// `lastAddress()`. A screen changes its variables and then calls `redraw()`. The page knows no rules: the
// server says what is on offer.

import * as analyse from "./analyse/screen.js";
import { link, onNavigation, path, setQuery } from "./browser/address.js";
import { announce, h, mount, redraw } from "./browser/dom.js";
import { Asker, cancelAll, connection, isBusy } from "./browser/server.js";
import { preference, setPreferences } from "./browser/storage.js";
import { watchTaps } from "./browser/taps.js";
import { capitalised } from "./common/controls.js";
import { offered } from "./common/settings.js";
import * as play from "./play/screen.js";
import * as practise from "./practise/screen.js";
import * as review from "./review/screen.js";

const SCREENS = { "/": analyse, "/play": play, "/review": review, "/practise": practise };
// For each theme, the media query under which dark.css applies.
const DARK_MEDIA = { dark: "all", light: "not all", system: "(prefers-color-scheme: dark)" };

let screen = null;

/** Show the screen that the address names. Nothing can be shown until the server has listed the games. */
function route() {
  if (!offered.games.length) return;
  cancelAll();
  announce("");
  screen?.leave?.();
  screen = SCREENS[path()];
  document.title = `${screen.title} · cbsim`;
  screen.enter();
  redraw();
}

function themeButton() {
  const system = matchMedia(DARK_MEDIA.system).matches ? "dark" : "light";
  const other = (preference("theme") ?? system) === "dark" ? "light" : "dark";
  const onclick = () => {
    setPreferences({ theme: other === system ? undefined : other });
    redraw();
  };
  const label = `Switch to the ${other} theme`;
  return h("button.theme", { onclick, "aria-label": label, title: label });
}

function banner() {
  const { lost, refused, compiling } = connection();
  const trouble = lost
    ? "Cannot reach cbsim. Is “cbsim web” still running? Nothing is lost, and this page keeps trying."
    : refused && capitalised(refused);
  return [
    trouble && h("p.banner.trouble", { role: "alert" }, trouble),
    h(
      "div",
      { role: "status" },
      !trouble &&
        compiling &&
        h("p.banner", "Compiling for this computer. It takes some seconds, and is kept for next time."),
    ),
  ];
}

function page() {
  document.getElementById("dark").media = DARK_MEDIA[preference("theme")] ?? DARK_MEDIA.system;
  const tab = ([to, each]) =>
    link(
      "a",
      { href: each.lastAddress?.() ?? to, "aria-current": each === screen ? "page" : null },
      each.title,
    );
  return [
    h(
      "header",
      h("span.brand", "cbsim"),
      h("nav", { "aria-label": "Screens" }, Object.entries(SCREENS).map(tab)),
      themeButton(),
    ),
    banner(),
    h(
      "main",
      { key: screen?.title, "data-busy": isBusy() },
      screen && [h("h1.unseen", screen.title), screen.view()],
    ),
  ];
}

// The server has put the secret token in a cookie. Take it out of the address, so that no shared link has it.
const keys = new URLSearchParams(location.search);
if (keys.has("token")) setQuery({ ...Object.fromEntries(keys), token: "" }, { replace: true });

onNavigation(route);
watchTaps();
addEventListener("keydown", (event) => {
  const isPlain = !(event.altKey || event.ctrlKey || event.metaKey);
  if (isPlain && !event.target.closest("input, select, textarea, .scrolls")) screen?.onKey?.(event);
});
mount(page);
new Asker({ outlivesScreens: true }).ask("games", {}, (event) => {
  if (!event.games || screen) return;
  Object.assign(offered, event);
  route();
});
