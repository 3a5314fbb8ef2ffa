// The sheet keeps itself current. However it is printed, the next one lists what has changed since.

const sheet = document.getElementById("sheet");
let asked = 0;
let shown = 0;
let onPaper = null;

async function refresh() {
  const turn = ++asked;
  const html = await deskFetch(sheet.dataset.url);
  if (html === null || turn < shown || onPaper) return;
  shown = turn;
  sheet.innerHTML = html;
}

document.getElementById("print").addEventListener("click", async () => {
  await refresh();
  print();
});

addEventListener("beforeprint", () => (onPaper = new FormData(document.getElementById("printed"))));
addEventListener("afterprint", () => {
  const form = document.getElementById("printed");
  deskFetch(form.action, new URLSearchParams(onPaper ?? new FormData(form)));
  onPaper = null;
});

const refreshIfSeen = () => document.hidden || refresh();
document.addEventListener("visibilitychange", refreshIfSeen);
setInterval(refreshIfSeen, 10000);
