"""Forms, contracts, policies and reports."""

import itertools
from random import Random

from pagelens.tools.demo import blocks, figures, wording
from pagelens.tools.demo.blocks import Column
from pagelens.tools.demo.issuer import Issuer
from pagelens.tools.demo.page import Page
from pagelens.tools.demo.stationery import stationery
from pagelens.tools.demo.wording import money


def application_form(issuer: Issuer, rng: Random, count: int) -> list[Page]:
    title = rng.choice(("Loan Application", "Application Form", "Customer Questionnaire"))
    pages = stationery(issuer, rng, count, title)
    pages[0].lines(["Complete every section in block capitals, and sign the declaration."])
    parts = enumerate(itertools.cycle(wording.FORM_PARTS), 1)
    for page in pages:
        while page.room > 70:
            number, part = next(parts)
            blocks.form_part(page, f"Section {number}: {part}")
    pages[-1].heading("Declaration")
    pages[-1].lines(["The answers given above are complete and correct."])
    blocks.signature(pages[-1], "Signature of applicant")
    return pages


def contract(issuer: Issuer, rng: Random, count: int) -> list[Page]:
    title = rng.choice(("Lease Agreement", "Service Contract", "Supply Agreement", "Deed of Guarantee"))
    pages = _with_attachment(issuer, rng, count, title, "Schedule of Terms")
    pages[0].facts([("Between", issuer.name), ("And", wording.company(rng)), ("Dated", wording.date(rng))])
    numbers = itertools.count(1)
    for page in pages:
        blocks.clauses(page, numbers)
    pages[-1].heading("Signed by the parties")
    for column, party in zip(pages[-1].columns(2), ("For the provider", "For the customer"), strict=True):
        blocks.signature(column, party)
    return pages


def insurance_policy(issuer: Issuer, rng: Random, count: int) -> list[Page]:
    title = rng.choice(("Insurance Policy", "Policy Schedule", "Certificate of Cover"))
    first, *rest = pages = _with_attachment(issuer, rng, count, title, "Policy Conditions")
    blocks.addressed(first, [("Policy no.", wording.reference(rng)), ("Starts", wording.date(rng))])
    premium = money(rng.randint(400, 3000))
    blocks.key_figures(first, [("Annual premium", premium), ("Period of cover", "12 months")])
    cover = [
        (peril, money(rng.randint(2, 80) * 5000), money(rng.randint(1, 8) * 250))
        for peril in rng.sample(wording.PERILS, rng.randint(4, 7))
    ]
    columns = [Column("Cover", 0.5), Column("Sum insured", 0.28, True), Column("Excess", 0.22, True)]
    blocks.table(first, columns, cover)
    numbers = itertools.count(1)
    blocks.clauses(first, numbers)
    for page in rest:
        for column in page.columns(2):
            blocks.clauses(column, numbers)
    return pages


def report(issuer: Issuer, rng: Random, count: int) -> list[Page]:
    title = rng.choice(("Valuation Report", "Property Appraisal", "Market Survey"))
    pages = _with_attachment(issuer, rng, count, title, "Appendix: Market Data")
    pages[0].facts([("Property", wording.street(rng)), ("Inspected", wording.date(rng))])
    if rng.random() < 0.6:
        figures.skyline(pages[0], rng.uniform(140, 230))
    headings = itertools.cycle(wording.FINDINGS)
    for page in pages:
        while page.room > 80:
            page.heading(next(headings))
            page.paragraph("factual")
            if page.room > 180:
                _exhibit(page)
    return pages


def _exhibit(page: Page) -> None:
    rng = page.rng
    if rng.random() < 0.65:
        figures.chart(page, rng.uniform(140, 180))
        return
    sales = [(wording.street(rng), wording.date(rng), money(rng.randint(90, 900) * 1000)) for _ in range(5)]
    blocks.table(page, [Column("Address", 0.48), Column("Sold", 0.27), Column("Price", 0.25, True)], sales)


def _with_attachment(issuer: Issuer, rng: Random, count: int, title: str, attachment: str) -> list[Page]:
    """Some long documents end in a part with its own title and page numbers, which tempts a splitter."""
    if count < 4 or rng.random() < 0.6:
        return stationery(issuer, rng, count, title)
    return stationery(issuer, rng, count - 2, title) + stationery(issuer, rng, 2, attachment)
