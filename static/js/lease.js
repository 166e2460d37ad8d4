// Keeps the case for this reviewer while its page is open. The desk takes it back when their last page has gone.

import { randomName } from "./names.js";

// A lease lasts five minutes, and a background tab's timers still fire once a minute.
const RENEW_MS = 60_000;

const form = document.getElementById("decision");
const warning = document.getElementById("lease-warning");
let isWanted = "wanted" in form.dataset;
// Each showing has a name of its own, so that a late farewell from the one before cannot end it.
let showing = randomName();

function fields(...extra) {
  const names = ["csrfmiddlewaretoken", "revision", "last_review"];
  return new URLSearchParams([...names.map((name) => [name, form[name].value]), ["page", showing], ...extra]);
}

function warn(text) {
  warning.hidden = !text;
  warning.querySelector("span").textContent = text;
}

async function renew() {
  if (!isWanted || !showing || form.ariaBusy) return;
  try {
    const response = await fetch(form.dataset.lease, { method: "POST", body: fields() });
    warn((await response.json()).warning);
  } catch {
    warn("The desk cannot be reached, or you were signed out, so this case may go to someone else.");
  }
}

// Reading a case that the queue did not serve takes nothing. The first choice or keystroke does.
function want() {
  if (isWanted) return;
  isWanted = true;
  renew();
}

function keepLease() {
  renew();
  setInterval(renew, RENEW_MS);
  document.addEventListener("visibilitychange", () => document.hidden || renew());
  addEventListener("online", renew);
  // Browsers do not freeze a background tab that holds a lock.
  navigator.locks?.request("verdicts.lease", { mode: "shared" }, () => new Promise(() => {}));
  for (const type of ["input", "draft-restored"]) form.addEventListener(type, want);

  addEventListener("pagehide", () => {
    if (isWanted) navigator.sendBeacon(form.dataset.lease, fields(["page", form.dataset.page], ["release", ""]));
    showing = null;
  });
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted) return;
    showing = randomName();
    renew();
  });
}

// A page that the browser draws ahead of time may never be seen.
if (form.dataset.lease && document.prerendering) document.addEventListener("prerenderingchange", keepLease);
else if (form.dataset.lease) keepLease();
