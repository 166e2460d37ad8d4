// A part of the page that could not be refreshed says so, until a refresh succeeds.

const RETRY_MS = 5000;
const SIGNED_OUT = "You are signed out. Reload the page to sign in.";
const UNREACHABLE = "The desk cannot be reached. This page keeps trying.";

const template = document.getElementById("stale-notice");
const failures = new Map();

const isSignIn = (xhr) => xhr.responseURL && new URL(xhr.responseURL).pathname === template.dataset.signIn;
const isAway = ({ status }) => [0, 502, 503, 504].includes(status);

function causeOf(xhr) {
  if (isAway(xhr)) return UNREACHABLE;
  if (isSignIn(xhr)) return SIGNED_OUT;
  return xhr.status >= 400 ? `The desk answered with error ${xhr.status}. Reload the page.` : "";
}

function mend(source) {
  clearTimeout(failures.get(source)?.timer);
  failures.get(source)?.notice.remove();
  failures.delete(source);
  source.classList.remove("is-stale");
}

function fail(source, cause, retry) {
  const earlier = failures.get(source);
  const notice = earlier?.notice ?? template.content.firstElementChild.cloneNode(true);
  const words = notice.querySelector("[data-cause]");
  // Written again, it would be read out again.
  if (words.textContent !== cause) words.textContent = cause;
  // The poller is hidden, and speaks for the whole page.
  if (!earlier) (source.hidden ? document.getElementById("main") : source).prepend(notice);
  source.classList.add("is-stale");
  clearTimeout(earlier?.timer);
  failures.set(source, { notice, retry, timer: retry && setTimeout(retry, RETRY_MS) });
}

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (isSignIn(detail.xhr)) detail.shouldSwap = false;
  else if (!causeOf(detail.xhr)) mend(detail.requestConfig.elt);
});

document.addEventListener("htmx:afterRequest", ({ detail: { xhr, requestConfig } }) => {
  const { elt: source, verb, path } = requestConfig;
  const cause = causeOf(xhr);
  if (!cause || !source.isConnected) return;
  const retry = () => htmx.ajax(verb, path, { source }).catch(() => {});
  fail(source, cause, isAway(xhr) && source.id !== "poller" ? retry : null);
});

addEventListener("online", () => failures.forEach(({ retry }) => retry?.()));
