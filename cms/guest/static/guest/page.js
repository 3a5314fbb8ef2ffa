// The page's behaviour: changing views within the document, the review's dialog, and showing what
// an agent does. It is one module so that it is one request. The server has every rule and price.

const { base, adapter, inspector } = document.getElementById("page").dataset;
const dialog = document.getElementById("review");
const trouble = document.getElementById("trouble");
const byId = (id) => document.getElementById(id);
const view = () => byId("view");
const on = (type, listener) => document.addEventListener(type, listener);
const refusal = (code, message, more) => ({ ok: false, error: { code, message, ...more } });
const unavailable = () => refusal("UNAVAILABLE", trouble.textContent);

document.documentElement.classList.add("loaded");

// Views

const scrolled = new Map();
let restoring;

/** Go to a view, as a link would. It ends quietly if a later change of view overtakes it. */
function go(url, options = { push: url }, verb = "GET") {
  return htmx.ajax(verb, url, { source: document.body, ...options }).catch(() => {});
}

function arrived() {
  trouble.hidden = true;
  closeReview("viewChanged");
  if (document.activeElement === document.body || document.activeElement.closest(".masthead")) {
    view().focus({ preventScroll: true });
  }
  document.dispatchEvent(new Event("viewchange"));
}

function stopRefreshing() {
  for (const each of document.querySelectorAll("[data-background]")) htmx.trigger(each, "htmx:abort");
}

on("htmx:beforeRequest", (event) => {
  const { elt } = event.detail;
  if (elt.matches(".refresh") && (document.hidden || dialog.open)) return event.preventDefault();
  if (elt.matches("[data-background]")) return;
  restoring?.abort();
  stopRefreshing();
  scrolled.set(location.href, scrollY);
});

on("htmx:beforeSwap", ({ detail }) => {
  // A refusal is a page like any other; anything else that failed leaves the view as it is.
  if (detail.isError && detail.target === view() && detail.serverResponse.includes('id="view"')) {
    Object.assign(detail, { shouldSwap: true, isError: false });
  }
});

on("htmx:afterSettle", ({ target, detail }) => {
  if (target !== view() || !detail.requestConfig) return;
  if (byId("order")) keepNeeds(detail.requestConfig.verb === "post");
  arrived();
});

for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  on(failure, ({ target }) => (trouble.hidden = target.matches("[data-background]")));
}
trouble.addEventListener("click", () => (trouble.hidden = true));

// Back and Forward fetch their view again, and only the latest of them counts.
on("htmx:historyCacheMiss", ({ detail }) => {
  restoring?.abort();
  restoring = detail.xhr;
  restoring.addEventListener("error", () => location.reload());
  htmx.trigger(document.body, "htmx:abort");
  stopRefreshing();
  closeReview("viewChanged");
});
on("htmx:historyCacheMissLoadError", () => location.reload());
on("htmx:historyRestore", () => {
  scrollTo(0, scrolled.get(location.href) ?? 0);
  restoreNeeds();
  arrived();
});

addEventListener("pagehide", () => closeReview("viewChanged"));
addEventListener("pageshow", ({ persisted }) => {
  // The guest may be back from paying.
  if (persisted && view().dataset.reservation && !byId("order")) go(location.href, {});
});

// Forms

// Notes and needs stay out of the address, so the tab keeps them for a reload or for Back.
const needs = () => [...view().querySelectorAll("#needs [name]")];
const typedNeeds = () => needs().map((field) => (field.type === "checkbox" ? field.checked : field.value));

function keepNeeds(keep) {
  try {
    sessionStorage.needs = JSON.stringify(keep ? { [location.pathname]: typedNeeds() } : {});
  } catch {} // storage may be turned off
}

