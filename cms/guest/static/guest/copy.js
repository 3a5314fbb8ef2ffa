// Buttons that copy a value for pasting into a bank's app. They stay hidden where that cannot work.
if (navigator.clipboard) {
  const show = () => document.querySelectorAll("[data-copy]").forEach((button) => (button.hidden = false));
  show();
  document.addEventListener("htmx:load", show);
  document.addEventListener("click", async ({ target }) => {
    const button = target.closest("[data-copy]");
    if (!button) return;
    const copied = await navigator.clipboard.writeText(button.dataset.copy).then(() => true, () => false);
    if (!copied) return getSelection().selectAllChildren(button.previousElementSibling);
    for (const each of document.querySelectorAll("[data-copy]")) {
      each.nextElementSibling.textContent = each === button ? "Copied 已复制" : "";
    }
  });
}
