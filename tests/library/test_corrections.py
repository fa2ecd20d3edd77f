"""A folder with corrections scores as one whose truth files hold them."""

import json
import shutil

import pytest

from pagelens import scoring
from pagelens.folders.corrections import save
from pagelens.scoring.base.corrections import Correction, Corrections

from support.folders import notes, npz, split_folder, table, write

TRUTH = {"d": [("bill", 1, 2), ("blank", 3, 3)], "e": [("bill", 1, 1), ("memo", 2, 3)]}
ANSWERS = {"d": [("bill", 1, 1), ("memo", 2, 3)], "e": [("bill", 1, 3)]}
LABELS = {"a": "x", "b": "x", "c": "y", "d": "y", "e": "x", "f": "y"}


def segments(*spans):
    return tuple(scoring.Segment(kind, range(first, last + 1)) for kind, first, last in spans)


def line(document, *spans, **more):
    parts = [{"type": kind, "start_page": first, "end_page": last} for kind, first, last in spans]
    return json.dumps({"document": document, "sub_documents": parts} | more) + "\n"


def splits(folder, truth=TRUTH, **files):
    return write(split_folder(folder, truth, m=ANSWERS), {k.replace("__", "."): v for k, v in files.items()})


def images(folder, labels=LABELS, *, partition=True):
    roles = [(name, "test" if name in "abcd" else "train") for name in labels]
    files = {
        "labels.csv": table("id,label", labels.items()),
        "results/s/m/predictions.csv": table("id,label", zip("abcd", "xzyw", strict=True)),
        "results/s/v/embeddings.npz": npz(list("abcdef"), [[n * n, 1.0] for n in (1, 2, 3, 4, 0, 5)]),
    }
    return write(folder, files | ({"partitions/p.csv": table("id,role", roles)} if partition else {}))


def figures(benchmark):
    return scoring.score(benchmark).leaderboard().to_json()


def truth_of(benchmark, name):
    return benchmark.documents[benchmark.positions[name]].truth


def test_the_last_line_with_segments_wins(tmp_path):
    log = line("d", ("memo", 1, 3)) + line("d", *ANSWERS["d"]) + '{"document": "d", "note": "Checked."}\n'
    corrected = splits(tmp_path / "a", corrections__jsonl=log)
    assert figures(corrected) == figures(splits(tmp_path / "b", TRUTH | {"d": ANSWERS["d"]}))
    assert figures(corrected) != figures(splits(tmp_path / "c"))


def test_a_benchmark_is_derived_without_its_files(tmp_path):
    benchmark = scoring.open_benchmark(splits(tmp_path / "a"))
    shutil.rmtree(tmp_path / "a")
    corrected = benchmark.with_corrections(Corrections((Correction("e", segments(*ANSWERS["e"])),)))
    assert figures(corrected) == figures(splits(tmp_path / "b", TRUTH | {"e": ANSWERS["e"]}))
    assert figures(corrected.original) == figures(benchmark)


def test_reverts_undo_one_decision_at_a_time(tmp_path):
    benchmark = scoring.open_benchmark(splits(tmp_path))
    versions = [truth_of(benchmark, "d"), segments(("memo", 1, 3)), segments(("bill", 1, 3))]
    for version in versions[1:]:
        benchmark = save(benchmark, [Correction("d", version)])
    for version in reversed(versions[:-1]):
        benchmark = save(benchmark, [benchmark.corrections.reverting("d")])
        assert truth_of(benchmark, "d") == truth_of(scoring.open_benchmark(tmp_path), "d") == version
    assert (benchmark.corrections.revision("d"), benchmark.corrections.standing("d")) == (4, None)


def test_an_unlabelled_document_gets_its_truth_and_loses_it_again(tmp_path):
    benchmark = scoring.open_benchmark(write(splits(tmp_path), {"inputs/e.json": {"page_count": 3}}))
    benchmark = save(benchmark, [Correction("e", segments(("bill", 1, 3)))])
    assert len(scoring.score(benchmark).documents) == 2
    benchmark = save(benchmark, [Correction("e", reverted=True)])
    assert (truth_of(benchmark, "e"), len(scoring.score(benchmark).documents)) == ((), 1)


@pytest.mark.parametrize(
    ("log", "said"),
    [
        (line("gone", ("bill", 1, 1)), "has no document “gone”"),
        (line("d", ("bill", 1, 4)), "It names page 4, outside its pages 1–3"),
        (line("d", ("bill", 1, 2), page_count=2), "made for 2 pages, and the document now has 3"),
        ('{"document": "d", "label": "bill"}\n', "a document needs “sub_documents”"),
        ('{"document": "e", "note": "Fine."}\n[1]\n', "Line 2 is skipped"),
        ('{"document": "d", "sub_documents": [{"type": "bi', "Line 1 was only half written"),
        ('{"text": "teh", "fixed": "the"}\n', "No line of it is a correction"),
        (line("d", ("bill", 1, 3)).encode("utf-16"), "Save it as UTF-8"),
    ],
)
def test_what_does_not_fit_gets_a_note_and_changes_no_score(tmp_path, log, said):
    folder = splits(tmp_path / "a", corrections__jsonl=log)
    assert said in notes(folder)
    assert figures(folder) == figures(splits(tmp_path / "b"))


