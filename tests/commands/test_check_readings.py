import json

from support.commands import pagelens
from support.folders import result, truth, write

SEGMENTS = [("memo", 1, 2), ("form", 3, 4)]
FILES = {
    **{f"inputs/d{number}.json": truth(SEGMENTS) for number in range(3)},
    **{f"results/s/files/d{number}.json": result(SEGMENTS) for number in range(3)},
    "results/s/table.csv": "File,label,prediction,From,To\nd0,memo,form,1,2\nd0,form,memo,3,4\n",
    "old/a.bak": "x",
    "old/b.bak": "x",
    "README.md": "x",
}


def test_check_says_which_column_became_what_and_what_nothing_read(tmp_path):
    printed = pagelens("check", write(tmp_path, FILES)).out
    assert "“prediction” as type" in printed and "Left unread: “label”." in printed
    assert "results/s/files/ (3 files)" in printed
    assert "old/ (2 files): not read: “a.bak”, “b.bak”." in printed
    assert "README" not in printed


def test_only_the_command_line_advises_a_flag(tmp_path):
    folder = write(tmp_path, FILES | {"results/s/other.csv": "document,type,pages\nd0,note,1-4\n"})
    assert "--draft-map" in pagelens("check", folder).out
    found = json.loads(pagelens("check", folder, "--json").out)["notes"]
    assert found and not any("--" in note["message"] for note in found)


def test_the_json_has_the_same_readings(tmp_path):
    found = json.loads(pagelens("check", write(tmp_path, FILES), "--json").out)["readings"]
    by_place = {reading["place"]: reading for reading in found}
    assert list(by_place) == ["inputs", "results/s/files", "results/s/table.csv", "old"]
    assert by_place["results/s/table.csv"]["used"]["prediction"] == "type"
    assert by_place["results/s/table.csv"]["unread"] == ["label"]
    assert (by_place["old"]["form"], by_place["old"]["files"]) == (None, ["old/a.bak", "old/b.bak"])