function restoreNeeds() {
  let kept;
  try { kept = JSON.parse(sessionStorage.needs)[location.pathname]; } catch {}
  if (kept?.length !== needs().length || `${kept}` === `${typedNeeds()}`) return;
  needs().forEach((field, n) => (field[field.type === "checkbox" ? "checked" : "value"] = kept[n]));
  byId("needs").open = true;
  byId("order").dispatchEvent(new Event("input"));
}
const anew = performance.getEntriesByType("navigation")[0]?.type === "navigate";
htmx.onLoad((ready) => ready === document.body && byId("order") && (anew ? keepNeeds(false) : restoreNeeds()));

// The first half of a double click may put another button under the pointer, such as "Yes, cancel it".
let pressed;
document.addEventListener("click", (event) => {
  const control = event.target.closest("button, a");
  if (event.detail < 2) pressed = control;
  else if (control && control !== pressed) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}, { capture: true });

on("input", ({ target }) => {
  if (target.closest("#order")) {
    stopRefreshing(); // an answer that is on its way was worked out before this
    keepNeeds(true);
  }
  target.removeAttribute("aria-invalid");
  byId(`${target.id}-error`)?.remove();
  if (target.name === "setId") byId("suggested-set")?.remove();
});

on("click", (event) => {
  const { target, detail: clicks } = event;
  const stepper = target.closest("[data-step]");
  if (stepper) {
    const input = stepper.parentElement.querySelector("input");
    input.value = Math.max(input.dataset.least ?? 1, (parseInt(input.value.normalize("NFKC"), 10) || 0) + Number(stepper.dataset.step));
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }
  // A tap on a choice folds its list away. Arrow keys also "click", and must leave it open.
  const list = clicks && target.matches(".picked input") && target.closest(".picked");
  if (list) {
    list.open = false;
    list.firstElementChild.focus();
  }
  // A link to a field is not a step for Back to undo, which would lose what was typed.
  const field = byId(target.closest('a[href^="#"]')?.hash.slice(1));
  if (field) {
    event.preventDefault();
    (field.matches("fieldset, details") ? field.querySelector("summary, input, select") : field).focus();
  }
  if (target.closest("[data-dismiss]")) byId("assistant").replaceChildren();
  if (target.closest("[data-print]")) print();
});

// The review

/** The one open review, and how to answer whoever waits for it. */
let review = null;
const awaited = () => review?.answer && !review.closing;

/** Show a review. Resolves to what confirming returned, or to why it was not confirmed. */
function openReview(url, signal) {
  if (awaited()) {
    const message = "Another review is waiting for the guest. 另有一项正等待客人确认。";
    return Promise.resolve(refusal("REVIEW_OPEN", message));
  }
  const replaced = closeReview("replaced");
  return new Promise((answer) => {
    const mine = (review = { answer });
    const cancel = () => review === mine && closeReview("cancelled");
    signal?.addEventListener("abort", cancel);
    mine.busy = replaced
      .then(() => exchange(mine, url))
      .catch(() => {
        trouble.hidden = false;
        end(mine, unavailable());
      });
    if (signal?.aborted) cancel();
  });
}

/** Ask the server about the review, and show or act on what it says. */
async function exchange(mine, url, body) {
  const reply = await ask(url, body);
  if (reply.next) {
    if (review === mine) review = null;
    keepNeeds(false);
    dialog.close();
    trouble.hidden = true;
    await go(reply.next);
    // It is done, so the guest must reach its page even if that request failed.
    if (!trouble.hidden) setTimeout(() => location.assign(reply.next), 1000);
    return end(mine, reply.result);
  }
  dialog.innerHTML = reply.html;
  htmx.process(dialog);
  mine.form = dialog.querySelector("form");
  if (mine.closing) return;
  if (!dialog.open) dialog.showModal();
  mine.shown = true;
  (dialog.querySelector("[aria-invalid]") ?? dialog.querySelector(".problems") ?? byId("review-title")).focus();
  clearTimeout(mine.timer);
  const { seconds } = dialog.firstElementChild.dataset;
  if (mine.form) mine.timer = setTimeout(() => closeReview("timedOut"), seconds * 1000);
  // The guest may still confirm a stale review's successor, but the caller is told now.
  if (reply.result) {
    tell(mine, reply.result);
    byId("order")?.dispatchEvent(new Event("input"));
  }
}

