// Cite puts a passage's mark at the cursor, and leaving the page with unsaved words asks first.

const form = document.getElementById("write-up");
let isUnsaved = "unsaved" in form.dataset;

// The address and the note are no part of the draft, so the tab carries them over a save.
const forPublishing = ["url", "note"].map((name) => form.elements[name]).filter(Boolean);
const keyOf = (field) => `verdicts.publishing.${location.pathname}.${field.name}`;

form.addEventListener("input", ({ target }) => (isUnsaved ||= !forPublishing.includes(target)));
form.addEventListener("submit", ({ submitter }) => {
  // Withdrawing saves no draft.
  isUnsaved &&= submitter?.value === "withdraw" && !("unsaved" in form.dataset);
  if (submitter?.value !== "save") return;
  for (const field of forPublishing) sessionStorage.setItem(keyOf(field), field.value);
});
addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());

form.addEventListener("click", ({ target }) => {
  const mark = target.closest("[data-cite]")?.dataset.cite;
  if (!mark) return;
  const { body } = form.elements;
  body.setRangeText(mark, body.selectionEnd, body.selectionEnd, "end");
  body.focus();
  isUnsaved = true;
});

// Until someone has been in the field, its cursor is before the first word.
form.elements.body?.setSelectionRange(form.elements.body.value.length, form.elements.body.value.length);

for (const field of forPublishing) {
  field.value = sessionStorage.getItem(keyOf(field)) ?? field.value;
  sessionStorage.removeItem(keyOf(field));
}
