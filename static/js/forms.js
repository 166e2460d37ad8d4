// Choosing a filter with a pointer applies it at once. The arrow keys change a closed select at every
// step, so from the keyboard the form waits for its button.

let usesPointer = false;
document.addEventListener("pointerdown", () => (usesPointer = true));
document.addEventListener("keydown", () => (usesPointer = false));
document.addEventListener("change", ({ target }) => {
  if (usesPointer && target.matches("[data-submit]")) target.form.requestSubmit();
});

// Empty filters stay out of the URL, so that it is short enough to read and to share.
document.addEventListener("formdata", ({ target: form, formData }) => {
  if (form.method !== "get") return;
  for (const [name, value] of [...formData]) {
    if (value === "") formData.delete(name);
  }
});
