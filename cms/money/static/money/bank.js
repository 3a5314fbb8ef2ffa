// Ticks every line of a section, or unticks them if all are ticked.
document.addEventListener("click", ({ target }) => {
  const section = target.closest("[data-tick-all]")?.closest("details, form");
  const boxes = [...(section?.querySelectorAll("[data-first]") ?? [])];
  const ticked = !boxes.every((box) => box.checked);
  for (const box of boxes) box.checked = ticked;
});
