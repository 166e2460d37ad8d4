// A key presses the control whose `aria-keyshortcuts` names it, so the page itself says which keys it has.

const SETTING = "verdicts.shortcuts";
// The second half of a double tap must not act on the next case, which nobody has read yet.
const SETTLE_MS = 250;

const root = document.documentElement;
const dialog = document.getElementById("shortcuts");
const toggle = document.getElementById("shortcuts-switch");

const isTyping = (target) => target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
const applySetting = () => (root.dataset.keys = toggle.checked ? "on" : "off");

try {
  toggle.checked = localStorage.getItem(SETTING) !== "off";
} catch {
  // Storage is blocked, so the choice lasts for this page only.
}
if (toggle.checked) setTimeout(applySetting, SETTLE_MS);
else applySetting();

toggle.addEventListener("change", () => {
  applySetting();
  try {
    localStorage.setItem(SETTING, root.dataset.keys);
  } catch {
    // As above.
  }
});

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-shortcuts]")) dialog.showModal();
});

document.addEventListener("keydown", (event) => {
  // A held Enter would otherwise press a button on every page that it leads to.
  if (event.repeat && event.key === "Enter" && !event.target.matches("textarea")) event.preventDefault();
  if (root.dataset.keys !== "on" || event.defaultPrevented || event.repeat || event.isComposing) return;
  if (event.ctrlKey || event.metaKey || event.altKey || isTyping(event.target)) return;
  if (document.querySelector("dialog[open]")) return;
  const control = document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key.toLowerCase())}"]`);
  if (!control) return;
  event.preventDefault();
  control.focus();
  if (control.matches("textarea")) return;
  control.click();
  control.dispatchEvent(new Event("shortcut", { bubbles: true }));
});
