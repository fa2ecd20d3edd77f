"""An edit on the Review page: drawn, saved and rescored. `python benchmarks/editing.py`"""

import os
import shutil
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

import synthetic
from browsing import new_visitor
from harness import report, scratch
from support.app import chromium, settle
from support.review import reviewing, shows

EDITS = 11

# The page is drawn from the new scores, so the editor's feed with the next revision marks the rescoring.
_STOPWATCH = """async () => {
  const editor = document.querySelector(".pl-editor");
  const boundary = () => editor.querySelector("[data-part=seam]").ariaPressed;
  const feed = () => JSON.parse(document.querySelector(".pl-editor-feed script").textContent);
  const revision = () => feed().documents[0].saved.revision;
  const [before, old, started] = [boundary(), revision(), performance.now()];
  const until = async (holds) => {
    do {
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      if (performance.now() - started > 60000) throw new Error("The edit never came.");
    } while (!holds());
    return (performance.now() - started) / 1000;
  };
  editor.dispatchEvent(new KeyboardEvent("keydown", { key: " ", bubbles: true }));
  const drawn = await until(() => boundary() !== before);
  return [drawn, await until(() => editor.dataset.saving === "saved" && revision() > old)];
}"""


def edits(browser: Browser, folder: Path) -> float:
    with reviewing(folder) as url, new_visitor(browser) as page:
        page.goto(f"{url}/review?page=2")
        page.wait_for_selector(".pl-editor")
        shows(page, page=2, saving="saved")
        times = []
        for _ in range(EDITS):
            settle(page)
            times.append(page.evaluate(_STOPWATCH))
    drawn, saved = zip(*times, strict=True)
    for work, seconds, target in (("drawn", drawn, 0.05), ("saved and rescored", saved, 0.5)):
        figures = f"{median(seconds):.3f} s, at worst {max(seconds):.3f} s"
        report(f"An edit of {folder.name}, {work}", figures, f"within {target} s", median(seconds) < target)
    return median(saved)


if __name__ == "__main__":
    with scratch() as root, chromium() as started:
        if real := os.environ.get("PAGELENS_REAL_DATA"):
            large = Path(shutil.copytree(Path(real, "tabme"), root / "tabme"))
        else:
            large = synthetic.split_folder(root / "5,000 documents", 5000, 30)
        small = edits(started, synthetic.split_folder(root / "30 documents", 30, 30))
        report("  the large benchmark beside the small one", f"{edits(started, large) / small:.1f}× as long")
