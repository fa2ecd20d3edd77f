"""The kinds of document, and which benchmark uses which."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from pagelens.tools.demo import accounts, formal, messages, press
from pagelens.tools.demo.issuer import Issuer
from pagelens.tools.demo.page import Page

Compose = Callable[[Issuer, Random, int], list[Page]]


@dataclass(frozen=True)
class SegmentKind:
    name: str
    description: str
    compose: Compose
    trade: str
    lengths: tuple[int, ...]


SEGMENT_KINDS = (
    SegmentKind(
        "Application form",
        "A loan application or questionnaire, with sections completed by the applicant and a declaration.",
        formal.application_form,
        "Lending",
        (2, 2, 3, 4),
    ),
    SegmentKind(
        "Bank statement",
        "The transactions on an account over a period, with its opening and closing balance.",
        accounts.bank_statement,
        "Bank",
        (1, 2, 3, 3, 4, 5),
    ),
    SegmentKind(
        "Pay slip",
        "An employee's earnings, deductions and net pay.",
        accounts.pay_slip,
        "Logistics",
        (1,),
    ),
    SegmentKind(
        "Invoice",
        "A bill for goods, with unit prices, tax and the total due.",
        accounts.invoice,
        "Supplies",
        (1, 1, 1, 2, 3),
    ),
    SegmentKind(
        "Letter",
        "Correspondence that opens with 'Dear' and closes with 'Yours sincerely' or 'Kind regards'.",
        messages.letter,
        "Advisers",
        (1, 1, 2),
    ),
    SegmentKind(
        "Contract",
        "A lease or service agreement between two parties, in numbered clauses.",
        formal.contract,
        "Estates",
        (3, 4, 5, 6, 8),
    ),
    SegmentKind(
        "Insurance policy",
        "A schedule of cover with the premium and the sums insured, followed by conditions.",
        formal.insurance_policy,
        "Mutual",
        (2, 3, 4, 5),
    ),
    SegmentKind(
        "Valuation report",
        "An appraisal or survey of a property and its market, with comparable sales.",
        formal.report,
        "Surveyors",
        (3, 4, 6, 7),
    ),
)

# Label → how it is drawn, and the trade of those who issue it.
IMAGE_KINDS: dict[str, tuple[Compose, str]] = {
    "advertisement": (press.advertisement, "Stores"),
    "contract": (formal.contract, "Estates"),
    "email": (messages.email, "Works"),
    "form": (formal.application_form, "Lending"),
    "invoice": (accounts.invoice, "Supplies"),
    "letter": (messages.letter, "Advisers"),
    "memo": (messages.memo, "Logistics"),
    "news": (press.news, "Press"),
    "report": (formal.report, "Surveyors"),
    "statement": (accounts.bank_statement, "Bank"),
}
