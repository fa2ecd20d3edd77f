"""Invented words for the pages. There are roles and reference numbers here, and never a person."""

from random import Random

PLACES = ("Exampleton", "Sampleford", "Mockhaven", "Demoville", "Fictionvale", "Testbury", "Draftmoor")
BRANDS = (
    *("Paper Kite", "Tin Comet", "Velvet Anvil", "Quiet Walrus", "Copper Cloud", "Ninth Teapot"),
    *("Maple Gizmo", "Lunar Pickle", "Amber Yeti", "Pebble Zeppelin", "Marble Newt", "Indigo Turnip"),
)
ROLES = ("Account Manager", "Case Officer", "Head of Operations", "Branch Director", "Senior Underwriter")
TOPICS = (
    *("Renewal of the warehouse lease", "Change of correspondence address", "Annual review of charges"),
    *("Repairs to the east roof", "Request for further documents", "Revised delivery timetable"),
    *("Your recent enquiry", "Outstanding invoice", "Site visit and next steps"),
)
GOODS = (
    *("Copy paper, 10 reams", "Pallet delivery", "Site labour, per hour", "Steel shelving unit"),
    *("Toner cartridge", "Safety inspection", "Cable, 50 m drum", "Exterior paint, 20 l", "Equipment hire"),
    *("Oak worktop", "Network switch", "Waste collection", "Door closer", "LED ceiling panel"),
)
PAYMENTS = ("Card purchase", "Direct debit", "Transfer to", "Transfer from", "Standing order", "Refund")
EARNINGS = ("Basic salary", "Overtime", "Shift allowance", "Holiday pay", "Bonus", "Travel allowance")
DEDUCTIONS = ("Income tax", "Pension", "Health plan", "Social security", "Union dues", "Parking")
PERILS = ("Fire and smoke", "Storm and flood", "Theft", "Public liability", "Glass", "Loss of rent", "Stock")
CLAUSES = (
    *("Definitions", "Term and renewal", "Payment", "Obligations", "Confidentiality", "Liability"),
    *("Termination", "Notices", "Exclusions", "Disputes", "Assignment", "Governing law"),
)
FINDINGS = ("Summary", "Method", "Market conditions", "Comparable sales", "Condition", "Risks", "Outlook")
FORM_PARTS = ("Applicant", "Business details", "Premises", "Income and assets", "Purpose", "Guarantor")
QUESTIONS = (
    "Has the business traded for more than two years?",
    "Are the premises owned outright?",
    "Is any other borrowing secured on them?",
    "Have the accounts been audited?",
    "Do you expect a change in income this year?",
    "May we contact your current lender?",
)
HEADLINES = (
    *("Harbour bridge reopens early", "Council backs new market hall", "Mill to add a night shift"),
    *("Rents steady for third quarter", "Library wins design award", "Tram line gets green light"),
)
SLOGANS = ("Built to last", "Spring sale now on", "Room to grow", "Go further for less", "Open all summer")

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_SENTENCE_PARTS = {
    "business": (
        (
            *("We confirm that", "Please note that", "As discussed last week,", "Following our review,"),
            *("We are pleased to say that", "Unless we hear otherwise,", "For the coming year,"),
        ),
        (
            *("the revised estimate", "your request", "the remaining work", "the enclosed summary"),
            *("the proposed timetable", "each open item", "the final figure", "the second delivery"),
        ),
        ("will be reviewed", "can be approved", "should be confirmed", "will be settled", "may be updated"),
        (
            *("before the end of the month.", "once the originals reach our office.", "at no extra cost."),
            *("at the next meeting of the committee.", "as soon as the inspection is complete."),
        ),
    ),
    "legal": (
        (
            *("Subject to this clause,", "Except as stated below,", "During the term,", "On request,"),
            *("Where the law allows,", "In the event of loss or delay,"),
        ),
        ("each party shall", "the holder must", "the provider may", "the customer shall", "the agent will"),
        (
            *("keep full and accurate records", "give notice in writing", "pay all sums then due"),
            *("take reasonable care of the premises", "allow access for inspection", "return all materials"),
        ),
        (
            *("within thirty days.", "at its own expense.", "as set out in the schedule."),
            *("without prejudice to any other right.", "until the end of the following quarter."),
        ),
    ),
    "factual": (
        ("Over the past year,", "In the town centre,", "On present trends,", "By contrast,", "Since spring,"),
        ("demand for workshops", "the average rent", "passing trade", "the cost of repairs", "new building"),
        ("has risen steadily", "has changed little", "has eased slightly", "has outpaced the forecast"),
        (
            *("across most of the district.", "despite a slow winter.", "according to the latest survey."),
            *("as transport links improve.", "although the sample is small."),
        ),
    ),
}


def prose(rng: Random, tone: str, sentences: int) -> str:
    return " ".join(rng.choice(part) for _ in range(sentences) for part in _SENTENCE_PARTS[tone])


def date(rng: Random) -> str:
    return f"{rng.randint(1, 28)} {month(rng)} {rng.randint(2022, 2025)}"


def month(rng: Random) -> str:
    return rng.choice(_MONTHS)


def reference(rng: Random) -> str:
    return f"{''.join(rng.choices('BCDFHKMRTX', k=2))}-{rng.randint(10000, 99999)}"


def money(amount: float) -> str:
    return f"{amount:,.2f}"


def company(rng: Random) -> str:
    return f"{rng.choice(BRANDS)} {rng.choice(('Works', 'Stores', 'Freight', 'Bakery', 'Studio'))}"


def street(rng: Random) -> str:
    return f"{rng.randint(1, 240)} {rng.choice(('Specimen', 'Template', 'Placeholder'))} Road"


def address(rng: Random) -> list[str]:
    return [company(rng), street(rng), f"{rng.choice(PLACES)} 00{rng.randint(100, 999)}"]


def form_field(rng: Random) -> tuple[str, str]:
    """A label, and an answer that suits it."""
    return rng.choice(
        (
            ("Trading name", company(rng)),
            ("Street", street(rng)),
            ("Town", rng.choice(PLACES)),
            ("Position held", rng.choice(ROLES)),
            (rng.choice(("Tax reference", "Licence no.", "Customer no.")), reference(rng)),
            (rng.choice(("Start date", "Year end", "Last audit")), date(rng)),
            (rng.choice(("Turnover", "Amount requested", "Annual rent")), money(rng.randint(9, 400) * 500)),
            (rng.choice(("Employees", "Years at address")), str(rng.randint(2, 40))),
        )
    )
