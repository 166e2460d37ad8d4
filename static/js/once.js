// The desk acts once on a form that is sent twice. This covers what it cannot tell from a new wish: a second
// button pressed while the first is at work, and a double click whose second half lands on the next page.

// Not every browser says that loading was stopped.
const PATIENCE_MS = 10_000;

let timer;
let hasBeenClicked = false;

function release() {
  clearTimeout(timer);
  for (const form of document.querySelectorAll("form[aria-busy]")) form.ariaBusy = null;
}

function drop(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

addEventListener("submit", (event) => event.target.ariaBusy && drop(event), { capture: true });
// On the window, so that the page's own checks have had their say.
addEventListener("submit", ({ target: form, defaultPrevented }) => {
  if (defaultPrevented || form.getAttribute("method") !== "post") return;
  release();
  form.ariaBusy = "true";
  timer = setTimeout(release, PATIENCE_MS);
});
globalThis.navigation?.addEventListener("navigateerror", release);
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  release();
  hasBeenClicked = false;
});

// The browser goes on counting the clicks of a run across pages.
addEventListener(
  "click",
  (event) => {
    if (event.detail === 1) hasBeenClicked = true;
    else if (event.detail > 1 && !hasBeenClicked && event.target.closest("button")) drop(event);
  },
  { capture: true },
);
