import pickle

import pytest

from pagelens import scoring
from pagelens.runners.splitting.calls import as_output
from pagelens.scoring.analysis.anonymous import anonymised
from pagelens.scoring.analysis.fingerprint import fingerprint

from support.folders import split_folder, write

TRUTH = {"d": [("a", 1, 2), ("b", 3, 3)]}
WHY = "Ada Byron signs, so it ends."
OWN = [
    {"type": "a", "pages": [2, 1], "reason": WHY},
    {"type": "b", "pages": [3], "reasoning": {3: "A title"}},
]
EXTEND = [
    {"type": "a", "startPage": 1, "endPage": 2, "observation": WHY},
    {"type": "b", "startPage": 3, "endPage": 3, "observation": ["no text"]},
]
REDUCTO = [
    {"name": "a", "pages": [{"page_number": 1, "evidence": ""}, {"page_number": 2, "evidence": WHY}]},
    {"name": "b", "pages": [3]},
]
SAVED = {
    "function": ("m/d.json", {"output": as_output(OWN)}, [WHY, {3: "A title"}]),
    "segments": ("m.csv", f'document,type,start,end,Explanation\nd,a,1,2,"{WHY}"\nd,b,3,3,\n', [WHY, None]),
    "pages": ("m.csv", f'document,page,type,reason\nd,1,a,\nd,2,a,"{WHY}"\nd,3,b,\n', [{2: WHY}, None]),
    "starts": ("m.csv", f'document,type,start,reason\nd,a,1,"{WHY}"\nd,b,3,\n', [WHY, None]),
    "extend": ("m/d.json", {"splits": EXTEND}, [WHY, None]),
    "reducto": ("m/d.json", {"result": {"splits": REDUCTO}}, [{2: WHY}, None]),
}


def scored(folder, files):
    return scoring.score(write(split_folder(folder, TRUTH), files))


def reasons(scores):
    (results,) = scores.benchmark.results.values()
    return [segment.reason for split in results.predictions.values() for segment in split]


@pytest.mark.parametrize("source", SAVED)
@pytest.mark.parametrize("label_map", ["", ",a,z\ntruth,a,z\n", "truth,b,\n"])
def test_a_reason_is_kept_from_every_source_and_through_a_label_map(tmp_path, source, label_map):
    name, content, expected = SAVED[source]
    files = {f"results/s/{name}": content, "label_map.csv": f"model,from,to\n{label_map}"}
    assert reasons(scored(tmp_path, files)) == (expected[:1] if label_map == "truth,b,\n" else expected)


def test_a_reason_given_to_the_library_outlasts_clipping_and_leaves_the_tuple_alone():
    given = [{"type": "a", "pages": [1, 2, 9], "reason": WHY}]
    with pytest.warns(UserWarning, match="Document"):
        assert reasons(scoring.evaluate(TRUTH, {"m": {"d": given}})) == [WHY]
    segment = pickle.loads(pickle.dumps(scoring.Segment.of("a", [2, 1], 0.5, WHY)))
    assert (tuple(segment), segment.order, segment.reason) == (("a", range(1, 3), 0.5), (2, 1), WHY)


def test_anonymising_withholds_reasons_and_the_fingerprint_ignores_them(tmp_path):
    name, content, _ = SAVED["segments"]
    explained = scored(tmp_path / "a", {f"results/s/{name}": content})
    silent = scored(tmp_path / "b", {f"results/s/{name}": content.replace(WHY, "")})
    assert reasons(anonymised(explained)) == [None, None]
    assert fingerprint(explained) == fingerprint(silent)