async function ask(url, body) {
  const address = new URL(url, location.href);
  address.searchParams.set("dialog", "");
  const options = body && { method: "POST", body, keepalive: true };
  const response = await fetch(address.pathname + address.search, options);
  return response.json();
}

function fields(form, name, value = "yes") {
  return new URLSearchParams([...new FormData(form), [name, value]]);
}

function tell(mine, result) {
  mine.answer?.(result);
  mine.answer = null;
}

function end(mine, result) {
  clearTimeout(mine.timer);
  if (review === mine) review = null;
  if (!review?.form) {
    dialog.close();
    dialog.replaceChildren();
  }
  mine.ended = true;
  tell(mine, result);
}

/** Close the open review for good. One that is being confirmed ends as the server decides. */
async function closeReview(reason) {
  const mine = review;
  if (!mine || mine.closing) return mine?.closing;
  dialog.close();
  mine.closing = (async () => {
    await mine.busy;
    if (mine.ended) return;
    const reply = mine.form && (await ask(mine.form.action, fields(mine.form, "decline")).catch(() => {}));
    // It may have been confirmed in another tab meanwhile.
    if (reply?.result?.ok) return end(mine, reply.result);
    if (reason !== "timedOut") {
      return end(mine, refusal("DECLINED", "Declined. Nothing has changed. 已放弃，未作任何更改。", { reason }));
    }
    const notice = byId("timed-out").content.cloneNode(true);
    end(mine, refusal("STALE_REVIEW", notice.querySelector("p").textContent, { reason }));
    present(notice);
  })();
  return mine.closing;
}

async function confirmReview(mine) {
  dialog.setAttribute("aria-busy", "true");
  try {
    await exchange(mine, mine.form.action, fields(mine.form, "confirm"));
  } catch {
    // Confirming twice acts once, so the guest can simply press again.
    const notice = mine.form.querySelector(".trouble") ?? document.createElement("p");
    Object.assign(notice, { className: "notice bad stack trouble", role: "alert" });
    notice.innerHTML = trouble.innerHTML;
    mine.form.lastElementChild.before(notice);
    notice.scrollIntoView();
  } finally {
    dialog.removeAttribute("aria-busy");
  }
}

dialog.addEventListener("click", (event) => {
  const button = event.target.closest("button, [data-close]");
  if (!button || !review) return;
  event.preventDefault();
  event.stopPropagation();
  if (dialog.hasAttribute("aria-busy") || review.closing) return;
  if (button.name !== "confirm") closeReview("declined");
  // A script's click is not the guest's consent.
  else if (event.isTrusted) review.busy = confirmReview(review);
}, { capture: true });
dialog.addEventListener("submit", (event) => event.preventDefault());
dialog.addEventListener("close", () => dialog.open || (review?.shown && closeReview("declined")));

on("review", ({ detail }) => openReview(detail.url));

// What an agent sees of the page, and what the page shows of the agent

const pick = (from, ...names) => Object.fromEntries(names.filter((n) => from[n] != null).map((n) => [n, from[n]]));
const query = (values) =>
  new URLSearchParams(Object.entries(values).flatMap(([name, value]) => [value ?? []].flat().map((one) => [name, one])));

async function selection() {
  const form = view().querySelector("form[data-selection]");
  if (!form) return JSON.parse(byId("selection").textContent || "{}");
  return (await fetch(form.action, { method: "POST", body: fields(form, "intent", "selection") })).json();
}

/** Put a note at the head of the view. */
function present(...nodes) {
  byId("assistant").replaceChildren(...nodes);
  htmx.process(byId("assistant"));
  byId("assistant").scrollIntoView();
}

/** Write wishes into the booking form, and keep the rest of what the guest chose. */
function fill(wishes) {
  const values = { wishes: JSON.stringify(wishes) };
  return go(byId("order").action, { source: byId("order"), values }, "POST");
}

