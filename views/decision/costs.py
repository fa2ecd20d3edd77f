"""Each model's one total as a stacked bar, and its speed."""

from markupsafe import Markup

from pagelens.scoring.analysis.acceptance import DEFAULT_MAX_ERROR
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.analysis.recommendation import Recommendation
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.wording.numbers import duration, money, percent, plain_percent
from pagelens.views.elements.colours import model_colour
from pagelens.views.elements.markup import render
from pagelens.views.elements.tables import Cell, Column, Table, model_cell, score_cell, text_column
from pagelens.views.kinds import views_of
from pagelens.views.scene import Scene

_PARTS = {"price": "Price", "review": "Review", "correction": "Correction"}
_EXAMPLE = "example price"
_SOURCES = {
    None: "",
    "typed": "as typed",
    "results": "from the results",
    "config": "from the config",
    "sources": "from the models that it calls",
}


def cost_table(scene: Scene[AnyScores], found: Recommendation) -> Table:
    """The cheapest model first."""
    scores, metric = scene.scores, scene.scores.ranking_metric
    parts = {model: parts_of(found, model) for model in found.costs}
    names = list(next(iter(parts.values()), {}))
    widest = max((sum(filter(None, each.values())) for each in parts.values()), default=0)

    def row(model: ModelId) -> list[Cell]:
        value, total = scores.value(model, metric), found.cost(model)
        is_chosen = model in (found.model, *found.tied)
        standing = "Fails a requirement" if model in found.failing else "Recommended" * is_chosen
        style = "faint" if total is None else "best" * is_chosen
        cells = [
            model_cell(scores, model, standing),
            Cell(None, "", drawing=_stack(found, model, parts[model], widest)),
            *(Cell(amount) for amount in parts[model].values()),
            Cell(total, money(scores, total, found.terms.currency), style=style),
        ]
        link = "" if value is None else views_of(scene).worst_link(model, metric)
        unchecked = [_unchecked(scene, found, model)] if found.totals else []
        return [*cells, *unchecked, score_cell(metric, value, link=link)]

    key = Markup('<span><i class="pl-swatch pl-{}"></i>{}</span>')
    keys = Markup().join(key.format(name, _PARTS[name]) for name in names if len(names) > 1)
    columns = [
        text_column("Model"),
        Column(
            Markup('<span class="pl-parts">{}</span>').format(keys), hint="Cost", numeric=False, only="screen"
        ),
        *(Column(name, only="file") for name in names),
        Column("Total" if len(names) > 1 else "Price", "total", detail=f"for 1,000 {found.per}"),
    ]
    columns += [Column("Unchecked", detail=f"{found.terms.unit}s")] if found.totals else []
    columns.append(Column(metric.title, metric.key, detail=metric.plain))
    return Table("Cost", columns, found.cheapest_first(parts), row, "totals")


def assumptions(found: Recommendation) -> str:
    """For a reader who does not see the inputs."""
    examples = " It includes example prices." * any(is_example(found, model) for model in found.costs)
    if not found.counts_people:
        return f"The cost leaves out the work of people.{examples}"
    terms = found.terms
    review, correction = (
        money(found.scores, cost, terms.currency) for cost in (terms.review_cost, terms.correction)
    )
    return (
        f"The total counts {review} to review one {terms.unit}, and {correction} to correct one.{examples} "
        f"At most {plain_percent(terms.max_error or DEFAULT_MAX_ERROR)} of what goes unchecked may be wrong."
    )


def is_example(found: Recommendation, model: ModelId) -> bool:
    return found.costs[model].is_example


def parts_of(found: Recommendation, model: ModelId) -> dict[str, float | None]:
    price, total = {"price": found.costs[model].per_1000_pages}, found.totals.get(model)
    if not found.counts_people:
        return price
    review, correction = (None, None) if total is None else (total.review, total.correction)
    return price | {"review": review, "correction": correction}


def _stack(found: Recommendation, model: ModelId, parts: dict[str, float | None], widest: float) -> Markup:
    def part(name: str, amount: float) -> dict[str, object]:
        text = money(found.scores, amount, found.terms.currency)
        hint = f"{_PARTS[name]}: {text}"
        if name != "price":
            total = found.totals[model]
            count = total.reviewed if name == "review" else total.corrected
            hint += f" for {round(count, 1):g} {found.terms.unit}s"
        return {"name": name, "width": amount / widest, "text": text * (len(parts) > 1), "hint": hint}

    return render("stack", parts=[part(name, amount) for name, amount in parts.items() if amount])


def _unchecked(scene: Scene[AnyScores], found: Recommendation, model: ModelId) -> Cell:
    if model not in found.totals:
        return Cell(None, hint="This model has no scored answers.", style="faint")
    if (promised := found.totals[model].acceptance) is None:
        return Cell(0.0, "none", hint="This model gives no confidences.", style="faint")
    link = scene.link("decision#more", part="threshold", model=model)
    return Cell(promised.share, percent(promised.share) if promised.accepted else "none", link=link)


def price_heading(found: Recommendation) -> str:
    """That all prices are examples is said with the answer."""
    shared = _shared_source(found)
    return f"Price for 1,000 {found.per}" + ("" if shared in ("", _EXAMPLE) else f" ({shared})")


def priced_name(found: Recommendation, model: ModelId) -> Markup:
    """A model's name, and where its price comes from unless that is the same for all."""
    scores, source = found.scores, "" if _shared_source(found) else _price_source(found, model)
    swatch = Markup('<i class="pl-swatch" style="background:{}"></i>').format(model_colour(scores, model))
    line = Markup('<p class="pl-priced">{}<span>{}</span><small>{}</small></p>')
    return line.format(swatch, scores.label(model), source)


def _shared_source(found: Recommendation) -> str:
    sources = {_price_source(found, model) for model in found.scores.models}
    return sources.pop() if len(sources) == 1 else ""


def _price_source(found: Recommendation, model: ModelId) -> str:
    cost = found.costs[model]
    source = _EXAMPLE if cost.is_example else _SOURCES[cost.source]
    if 0 < cost.priced < cost.answers:
        source += f", for {cost.priced:,} of {cost.answers:,} answers"
    return source


def speed_table(scores: AnyScores, found: Recommendation) -> Table:
    def row(model: ModelId) -> list[Cell]:
        times = (found.costs[model].p50, found.costs[model].p95)
        return [model_cell(scores, model), *(Cell(seconds, duration(seconds)) for seconds in times)]

    each = f"for one {scores.item_noun(scores.ranking_metric)[0]}"
    columns = [
        text_column("Model"),
        Column("Median time", "seconds_p50", detail=each),
        Column("95th percentile", "seconds_p95", detail=each),
    ]
    return Table("Speed", columns, list(found.costs), row)