def test_remarks_follow_the_corrected_truth(tmp_path):
    folder = splits(tmp_path, TRUTH | {"d": [(None, 1, 1), ("bill", 3, 3)]})
    assert "“d”: The truth leaves out page 2" in notes(folder)
    assert "without a type in “d”" in notes(folder)
    write(folder, {"corrections.jsonl": line("d", ("bill", 1, 3)) + line("e", ("bill", 1, 2))})
    assert "“d”" not in notes(folder)
    assert "corrections.jsonl: Document “e”: The truth leaves out page 3" in notes(folder)


def test_what_is_saved_is_what_was_shown_under_a_label_map(tmp_path):
    swap = "model,from,to\ntruth,bill,memo\ntruth,memo,bill\ntruth,blank,\n"
    benchmark = scoring.open_benchmark(splits(tmp_path, label_map__csv=swap))
    shown = segments(("memo", 1, 1), ("bill", 2, 2))
    for corrected in (save(benchmark, [Correction("d", shown)]), scoring.open_benchmark(tmp_path)):
        assert (truth_of(corrected, "d"), corrected.documents[0].ignored) == (shown, {3})
    stated = segments(("bill", 1, 1), ("memo", 2, 2), ("blank", 3, 3))
    assert corrected.corrections.standing("d").segments == stated


@pytest.mark.parametrize("partition", [True, False])
@pytest.mark.parametrize("label", ["y", "z", "new"])
def test_a_relabelled_image_scores_as_if_the_labels_said_so(tmp_path, label, partition):
    folder = images(tmp_path / "a", partition=partition)
    corrected = save(scoring.open_benchmark(folder), [Correction("b", label=label)])
    expected = figures(images(tmp_path / "b", LABELS | {"b": label}, partition=partition))
    assert figures(corrected) == figures(folder) == expected != figures(corrected.original)


@pytest.mark.parametrize("partition", [True, False])
@pytest.mark.parametrize("image", ["b", "e"])
def test_an_excluded_image_leaves_test_sets_and_galleries(tmp_path, image, partition):
    folder = images(tmp_path / "a", partition=partition)
    corrected = save(scoring.open_benchmark(folder), [Correction(image, excluded=True)])
    others = {name: label for name, label in LABELS.items() if name != image}
    assert figures(corrected) == figures(images(tmp_path / "b", others | {image: ""}, partition=partition))
    assert figures(corrected) != figures(corrected.original)


def test_an_excluded_image_leaves_saved_rankings(tmp_path):
    def folder(name, ranks):
        rows = [(query, rank, found) for query in ranks for rank, found in enumerate(ranks[query], 1)]
        files = {"labels.csv": table("id,label", LABELS.items())}
        return write(tmp_path / name, files | {"results/s/r/rankings.csv": table("query,rank,result", rows)})

    benchmark = scoring.open_benchmark(folder("a", {"a": "cbd", "c": "da", "d": "ca"}))
    corrected = save(benchmark, [Correction("c", excluded=True)])
    expected = write(
        folder("b", {"a": "bd", "d": "a"}), {"labels.csv": table("id,label", (LABELS | {"c": ""}).items())}
    )
    assert figures(corrected) == figures(expected) != figures(benchmark)


def test_an_image_that_gets_a_label_takes_up_its_role(tmp_path):
    folder = images(tmp_path / "a", LABELS | {"b": ""})
    assert "no label: “b”" in notes(folder)
    save(scoring.open_benchmark(folder), [Correction("b", label="x")])
    assert "no label" not in notes(folder)
    assert figures(folder) == figures(images(tmp_path / "b"))


def test_every_test_image_can_be_excluded(tmp_path):
    benchmark = save(scoring.open_benchmark(images(tmp_path)), [Correction(i, excluded=True) for i in "abcd"])
    assert {model["metrics"]["accuracy"] for model in scoring.score(benchmark).to_json()["models"]} == {None}


def test_a_correction_that_the_map_would_drop_whole_is_refused(tmp_path):
    benchmark = scoring.open_benchmark(splits(tmp_path, label_map__csv="model,from,to\ntruth,blank,\n"))
    with pytest.raises(scoring.InputError, match="drops every one"):
        save(benchmark, [Correction("e", segments(("blank", 1, 3)))])
