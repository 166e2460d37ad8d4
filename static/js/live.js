// While cases are pending, htmx swaps parts of the page. This keeps that out of the reader's way.

const isPoll = (event) => event.detail.requestConfig?.elt.id === "poller";
// A form that is drawn anew between two clicks would count as another, and a poll could use up its message.
const isSending = () => document.querySelector("form[aria-busy]") !== null;
const links = (region) => [...region.querySelectorAll("a[href]")];

document.addEventListener("htmx:beforeRequest", (event) => {
  if (isPoll(event) && (document.hidden || isSending() || !getSelection().isCollapsed)) event.preventDefault();
});
document.addEventListener("htmx:beforeSwap", (event) => {
  if (isPoll(event) && isSending()) event.detail.shouldSwap = false;
});

// A swap replaces the focused control, so the focus goes to its successor.
document.addEventListener("htmx:oobBeforeSwap", ({ detail: { target: region } }) => {
  const focused = document.activeElement;
  if (!region.contains(focused)) return;
  const controls = (within) => [...within.querySelectorAll(focused.localName)];
  const place = controls(region).indexOf(focused);
  queueMicrotask(() => {
    const fresh = document.getElementById(region.id);
    const twin = document.getElementById(focused.id) ?? links(fresh).find((link) => link.href === focused.href);
    const successor = twin ?? controls(fresh)[place];
    successor?.focus({ preventScroll: true });
  });
});

// What was chosen or typed in a swapped region is carried over to the fields that replace it.
document.addEventListener("htmx:oobBeforeSwap", ({ detail: { target: region } }) => {
  const checked = [...region.querySelectorAll("input:checked")];
  const typed = [...region.querySelectorAll("textarea[id], input[type=text][id]")];
  queueMicrotask(() => {
    for (const fresh of document.getElementById(region.id).querySelectorAll("input, textarea")) {
      if (checked.some(({ name, value }) => name === fresh.name && value === fresh.value)) fresh.checked = true;
      const old = typed.find(({ id }) => id === fresh.id);
      if (old?.value) fresh.value = old.value;
    }
  });
});
