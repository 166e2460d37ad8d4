// What a person has entered in the review panel stays in the tab until the desk says that it has saved it.

import { randomName } from "./names.js";

const LAST_PERSON = "verdicts.person";
const NOTHING = { choice: "", answer: "", note: "", stamp: "" };

const person = document.body.dataset.person ?? "";
const form = document.getElementById("decision");
const prefix = `verdicts.draft.${person}.`;

const read = (key) => JSON.parse(sessionStorage.getItem(key)) ?? NOTHING;
const current = () => read(prefix + form.dataset.case);
const radios = () => [...form.querySelectorAll("[name=choice]")];

function write(key, draft) {
  if (draft.choice || draft.answer || draft.note) sessionStorage.setItem(key, JSON.stringify(draft));
  else sessionStorage.removeItem(key);
}

// A message names the stamp of what was saved, so one that is shown again cannot take a later draft.
function dropWhatWasSaved() {
  for (const { dataset } of document.querySelectorAll("[data-tags^='saved-']")) {
    const [, part, stamp] = dataset.tags.split("-");
    for (const key of Object.keys(sessionStorage).filter((each) => each.startsWith(prefix))) {
      const draft = read(key);
      if (draft.stamp === stamp) write(key, part === "note" ? { ...draft, note: "", stamp: randomName() } : NOTHING);
    }
  }
}

function keep() {
  form.draft.value = randomName();
  write(prefix + form.dataset.case, {
    choice: radios().find((radio) => radio.checked)?.value ?? "",
    answer: form.answer?.value ?? "",
    note: form.note.value,
    stamp: form.draft.value,
  });
}

function show({ choice, answer, note, stamp }) {
  // An answer that the case no longer lists is kept as a typed one.
  if (choice.startsWith("answer:") && !radios().some(({ value }) => value === choice)) {
    [choice, answer] = ["typed", choice.slice("answer:".length)];
  }
  for (const radio of radios()) radio.checked = radio.value === choice;
  if (form.answer) form.answer.value = answer;
  form.note.value = note;
  form.draft.value = stamp;
}

function restore() {
  const draft = current();
  show(draft);
  if (draft !== NOTHING) form.dispatchEvent(new Event("draft-restored"));
}

function arrive({ isFromHistory }) {
  if (!isFromHistory) localStorage.setItem(LAST_PERSON, person);
  dropWhatWasSaved();
  if (!form) return;
  if (localStorage.getItem(LAST_PERSON) !== person) {
    // The browser kept this page for someone who may have signed out since. Asking for it again sends no form.
    show(NOTHING);
    history.replaceState(null, "", location.href);
    location.reload();
  } else if (isFromHistory || current() !== NOTHING) restore();
  else keep();
}

function start() {
  arrive({ isFromHistory: performance.getEntriesByType("navigation")[0]?.type === "back_forward" });
  addEventListener("pageshow", ({ persisted }) => persisted && arrive({ isFromHistory: true }));
  if (!form) return;
  // On the document, so that the panel has first ticked whatever the input implies.
  document.addEventListener("input", ({ target }) => form.contains(target) && keep());
  document.addEventListener("htmx:oobAfterSwap", ({ target }) => {
    if (target.id === "choices") show({ ...current(), note: form.note.value });
  });
}

try {
  start();
} catch (error) {
  // Where storage is blocked, a draft lasts as long as its page.
  if (!(error instanceof DOMException)) throw error;
}
