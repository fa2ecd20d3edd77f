"""Letters, memos and e-mails: three kinds of prose that are easily taken for one another."""

from random import Random

from pagelens.tools.demo import blocks, wording
from pagelens.tools.demo.issuer import Issuer
from pagelens.tools.demo.page import Page
from pagelens.tools.demo.stationery import blank, stationery


def letter(issuer: Issuer, rng: Random, count: int) -> list[Page]:
    pages = stationery(issuer, rng, count, None)
    first, last = pages[0], pages[-1]
    first.y += rng.uniform(0, 30)
    dateline = [wording.date(rng), f"Our ref. {wording.reference(rng)}"]
    first.lines(dateline, indent=rng.choice((0, first.width - 130)))
    first.lines(wording.address(rng))
    first.lines([rng.choice(("Dear Customer,", "Dear Sir or Madam,", "Dear Applicant,"))])
    first.lines([rng.choice(wording.TOPICS)], bold=True)
    for page in pages:
        page.fill("business")
    last.lines([rng.choice(("Yours sincerely,", "Yours faithfully,", "Kind regards,"))])
    blocks.signature(last, rng.choice(wording.ROLES))
    return pages


def memo(issuer: Issuer, rng: Random, count: int) -> list[Page]:
    pages = stationery(issuer, rng, count, rng.choice(("Memorandum", "Memo", "Internal Note")))
    sender, recipient = rng.sample(wording.ROLES, 2)
    routing = [("To:", recipient), ("From:", sender), ("Date:", wording.date(rng))]
    pages[0].facts([*routing, ("Subject:", rng.choice(wording.TOPICS))], tab=64)
    pages[0].rule(rng.choice((0.7, 2)))
    for page in pages:
        page.fill("business")
    pages[-1].lines([f"cc: {rng.choice(wording.ROLES)}"])
    return pages


def email(issuer: Issuer, rng: Random, count: int) -> list[Page]:
    """A printed thread, newest message first."""
    pages = [blank(issuer, rng) for _ in range(count)]
    pages[-1].bottom = rng.uniform(260, 660)
    subject = rng.choice(wording.TOPICS)
    for page in pages:
        page.y = rng.uniform(36, 70)
        page.heading(f"{issuer.name} mail")
        while page.room > 110:
            page.rule(1.5)
            sender, recipient = rng.sample(("accounts", "office", "planning", "sales", "support"), 2)
            routing = [("From:", f"{sender}@mail.example"), ("To:", f"{recipient}@mail.example")]
            page.facts([*routing, ("Sent:", wording.date(rng)), ("Subject:", f"RE: {subject}")], tab=64)
            for _ in range(rng.randint(1, 3)):
                page.paragraph("business")
            page.lines(["Thanks,", rng.choice(wording.ROLES)])
    return pages
