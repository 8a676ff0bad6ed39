// Loaded before the first paint, so the wrong theme never flashes.
// Sets <html data-theme="light|dark"> and fires "themechange" on the document, for charts.
(() => {
  const KEY = "gpufleet-theme";
  const system = matchMedia("(prefers-color-scheme: dark)");
  let choice = stored();

  function stored() {
    try {
      const value = localStorage.getItem(KEY);
      return value === "light" || value === "dark" ? value : "system";
    } catch {
      return "system";
    }
  }

  function apply() {
    const dark = choice === "system" ? system.matches : choice === "dark";
    document.documentElement.dataset.theme = dark ? "dark" : "light";
    document.dispatchEvent(new Event("themechange"));
    label();
  }

  function label() {
    for (const element of document.querySelectorAll("[data-theme-name]")) element.textContent = choice;
  }

  document.addEventListener("click", (event) => {
    if (!event.target.closest("[data-theme-toggle]")) return;
    // The first press always changes what is on screen.
    const order = system.matches ? ["system", "light", "dark"] : ["system", "dark", "light"];
    choice = order[(order.indexOf(choice) + 1) % order.length];
    try {
      localStorage.setItem(KEY, choice);
    } catch {
      // Storage is blocked, so the choice lasts for this page only.
    }
    apply();
  });
  addEventListener("storage", () => {
    choice = stored();
    apply();
  });
  system.addEventListener("change", apply);
  document.addEventListener("DOMContentLoaded", label);
  apply();
})();
