// Keyboard for desks: data-key="/" focuses or presses its element on that key, and
// j and k step through whatever is marked data-row. x ticks the box in the row that has
// the focus, and a box marked data-all="NAME" ticks every box of that name.
// The button #shortcuts turns off all but Escape, which types nothing, and the browser remembers that.
// Where the button is hidden, as on a phone, they are off.

const toggle = document.getElementById("shortcuts");

function showToggle() {
  toggle.ariaPressed = String(!localStorage.shortcutsOff);
}

if (toggle) {
  showToggle();
  addEventListener("storage", showToggle);
  toggle.addEventListener("click", () => {
    localStorage.shortcutsOff = localStorage.shortcutsOff ? "" : "true";
    showToggle();
  });
}

function step(by) {
  const rows = [...document.querySelectorAll("[data-row]")];
  const at = rows.findIndex((row) => (row.closest("tr") ?? row).contains(document.activeElement));
  const row = rows[(at >= 0 ? at : rows.findIndex((row) => row.ariaCurrent)) + by];
  row?.focus();
  if (row?.matches("[data-swap], [type=radio]")) row.click();
}

document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-all]")) return;
  for (const box of document.getElementsByName(target.dataset.all)) box.checked = target.checked;
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target.closest("dialog")) return;
  if (event.target.matches("input:not([type=checkbox], [type=radio]), textarea, select")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  if (event.key !== "Escape" && (!toggle?.offsetParent || toggle.ariaPressed !== "true")) return;
  if (event.key === "x") return event.target.closest("tr")?.querySelector("[type=checkbox], [type=radio]")?.click();
  if (event.key === "j" || event.key === "k") return step(event.key === "j" ? 1 : -1);

  const target = [...document.querySelectorAll("[data-key]")].find((element) => element.dataset.key === event.key);
  if (!target) return;
  event.preventDefault();
  if (target.matches("input:not([type=checkbox])")) target.select();
  else target.click();
});
