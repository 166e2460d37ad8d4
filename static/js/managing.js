// The forms that run a desk: rows that come and go, copying, confirming, and a suggested slug.

const onClick = (selector, act) =>
  document.addEventListener("click", ({ target }) => {
    const button = target.closest(selector);
    if (button) act(button);
  });

const rowsIn = (list) => [...list.querySelectorAll("[data-row]")];

function limitRows(list) {
  list.querySelector("[data-add-row]").disabled = rowsIn(list).length >= Number(list.dataset.rows);
}

onClick("[data-add-row]", (button) => {
  const list = button.closest("[data-rows]");
  const template = list.querySelector("template");
  const next = Math.max(-1, ...rowsIn(list).map((row) => Number(row.dataset.row.split("-").at(-1)))) + 1;
  template.insertAdjacentHTML("beforebegin", template.innerHTML.replaceAll("__number__", next));
  rowsIn(list).at(-1).querySelector("input, select, textarea").focus();
  limitRows(list);
});

onClick("[data-remove-row]", (button) => {
  const list = button.closest("[data-rows]");
  button.closest("[data-row]").remove();
  limitRows(list);
  list.querySelector("[data-add-row]").focus();
  list.dispatchEvent(new Event("input", { bubbles: true }));
});

onClick("[data-copy]", async (button) => {
  const source = document.getElementById(button.dataset.copy);
  const label = button.querySelector("span");
  try {
    await navigator.clipboard.writeText(source.textContent);
    label.textContent = "Copied";
  } catch {
    // A desk on plain HTTP has no clipboard API.
    getSelection().selectAllChildren(source);
    label.textContent = document.execCommand("copy") ? "Copied" : "Selected";
  }
  setTimeout(() => (label.textContent = "Copy"), 2000);
});

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// The slug follows the name until it is edited by hand.
for (const slug of document.querySelectorAll("[data-slug-of]")) {
  const name = document.getElementById(slug.dataset.slugOf);
  const suggest = () =>
    (name.value.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().match(/[a-z0-9]+/g) ?? [])
      .join("-")
      .slice(0, slug.maxLength);
  let suggested = suggest();
  name.addEventListener("input", () => {
    if (slug.value === "" || slug.value === suggested) slug.value = suggest();
    suggested = suggest();
  });
}

// A secret comes in the answer to a POST. Reloading should fetch the page without it.
if (document.querySelector("[data-shown-once]")) history.replaceState(null, "", location.href);

document.querySelectorAll("[data-rows]").forEach(limitRows);
document.querySelector("[data-shown-once], [aria-invalid='true']")?.focus();
