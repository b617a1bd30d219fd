// The sidebar's fold is at its foot, so on a low screen it opens out of sight.

const setup = document.getElementById("setup");

function reveal() {
  if (setup.open) setup.scrollIntoView({ block: "nearest" });
}

setup.addEventListener("toggle", reveal);
reveal();
