// Dropping a file, and showing how much of it has been sent. Without this, the forms work as plain ones.

const form = document.getElementById("file-form");
if (form) {
  acceptDrops(form.querySelector(".drop-zone"), form.elements.file);
  form.addEventListener("submit", upload);
}

document.getElementById("preview-form")?.addEventListener("change", ({ currentTarget }) => {
  currentTarget.querySelector("[data-stale]").hidden = false;
});

// The whole page takes the drop, since a near miss would make the browser leave it to show the file.
function acceptDrops(zone, input) {
  const isOurs = ({ target, dataTransfer }) => dataTransfer.types.includes("Files") && target.id !== "prompts";
  document.addEventListener("dragover", (event) => {
    zone.classList.toggle("receiving", isOurs(event));
    if (isOurs(event)) event.preventDefault();
  });
  document.addEventListener("dragleave", () => zone.classList.remove("receiving"));
  document.addEventListener("drop", (event) => {
    zone.classList.remove("receiving");
    if (!isOurs(event)) return;
    event.preventDefault();
    if (event.dataTransfer.files.length > 1) return refuse("Drop one file at a time.");
    input.files = event.dataTransfer.files;
    refuse("");
  });
}

function upload(event) {
  event.preventDefault();
  const data = new FormData(form);
  const size = [...data.values()].reduce((total, value) => total + (value.size ?? 0), 0);
  if (size > Number(form.dataset.maxBytes)) return refuse("The file is too large: the limit is 1 GiB.");
  const [meter, button] = [form.querySelector("progress"), form.querySelector("button")];
  const request = new XMLHttpRequest();
  request.upload.onprogress = ({ loaded, total }) => (meter.value = loaded / total);
  request.onloadend = () => {
    meter.hidden = true;
    button.disabled = false;
    if (request.status === 200) return location.assign(request.getResponseHeader("HX-Redirect") ?? request.responseURL);
    const told = request.response?.querySelector("[data-refusal]")?.textContent.trim();
    refuse(told || `The upload failed (${request.statusText || "no connection"}). Try again.`);
  };
  refuse("");
  meter.value = 0;
  meter.hidden = false;
  button.disabled = true;
  request.open("POST", form.action);
  request.setRequestHeader("HX-Request", "true");
  request.responseType = "document";
  request.send(data);
}

function refuse(message) {
  const notice = form.querySelector("[data-refusal]");
  notice.querySelector("span").textContent = message;
  notice.hidden = !message;
}
