"""The slides that state figures. They are about the model that Decision recommends, or else the leader."""

from typing import NamedTuple

from pagelens.scoring.analysis.comparison import against_leader, compare_within
from pagelens.scoring.analysis.group_figures import GroupFigure
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.analysis.recommendation import Recommendation
from pagelens.scoring.analysis.requirements import Checked, configured, outcome
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.core.notes import counted, quoted
from pagelens.scoring.wording import numbers, requirements, scope, sentences, verdicts
from pagelens.scoring.wording.advice import worded
from pagelens.views.agreement import summary
from pagelens.views.briefing.examples import drawn_name, rival_name
from pagelens.views.briefing.slides import TITLES, Bar, Bars, Fact, Facts, Slide
from pagelens.views.decision import costs
from pagelens.views.elements.colours import model_colour
from pagelens.views.kinds import views_of
from pagelens.views.scene import Scene

_MOST_BARS, _MOST_FACTS = 8, 3
_COST_PARTS = {"Price": "#275ef1", "Review": "#9db7f5", "Correction": "#e8792b"}


class Story(NamedTuple):
    """The model that the deck is about, and the one that it is measured against."""

    scores: Scores
    decision: Recommendation
    model: ModelId
    rival: ModelId | None

    def value(self, model: ModelId) -> float:
        return self.scores.value(model, self.scores.ranking_metric) or 0.0

    def score(self, model: ModelId) -> str:
        return numbers.shown(self.scores.ranking_metric, self.value(model))

    def money(self, model: ModelId) -> str:
        return numbers.money(self.scores, self.decision.cost(model), self.decision.terms.currency)

    def bar(self, model: ModelId, values: list[float], text: str) -> Bar:
        name = drawn_name(self.scores, model)
        return Bar(name, values, text, model_colour(self.scores, model), model == self.model)

    def drawn(self, models: list[ModelId]) -> list[ModelId]:
        """As many as fit, and among them the two that the claim names."""
        kept = sorted(models, key=lambda model: model not in (self.model, self.rival))[:_MOST_BARS]
        return [model for model in models if model in kept]


def story_of(decision: Recommendation) -> Story | None:
    scores = decision.scores
    if not (ranked := scores.ranked()):
        return None
    model = decision.model or ranked[0]
    rivals = [other for other in (scores.baseline, *ranked) if other in ranked and other != model]
    return Story(scores, decision, model, next(iter(rivals), None))


def no_result_slide(scene: Scene[AnyScores]) -> Slide:
    scores, detail = scene.scores, ""
    claim = (
        sentences.nothing_in_common(scores) or f"There are no {'scores' if scores.models else 'results'} yet."
    )
    if not scores.progress.reviewed:
        claim = sentences.NO_TRUTH
        detail = summary(scores, views_of(scene).unlabelled().agreement) if scores.models else ""
    return Slide("result", TITLES["result"], claim, detail=detail, notes=_limits(scores))


def result_slide(story: Story) -> Slide:
    scores, _, model, rival = story
    metric = scores.ranking_metric
    claim = f"{scores.label(model)} scores {story.score(model)}."
    if rival:
        name = "The one in use today" if rival == scores.baseline else scores.label(rival)
        claim += f" {name} scores {story.score(rival)}."
    bars = [story.bar(m, [story.value(m)], story.score(m)) for m in story.drawn(scores.ranked())]
    title = _plain(metric) + ("" if metric.higher_is_better else " (lower is better)")
    title += f", {len(bars)} of {len(scores.ranked())} models" * (len(bars) < len(scores.ranked()))
    end = max(float(metric.unit == "share"), *(bar.values[0] for bar in bars)) or 1.0
    own = [_beside_rival(story, other) for other in scores.main_metrics()[1:] if scores.is_own(other)]
    test = verdicts.who_leads(compare_within(scores, rival, model)) if rival else ""
    notes = [f"The score is “{metric.title}”. {metric.meaning}", *own, test, verdicts.how_sure(scores)]
    detail = f"{_doubt(story)} {_catch(story)}".strip()
    notes = [*filter(None, notes), *_limits(scores)]
    return Slide("result", TITLES["result"], claim, Bars(title, bars, end), detail, notes)


def _beside_rival(story: Story, metric: AnyMetric) -> str:
    scores, _, model, rival = story
    said = (
        f"{scores.label(m)} scores {numbers.shown(metric, scores.value(m, metric))}"
        for m in (model, rival)
        if m
    )
    return f"On “{metric.title}”, {' and '.join(said)}."


def _doubt(story: Story) -> str:
    scores, _, model, rival = story
    metric, standing = scores.ranking_metric, against_leader(scores)[model]
    one, many = scores.sample_noun(metric)
    tested = f"With {counted(standing.items, one, many)}"
    if scores.progress.is_hand_picked or not (rival or scores.progress.is_random):
        return f"These {many} may not be typical of the rest."
    if rival is None:
        if standing.interval is None:
            return f"{tested}, that says little."
        low, high = (numbers.shown(metric, end) for end in standing.interval)
        likely = "may still differ" if low == high else f"is probably {low} to {high}"
        return f"{tested}, the true figure {likely}."
    comparison = compare_within(scores, rival, model)
    if verdicts.is_uneven(scores, [rival, model]):
        return "One saved fewer results, so the comparison is not fair."
    if comparison.verdict is None or not comparison.verdict.gain:
        return f"{tested}, they cannot be told apart."
    if comparison.fails_holm:
        return f"That gap is unlikely to be chance, but not certain among {len(scores.ranked())} models."
    return (
        f"{tested}, that gap {'is unlikely to be' if comparison.verdict.significant else 'could be'} chance."
    )


