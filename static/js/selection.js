// Ticking cases: all at once, a run with Shift, and across the list's live refresh.

const boxes = () => [...document.querySelectorAll('input[name="case"]')];
const ticked = () => boxes().filter((box) => box.checked);
let anchor = null;

function show() {
  const count = ticked().length;
  const all = document.getElementById("tick-all");
  if (!all) return;
  all.checked = count === boxes().length;
  all.indeterminate = count > 0 && !all.checked;
  document.getElementById("ticked-count").textContent = `${count} selected`;
}

function tickRun(box) {
  const ends = [anchor, box.value].map((value) => boxes().findIndex((each) => each.value === value));
  if (ends.includes(-1)) return;
  for (const each of boxes().slice(Math.min(...ends), Math.max(...ends) + 1)) each.checked = box.checked;
}

document.addEventListener("click", ({ target, shiftKey }) => {
  if (target.id === "tick-all") {
    for (const box of boxes()) box.checked = target.checked;
  } else if (target.name === "case") {
    if (shiftKey) tickRun(target);
    anchor = target.value;
  } else return;
  document.getElementById("bulk").elements.scope.value = "ticked";
  show();
});

document.addEventListener("htmx:oobBeforeSwap", ({ detail: { target: region } }) => {
  if (region.id !== "results") return;
  const kept = new Map(ticked().map((box) => [box.value, box.closest("tr")]));
  queueMicrotask(() => {
    for (const box of boxes()) box.checked = kept.delete(box.value);
    // New arrivals can push a ticked case off the page. It stays in sight, and ticked.
    document.querySelector(".cases tbody")?.append(...kept.values());
    show();
  });
});

addEventListener("pageshow", show);
show();
