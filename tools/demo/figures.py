"""Charts and illustrations."""

from itertools import accumulate

from pagelens.tools.demo.page import Page
from pagelens.tools.demo.sheet import BLACK, GREY, WHITE, tint


def chart(page: Page, height: float) -> None:
    sheet, rng, issuer = page.sheet, page.rng, page.issuer
    left, base = page.left + 28, page.y + height - 34
    span = height - 50
    for step in range(5):
        y = base - span * step / 4
        sheet.rule(left, page.right, y, tint(GREY, 0.35) if step else BLACK)
        sheet.text(left - 6, y + 3, str(50 * step), issuer.regular, 8, GREY, "right")
    count = rng.randint(6, 11)
    pitch = (page.right - left) / count
    drift = accumulate((rng.uniform(-0.1, 0.16) for _ in range(count - 1)), initial=rng.uniform(0.3, 0.5))
    tops = [
        (left + pitch * (index + 0.5), base - span * min(max(level, 0.1), 1))
        for index, level in enumerate(drift)
    ]
    as_bars = rng.random() < 0.6
    if not as_bars:
        sheet.path([(tops[0][0], base), *tops, (tops[-1][0], base)], tint(issuer.colour, 0.2))
        sheet.path(tops, issuer.colour, 2)
    for index, (x, y) in enumerate(tops):
        if as_bars:
            sheet.box(x - pitch * 0.3, y, pitch * 0.6, base - y, tint(issuer.colour, 0.8))
        else:
            sheet.disc(x, y, 3, issuer.colour)
        sheet.text(x, base + 11, str(2025 - count + index), issuer.regular, 8, GREY, "centre")
    caption = rng.choice(("Rent per square metre", "Sales in the district", "Index of building costs"))
    sheet.text(page.left, base + 27, caption, issuer.italic, 9, GREY)
    page.y += height


def skyline(page: Page, height: float) -> None:
    """A row of buildings, which stands in for a photograph."""
    sheet, rng, colour = page.sheet, page.rng, page.issuer.colour
    top, ground = page.y + 8, page.y + height - 6
    sheet.box(page.left, top, page.width, ground - top, tint(colour, 0.14))
    sheet.disc(page.left + page.width * rng.uniform(0.2, 0.8), top + height * 0.2, height * 0.1, WHITE)
    x = page.left + 6
    while page.right - x > 36:
        width = min(rng.uniform(34, 70), page.right - x - 6)
        roof = ground - (ground - top) * rng.uniform(0.25, 0.75)
        shade = tint(colour, rng.choice((0.65, 0.8, 1)))
        sheet.box(x, roof, width, ground - roof, shade)
        if rng.random() < 0.4:
            sheet.path(
                [(x, roof + 0.5), (x + width / 2, roof - height * 0.1), (x + width, roof + 0.5)], shade
            )
        for floor in range(int((ground - roof - 8) // 20)):
            for window in range(3):
                sheet.box(x + width * (0.14 + 0.28 * window), roof + 8 + 20 * floor, width * 0.16, 9, WHITE)
        x += width + rng.uniform(2, 9)
    sheet.box(page.left, top, page.width, ground - top, colour, 0.8)
    page.y += height
