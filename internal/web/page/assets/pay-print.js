// <button data-module="pay-print"> opens the browser's print dialog.

document.querySelector("[data-module=pay-print]").addEventListener("click", () => print());
