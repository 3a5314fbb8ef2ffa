// Ticks everyone at once, and counts those ticked on the button that sends.
const form = document.getElementById("invite");
const all = document.getElementById("all");

function count() {
  const boxes = [...form.querySelectorAll("[name=visit]")];
  const ticked = boxes.filter((box) => box.checked).length;
  const rest = form.querySelector("[name=rest]:checked")?.value ?? 0;
  all.checked = ticked === boxes.length;
  all.indeterminate = ticked > 0 && !all.checked;
  document.getElementById("ticked").value = `(${ticked + Number(rest)})`;
}

if (form) {
  all.parentElement.hidden = false;
  all.addEventListener("change", () => {
    for (const box of form.querySelectorAll("[name=visit]")) box.checked = all.checked;
  });
  form.addEventListener("change", count);
  count();
}
