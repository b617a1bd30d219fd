// <button data-module="print"> opens the browser's print dialog.

document.querySelector("[data-module=print]").addEventListener("click", () => print());