function spotlight(setIds, search) {
  const cards = [...view().querySelectorAll(".menu[id]")];
  const wanted = setIds.map((id) => `set-${id}`.toLowerCase());
  const lit = cards.filter((card) => card.classList.toggle("spotlit", wanted.includes(card.id.toLowerCase())));
  byId("selection").textContent = JSON.stringify({ search, setIds });
  if (!cards.length) return;
  if (search) cards[0].parentElement.prepend(...lit);
  byId("searched").hidden = !search;
  byId("searched").querySelector("q").textContent = search?.query ?? "";
  for (const count of byId("searched").querySelectorAll("b")) count.textContent = lit.length;
  (search ? byId("searched") : lit[0])?.scrollIntoView();
}

async function openSet(input) {
  const { setId, ...when } = { ...(await selection()), ...pick(input, "setId", "date", "sitting") };
  const url = `${base}?${query({ set: setId, ...when })}`;
  await go(url, { replace: url, swap: "outerHTML" });
  view().querySelector(".day.marked")?.scrollIntoView({ block: "center" });
}

const SHOWN = {
  searchSetMenus: (input, { menus }) => spotlight(menus.map((menu) => menu.setId), input),
  getSetMenuDetails: (input) => (view().dataset.view === "set" ? openSet(input) : spotlight([input.setId])),
  checkAvailability(input) {
    if (view().dataset.view === "set") return openSet(input);
    return byId("order") && fill(pick(input, "date", "sitting", "partySize", "seatingType", "setId"));
  },
  reserveTable: ({ name, phone, email, why, setNames, day, time, alsoAt, discount, ...wishes }) => byId("order") && fill(wishes),
  orderTakeaway: (input) => SHOWN.reserveTable(input),
  async planBanquet({ addOns, ...input }) {
    for (const { id, quantity } of addOns ?? []) input[`addOn.${id}`] = quantity;
    const html = await (await fetch(`${base}choose/?${query({ ...input, for: "assistant" })}`)).text();
    const answer = new DOMParser().parseFromString(html, "text/html").querySelector(".aside");
    if (answer) present(answer);
  },
  async getReservation(input, { reference }) {
    if (!input.phone || (view().dataset.reservation && (await selection()).reference === reference)) return;
    await go(`${base}find/`, { values: pick(input, "reference", "phone"), push: "true" }, "POST");
  },
};

/** All that the WebMCP adapter knows of this page. */
const page = {
  base,
  unavailable,
  openReview,
  view: () => view().dataset.view,
  reservation: () => view().dataset.reservation,
  place: () => `${view().dataset.view} ${location.pathname}`,

  async state() {
    const open = review?.form && !review.closing && { kind: dialog.firstElementChild.dataset.kind, status: "awaitingGuest" };
    return { selection: await selection(), review: open || null };
  },

  /** Show what a tool was asked, unless the guest is busy with a review. */
  async show(name, input, result) {
    const busy = result.confirmUrl ? awaited() : dialog.open;
    if (!busy) await SHOWN[name]?.(input, result);
  },

  async open(input) {
    const choosing = ["set", "booking"].includes(page.view());
    const kept = choosing ? pick(await selection(), "setId", "date", "sitting") : {};
    const body = query({ destination: JSON.stringify({ ...kept, ...input }), reservation: page.reservation() });
    const headers = { Accept: "application/json" };
    const found = await (await fetch(`${base}view/`, { method: "POST", headers, body })).json();
    if (!found.ok) return found;
    await closeReview("viewChanged");
    const staying = input.view === "booking" && page.view() === "booking" && byId("order");
    await (staying ? fill(found.wishes) : go(found.url));
    return page.view() === input.view && trouble.hidden ? { ok: true } : unavailable();
  },
};

let connecting;
const connect = () => (connecting ??= import(adapter).then((module) => module.connect(page)));
if (base && document.modelContext) connect();
byId("inspect")?.addEventListener("click", async ({ currentTarget: opener }) => {
  const [{ inspect }, agent] = await Promise.all([import(inspector), connect()]);
  inspect(agent, { opener, address: `${base}inspector/`, source: adapter });
});
