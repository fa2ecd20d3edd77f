"""Four copies of each item, grouped, say no more than the items alone."""

from types import SimpleNamespace

import numpy as np
import pytest

from pagelens import scoring
from pagelens.runners.splitting import learned
from pagelens.scoring.analysis import acceptance
from pagelens.scoring.analysis.anonymous import anonymised
from pagelens.scoring.analysis.comparison import against_leader, compare, more_items_to_settle
from pagelens.scoring.analysis.costs import Terms, total_costs
from pagelens.scoring.statistics.resampling import p_values
from pagelens.scoring.wording.verdicts import who_leads

from support.commands import pagelens
from support.folders import result, table, truth, write
from support.pages import Site

CONDITIONS = ("clean", "fax", "rotated", "shuffled")
SEGMENTS = [("a", 1, 2), ("b", 3, 4), ("a", 5, 6)]


def benchmark(folder, kind, conditions, count=40):
    chance, files, rows, answers = np.random.default_rng(1), {}, [], {"old": [], "new": []}
    for number in range(count):
        names = [f"p{number:02}-{condition}" for condition in conditions]
        half = "xy"[number % 2]
        rows += [(name, f"Acme {number}", c, half) for name, c in zip(names, conditions, strict=True)]
        for model, skill in (("old", 0.6), ("new", 0.85)):
            right = chance.random(3) < skill
            sure = np.round(0.4 * right + 0.6 * chance.random(3), 3)
            said = [(t if ok else "c", *pages) for (t, *pages), ok in zip(SEGMENTS, right, strict=True)]
            output = result(said)
            for segment, confidence in zip(output["output"], sure, strict=True):
                segment["confidence"] = confidence
            files |= {f"results/s/{model}/{name}.json": output for name in names}
            answers[model] += [(name, "ab"[number % 3 == 0] if right[0] else "c", sure[0]) for name in names]
    if kind == "splitting":
        files |= {f"inputs/{name}.json": truth(SEGMENTS) for name, *_ in rows}
        return write(folder, files | {"attributes.csv": table("document,packet,condition,half", rows)})
    labels = [(name, "ab"[int(name[1:3]) % 3 == 0], *rest) for name, *rest in rows]
    files = {f"results/s/{m}/predictions.csv": table("id,label,confidence", a) for m, a in answers.items()}
    return write(folder, files | {"labels.csv": table("id,label,packet,condition,half", labels)})


def figures(scores):
    old, new = reversed(scores.ranked())
    found = [more_items_to_settle(scores, old, new)]
    for standing in against_leader(scores).values():
        found += [standing.value, standing.items, *standing.interval, standing.p]
    for one in compare(scores, old, new).overall.values():
        found += [one.a, one.b, *one.interval, one.p, *one.record]
    for unit in scores.acceptance_units:
        confidences = acceptance.confidences_of(scores, new, unit)
        found += [point.error_bound for point in acceptance.acceptance_curve(confidences)]
        for max_error in (0.05, 0.3):
            promised = acceptance.for_max_error(confidences, max_error)
            found += [promised.threshold, promised.error_bound, promised.labels_needed]
    totals = total_costs(scores, Terms({old: 1, new: 1}, review_cost=1, max_error=0.3).filled(scores))
    return [*found, *p_values([([totals[old].tally], [totals[new].tally])])]


@pytest.mark.parametrize("kind", ["splitting", "images"])
@pytest.mark.parametrize("where", [[], ["half=x"]])
def test_grouped_copies_give_the_figures_of_the_items_alone(tmp_path, kind, where):
    alone = scoring.score(benchmark(tmp_path / "alone", kind, CONDITIONS[:1]), where=where)
    copies = benchmark(tmp_path / "copies", kind, CONDITIONS)
    grouped, expected = scoring.score(copies, where=where, group_by="Packet"), pytest.approx(figures(alone))
    assert figures(grouped) == expected
    assert figures(anonymised(grouped)) == expected
    assert "Acme" not in str(anonymised(grouped).benchmark.attributes)
    ungrouped = scoring.score(copies, where=where)
    assert ungrouped.summary_rows() == grouped.summary_rows()
    assert figures(ungrouped) != expected


def test_sentences_count_groups_and_the_option_overrules_the_config(tmp_path):
    benchmark(tmp_path, "splitting", CONDITIONS, count=8)
    write(tmp_path, {"benchmark_config.json": {"group_by": "packet"}})
    scores = scoring.score(tmp_path)
    assert "8 packets in 4 conditions" in scores.extent()
    assert " 8 packets" in who_leads(compare(scores, "old", "new"))
    assert " 32 documents" in who_leads(compare(scoring.score(tmp_path, group_by=""), "old", "new"))
    halves = pagelens("compare", tmp_path, "old", "new", "--group-by", "half", "--json").json
    assert halves["settings"]["group_by"] == "half"
    assert {one["p"] for one in halves["metrics"].values()} == {None}


def test_an_unknown_attribute_is_named(tmp_path):
    write(benchmark(tmp_path, "images", CONDITIONS, 2), {"benchmark_config.json": {"group_by": "pakcet"}})
    assert any("pakcet" in note.message and note.problem for note in scoring.score(tmp_path).notes)
    with pytest.raises(scoring.InputError, match="customer"):
        scoring.score(tmp_path, group_by="customer")


def test_a_learned_splitter_never_trains_on_another_condition_of_its_packet(monkeypatch):
    monkeypatch.setattr(learned, "TrainedSplitter", list)
    monkeypatch.setattr(learned, "shortage", lambda documents: "")
    pages = [learned.Embedded(SimpleNamespace(name=str(n)), np.full((1, 1), n), 0) for n in range(32)]
    for training in (pages, pages[::4]):
        folds = learned.Folds(training, {str(n): n // 4 for n in range(32)})
        for n, target in enumerate(pages):
            seen = {int(one.document.name) // 4 for one in folds.model_for(target)}
            assert len(seen) >= 6 and n // 4 not in seen


def test_unlabelled_documents_without_a_group_leave_the_groups_their_name(tmp_path):
    write(benchmark(tmp_path, "splitting", CONDITIONS, count=4), {"inputs/new.json": {"page_count": 2}})
    assert "4 packets" in scoring.score(tmp_path, group_by="packet").extent()


def test_a_link_with_an_unknown_attribute_gets_a_notice(tmp_path):
    site = Site(benchmark(tmp_path, "splitting", CONDITIONS, count=2))
    assert "pakcet" in site.open("?group_by=pakcet").text("selection notice")
