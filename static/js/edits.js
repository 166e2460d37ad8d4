// A page has one dialog for each kind of change. The button that opens it says what it is about.

function open({ opens, value, names }) {
  const dialog = document.getElementById(opens);
  const subject = dialog.querySelector("input[data-value]");
  if (subject.value !== value) subject.form.reset();
  subject.value = value;
  dialog.querySelector("[data-names]").textContent = names;
  const select = dialog.querySelector("select");
  if (select) {
    for (const option of select.options) option.disabled = option.hidden = option.value === value;
    select.value = "";
  }
  dialog.showModal();
}

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-opens]");
  if (opener) open(opener.dataset);
  target.closest(".edit-dialog [data-closes]")?.closest("dialog").close();
});

// Keys typed in a dialog are not the page's shortcuts.
addEventListener(
  "keydown",
  (event) => {
    const form = event.target.closest?.(".edit-dialog form");
    if (!form) return;
    event.stopPropagation();
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  },
  { capture: true },
);

// A file past the limit is refused before any of it is sent.
document.addEventListener("change", ({ target }) => {
  if (!target.matches(".edit-dialog [data-limit]")) return;
  const isTooLarge = target.files[0]?.size > Number(target.dataset.limit);
  target.setCustomValidity(isTooLarge ? target.dataset.refusal : "");
  if (isTooLarge) target.reportValidity();
});

document.addEventListener("submit", ({ submitter }) => {
  if (submitter?.matches(".edit-dialog [data-busy]")) submitter.textContent = submitter.dataset.busy;
});
