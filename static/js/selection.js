// Ticking cases: all at once, a run with Shift, and across the list's pages and its live refresh.

const STORED = `verdicts.ticks.${document.body.dataset.person}`;

const boxes = () => [...document.querySelectorAll('.tick input[name="case"]')];
const ticked = () => boxes().filter((box) => box.checked);
const bulk = document.getElementById("bulk");
let anchor = null;

// Other filters are another list, so that nobody acts on cases that they can no longer page to.
function listName() {
  const address = new URL(bulk.action);
  for (const name of ["page", "sort"]) address.searchParams.delete(name);
  address.searchParams.sort();
  return address.href;
}

function recall() {
  try {
    const stored = JSON.parse(sessionStorage.getItem(STORED));
    return new Set(stored?.list === listName() ? stored.rows : []);
  } catch {
    return new Set();
  }
}

function keep(rows) {
  try {
    sessionStorage.setItem(STORED, JSON.stringify({ list: listName(), rows: [...rows] }));
  } catch {
    // Storage is blocked, so ticks last for this page only.
  }
}

function show() {
  const elsewhere = recall();
  for (const box of boxes()) elsewhere.delete(box.value);
  const here = ticked().map((box) => box.value);
  keep([...elsewhere, ...here]);
  document.getElementById("ticked-elsewhere").value = [...elsewhere].join();
  const count = here.length + elsewhere.size;
  document.getElementById("untick").hidden = !count;
  document.getElementById("ticked-count").textContent =
    `${count} selected${elsewhere.size ? `, ${elsewhere.size} not on this page` : ""}`;
  const all = document.getElementById("tick-all");
  if (!all) return;
  all.checked = here.length === boxes().length;
  all.indeterminate = here.length > 0 && !all.checked;
}

function restore() {
  const rows = recall();
  for (const box of boxes()) box.checked = box.defaultChecked || rows.has(box.value);
  show();
}

function tickRun(box) {
  const ends = [anchor, box.value].map((value) => boxes().findIndex((each) => each.value === value));
  if (ends.includes(-1)) return;
  for (const each of boxes().slice(Math.min(...ends), Math.max(...ends) + 1)) each.checked = box.checked;
}

function tick({ target, shiftKey }) {
  if (target.id === "untick") {
    keep([]);
    for (const box of boxes()) box.checked = false;
  } else if (target.id === "tick-all") {
    for (const box of boxes()) box.checked = target.checked;
  } else if (target.name === "case") {
    if (shiftKey) tickRun(target);
    anchor = target.value;
  } else return;
  bulk.elements.scope.value = "ticked";
  show();
}

function keepThroughRefresh({ detail: { target: region } }) {
  if (region.id !== "results") return;
  const kept = new Map(ticked().map((box) => [box.value, box.closest("tr")]));
  queueMicrotask(() => {
    const rows = recall();
    for (const box of boxes()) box.checked = kept.delete(box.value) || rows.has(box.value);
    // New arrivals can push a ticked case off the page. It stays in sight, and ticked.
    document.querySelector(".cases tbody")?.append(...kept.values());
    show();
  });
}

if (bulk) {
  if (document.querySelector("[data-tags='ticks-used']")) keep([]);
  document.addEventListener("click", tick);
  document.addEventListener("htmx:oobBeforeSwap", keepThroughRefresh);
  addEventListener("pageshow", ({ persisted }) => (persisted ? restore() : show()));
  for (const box of ticked()) box.defaultChecked = true;
  restore();
}
