// Runs once for each panel on the page, with `this` inside it.
const panel = this.closest(".lle-panel");

const check = () => {
  const controls = panel.querySelector(".lle-controls");
  const drawn = panel.querySelector("[data-shown]");
  if (!controls || !drawn) return;
  // A slider ignores a number that is typed into its readout.
  for (const readout of controls.querySelectorAll("[contenteditable=true]")) {
    readout.contentEditable = false;
  }
  const wanted = JSON.parse(drawn.dataset.shown);
  const settings = [...controls.querySelectorAll(".widget-readout, select")];
  const differs = (setting, k) => (setting.value ?? setting.textContent) !== wanted[k];
  panel.toggleAttribute("data-behind", settings.some(differs));
};

new MutationObserver(check).observe(panel, { subtree: true, childList: true });
panel.addEventListener("change", check);
check();

// Plain keys belong to the control that has the focus, not to the notebook's shortcuts.
window.lleKeys ??= (event) => {
  const isShortcut = event.ctrlKey || event.metaKey || /Enter|Page/.test(event.key);
  const control = event.target.closest(".lle-controls *");
  control?.toggleAttribute("data-lm-suppress-shortcuts", !isShortcut);
  // A slider or a menu would take the page keys, which a lecturer's clicker sends.
  const slide = /Page/.test(event.key) && control?.closest(".jp-Deck .jp-Cell");
  if (slide) {
    event.preventDefault();
    event.stopPropagation();
    slide.focus();
    slide.dispatchEvent(new KeyboardEvent("keydown", event));
  }
};
window.addEventListener("keydown", window.lleKeys, { capture: true });
