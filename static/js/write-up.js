// Cite puts a passage's mark at the cursor, and leaving the page with unsaved words asks first.

const form = document.getElementById("write-up");
let isUnsaved = "unsaved" in form.dataset;

form.addEventListener("input", () => (isUnsaved = true));
form.addEventListener("submit", () => (isUnsaved = false));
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
