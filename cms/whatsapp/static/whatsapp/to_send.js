// WhatsApp opens in another tab or app, so this page stays. A row keeps its place when it is ticked
// off, or the next one would move under the finger.

document.addEventListener("submit", ({ target }) => {
  if (!target.matches("[data-send]")) return;
  const row = target.closest(".matter");
  row.style.minHeight = `${row.offsetHeight}px`;
  row.classList.add("done");
  row.querySelector(".ticked").hidden = false;
});
