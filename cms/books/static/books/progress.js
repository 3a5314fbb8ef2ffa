// Follows the worker, and shows the result when it is done.
const bar = document.getElementById("progress");

async function follow() {
  const response = await fetch("?progress").catch(() => null);
  const percent = response ? await response.text() : String(bar.value);
  if (!/^\d+$/.test(percent)) return location.reload();
  bar.value = percent;
  setTimeout(follow, 500);
}

setTimeout(follow, 200);
