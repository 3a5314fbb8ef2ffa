// The page's behaviour: changing views within the document, and the review's dialog.
// It is one module so that it is one request. The server works out every rule and price.

const { base, adapter } = document.getElementById("page").dataset;
const dialog = document.getElementById("review");
const trouble = document.getElementById("trouble");
const view = () => document.getElementById("view");
const place = () => `${view().dataset.view} ${location.pathname}`;
const on = (type, listener) => document.addEventListener(type, listener);
const refusal = (code, message, more) => ({ ok: false, error: { code, message, ...more } });

// Views

const scrolled = new Map();
let restoring;

/** Go to a view, as a link would. */
function go(url, { replace = false } = {}) {
  const history = replace ? { replace: url } : { push: url };
  return htmx.ajax("GET", url, { source: document.body, ...history });
}

function arrived({ focus }) {
  trouble.hidden = true;
  if (review && review.place !== place()) closeReview("viewChanged");
  if (focus && !dialog.open) view().focus({ preventScroll: true });
  document.dispatchEvent(new Event("viewchange"));
}

on("htmx:beforeRequest", (event) => {
  const { elt, requestConfig } = event.detail;
  if (document.hidden && elt.matches(".refresh")) return event.preventDefault();
  if (requestConfig.verb === "get") scrolled.set(location.href, scrollY);
});

on("htmx:beforeSwap", ({ detail }) => {
  // A refusal is a page like any other; anything else that failed leaves the view as it is.
  if (detail.isError && detail.target === view() && detail.serverResponse.includes('id="view"')) {
    Object.assign(detail, { shouldSwap: true, isError: false });
  }
});

on("htmx:afterSettle", ({ target, detail }) => {
  if (target === view() && detail.requestConfig) {
    arrived({ focus: document.activeElement === document.body || detail.boosted && !view().contains(document.activeElement) });
  }
});

for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  on(failure, ({ target }) => (trouble.hidden = target.matches("[data-background]")));
}
trouble.addEventListener("click", () => (trouble.hidden = true));

// Back and Forward fetch their view again, and only the latest of them counts.
on("htmx:historyCacheMiss", ({ detail }) => {
  restoring?.abort();
  restoring = detail.xhr;
  htmx.trigger(document.body, "htmx:abort");
  closeReview("viewChanged");
});
on("htmx:historyCacheMissLoadError", () => location.reload());
on("htmx:historyRestore", () => {
  scrollTo(0, scrolled.get(location.href) ?? 0);
  arrived({ focus: true });
});

addEventListener("pagehide", () => closeReview("viewChanged"));
addEventListener("pageshow", ({ persisted }) => {
  // The guest may be back from paying.
  if (persisted && view().dataset.reservation && !document.forms.order) {
    go(location.href, { replace: true });
  }
});

// The booking form

on("click", ({ target, detail: clicks }) => {
  const stepper = target.closest("[data-step]");
  if (stepper) {
    const input = stepper.parentElement.querySelector("input");
    input.value = Math.max(1, (parseInt(input.value, 10) || 0) + Number(stepper.dataset.step));
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }
  // A tap on a choice folds its list away. Arrow keys also "click", and must leave it open.
  const list = clicks && target.matches(".picked input") && target.closest(".picked");
  if (list) {
    list.open = false;
    list.firstElementChild.focus();
  }
});

// The review

/** The one open review: where it was opened, and how to answer whoever waits for it. */
let review = null;

/** Show a review. Resolves to what confirming returned, or to why it was not confirmed. */
function openReview(url, signal) {
  if (review?.answer) {
    const message = "Another review is waiting for the guest. 另有一项正等待客人确认。";
    return Promise.resolve(refusal("REVIEW_OPEN", message));
  }
  const replaced = closeReview("replaced");
  return new Promise((answer) => {
    const mine = (review = { place: place(), answer, opener: document.activeElement });
    const cancel = () => review === mine && closeReview("cancelled");
    signal?.addEventListener("abort", cancel);
    mine.busy = replaced
      .then(() => exchange(mine, url))
      .catch(() => end(mine, refusal("UNAVAILABLE", trouble.textContent), { failed: true }));
    if (signal?.aborted) cancel();
  });
}

/** Ask the server about the review, and show or act on what it says. */
async function exchange(mine, url, body) {
  const reply = await ask(url, body);
  if (reply.next) {
    dialog.close();
    review = null;
    await go(reply.next).catch(() => {});
    return end(mine, reply.result);
  }
  dialog.innerHTML = reply.html;
  htmx.process(dialog);
  mine.form = dialog.querySelector("form");
  if (!dialog.open) dialog.showModal();
  (dialog.querySelector(".problems") ?? dialog.querySelector("h1")).focus();
  clearTimeout(mine.timer);
  const { seconds } = dialog.firstElementChild.dataset;
  if (mine.form) mine.timer = setTimeout(() => closeReview("timedOut"), seconds * 1000);
  // The guest may still confirm a stale review's successor, but the caller is told now.
  if (reply.result) tell(mine, reply.result);
}

async function ask(url, body) {
  const address = new URL(url, location.href);
  address.searchParams.set("dialog", "");
  const options = body && { method: "POST", body, keepalive: true };
  const response = await fetch(address.pathname + address.search, options);
  return response.json();
}

function fields(form, button) {
  return new URLSearchParams([...new FormData(form), [button, "yes"]]);
}

function tell(mine, result) {
  mine.answer?.(result);
  mine.answer = null;
}

function end(mine, result, { failed = false } = {}) {
  clearTimeout(mine.timer);
  if (review === mine) review = null;
  if (!review?.form) {
    dialog.close();
    dialog.replaceChildren();
  }
  if (failed) trouble.hidden = false;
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
    dialog.close();
    const reply = mine.form && (await ask(mine.form.action, fields(mine.form, "decline")).catch(() => {}));
    // It may have been confirmed in another tab meanwhile.
    if (reply?.result?.ok) return end(mine, reply.result);
    const [code, message] =
      reason === "timedOut"
        ? ["STALE_REVIEW", "The review timed out. Nothing has changed. 确认已超时，未作任何更改。"]
        : ["DECLINED", "Declined. Nothing has changed. 已放弃，未作任何更改。"];
    end(mine, refusal(code, message, { reason }));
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
  if (dialog.hasAttribute("aria-busy")) return;
  if (button.name !== "confirm") closeReview("declined");
  // A script's click is not the guest's consent.
  else if (event.isTrusted) review.busy = confirmReview(review);
}, { capture: true });
dialog.addEventListener("submit", (event) => event.preventDefault());
dialog.addEventListener("close", () => dialog.open || review?.form && closeReview("declined"));

on("review", ({ detail }) => openReview(detail.url));
