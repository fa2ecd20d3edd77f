"""The log says what each correction changed, a revert takes back one, and `check` notices a stale log."""

import codecs
import json
import random
from dataclasses import replace

import pytest

from pagelens import scoring
from pagelens.folders.check import all_notes
from pagelens.folders.corrections import save
from pagelens.scoring.analysis.correction_history import history, taking_back
from pagelens.scoring.base.corrections import LOG_FILE, Correction
from pagelens.scoring.readers.correction_log import read_corrections
from pagelens.scoring.splitting.findings.drafts import draft
from pagelens.scoring.splitting.versions import Version, lines_between, saved_version
from pagelens.views.corrections import log_table

from support.commands import pagelens
from support.folders import pdf, split_folder, table, write

TRUTH = [("Letter", 1, 2), ("Letter", 3, 3), ("Bill", 4, 6)]
RETYPED = [("Letter", 1, 2), ("Memo", 3, 3), ("Bill", 4, 6)]
CUT = [("Letter", 1, 2), ("Memo", 3, 3), ("Bill", 4, 5), ("Bill", 6, 6)]


def segments(spans):
    return tuple(scoring.Segment(kind, range(first, last + 1)) for kind, first, last in spans)


@pytest.fixture
def folder(tmp_path):
    split_folder(tmp_path, {"d": TRUTH, "e": TRUTH}, m={"d": TRUTH, "e": CUT})
    return write(tmp_path, {"pdfs/d.pdf": pdf(6), "pdfs/e.pdf": pdf(6)})


def edit(folder, spans, *, confirmed=False, by="Dana"):
    """As the editor saves a version of the document "d"."""
    scores = scoring.score(folder)
    benchmark, first = scores.benchmark, draft(scores, 0)
    old = saved_version(benchmark, "d", first)
    lines = lines_between(benchmark, "d", old, Version(segments(spans), confirmed, old.source), first)
    save(benchmark, [replace(line, by=by) for line in lines])


def revert(folder):
    benchmark = scoring.open_benchmark(folder)
    lines = taking_back(benchmark.corrections, "d", f"event {len(benchmark.corrections)}")
    return save(benchmark, lines).documents[0].truth


def rows(folder):
    return [tuple(map(str, row[1:4])) for row in log_table(scoring.score(folder)).without("file")[1]]


def problems(folder):
    found = all_notes(scoring.open_benchmark(folder), lambda source: 6)
    return " ".join(note.message for note in found if note.problem and note.file == LOG_FILE)


def test_edits_and_their_confirmation_are_one_row_and_one_revert(folder):
    edit(folder, RETYPED)
    edit(folder, CUT)
    assert [row[:2] for row in rows(folder)] == [
        ("page 6: boundary added", "In force"),
        ("page 3: Letter → Memo", "In force"),
    ]
    edit(folder, CUT, confirmed=True)
    assert rows(folder) == [("page 3: Letter → Memo; page 6: boundary added. Confirmed", "In force", "Dana")]
    assert revert(folder) == segments(TRUTH)


def test_a_revert_leaves_another_reviewers_correction(folder):
    edit(folder, RETYPED, by="Ann")
    edit(folder, CUT)
    edit(folder, CUT, confirmed=True)
    assert revert(folder) == segments(RETYPED)
    assert [row[:2] for row in rows(folder)] == [
        ("Reverted: page 6: boundary removed", ""),
        ("page 6: boundary added. Confirmed", "Reverted"),
        ("page 3: Letter → Memo", "In force"),
    ]
    assert revert(folder) == segments(TRUTH)


def test_an_edit_is_in_force_until_its_pages_are_changed_again(folder):
    edit(folder, RETYPED)
    edit(folder, CUT)
    edit(folder, [CUT[0], ("Note", 3, 3), *CUT[2:]])
    assert [row[1] for row in rows(folder)] == ["In force", "In force", "Changed again"]


