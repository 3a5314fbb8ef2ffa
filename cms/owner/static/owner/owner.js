// Small conveniences of the owner's forms. Prices and rules are worked out by the server.
document.addEventListener("DOMContentLoaded", () => {
  for (const form of document.querySelectorAll("[data-start]")) offerUsualDates(form);
  for (const form of document.querySelectorAll("[data-terms]")) keepExampleCurrent(form);
});

document.addEventListener("click", async ({ target }) => {
  const { tick, copy, copied, print } = target.dataset ?? {};
  if (tick) {
    for (const box of target.closest(".owner-days").querySelectorAll("[type=checkbox]")) {
      if (box.checked !== (tick === "all")) box.click();
    }
  } else if (copy) {
    await navigator.clipboard.writeText(copy);
    target.textContent = copied;
  } else if (print !== undefined) {
    window.print();
  }
});

function offerUsualDates(form) {
  const usual = JSON.parse(form.querySelector("#usual-dates").textContent);
  form.addEventListener("change", ({ target }) => {
    if (target.name !== "kind") return;
    [form.elements.first.value, form.elements.last.value] = usual[target.value] ?? ["", ""];
  });
}

function keepExampleCurrent(form) {
  let latest = 0;
  let timer;
  const show = (name, shown) => {
    const field = form.querySelector(`[name^="${name}"]`);
    if (field) field.closest(".owner-row > *").hidden = !shown;
  };
  const hideWhatDoesNotApply = () => {
    const { deposit_kind, own_refunds, menu_later } = form.elements;
    show("deposit_value", ["percent", "perTable"].includes(deposit_kind.value));
    show("refund_tiers", own_refunds?.checked ?? true);
    show("menu_later_deposit", menu_later?.checked);
    show("menu_deadline_days", menu_later?.checked);
  };
  const refresh = async () => {
    const mine = ++latest;
    const response = await fetch("?example", { method: "POST", body: new FormData(form) });
    const html = await response.text();
    if (mine === latest && response.ok && !response.redirected) {
      document.querySelector("#example").innerHTML = html;
    }
  };
  if (!form.querySelector(".error-message")) hideWhatDoesNotApply();
  form.addEventListener("input", () => {
    hideWhatDoesNotApply();
    clearTimeout(timer);
    timer = setTimeout(() => refresh().catch(console.warn), 250);
  });
}
