"""Whether new, unlabelled items look like the labelled ones, and where their answers are routed."""

import csv
import shutil
from dataclasses import replace

import numpy as np
import pytest

from pagelens import scoring
from pagelens.scoring.analysis.shifts import shifts_of_best
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.statistics.two_samples import p_of_difference
from pagelens.tests.support.commands import pagelens
from pagelens.tests.support.folders import table, truth, write


def packets(folder, labelled, new, **files):
    """Documents of four pages. Each is given as its answer, [(type, first, last, confidence)], or None."""
    for side, answers in {"old": labelled, "new": new}.items():
        for number, answer in enumerate(answers):
            name = f"{side}{number}"
            files[f"inputs/{name}.json"] = truth(HALVES) if side == "old" else {"page_count": 4}
            if answer:
                output = [{"name": t, "pages": [*range(a, b + 1)], "confidence": c} for t, a, b, c in answer]
                files[f"results/s/m/{name}.json"] = {"output": output}
    return write(folder, files)


HALVES = [("a", 1, 2), ("b", 3, 4)]


def halves(confidence):
    return [(*half, confidence) for half in HALVES]


def unlabelled(folder, *options):
    return pagelens("decide", folder, "--json", *options).json["models"][0]["unlabelled"]


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


@pytest.mark.parametrize(("labelled", "new", "copies"), [(40, 10, 1), (8, 8, 4)])
def test_a_shift_is_rarely_reported_where_there_is_none(tmp_path, labelled, new, copies):
    """The documents of one group are copies, which would look like evidence if each counted."""
    base = scoring.score(packets(tmp_path, [halves(1)] * labelled * copies, [halves(1)] * new * copies))
    names, (model,), random = base.benchmark.item_names, base.models, np.random.default_rng(0)
    groups = [f"{name[:3]}{int(name[3:]) // copies}" for name in names]

    def answer():
        ease, ends = random.beta(5, 2), [0, *np.flatnonzero(random.random(3) < 0.5) + 1, 4]
        types = random.choice(list("abc"), 4, p=[0.7, 0.25, 0.05])
        spans = zip(types, ends, ends[1:], strict=False)
        cut = tuple(Segment(str(t), range(a + 1, b + 1), ease * random.uniform(0.9, 1)) for t, a, b in spans)
        return cut if random.random() > 0.05 else ()

    def is_reported():
        drawn = {group: (answer(), random.choice(["fax", "post", "post"])) for group in dict.fromkeys(groups)}
        predictions = {name: drawn[group][0] for name, group in zip(names, groups, strict=True)}
        benchmark = replace(
            base.benchmark,
            results={model: replace(base.benchmark.results[model], predictions=predictions)},
            attributes={"packet": groups, "source": [str(drawn[group][1]) for group in groups]},
        )
        scores = type(base)(benchmark, [model], replace(base.settings, group_by="packet"))
        return bool(shifts_of_best(scores).found)

    assert sum(is_reported() for _ in range(100)) <= 7


@pytest.mark.thorough
def test_faxed_copies_of_real_packets_are_reported(real_data, tmp_path):
    folder = shutil.copytree(real_data / "irs-packets", tmp_path / "irs", copy_function=shutil.copyfile)
    pagelens("assemble", tmp_path / "faxed", "--from", folder, "--condition", "fax")
    pagelens("init", folder, "--pdfs", tmp_path / "faxed" / "pdfs")
    pagelens("run", folder, "--model", "page-numbers")
    said = pagelens("decide", folder, "--model", "page-numbers").out
    assert "6 of the 6 new documents are scans, against 0 of 6 labelled." in said


def test_one_odd_item_among_a_few_new_ones_is_no_evidence():
    assert p_of_difference(np.eye(100)[0], np.zeros(900)) == pytest.approx(0.1)


