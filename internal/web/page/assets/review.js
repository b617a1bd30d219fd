// Repeats what a form is about to send, so that an amount is read once more before it moves.

const isTicked = (control) => control.matches("[type=radio], [type=checkbox]");
const isAmount = (control) => control.matches("input[name=yuan], input[name$=_fen]");

// A label's first words leave out such notes as "optional".
const wordsOf = (label) => label.firstChild.textContent.trim() || (label.querySelector("b") ?? label.querySelector("span")).textContent;

// A free time's label leaves out its day.
const timeOf = (control) => control.value.match(/^(\d{4}-\d\d-\d\d)T(\d\d:\d\d)$/)?.slice(1).join(" ");

function answerOf(control) {
  const label = control.labels[0], legend = control.closest("fieldset.field")?.querySelector("legend");
  if (isTicked(control) && !legend) return [wordsOf(label), "✓"];
  if (isTicked(control)) return [wordsOf(legend), `${timeOf(control) ?? wordsOf(label)} ${label.querySelector(".price")?.textContent ?? ""}`];
  if (control.matches("select")) return [wordsOf(label), control.selectedOptions[0].text];
  return [wordsOf(label), isAmount(control) ? `¥${control.value.trim()}` : timeOf(control) ?? control.value];
}

export function review(form) {
  return [...form.querySelectorAll("input:not([type=hidden], [type=password], [type=file]), select, textarea")]
    .filter((control) => control.labels[0]?.checkVisibility() && (isTicked(control) ? control.checked : control.value.trim()))
    .flatMap((control) => {
      const term = document.createElement("dt"), value = document.createElement("dd");
      [term.textContent, value.textContent] = answerOf(control);
      value.className = isAmount(control) ? "price large" : "";
      return [term, value];
    });
}