def _catch(story: Story) -> str:
    """The one thing that the audience most needs to know beside the scores."""
    scores, decision, model, rival = story
    if (leader := scores.ranked()[0]) != model and model not in sentences.leaders(scores):
        return f"The top scorer {'fails a requirement' if leader in decision.failing else 'costs more'}."
    if scores.progress.copied:
        return "Most labels came from a model, which flatters it."
    coverages = [scores.coverage(m) for m in (model, rival) if m and not scores.settings.common]
    if any(coverage.answered < coverage.total for coverage in coverages):
        return "Missing answers count as wrong."
    if rival and not (scores.progress.is_random or scores.progress.is_hand_picked):
        return "The unlabelled ones may differ."
    return "Some types are named differently, and count as wrong." if verdicts.type_warning(scores) else ""


def requirements_slide(story: Story) -> Slide | None:
    scores, name = story.scores, story.scores.label(story.model)
    usable, problems = configured(scores)
    if not (usable or problems):
        return None
    checks = [outcome(scores, story.model, wanted) for wanted in usable]
    checks.sort(key=lambda check: (not check.failed, not check.passed))
    everyone = [outcome(scores, model, wanted) for model in scores.ranked() for wanted in usable]
    notes = [*(requirements.sentence(scores, check) for check in everyone), *(p.message for p in problems)]
    met, total = sum(bool(check.passed) for check in checks), len(usable) + len(problems)
    claim = f"{name} meets {met or 'none'} of the {total} requirements."
    if met == total or total == 1:
        claim = f"{name} {'meets' if met else 'does not meet'} {'every' if total > 1 else 'the'} requirement."
    if unchecked := total - met - sum(check.failed for check in checks):
        claim = f"{name} meets {met or 'none'} of {total}, and {unchecked} could not be checked."
    failing = len(story.decision.failing) if met == total else 0
    detail = f"{counted(failing, 'other model does', 'other models do')} not." if failing else ""
    facts = Facts([_requirement(check) for check in checks[:_MOST_FACTS]])
    return Slide("requirements", TITLES["requirements"], claim, facts, detail, notes)


def _requirement(check: Checked) -> Fact:
    wanted, figure = check.requirement, check.requirement.figure
    if isinstance(figure, GroupFigure):
        how = {"recall": "found", "precision": "rightly named", "f1": "matched"}[figure.measure]
        subject = f"{quoted(wanted.group)} {figure.member}s {how}"
    else:
        subject = _plain(figure)
    return Fact(requirements.marked(check), f"{subject} (needed: {requirements.limit(wanted)})")


def cost_slide(story: Story) -> Slide | None:
    """There is such a slide only if the model's cost is known."""
    scores, decision, model, _ = story
    totals = {m: total for m in scores.ranked() if (total := decision.cost(m)) is not None}
    if model not in totals:
        return None
    by_cost = sorted(totals, key=totals.__getitem__)
    rival = next((m for m in (scores.baseline, *by_cost) if m in totals and m != model), None)
    claim = f"1,000 {decision.per} cost {story.money(model)} with {scores.label(model)}"
    claim += f", and {story.money(rival)} with {rival_name(scores, rival)}." if rival else "."
    parts = {m: costs.parts_of(decision, m) for m in story._replace(rival=rival).drawn(by_cost)}
    bars = [story.bar(m, [amount or 0.0 for amount in parts[m].values()], story.money(m)) for m in parts]
    is_total = decision.counts_people
    detail = f"This {'includes' if is_total else 'leaves out'} the work of people."
    detail += " The prices are examples." * any(costs.is_example(decision, m) for m in parts)
    chart = Bars("", bars, max(totals[m] for m in parts) or 1.0, _COST_PARTS if is_total else {})
    notes = [costs.assumptions(decision)]
    notes += [f"The cost of {scores.label(m)} is unknown." for m in scores.ranked() if m not in totals]
    return Slide("cost", TITLES["cost"], claim, chart, detail, notes)


def recommendation_slide(decision: Recommendation, story: Story | None, conclusion: str) -> Slide:
    advice, facts = worded(decision), []
    if story and decision.model:
        metric = story.scores.ranking_metric
        facts.append(Fact(story.score(story.model), _lowered(_plain(metric))))
        if story.rival:
            gain = numbers.signed_with_unit(metric, story.value(story.model) - story.value(story.rival))
            facts.append(Fact(gain, f"against {rival_name(story.scores, story.rival)}"))
        if decision.cost(story.model) is not None:
            facts.append(Fact(story.money(story.model), f"for 1,000 {decision.per}"))
    detail = "" if decision.model else f"What is missing: {_lowered(advice.changes[0])}"
    notes = [*advice.reasons, *advice.changes, *advice.caveats]
    return Slide(
        "recommendation", TITLES["recommendation"], advice.headline, Facts(facts, conclusion), detail, notes
    )


def _lowered(words: str) -> str:
    return words[:1].lower() + words[1:]


def _plain(metric: AnyMetric) -> str:
    return metric.plain or metric.title


def _limits(scores: Scores) -> list[str]:
    left_out, problems = len(scores.benchmark.left_out), sum(note.problem for note in scores.notes)
    said = [sentences.left_out_models(scores), *scores.progress.sentences]
    if scores.benchmark.config.synthetic:
        said.append("The data is synthetic, so it does not show how the models do on real pages.")
    if left_out:
        said.append(f"{counted(left_out, *scores.item_noun(scores.ranking_metric))} had unusable labels.")
    if problems:
        said.append(f"The files have {counted(problems, 'problem')}, which may affect the scores.")
    if scores.models and scores.progress.reviewed:
        said += [
            scope.method(scores),
            verdicts.unanswered(scores),
            verdicts.type_warning(scores),
            scores.caveat,
        ]
    return [*filter(None, said), "All this holds only for pages like these, and if their labels are right."]
