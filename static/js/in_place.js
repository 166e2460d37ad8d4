// Leaving out a frame changes the page around the player, which goes on playing where it stands.

const FORMS = "#leave-out form, #count-again";

const regions = () => document.getElementById("polling").dataset.regions;
const viewerTop = () => document.querySelector(".viewer")?.getBoundingClientRect().top;

let isFallingBack = false;
let topBefore;

async function send(form, submitter) {
  const response = await fetch(form.action, { method: "POST", body: new FormData(form, submitter) });
  const html = await response.text();
  const page = new DOMParser().parseFromString(html, "text/html");
  if (!response.ok || !page.querySelector("video-viewer")) throw new Error(response.statusText);
  // The desk acts on each drawing of a form only once, so the next edit needs the new one's token.
  for (const fresh of page.querySelectorAll(`:is(${FORMS}) input[type=hidden][value]`)) {
    const id = fresh.closest("dialog, #count-again").id;
    document.querySelector(`#${id} [name="${fresh.name}"]`).value = fresh.value;
  }
  form.reset();
  form.closest("dialog")?.close();
  htmx.swap("#polling", html, { swapStyle: "outerHTML" }, { select: "#polling", selectOOB: regions() });
}

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (isFallingBack || !form.matches(FORMS) || !document.querySelector("video-viewer")) return;
  event.preventDefault();
  form.ariaBusy = "true";
  const isDone = await send(form, submitter).then(() => true, () => false);
  form.ariaBusy = null;
  if (isDone) return;
  // Sent as a plain form, it leads to the page that says what went wrong and keeps the reason.
  isFallingBack = true;
  form.requestSubmit(submitter?.isConnected ? submitter : null);
  isFallingBack = false;
});

// What lies above the viewer grows and shrinks while the case is aggregated again.
document.addEventListener("htmx:oobBeforeSwap", () => {
  if (topBefore !== undefined || !scrollY) return;
  topBefore = viewerTop();
  queueMicrotask(() => {
    scrollBy(0, viewerTop() - topBefore || 0);
    topBefore = undefined;
  });
});
