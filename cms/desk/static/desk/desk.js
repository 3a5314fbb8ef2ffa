// What every desk screen shares.

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-go]")) location.assign(target.value);
});

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-print]")) print();
  const question = event.target.closest("[data-confirm]")?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

const { CSRF_HEADER_NAME, CSRF_TOKEN } = JSON.parse(document.getElementById("wagtail-config").textContent);

// The server's answer as text. With none, it says so on the screen and gives null.
window.deskFetch = async (url, body) => {
  let text = null;
  try {
    const response = await fetch(url, {
      method: body ? "POST" : "GET",
      body,
      headers: { "X-Requested-With": "XMLHttpRequest", [CSRF_HEADER_NAME]: CSRF_TOKEN },
      signal: AbortSignal.timeout(15000),
    });
    if (response.ok && !response.redirected) text = await response.text();
  } catch {
    // Offline or too slow, which the notice covers.
  }
  document.getElementById("offline").hidden = text !== null;
  return text;
};