def test_a_drafts_edits_are_one_row(folder):
    write(folder, {"inputs/d.json": {"page_count": 6}})
    edit(folder, RETYPED)
    edit(folder, CUT, by="Ann")
    change = "the draft from s/m: page 3: Letter → Memo; page 6: boundary added"
    assert rows(folder) == [(f"Edited {change}", "Not scored", "Dana, Ann")]
    edit(folder, CUT, confirmed=True)
    assert rows(folder) == [(f"Corrected {change}", "In force", "Dana, Ann")]
    assert revert(folder) == ()


def test_a_revert_always_restores_the_truth_from_before_its_row(folder):
    chance = random.Random(1)
    for _ in range(60):
        steps = history(scoring.open_benchmark(folder))
        if (latest := next((step for step in steps if step.is_latest), None)) and chance.random() < 0.3:
            assert revert(folder) == latest.before
        else:
            spans, by = chance.choice([TRUTH, RETYPED, CUT]), chance.choice(["Ann", "Dana"])
            edit(folder, spans, confirmed=chance.random() < 0.4, by=by)


def test_a_relabelled_image_has_its_reason_and_is_noted_once_its_label_changes(tmp_path):
    def labels(first):
        return write(tmp_path, {"labels.csv": table("id,label", [("a", first), ("b", "y")])})

    at = "2026-01-02T03:04:05Z"
    lines = [Correction("a", label="y", at=at), Correction("a", note="Why", at=at)]
    save(scoring.open_benchmark(labels("x")), lines)
    (row,) = log_table(scoring.score(tmp_path)).without("file")[1]
    assert (str(row[1]), str(row[5])) == ("x → y", "Why")
    assert not problems(tmp_path) and not problems(labels("y"))
    assert "The truth files changed after the review of “a”" in problems(labels("z"))


@pytest.mark.parametrize("replaced", ["The truth files", "The PDF"])
def test_a_file_that_was_replaced_is_a_problem_until_the_next_review(folder, replaced):
    edit(folder, RETYPED, confirmed=True)
    assert not problems(folder)
    if replaced == "The PDF":
        write(folder, {"pdfs/d.pdf": pdf(6, size=(300, 400))})
    else:
        split_folder(folder, {"d": CUT})
    assert f"{replaced} changed after the review of “d”" in pagelens("check", folder).out
    edit(folder, RETYPED, confirmed=True)
    assert not problems(folder)


def test_truth_files_that_took_up_the_correction_are_no_problem(folder):
    edit(folder, RETYPED, confirmed=True)
    assert not problems(split_folder(folder, {"d": RETYPED, "e": CUT}))


def line(item="d", at="2026-01-02T10:00:00Z", **more):
    return json.dumps({"document": item, "confirmed": True, "at": at} | more) + "\n"


@pytest.mark.parametrize(
    ("log", "said", "count"),
    [
        (line() + line(at="2026-01-02T11:00:00+02:00"), "Line 2 is older than line 1", 2),
        (line() + line("e", at="2026-01-01T10:00:00Z"), "", 2),
        (line() + line(at="2025-01-01") + line(at="2026-02-01"), "", 3),
        (line("e") + line(segments=[{"pages": [1]}], note="Why"), "Rename that key to “sub_documents”", 1),
        (line("e") + line(subdocuments=[{"pages": [1]}]), "under “subdocuments”", 1),
        (line(tags=["mine"]), "", 1),
        (f"<<<<<<< HEAD\n{line()}=======\n{line('e')}>>>>>>> b\n", "3 Git conflict markers, from line 1", 2),
    ],
)
def test_a_merged_or_hand_written_log(folder, log, said, count):
    found = problems(write(folder, {LOG_FILE: log}))
    assert (said in found, bool(found), len(read_corrections(folder))) == (True, bool(said), count)


@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b""])
def test_joined_logs_with_a_bom_each_lose_no_line(folder, ending):
    logs = [codecs.BOM_UTF8 + line(item).strip().encode() + ending for item in "de"]
    log = read_corrections(write(folder, {LOG_FILE: b"".join(logs)}))
    assert ([entry.item for entry in log.entries], log.notes) == (["d", "e"], ())
