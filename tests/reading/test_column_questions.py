"""A table with unknown headers is asked about until no column that bears on a score is left unread."""

import io
import re
import shlex

import pytest

from pagelens import scoring
from pagelens.folders.uploads.dropped import Dropped
from pagelens.folders.uploads.workspace import Workspace, home_of

from support.commands import pagelens
from support.folders import metrics, write

FRENCH = "Dossier,Genre,Début,Fin\nd,a,1,2\nd,b,3,4\n"
ANSWERS = {"document": "Dossier", "start_page": "Début", "end_page": "Fin", "type": "Genre"}
HEADER = "document,type,start_page,end_page\n"
OWN_NAMES = HEADER + "d,x,1,2\nd,b,3,4\n"


@pytest.fixture
def upload(cache_folder):
    return Workspace(home_of("token"), lambda source: 4)


def answer(upload, role, name, content, **answers):
    """Drop a file and answer its questions. Gives the columns that were asked for."""
    upload.add(role, [Dropped(name, io.BytesIO(content.encode()))])
    asked = []
    while question := (part := upload.contents().of(role)[-1]).question:
        assert question.column not in asked
        assert answers[question.column] in question.candidates or question.is_optional
        asked.append(question.column)
        upload.choose(part.id, None, part.headers | {question.column: answers[question.column]})
    assert not part.refusal
    return asked


def board(folder):
    found = scoring.score(folder).leaderboard()
    return dict(zip(found["model"], found["typed_iou_f1"], strict=True))


def test_the_questions_reach_the_last_page_and_the_type(upload):
    assert answer(upload, "truth", "t.csv", FRENCH, **ANSWERS) == list(ANSWERS)
    assert answer(upload, "model", "same.csv", FRENCH.replace("d,a", "d,x")) == []
    other = FRENCH.replace("Genre", "Nature")
    assert answer(upload, "model", "other.csv", other, type="Nature") == ["type"]
    assert board(upload.folder) == {"same": 0.5, "other": 1}


def test_a_table_may_have_no_types(upload):
    answer(upload, "truth", "t.csv", FRENCH, **ANSWERS | {"type": ""})
    assert not scoring.open_benchmark(upload.folder).types
    assert not [note for note in upload.contents().notes if note.problem]


@pytest.mark.parametrize(("header", "types"), [("Genre", {"a", "b"}), ("", set())])
def test_following_the_advice_of_init_reads_every_column(tmp_path, header, types):
    write(tmp_path, {"t.csv": FRENCH})
    flags = ["--truth", tmp_path / "t.csv"]
    for column, given in (ANSWERS | {"type": header}).items():
        said = pagelens("init", tmp_path / column, *flags)
        assert (said.status == 0) == (column == "type")  # a table may have no types
        advised = [shlex.split(flag)[0] for flag in re.findall(r"--column\s+(\S+)", said.out + said.err)]
        assert {f"{column}={given}", f"{column}=HEADER"} & set(advised)
        flags += ["--column", f"{column}={given}"]
    said = pagelens("init", tmp_path / "made", *flags)
    assert said.status == 0 and "--column" not in said.out + said.err
    assert scoring.open_benchmark(tmp_path / "made").types == types


def test_a_label_map_with_its_own_headers_is_used(upload):
    answer(upload, "truth", "t.csv", FRENCH, **ANSWERS)
    answer(upload, "model", "m.csv", OWN_NAMES)
    names = {"from": "vendor name", "to": "our name"}
    assert answer(upload, "label_map", "map.csv", "vendor name,our name\nx,a\n", **names) == ["from", "to"]
    assert metrics(upload.folder)["typed_iou_f1"] == 1

    answer(upload, "model", "n.csv", OWN_NAMES)
    answer(upload, "label_map", "map.csv", "tool,vendor name,our name\nm,x,a\n", model="tool", **names)
    assert board(upload.folder) == {"m": 1, "n": 0.5}
    upload.rename(upload.contents().of("model")[0].id, "renamed")
    assert board(upload.folder) == {"renamed": 1, "n": 0.5}
