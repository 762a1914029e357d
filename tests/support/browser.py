"""Real Chromium for tests, and an accessibility check of what it shows."""

import os
import shutil
from contextlib import asynccontextmanager
from pathlib import Path

from playwright.async_api import async_playwright

AXE = Path(__file__).parents[2] / "clients" / "node_modules" / "axe-core" / "axe.min.js"

# The same engine with no browser window around it, which opens pages for a sixth of the CPU.
CHROMIUM = "chromium-headless-shell"

# Left to itself, Chromium calls its maker's servers at every start.
CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


def chromium_path():
    path = shutil.which(os.environ.get("VTTBRIDGE_CHROMIUM") or CHROMIUM)
    if path is None:
        raise RuntimeError(f"Put {CHROMIUM} on PATH, or set VTTBRIDGE_CHROMIUM to Chrome's path.")
    return path


@asynccontextmanager
async def chromium(*flags):
    """A headless Playwright `Browser`, started with any further command-line flags."""
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=chromium_path(), args=[*CHROMIUM_FLAGS, *flags]
        )
        try:
            yield browser
        finally:
            await browser.close()


async def serious_axe_findings(page, only=None):
    """One line for each element of a page or frame with a serious or critical axe-core finding.

    `only` names the rules to check, if not all.
    """
    # A Content-Security-Policy blocks an added script tag, but not the debugger's evaluation.
    if not await page.evaluate("'axe' in window"):
        await page.evaluate(AXE.read_text(encoding="utf-8"))
    # Preloading would fetch the style sheets again, which such a policy may forbid.
    violations = await page.evaluate(
        """async (runOnly) => {
            const options = { resultTypes: ["violations"], preload: false, iframes: false };
            if (runOnly) options.runOnly = runOnly;
            return (await axe.run(document, options)).violations;
        }""",
        only,
    )
    return [
        f"{violation['id']} at {node['target']}: {node['failureSummary']}"
        for violation in violations
        for node in violation["nodes"]
        if node["impact"] in ("serious", "critical")
    ]
