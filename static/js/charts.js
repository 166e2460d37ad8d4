// A chart's table stays open through a live refresh.

document.addEventListener("htmx:oobBeforeSwap", ({ detail: { target, fragment } }) => {
  for (const { id } of target.querySelectorAll(".chart-table[open]")) {
    fragment.querySelector(`#${id}`)?.setAttribute("open", "");
  }
});
