// Keeps the door list current on every tablet, and sends its taps.

const door = document.getElementById("door");
const filter = document.getElementById("filter");
const picker = document.getElementById("picker");
const error = document.getElementById("error");
let asked = 0;

const bare = (text) => text.normalize("NFKC").toLowerCase().replace(/[\s()-]/g, "");

function applyFilter() {
  const wanted = bare(filter.value).replace(/^0+(?=\d{3})/, "");
  for (const row of door.querySelectorAll("tbody tr")) row.hidden = !bare(row.textContent + (row.dataset.filed ?? "")).includes(wanted);
}

// Only rows that differ are replaced, so that a finger or the focus stays where it is.
function merge(fresh) {
  const body = door.querySelector("tbody");
  const focused = document.activeElement.closest("tr")?.id;
  const rows = [...fresh.querySelectorAll("tbody tr")].map((row) => {
    const old = document.getElementById(row.id);
    return old?.innerHTML === row.innerHTML ? old : row;
  });
  for (const old of [...body.rows]) if (!rows.includes(old)) old.remove();
  rows.forEach((row, n) => body.rows[n] === row || body.insertBefore(row, body.rows[n] ?? null));
  for (const id of ["count", "as-of"]) document.getElementById(id).replaceWith(fresh.getElementById(id));
  if (focused && document.activeElement === document.body) {
    document.getElementById(focused)?.querySelector(".act button")?.focus({ preventScroll: true });
  }
  applyFilter();
}

async function refresh() {
  const turn = ++asked;
  const html = await deskFetch(location.pathname);
  if (html !== null && turn === asked) merge(new DOMParser().parseFromString(html, "text/html"));
}

// True if it was done. Otherwise `alert` says why not.
async function send(url, body, alert) {
  const text = await deskFetch(url, body);
  alert.textContent = text === null ? document.getElementById("offline").textContent : JSON.parse(text).error;
  alert.hidden = !alert.textContent;
  if (!alert.hidden) alert.scrollIntoView({ block: "nearest" });
  await refresh();
  return alert.hidden;
}

door.addEventListener("click", async ({ target, detail }) => {
  const button = target.closest("button");
  // The second half of a double tap would land on Undo.
  if (!button || detail > 1) return;
  const url = `${door.dataset.reservations}${button.closest("tr").id.replace("party-", "")}/`;
  if (button.matches("[data-pick]")) {
    const html = await deskFetch(`${url}tables/`);
    if (html === null) return;
    picker.innerHTML = html;
    picker.showModal();
    return;
  }
  const { early } = document.getElementById("count").dataset;
  if (button.value === "no-show" && early && !confirm(early)) return;
  await send(`${url}act/`, new URLSearchParams({ action: button.value }), error);
});

picker.addEventListener("submit", async (event) => {
  if (event.submitter?.formMethod === "dialog") return;
  event.preventDefault();
  const form = event.target;
  const body = new URLSearchParams(new FormData(form));
  if (await send(form.action, body, form.querySelector("[role=alert]"))) picker.close();
});

filter.addEventListener("input", applyFilter);
document.addEventListener("visibilitychange", () => document.hidden || refresh());
setInterval(() => document.hidden || refresh(), 4000);
