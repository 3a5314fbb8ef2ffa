// The inspector: what an agent is offered on this page, and a way to try it. It loads when opened.

let building;

/** Open the panel, or close it if it is open. */
export async function inspect(agent, { opener, address, source }) {
  building ??= build(agent, { opener, address, source }).catch(() => void (building = null));
  const toggle = await building;
  toggle ? toggle() : (document.getElementById("trouble").hidden = false);
}

const pretty = (value) => JSON.stringify(value, null, 2);

/** Children that are strings become text, so nothing that a tool returns is read as markup. */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

async function text(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address}: ${response.status}`);
  return response.text();
}

async function build(agent, { opener, address, source }) {
  const [html, code] = await Promise.all([text(address), text(source)]);
  document.body.insertAdjacentHTML("beforeend", html);
  const panel = document.body.lastElementChild;
  const $ = (selector) => panel.querySelector(selector);
  panel.hidden = true;
  await new Promise((loaded) => ($("link").onload = $("link").onerror = loaded));

  $(`[data-detected="${agent.detected}"]`).hidden = false;
  $("[data-source]").textContent = code;
  tabs($('[role="tablist"]'));
  follow(agent, "tools", () => listTools(agent, $));
  follow(agent, "log", () => listCalls(agent, $));
  trying(agent, $);

  function toggle() {
    panel.hidden = !panel.hidden;
    opener.ariaExpanded = String(!panel.hidden);
    (panel.hidden ? opener : $('[aria-selected="true"]')).focus({ preventScroll: true });
  }
  $("[data-hide]").addEventListener("click", toggle);
  panel.addEventListener("keydown", ({ key }) => key === "Escape" && toggle());
  return toggle;
}

function follow(agent, what, draw) {
  agent.changes.addEventListener(what, draw);
  draw();
}

function tabs(list) {
  const all = [...list.children];
  function choose(chosen) {
    for (const tab of all) {
      tab.ariaSelected = String(tab === chosen);
      tab.tabIndex = tab === chosen ? 0 : -1;
      document.getElementById(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
    }
    chosen.focus();
  }
  all.forEach((tab, index) => {
    tab.addEventListener("click", () => choose(tab));
    tab.addEventListener("keydown", ({ key }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (step) choose(all.at((index + step) % all.length));
    });
  });
  choose(all[0]);
}

function listTools(agent, $) {
  $("[data-view-name]").textContent = agent.view();
  $("[data-tools]").replaceChildren(
    ...agent.tools().map(({ name, description, inputSchema, annotations }) =>
      element(
        "details",
        element("summary", element("code", name)),
        element("p", description),
        element("pre", pretty({ annotations, inputSchema })),
      ),
    ),
  );
}

function listCalls(agent, $) {
  const bytes = (result) => new Blob([JSON.stringify(result)]).size;
  const rows = agent.log.map(({ name, input, result, took }) => {
    const end = result ? `${result.error?.code ?? "ok"} · ${bytes(result)} B · ${Math.round(took)} ms` : "…";
    const summary = element("summary", element("span", element("code", name), ` ${end}`));
    return element("details", summary, element("pre", pretty({ input, result })));
  });
  $("[data-no-calls]").hidden = rows.length > 0;
  $("[data-log]").replaceChildren(...rows.reverse());
}

function trying(agent, $) {
  const samples = JSON.parse($("#inspector-samples").textContent);
  const { tool, input } = $("form").elements;
  const output = $("[data-result]");
  const choose = (name, value = samples[name] ?? {}) => ([tool.value, input.value] = [name, pretty(value)]);

  async function run(name, value) {
    output.textContent = output.dataset.waiting;
    const result = await agent.execute(name, value);
    output.textContent = pretty(result);
    if (!$("[data-guide]").open) output.scrollIntoView({ block: "nearest" });
    return result;
  }

  follow(agent, "tools", () => {
    const [names, chosen] = [agent.tools().map(({ name }) => name), tool.value];
    tool.replaceChildren(...names.map((name) => new Option(name, name, false, name === chosen)));
    if (!names.includes(chosen)) choose(tool.value);
  });
  tool.addEventListener("change", () => choose(tool.value));
  $("form").addEventListener("submit", (event) => {
    event.preventDefault();
    const value = objectFrom(input.value);
    value ? run(tool.value, value) : (output.textContent = output.dataset.notJson);
  });
  guide(agent, $, samples.planBanquet, (name, value) => (choose(name, value), run(name, value)));
}

function objectFrom(typed) {
  try {
    const value = JSON.parse(typed.trim() || "{}");
    return value?.constructor === Object && value;
  } catch {
    return null;
  }
}

/** The three calls of a booking, each built from what the first one found. */
function guide(agent, $, party, run) {
  const step = (name) => $(`[data-guided="${name}"]`);
  let order;
  function ready() {
    step("openView").disabled = !order;
    step("reserveTable").disabled = !order || agent.view() !== "booking";
  }
  agent.changes.addEventListener("tools", ready);
  step("planBanquet").addEventListener("click", async () => {
    const [best] = (await run("planBanquet", party)).options ?? [];
    const { total, ...option } = best ?? {};
    order = best && { ...option, partySize: party.partySize };
    ready();
  });
  step("openView").addEventListener("click", () => {
    const { setId, date, sitting, partySize, seatingType } = order;
    run("openView", { view: "booking", setId, date, sitting, partySize, seatingType });
  });
  step("reserveTable").addEventListener("click", () => run("reserveTable", order));
}
