// While cases are pending, htmx swaps parts of the page. This keeps that out of the reader's way.

const isPoll = (event) => event.detail.requestConfig?.elt.id === "poller";
const links = (region) => [...region.querySelectorAll("a[href]")];

document.addEventListener("htmx:beforeRequest", (event) => {
  if (isPoll(event) && (document.hidden || !getSelection().isCollapsed)) event.preventDefault();
});

// A swap replaces the focused control, so the focus goes to its successor.
document.addEventListener("htmx:oobBeforeSwap", ({ detail: { target: region } }) => {
  const focused = document.activeElement;
  if (!region.contains(focused)) return;
  const controls = (within) => [...within.querySelectorAll(focused.localName)];
  const place = controls(region).indexOf(focused);
  queueMicrotask(() => {
    const fresh = document.getElementById(region.id);
    const successor = links(fresh).find((link) => link.href === focused.href) ?? controls(fresh)[place];
    successor?.focus({ preventScroll: true });
  });
});
