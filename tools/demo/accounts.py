"""Documents that are mostly figures, which add up as they would on real ones."""

from collections.abc import Iterator, Sequence
from random import Random

from pagelens.tools.demo import blocks, wording
from pagelens.tools.demo.blocks import Column
from pagelens.tools.demo.issuer import Issuer
from pagelens.tools.demo.page import Page
from pagelens.tools.demo.stationery import stationery
from pagelens.tools.demo.wording import money


def invoice(issuer: Issuer, rng: Random, count: int) -> list[Page]:
    pages = stationery(issuer, rng, count, rng.choice(("Invoice", "Invoice", "Tax Invoice", "Bill of Sale")))
    references = [("Number", wording.reference(rng)), ("Date", wording.date(rng)), ("Terms", "30 days")]
    blocks.addressed(pages[0], references)
    amounts: list[float] = []

    def items() -> Iterator[list[str]]:
        while True:
            quantity, price = rng.randint(1, 12), rng.randint(400, 24000) / 100
            amounts.append(quantity * price)
            yield [rng.choice(wording.GOODS), str(quantity), money(price), money(amounts[-1])]

    columns = [Column("Description", 0.5), Column("Qty", 0.12, True)]
    columns += [Column("Unit price", 0.19, True), Column("Amount", 0.19, True)]
    last = pages[-1]
    last.bottom -= 50
    for page in pages:
        blocks.table(page, columns, items())
    net = sum(amounts)
    tax = round(net * 0.08, 2)
    blocks.totals(last, [("Subtotal", net), ("Sales tax", tax), ("Total due", net + tax)])
    last.heading("How to pay")
    last.lines([f"Please quote {references[0][1]} with your payment.", "Thank you for your order."])
    return pages


def bank_statement(issuer: Issuer, rng: Random, count: int) -> list[Page]:
    title = rng.choice(("Account Statement", "Bank Statement", "Your Month in Review"))
    pages = stationery(issuer, rng, count, title)
    month, opening = wording.month(rng), rng.randint(900_000, 4_000_000) / 100
    account = wording.reference(rng)
    blocks.addressed(pages[0], [("Account", account), ("Period", f"{month} 2025"), ("Branch", "Central")])
    limits = [("Overdraft limit", money(rng.randint(2, 9) * 500)), ("Interest rate", "1.25%")]
    blocks.key_figures(pages[0], [("Opening balance", money(opening)), *limits])
    balances = [opening]

    def transactions() -> Iterator[list[str]]:
        while True:
            kind = rng.choice(wording.PAYMENTS)
            amount = rng.randint(500, 90000) / 100 * (2 if kind in ("Transfer from", "Refund") else -1)
            balances.append(balances[-1] + amount)
            day = min(28, 1 + len(balances) // count)
            yield [
                f"{day} {month}",
                f"{kind} {rng.choice(wording.BRANDS)}",
                money(amount),
                money(balances[-1]),
            ]

    columns = [Column("Date", 0.13), Column("Transaction", 0.51)]
    columns += [Column("Amount", 0.17, True), Column("Balance", 0.19, True)]
    for page in pages:
        blocks.table(page, columns, transactions())
    blocks.totals(pages[-1], [("Closing balance", balances[-1])])
    return pages


def pay_slip(issuer: Issuer, rng: Random, count: int) -> list[Page]:
    pages = stationery(issuer, rng, count, rng.choice(("Pay Slip", "Pay Advice", "Earnings Statement")))
    for page in pages:
        employee, period = page.columns(2)
        employee.facts([("Employee no.", wording.reference(rng)), ("Position", rng.choice(wording.ROLES))])
        period.facts([("Pay date", wording.date(rng)), ("Method", "Transfer")])
        page.y = employee.y
        earned, withheld = page.columns(2)
        gross = _itemise(earned, "Earnings", wording.EARNINGS, 3600)
        deducted = _itemise(withheld, "Deductions", wording.DEDUCTIONS, 700)
        page.y = max(earned.y, withheld.y)
        sums = {"Gross pay": gross, "Deductions": deducted, "Net pay": gross - deducted}
        blocks.key_figures(page, [(label, money(amount)) for label, amount in sums.items()])
        page.lines(["Keep this slip for your records."])
        page.y += 20
        for x in range(0, int(page.width), 10):
            page.sheet.rule(page.left + x, page.left + x + 5, page.y)
    return pages


def _itemise(page: Page, heading: str, labels: Sequence[str], largest: float) -> float:
    rng = page.rng
    amounts = [round(largest * rng.uniform(0.7, 1) / step**2, 2) for step in range(1, rng.randint(4, 7))]
    rows = [(label, money(amount)) for label, amount in zip(labels, amounts, strict=False)]
    blocks.table(page, [Column(heading, 0.64), Column("Amount", 0.36, True)], rows)
    return sum(amounts)
