// Keeps the case for this reviewer while its page is open, and gives it back when they leave.

// A lease lasts five minutes, and a background tab's timers still fire once a minute.
const RENEW_MS = 60_000;

const form = document.getElementById("decision");
const warning = document.getElementById("lease-warning");
let isWanted = "held" in form.dataset;
let staysOnCase = false;

function fields(extra = {}) {
  const names = ["csrfmiddlewaretoken", "revision", "last_review"];
  return new URLSearchParams({ ...Object.fromEntries(names.map((name) => [name, form[name].value])), ...extra });
}

function warn(text) {
  warning.hidden = !text;
  warning.querySelector("span").textContent = text;
}

async function renew() {
  if (!isWanted || form.ariaBusy) return;
  try {
    const response = await fetch(form.dataset.lease, { method: "POST", body: fields() });
    warn((await response.json()).warning);
  } catch {
    warn("The desk cannot be reached, or you were signed out, so this case may go to someone else.");
  }
}

function keepLease() {
  setInterval(renew, RENEW_MS);
  document.addEventListener("visibilitychange", () => document.hidden || renew());
  // Browsers do not freeze a background tab that holds a lock.
  navigator.locks?.request("verdicts.lease", { mode: "shared" }, () => new Promise(() => {}));

  // Reading a case takes nothing. The first choice or keystroke does.
  form.addEventListener("input", () => {
    if (isWanted) return;
    isWanted = true;
    renew();
  });

  const isThisCase = (address) => new URL(address, location).pathname.startsWith(form.dataset.case);
  document.addEventListener("click", ({ target }) => {
    const link = target.closest("a[href]");
    if (link) staysOnCase = !link.getAttribute("href").startsWith("#") && isThisCase(link.href);
  });
  document.addEventListener("submit", ({ target, submitter, defaultPrevented }) => {
    const address = submitter?.getAttribute("formaction") ?? target.getAttribute("action") ?? "";
    if (!defaultPrevented) staysOnCase = isThisCase(address);
  });
  addEventListener("pagehide", () => {
    if (isWanted && !staysOnCase) navigator.sendBeacon(form.dataset.lease, fields({ release: "" }));
  });
  // A reload looks like leaving, so the lease is taken again once the release has arrived.
  if (performance.getEntriesByType("navigation")[0]?.type !== "navigate") setTimeout(renew, 500);
}

if (form.dataset.lease) keepLease();
