// Follows a restaurant's set-up, and reloads the page when it has ended or stopped.
async function follow() {
  const response = await fetch(location.href);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const latest = page.querySelector("progress");
  if (!latest || page.querySelector(".error")) return location.reload();
  document.querySelector("progress").value = latest.value;
  setTimeout(follow, 700);
}

follow();
