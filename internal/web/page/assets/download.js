// On a page whose address has ?save, the link #download is followed once, as soon as it appears.

function save() {
  const link = document.getElementById("download");
  if (!link || !new URLSearchParams(location.search).has("save")) return;
  history.replaceState(null, "", location.pathname);
  link.click();
}

document.addEventListener("refreshed", save);
save();
