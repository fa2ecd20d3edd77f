import pytest
from axe_playwright_python.sync_playwright import Axe

from support.app import settle, wait_for_pictures
from support.commands import pagelens
from support.folders import PACKETS, PAGES

ROUTES = [
    *(
        "",
        "document",
        "document?view=sheet",
        "document?page=3&enlarged=1",
        "compare",
        "errors",
        "errors?part=types",
    ),
    *("briefing", "briefing?step=2", "metrics", "open", "retrieval", "classification"),
    *("compare?benchmark=pages&show=map@10", "errors?benchmark=pages", "metrics?benchmark=pages"),
]


def serious_faults(page, within):
    found = Axe().run(page, context=within).response["violations"]
    return [
        (page.url, fault["id"], fault["nodes"][0]["html"][:200], fault["nodes"][0]["failureSummary"])
        for fault in found
        if fault["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_our_own_components_have_no_serious_fault_and_fit_a_small_screen(bundled, visit, theme):
    page, faults = visit(bundled, color_scheme=theme, viewport={"width": 1024, "height": 768}), []
    for route in ROUTES:
        page.goto(f"{bundled}/{route}")
        settle(page)
        page.wait_for_function("() => !document.querySelector('[data-testid=stSkeleton]')")
        faults += serious_faults(page, ".pl")
        assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth"), route
    assert not faults


@pytest.mark.parametrize("folder", [PACKETS, PAGES])
def test_a_report_has_no_serious_fault(visit, tmp_path, folder):
    pagelens("report", folder, "--out", tmp_path / "report.html")
    for theme in ("light", "dark"):
        page = visit((tmp_path / "report.html").as_uri(), color_scheme=theme, bypass_csp=True)
        wait_for_pictures(page, "img", 8)
        assert not serious_faults(page, "html")
