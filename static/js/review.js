// The review panel works as a plain form. This saves keystrokes, and catches a missing note before the server does.

const form = document.getElementById("decision");
const note = document.getElementById("note");
const [label, hint] = ["note-label", "note-hint"].map((id) => document.getElementById(id));
const usual = { label: label.textContent, hint: hint.textContent };

const keysButton = document.querySelector("[data-shortcuts]");
const hasKeys = () => getComputedStyle(keysButton).display !== "none";
const chosen = () => form.querySelector("[name=choice]:checked");
const asking = () => form.querySelector(".is-asking");
const isBlank = (field) => !field.value.trim();

// Escalating, flagging and commenting need words, so the note asks for them. Ctrl+Enter then presses that button.
function askFor(button) {
  asking()?.classList.remove("is-asking");
  button?.classList.add("is-asking");
  label.textContent = button?.dataset.asks ?? usual.label;
  hint.textContent = button ? (hasKeys() ? "Ctrl+Enter" : "") : usual.hint;
}

function complain(field, message) {
  field.setCustomValidity(message);
  field.reportValidity();
  // Left in place, it would also block the buttons that need no note.
  const forget = () => field.setCustomValidity("");
  for (const type of ["input", "blur"]) field.addEventListener(type, forget, { once: true });
}

function mayConfirm(button) {
  const choice = chosen();
  if (choice && choice.dataset.verdict !== button.value) {
    const advice = hasKeys() ? "Save it with Ctrl+Enter, or clear it with Esc" : "Save it, or change your choice";
    complain(choice, `You chose this. ${advice} to confirm the machine.`);
  } else if ("reverses" in button.dataset && isBlank(note)) complain(note, "Say why you reverse this decision.");
  else return true;
  return false;
}

function isComplete(button) {
  if (button.dataset.asks && isBlank(note)) {
    askFor(button);
    note.focus();
    return false;
  }
  if (button.hasAttribute("formaction")) return true;
  if (button.id === "confirm") return mayConfirm(button);
  const choice = chosen();
  if (!choice) complain(form.querySelector("[name=choice]"), "Choose a verdict first.");
  else if (choice.value === "typed" && isBlank(form.answer)) complain(form.answer, "Type the right answer.");
  else if ("overrules" in choice.dataset && isBlank(note)) complain(note, "Say why you overrule the machine.");
  else return true;
  return false;
}

function clearChoice() {
  const choice = chosen();
  choice.checked = false;
  choice.dispatchEvent(new Event("input", { bubbles: true }));
}

form.noValidate = true;
form.addEventListener("submit", (event) => {
  if (!isComplete(event.submitter)) event.preventDefault();
});

form.addEventListener("input", ({ target }) => {
  if (target.name === "answer") form.querySelector("[value=typed]").checked = true;
  if (target !== note) askFor(null);
});

// After any choice by key, typing is safe: letters must not run as shortcuts on this case and the next.
form.addEventListener("shortcut", ({ target }) => {
  if (target.value === "typed") form.answer.focus();
  else if (target.name === "choice") note.focus();
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const isElsewhere = target.closest("form, dialog") && !form.contains(target);
  if (isElsewhere || event.repeat || event.isComposing) return;
  if (key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    (asking() ?? document.getElementById("submit-decision"))?.click();
  } else if (key === "Enter" && target === form.answer && isBlank(note)) {
    event.preventDefault();
    note.focus();
  } else if (key === "Escape") {
    askFor(null);
    if (target === note || target === form.answer) target.blur();
    else if (chosen()) clearChoice();
  }
});

// On a phone, the button that leads to the panel gets out of the way once it is there.
new IntersectionObserver(([{ isIntersecting }]) => {
  document.querySelector(".to-review").hidden = isIntersecting;
}).observe(form);
