"""The festival page's first visit, on a slow phone."""

import statistics

from playwright.sync_api import sync_playwright

from tests.fixtures.browser import chromium

# Lighthouse's "slow 4G", as it applies it to each request.
_SLOW_4G = {
    "offline": False,
    "latency": 562.5,
    "downloadThroughput": 188_743,
    "uploadThroughput": 86_400,
}
_LARGEST_PAINT = """new Promise((done) => new PerformanceObserver(
    (seen) => done(seen.getEntries().at(-1).startTime)
).observe({type: "largest-contentful-paint", buffered: true}))"""


def _visit(browser, url):
    with browser.new_context(viewport={"width": 390, "height": 844}, is_mobile=True) as phone:
        page, sizes = phone.new_page(), []
        tools = phone.new_cdp_session(page)
        tools.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
        tools.send("Network.enable")
        tools.send("Network.emulateNetworkConditions", _SLOW_4G)
        tools.send("Emulation.setCPUThrottlingRate", {"rate": 4})
        page.goto(url, wait_until="networkidle")
        return page.evaluate(_LARGEST_PAINT), [size for size in sizes if size]


def first_visit(url):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium())
        visits = [_visit(browser, url) for _ in range(3)]
    sizes = visits[-1][1]
    return [
        ("the page's weight, compressed", sum(sizes) / 1000, "kB", 60),
        ("its requests", len(sizes), "", 6),
        ("its largest paint on a slow phone", statistics.median(v[0] for v in visits), "ms", 1500),
    ]
