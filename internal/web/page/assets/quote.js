// The price in a booking form follows its time, quantity, frequency, coupon and pack.

const quote = document.querySelector('[data-module="quote"]');
const form = quote.closest("form");
const names = ["date", "time", "start", "quantity", "frequency", "weekdays"];
let latest = 0;
// Until the customer picks, the server picks a pack, or else the best coupon for each price.
const picked = { coupon_id: quote.dataset.coupon, pack_id: quote.dataset.pack };

async function follow({ type, target }) {
  if (target.name in picked) picked[target.name] = target.value;
  else if (type === "input" && !names.includes(target.name)) return;
  const asked = ++latest;
  const query = new URLSearchParams([...[...new FormData(form)].filter(([name]) => names.includes(name)), ...Object.entries(picked)]);
  try {
    const reply = await fetch(`${form.action}?${query}`, { headers: { "Shangmen-Part": "live" } });
    const html = await reply.text();
    if (!reply.ok || asked !== latest) return;
    const focused = quote.contains(document.activeElement) && document.activeElement.name;
    quote.innerHTML = html;
    if (focused) quote.querySelector(`[name="${focused}"]:checked`)?.focus({ preventScroll: true });
  } catch {
    // The server asks again if the price shown is not the price.
  }
}

form.addEventListener("input", follow);
form.addEventListener("slots", follow);
