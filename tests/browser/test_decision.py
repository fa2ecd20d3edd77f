"""What is typed on the Decision page holds until the reader changes it."""

import pytest
from playwright.sync_api import expect

from support.app import choose, settle

pytestmark = pytest.mark.thorough


def test_typed_inputs_hold_for_their_benchmark_and_their_unit(visit, bundled):
    page = visit(f"{bundled}/decision")
    typed = {"Price of page numbers": "90", "Cost to review one segment": "0.1", "Bearable error (%)": "10"}

    def expect_typed():
        for label, value in typed.items():
            expect(page.get_by_role("spinbutton", name=label)).to_have_value(value)
        expect(page.locator(".pl-recommendation")).to_contain_text("Use title-keywords")

    for label, value in typed.items():
        page.get_by_role("spinbutton", name=label).fill(value)
        page.keyboard.press("Enter")
        settle(page)
    expect_typed()

    choose(page, "Accept each", "document")
    expect(page.get_by_label("Cost to review one document")).to_have_value("")
    choose(page, "Accept each", "segment")
    expect_typed()

    page.locator(".st-key-navigation").get_by_text("Briefing").click()
    expect(page.locator(".pl-deck")).to_contain_text("Use title-keywords")
    page.locator(".st-key-navigation").get_by_text("Decision").click()
    expect_typed()

    choose(page, "Benchmark", "Scanned pages")
    expect(page.get_by_label("Cost to review one image")).to_have_value("")
    page.reload()
    settle(page)
    choose(page, "Benchmark", "Loan files")
    expect_typed()
