// The one module that knows WebMCP. It gives the browser's agent the tools of the current view.
// The server defines, checks and runs them, but for the two that are about the page itself.

const VIEWS = ["home", "set", "booking", "takeaway", "confirmation", "manage"];
const LOG_LENGTH = 50;

/** Keep the tools in step with `page`. What it returns also works where there is no WebMCP. */
export async function connect(page) {
  const context = document.modelContext;
  const changes = new EventTarget();
  const changed = (what) => changes.dispatchEvent(new Event(what));
  const registered = new Map();
  const log = [];
  const registering = oneAtATime();
  const showing = oneAtATime();
  let defined = [];
  let nextSteps = {};

  /** A page that is none of the views has only the tools that all of them have. */
  function tools() {
    const views = VIEWS.includes(page.view()) ? [page.view()] : VIEWS;
    const offered = defined.filter((tool) => views.every((view) => tool.views.includes(view)));
    return page.reservation() ? offered.map(withoutLookup) : offered;
  }

  /** Add and remove only the difference. */
  const register = () => registering(async () => {
    const wanted = new Map(tools().map((tool) => [JSON.stringify(tool), tool]));
    if (wanted.size === registered.size && [...wanted.keys()].every((key) => registered.has(key))) return;
    for (const [key, controller] of registered) {
      if (wanted.has(key)) continue;
      controller.abort();
      registered.delete(key);
    }
    await Promise.all([...wanted].map(([key, { views, ...tool }]) => {
      if (registered.has(key)) return;
      const controller = new AbortController();
      registered.set(key, controller);
      const execute = (input, options) => call(tool.name, input, options?.signal);
      return context?.registerTool({ ...tool, execute }, { signal: controller.signal });
    }));
    changed("tools");
  });

  /** The owner may have published since. If the server is away, the tools stay as they are. */
  async function reread() {
    const reply = await fetch(`${page.base}tools/`, { cache: "no-cache" }).then((r) => r.json()).catch(() => ({}));
    defined = reply.tools ?? defined;
    nextSteps = reply.nextSteps ?? nextSteps;
    await register();
  }

  async function onServer(name, input, signal) {
    const place = page.place();
    const headers = { "Content-Type": "application/json" };
    if (page.reservation()) headers["X-Reservation"] = page.reservation();
    const request = { method: "POST", headers, body: JSON.stringify(input), signal };
    const result = await (await fetch(`${page.base}tools/${name}`, request)).json();
    if (!result.ok) return result;
    // The guest's answer is wrapped, so that other calls need not queue behind it.
    const [answer] = await showing(async () => {
      // The result stands even if the page cannot show it.
      if (page.place() === place) await page.show(name, input, result).catch(() => {});
      if (!result.confirmUrl) return [result];
      if (page.place() === place) return [page.openReview(result.confirmUrl, signal)];
      const message = "The guest left the view. Nothing has changed. 客人已离开此页，未作任何更改。";
      return [{ ok: false, error: { code: "DECLINED", message, reason: "viewChanged" } }];
    });
    return answer;
  }

  const here = () => ({ ok: true, view: page.view(), tools: tools().map((tool) => tool.name) });

  const inBrowser = {
    async openView(input) {
      const opened = await page.open(input);
      return opened.ok ? here() : opened;
    },
    async getPageState(input) {
      const [field] = Object.keys(input);
      const error = { code: "INVALID_INPUT", message: "There is no such field. 没有此项。", field: field?.slice(0, 40) };
      return field === undefined ? { ...here(), ...(await page.state()) } : { ok: false, error };
    },
  };

  /** Errors are results too, because the browser hides the message of a thrown one. */
  async function call(name, input, signal) {
    const entry = { name, input: (input ??= {}), started: performance.now() };
    if (log.push(entry) > LOG_LENGTH) log.shift();
    changed("log");
    const running = inBrowser[name] ? showing(() => inBrowser[name](input)) : onServer(name, input, signal);
    const result = await running.catch(page.unavailable);
    if (result.error) result.error.next ??= nextSteps[result.error.code];
    // The call may have changed the view, and the agent's next call needs the new tools.
    await register();
    Object.assign(entry, { result, took: performance.now() - entry.started });
    changed("log");
    return result;
  }

  /** Call a tool as an agent would: through the browser, if it has WebMCP. */
  async function execute(name, input) {
    if (!context) return call(name, input);
    const tool = (await context.getTools()).find((each) => each.name === name);
    return JSON.parse(await context.executeTool(tool, input));
  }

  document.addEventListener("viewchange", () => register().then(reread));
  document.addEventListener("visibilitychange", () => document.hidden || reread());
  await reread();
  return { detected: Boolean(context), view: page.view, tools, execute, log, changes };
}

/** A reservation's own page says whose it is, so an agent need not. */
function withoutLookup(tool) {
  if (!tool.inputSchema.required?.includes("reference")) return tool;
  const required = tool.inputSchema.required.filter((name) => name !== "reference" && name !== "phone");
  return { ...tool, inputSchema: { ...tool.inputSchema, required } };
}

/** Runs tasks in the order given, each after the last has ended. */
function oneAtATime() {
  let last = Promise.resolve();
  return (task) => (last = last.then(task, task));
}
