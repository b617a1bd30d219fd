// The time picker changes its day, and follows the fields named in data-follows, without
// loading a page: the form is posted as a day's button would, and only the picker is replaced.

const picker = () => document.getElementById("slots");
const form = picker().closest("form");
let latest = 0;

function settle(scrolled) {
  picker().querySelector("#refresh-slots")?.setAttribute("hidden", "");
  const strip = picker().querySelector(".slot-days");
  const day = strip?.querySelector("[aria-current]");
  if (!day) return;
  strip.scrollLeft = scrolled;
  const left = day.offsetLeft - strip.scrollLeft;
  if (left < 0 || left + day.offsetWidth > strip.clientWidth) strip.scrollLeft = day.offsetLeft - (strip.clientWidth - day.offsetWidth) / 2;
}

// Resolves to false if the page must be loaded to say what is wrong.
async function show(day) {
  const asked = ++latest;
  const body = new URLSearchParams([...new FormData(form)].filter(([, value]) => typeof value === "string"));
  body.set("show_day", day);
  picker().ariaBusy = "true";
  const html = await fetch(form.getAttribute("action") ?? location.href, { method: "POST", body }).then((reply) => reply.text(), () => "");
  if (asked !== latest) return true;
  const old = picker();
  const fresh = new DOMParser().parseFromString(html, "text/html").getElementById("slots");
  old.ariaBusy = null;
  if (!fresh) return false;
  const focused = old.contains(document.activeElement);
  const scrolled = old.querySelector(".slot-days")?.scrollLeft ?? 0;
  old.replaceWith(fresh);
  settle(scrolled);
  if (focused) fresh.querySelector("[aria-current]")?.focus({ preventScroll: true });
  fresh.dispatchEvent(new Event("slots", { bubbles: true }));
  return true;
}

form.addEventListener("click", async (event) => {
  const button = event.target.closest('[name="show_day"]');
  if (!button) return;
  event.preventDefault();
  if (await show(button.value)) return;
  // submit() passes by the form's question, and sends no button.
  form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "show_day", value: button.value }));
  form.submit();
});

form.addEventListener("input", ({ target }) => {
  const typed = picker().querySelector('[name="time"]');
  const chip = picker().querySelector('[name="start"]:checked');
  if (target.name === "start" && typed) typed.value = "";
  if (target === typed && chip) chip.checked = false;
  if (target.name && picker().dataset.follows?.split(" ").includes(target.name)) show(form.elements.date.value || "first");
});

settle(0);
