"""Appending to the log loses nothing, stores nothing twice and overwrites nobody."""

import errno
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from pagelens import scoring
from pagelens.folders.corrections import ConflictError, append, save
from pagelens.scoring.base.corrections import Correction
from pagelens.scoring.readers.correction_log import read_corrections

from support.folders import split_folder


def test_every_field_is_read_back(tmp_path):
    parts = (scoring.Segment("é", range(1, 3)), scoring.Segment(None, (3, 5)))
    written = (
        Correction("d", parts, by="A", note="a\nb\u2028c", draft=parts[:1], draft_source="s/m", page_count=5),
        Correction("i", label="memo", draft="memo", confirmed=True, event="1"),
        Correction("i", excluded=True),
        Correction("i", reverted=True),
        Correction("i", note="Blurred."),
    )
    assert append(tmp_path, written).entries == read_corrections(tmp_path).entries == written


def test_a_resent_event_is_stored_once_and_is_no_conflict(tmp_path):
    batch = [Correction(item, label="x", event="7") for item in "ab"]
    for _ in range(2):
        assert len(append(tmp_path, batch, based_on={"a": 0, "b": 0})) == 2


def test_the_second_reviewer_is_told_and_none_of_their_batch_is_stored(tmp_path):
    append(tmp_path, [Correction("a", label="x", by="First", at="2026-01-02T03:04:05Z")])
    append(tmp_path, [Correction("b", note="A note is no change.")])
    batch = [Correction(item, label="y") for item in "ba"]
    with pytest.raises(ConflictError, match="First changed “a” at 2026-01-02T03:04:05Z"):
        append(tmp_path, batch, based_on={"a": 0, "b": 0})
    assert len(append(tmp_path, batch, based_on={"a": 1, "b": 0})) == 4


def test_of_simultaneous_edits_of_one_item_one_is_stored(tmp_path):
    with ThreadPoolExecutor(6) as pool:
        edits = [
            pool.submit(append, tmp_path, [Correction("a", label=x)], based_on={"a": 0}) for x in "uvwxyz"
        ]
    assert sum(isinstance(edit.exception(), ConflictError) for edit in edits) == 5
    assert len(read_corrections(tmp_path)) == 1


def test_a_line_cut_anywhere_never_swallows_the_next(tmp_path):
    path = tmp_path / "corrections.jsonl"
    append(tmp_path, [Correction("é", (scoring.Segment("a}", range(1, 2)),), confirmed=True)])
    whole = path.read_bytes()
    for length in range(1, len(whole) - 1):
        path.write_bytes(whole[:length])
        append(tmp_path, [Correction("b", label="y")])
        log = read_corrections(tmp_path)
        assert [entry.item for entry in log.entries] == ["b"]
        assert [note.problem for note in log.notes] == [False]


def test_a_full_disk_leaves_the_log_as_it_was(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = append(tmp_path, [Correction("a", label="x")])
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(scoring.InputError, match="Nothing was saved: No space left"):
        append(tmp_path, [Correction("b", label="y")])
    assert (read_corrections(tmp_path).entries, read_corrections(tmp_path).notes) == (before.entries, ())


def test_a_file_of_another_shape_is_left_alone(tmp_path):
    (path := tmp_path / "corrections.jsonl").write_text('{"text": "teh"}\n')
    with pytest.raises(scoring.InputError, match="move it away"):
        append(tmp_path, [Correction("a", label="x")])
    assert path.read_text() == '{"text": "teh"}\n'


def test_a_correction_that_does_not_fit_is_not_saved(tmp_path):
    benchmark = scoring.open_benchmark(split_folder(tmp_path, {"d": [("bill", 1, 2)]}))
    with pytest.raises(scoring.InputError, match="outside its pages"):
        save(benchmark, [Correction("d", (scoring.Segment("bill", range(1, 4)),))])
    assert not read_corrections(tmp_path)
