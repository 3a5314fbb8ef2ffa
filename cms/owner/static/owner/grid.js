// The grid of tables: filling rows and columns, a day's hours, and sending only what changed.
const form = document.querySelector("#grid-form");
const grid = form.querySelector(".grid");
const dialog = document.querySelector("#hours");
const editor = dialog.querySelector("form");

const sittings = [...grid.querySelectorAll(".hours")].map((head) => {
  const input = head.querySelector("input");
  const place = input.name.replace("hours-", "");
  const own = [...head.closest("tbody").querySelectorAll(`.cell[data-place^="${place}-"]`)];
  const [day, sitting] = place.split("-");
  return { head, input, place, day, sitting, cells: own };
});

const hoursOf = (when) => JSON.parse(when.input.value);
const countOf = (cell) => [...cell.querySelectorAll("input")].map((box) => box.value.trim() || "0");
const cellChanged = (cell) => countOf(cell).join() !== cell.dataset.seen;
const hoursChanged = (when) => when.input.value !== when.input.dataset.seen;
const isServed = (when) => when.cells.some((cell) => countOf(cell)[0] !== "0");

function draw(when) {
  const hours = hoursOf(when);
  const served = isServed(when);
  const span = `${hours.starts}–${hours.ends}`;
  const reason = (document.documentElement.lang.startsWith("zh") && hours.reason_zh) || hours.reason || hours.reason_zh;
  const closed = [form.dataset.closed, reason].filter(Boolean).join(": ");
  const open = served ? span : form.dataset.unserved;
  when.head.querySelector("button").textContent = hours.closed ? closed : open;
  when.head.classList.toggle("own", span !== grid.querySelector(`#s-${when.sitting}`).dataset.usual);
  when.head.classList.toggle("changed", hoursChanged(when));
  when.cells[0]?.classList.add("first");
  for (const part of [when.head, ...when.cells]) part.classList.toggle("closed", hours.closed);
  for (const cell of when.cells) {
    cell.classList.toggle("unserved", !served);
    cell.classList.toggle("changed", cellChanged(cell));
  }
}

// Filling leaves alone a sitting that is closed or not held that day, unless none is held yet.
function fillable(box) {
  const row = box.closest("tbody");
  const inLine = (cell) => (row ? row.contains(cell) : cell.dataset.place.endsWith(box.dataset.fill));
  const open = sittings.filter((when) => !hoursOf(when).closed && when.cells.some(inLine));
  const held = open.filter(isServed);
  return (held.length ? held : open).flatMap((when) => when.cells.filter(inLine));
}

let filling = [];
grid.addEventListener("focusin", ({ target }) => {
  if ("fill" in target.dataset) filling = fillable(target);
  if (target.matches("input")) target.select();
});
grid.addEventListener("focusout", ({ target }) => {
  if ("fill" in target.dataset) target.value = "";
});
grid.addEventListener("input", ({ target }) => {
  if ("fill" in target.dataset) {
    for (const cell of filling) cell.querySelector(`[name^="${grid.dataset.mode}-"]`).value = target.value;
  }
  sittings.forEach(draw);
});

document.querySelector(".grid-modes").addEventListener("change", ({ target }) => {
  grid.dataset.mode = target.value;
});

let editing;
for (const when of sittings) {
  draw(when);
  when.head.querySelector("button").addEventListener("click", () => {
    editing = when;
    const names = [`#d-${when.day} a`, `#s-${when.sitting}`].map((id) => grid.querySelector(id).textContent);
    dialog.querySelector("h2").textContent = names.join(" · ");
    for (const [name, value] of Object.entries(hoursOf(when))) {
      editor.elements[name][name === "closed" ? "checked" : "value"] = value;
    }
    dialog.showModal();
  });
}
editor.addEventListener("submit", ({ submitter }) => {
  if (submitter.value !== "apply") return;
  const { starts, ends, closed, reason, reason_zh } = editor.elements;
  editing.input.value = JSON.stringify({
    starts: starts.value,
    ends: ends.value,
    closed: closed.checked,
    reason: closed.checked ? reason.value : "",
    reason_zh: closed.checked ? reason_zh.value : "",
  });
  editing.input.dispatchEvent(new Event("change", { bubbles: true }));
  draw(editing);
});

// Each change goes with what was there, by which the server knows of a colleague's edit.
// The rest are disabled while the form is read, which keeps them out of it.
form.addEventListener("submit", () => {
  const unchanged = [];
  const send = (place, seen) => {
    const field = Object.assign(document.createElement("input"), { type: "hidden", name: `seen-${place}`, value: seen });
    field.dataset.sent = "";
    form.append(field);
  };
  for (const stale of form.querySelectorAll("[data-sent]")) stale.remove();
  for (const when of sittings) {
    if (hoursChanged(when)) send(when.place, when.input.dataset.seen);
    else unchanged.push(when.input);
    for (const cell of when.cells) {
      if (cellChanged(cell) && !hoursOf(when).closed) send(cell.dataset.place, cell.dataset.seen);
      else unchanged.push(...cell.querySelectorAll("input"));
    }
  }
  for (const input of unchanged) input.disabled = true;
  setTimeout(() => unchanged.forEach((input) => (input.disabled = false)));
});
