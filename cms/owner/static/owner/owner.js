// Small conveniences of the owner's forms. Prices and rules are worked out by the server.
document.addEventListener("DOMContentLoaded", () => {
  for (const form of document.querySelectorAll("[data-start]")) offerUsualDates(form);
  for (const form of document.querySelectorAll("[data-terms]")) keepExampleCurrent(form);
  for (const benefit of document.querySelectorAll(".owner [name=benefit]")) askOnlyWhatItGives(benefit);
  for (const box of document.querySelectorAll(".owner [type=date]")) spellOut(box);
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

// A browser set to American English shows 3 February as 02/03, which here reads as 2 March.
function spellOut(box) {
  const words = Object.assign(document.createElement("small"), { className: "owner-date" });
  const language = document.documentElement.lang.startsWith("zh") ? "zh-Hans" : "en-GB";
  const show = () => {
    words.textContent = box.valueAsDate?.toLocaleDateString(language, { dateStyle: "full", timeZone: "UTC" }) ?? "";
  };
  box.after(words);
  box.form.addEventListener("change", show);
  show();
}

function offerUsualDates(form) {
  const usual = JSON.parse(form.querySelector("#usual-dates").textContent);
  form.addEventListener("change", ({ target }) => {
    if (target.name !== "kind") return;
    [form.elements.first.value, form.elements.last.value] = usual[target.value] ?? ["", ""];
  });
}

function askOnlyWhatItGives(benefit) {
  const { value, gift, per_table } = benefit.form.elements;
  const update = () => {
    const hidden = [[value, "addOn"], [per_table, "percent"]];
    for (const [box, kind] of hidden) box.closest(".owner-row > *").hidden = benefit.value === kind;
    gift.closest(".owner-row > *").hidden = benefit.value !== "addOn";
  };
  benefit.addEventListener("change", update);
  update();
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
    show("deposit_value", ["percent", "perTable", "perGuest"].includes(deposit_kind?.value));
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
