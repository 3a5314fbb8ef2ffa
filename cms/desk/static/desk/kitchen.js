// However the sheet is printed, the next one lists what has changed since.

const printed = document.getElementById("printed");

addEventListener("afterprint", () => deskFetch(printed.action, new URLSearchParams(new FormData(printed))));
