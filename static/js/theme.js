// Light or dark. Pages follow the system until someone switches, and again once they switch back.
{
  const KEY = "verdicts.theme";
  const root = document.documentElement;
  const system = () => (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  const withStorage = (use) => {
    try {
      return use(localStorage);
    } catch {
      return null; // Storage is blocked, so the choice lasts for this page only.
    }
  };

  root.dataset.theme = withStorage((storage) => storage.getItem(KEY)) ?? "";

  document.addEventListener("click", ({ target }) => {
    if (!target.closest("[data-theme-switch]")) return;
    const next = (root.dataset.theme || system()) === "dark" ? "light" : "dark";
    root.dataset.theme = next === system() ? "" : next;
    withStorage((storage) => storage.setItem(KEY, root.dataset.theme));
  });
}
