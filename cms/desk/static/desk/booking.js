// Keeps the booking form's price and stock current. The server computes both, and no field is
// ever replaced, so nothing that is being typed or tapped is lost.

const form = document.getElementById("booking");
const fields = form.elements;
const shown = {};
const filled = { name: "", email: "" };
let asked = 0;
let timer;

function show(id, html) {
  if (shown[id] !== html) document.getElementById(id).innerHTML = shown[id] = html;
}

// A known phone fills in what the clerk has not typed.
function fillCaller(caller) {
  if (!fields.phone || fields.name.value !== filled.name) return;
  for (const key of ["name", "email"]) {
    const value = caller?.[key] ?? "";
    if (fields[key].value !== filled[key] || value === filled[key]) continue;
    fields[key].value = filled[key] = value;
    if (document.activeElement === fields[key]) fields[key].select();
  }
}

async function ask() {
  const body = new URLSearchParams(new FormData(form));
  body.set("look", "1");
  return JSON.parse(await deskFetch(form.action, body));
}

async function look() {
  const turn = ++asked;
  const answer = await ask();
  if (answer === null || turn !== asked) return;
  for (const [id, [hint, state]] of Object.entries(answer.hints)) {
    const element = document.getElementById(id);
    if (element && element.textContent !== hint) element.textContent = hint;
    if (element) element.dataset.state = state;
  }
  show("summary", answer.summary);
  show("booked", answer.booked);
  fields.agreed.value = answer.agreed;
  fillCaller(answer.caller);
}

function showWhatApplies() {
  document.getElementById("alike").hidden = Boolean(lastTable());
  if (fields.deposit) document.getElementById("received").hidden = !["cash", "transfer"].includes(fields.deposit.value);
}

function edited() {
  asked++;
  fields.agreed.value = "";
  showWhatApplies();
  clearTimeout(timer);
  timer = setTimeout(look, 120);
}

form.addEventListener("input", ({ target }) => {
  target.removeAttribute("aria-invalid");
  // Another person on a known phone must not get the first one's email.
  if (target === fields.name && filled.email && fields.email.value === filled.email) fields.email.value = filled.email = "";
  edited();
});

function addRow(button, values = []) {
  const template = button.previousElementSibling;
  template.before(template.content.cloneNode(true));
  const row = template.previousElementSibling;
  values.forEach((value, n) => value && (row.children[n].value = value));
  return row;
}

function lastTable() {
  return [...form.querySelectorAll("#plan .desk-row")].at(-1);
}

// The rows replace the choices above them, so they start as the tables that those come to.
async function addTable(button) {
  if (!lastTable()) {
    const answer = await ask();
    if (answer === null || lastTable()) return;
    for (const table of answer.tables) addRow(button, [table.setId, table.guests, table.seatingType]);
  }
  const [set, , seating] = lastTable()?.children ?? [];
  addRow(button, [set?.value, "", seating?.value]).firstElementChild.focus();
  edited();
}

form.addEventListener("click", ({ target }) => {
  if (target.matches("#plan [data-add-row]")) {
    addTable(target);
  } else if (target.matches("[data-add-row]")) {
    addRow(target).firstElementChild.focus();
  } else if (target.matches("[data-tables]")) {
    fields.tables.value = target.dataset.tables;
    fields.partySize.value = target.dataset.guests;
    edited();
  } else if (target.matches("[data-remove-row]")) {
    target.closest("details").querySelector("[data-add-row]").focus();
    target.parentElement.remove();
    edited();
  }
});

// A tablet's Enter key must not save half a booking.
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("input") && !event.isComposing) event.preventDefault();
});

const atFault = form.querySelector(`[name="${CSS.escape(form.dataset.atFault)}"]:not([type=radio])`);
atFault?.setAttribute("aria-invalid", "true");
const grid = form.querySelector(".booking-grid");
const chosen = grid?.querySelector(":checked")?.closest("td");
if (chosen) grid.scrollLeft = chosen.offsetLeft - grid.clientWidth / 2;
showWhatApplies();
setInterval(() => document.hidden || look(), 5000);