def test_each_kind_of_shift_is_found_and_counted(tmp_path):
    sources = [*((f"old{n}", "post") for n in range(20)), *((f"new{n}", "fax") for n in range(16))]
    sources += [(f"new{n}", "post") for n in range(16, 20)]
    new = [[("a", 1, 4, 0.5)]] * 10 + [None] * 10
    packets(tmp_path, [halves(0.9)] * 20, new, **{"attributes.csv": table("document,source", sources)})

    scores = scoring.score(tmp_path)
    found = {shift.name: shift for shift in shifts_of_best(scores).found}
    assert list(found) == ["source", "confidence", "types", "segment_pages", "unanswered"]
    assert {scores.item_name(item) for item in found["source"].items} == {f"new{n}" for n in range(16)}
    assert {scores.item_name(item) for item in found["unanswered"].items} == {
        f"new{n}" for n in range(10, 20)
    }
    said = pagelens("decide", tmp_path).out
    assert "16 of the 20 new documents have “fax” as their source, against 0 of 20 labelled." in said
    assert "less sure on them: 0.50 on average, against 0.90." in said
    assert "longer segments: 4.0 pages on average, against 2.0." in said


@pytest.mark.parametrize(("count", "said"), [(2, "too few to tell"), (20, "does not prove")])
def test_finding_no_shift_promises_nothing(tmp_path, count, said):
    batches = table("document,batch", [(f"{side}{n}", side) for side in ("old", "new") for n in range(count)])
    packets(tmp_path, [halves(0.9)] * count, [halves(0.9)] * count, **{"attributes.csv": batches})
    assert said in pagelens("decide", tmp_path).out
    assert unlabelled(tmp_path)["shifts"] == []


def test_the_queue_sends_to_review_what_is_unsure_unanswered_or_left_out(tmp_path):
    folder = packets(tmp_path / "b", [halves(0.9)] * 80, [[("=a", 1, 2, 0.95), ("b", 3, 3, 0.2)], None])
    queue = tmp_path / "queue.csv"
    found = unlabelled(folder, "--queue", queue)
    assert (found["count"], found["accepted"]) == (4, 1)
    assert [(row["item"], row["type"], row["pages"], row["route"]) for row in rows_of(queue)] == [
        ("new0", "'=a", "1–2", "accept"),
        ("new0", "b", "3", "review"),
        ("new0", "", "4", "review"),
        ("new1", "", "", "review"),
    ]
    unlabelled(folder, "--queue", queue, "--unit", "document")
    assert [(row["confidence"], row["route"]) for row in rows_of(queue)] == [
        ("0.2", "review"),
        ("", "review"),
    ]


def test_with_no_promise_everything_is_reviewed_and_with_no_answer_nothing_is_written(tmp_path):
    queue = tmp_path / "queue.csv"
    refused = pagelens("decide", packets(tmp_path / "a", [halves(0.9)] * 3, [None]), "--queue", queue)
    assert (refused.status, queue.exists()) == (2, False)
    pagelens("decide", packets(tmp_path / "b", [halves(0.9)] * 3, [halves(1)]), "--queue", queue)
    assert [row["route"] for row in rows_of(queue)] == ["review", "review"]


@pytest.mark.parametrize("unsure", [0, 30])
def test_a_classifier_warns_only_if_a_shift_puts_its_promise_in_doubt(tmp_path, unsure):
    labels = [(f"i{n}", "ab"[n % 2] if n < 200 else "") for n in range(240)]
    answers = [(f"i{n}", "ab"[n % 2], 0.4 if n >= 240 - unsure else 0.9) for n in range(240)]
    files = {
        "labels.csv": table("id,label", labels),
        "results/s/m/predictions.csv": table("id,label,confidence", answers),
    }
    folder, queue = write(tmp_path / "b", files), tmp_path / "queue.csv"

    outcome = pagelens("decide", folder, "--queue", queue, "--json")
    assert [shift["name"] for shift in outcome.json["models"][0]["unlabelled"]["shifts"]] == ["confidence"][
        :unsure
    ]
    assert ("Warning" in outcome.err) == bool(unsure)
    assert [row["route"] for row in rows_of(queue)] == ["accept"] * (40 - unsure) + ["review"] * unsure
