"""Whatever is done to a file, pagelens scores it or says what is wrong. It never ends in a traceback."""

import copy
import io
import json
import random

import numpy as np
import pytest

from pagelens import scoring
from pagelens.folders.archive import unpack

from support import vendors
from support.folders import as_bytes, npz, result, table, truth, write, zipped
from support.tables import SPELLINGS

ROUNDS = 40
SPLIT = [("a", 1, 2), ("b", 3, 4)]
ODD_VALUES = [
    None,
    True,
    -1,
    0,
    10**30,
    1.5,
    float("nan"),
    "",
    "three",
    "²",
    "\0",
    "a/../b",
    [],
    {},
    [[]],
    [None],
    {"": 1},
]
ODD_BYTES = [b"", b",", b'"', b"\n", b"\0", b"\xff", b"-", b"9" * 30, b"nan", b" ", "²".encode(), b"[" * 3000]


def _npy():
    content = io.BytesIO()
    np.save(content, np.eye(3))
    return content.getvalue()


PACKETS = {"truth.csv": SPELLINGS["clean.csv"](SPLIT), "results/s/good/d.json": result(SPLIT)}
IMAGES = {"labels.csv": "id,label,path,page\n1,x,p.tif,1\n2,x,p.tif,2\n3,y,,\n"}
IMAGES["results/s/good/rankings.csv"] = "query,rank,id\n1,1,2\n"
ANSWERS = {"results/s/good/d.json": result(SPLIT)}
CONFIG = {
    "name": "n",
    "models": {"a": "b"},
    "subdocuments": [{"name": "a"}],
    "published": [{"name": "p", "source": "s", "metrics": {"x": 1}}],
}


def _in_model(files):
    return {f"results/s/m/{name}": content for name, content in files.items()}


READERS = {
    **{name: (PACKETS, _in_model(save(SPLIT))) for name, save in vendors.SAVED_FORMS.items()},
    **{f"result {name}": (PACKETS, {f"results/s/{name}": spell(SPLIT)}) for name, spell in SPELLINGS.items()},
    **{
        f"truth {name}": (ANSWERS, {f"truth.{name.partition('.')[2]}": spell(SPLIT)})
        for name, spell in SPELLINGS.items()
    },
    "textract pages": (PACKETS, _in_model({"d.json": vendors.textract_pages(SPLIT)})),
    "many responses": (
        PACKETS,
        {"results/s/m.json": [vendors.extend_workflow(SPLIT), vendors.mindee(SPLIT)]},
    ),
    "response lines": (PACKETS, {"results/s/m.jsonl": vendors.lines([vendors.bedrock_sync(SPLIT)] * 2)}),
    "seconds": (PACKETS, {"results/s/good/.seconds.json": {"d": 1.5}}),
    "inputs": (ANSWERS, {"inputs/d.json": truth(SPLIT, file_name="d.pdf", pdf_path="d.pdf")}),
    "annotations": (ANSWERS, {"annotations.jsonl": truth(SPLIT, file_name="d.pdf")}),
    "true flags": (ANSWERS, {"truth.json": {"d": [1, 0, 1, 0]}}),
    "flags": (PACKETS, {"results/s/m.json": {"d": [1, 0, 1, 0]}}),
    "config": (PACKETS, {"benchmark_config.json": CONFIG}),
    "label map": (PACKETS, {"label_map.csv": "model,from,to\n,a,b\ntruth,b,\n"}),
    "labels": (IMAGES, {"labels.csv": IMAGES["labels.csv"]}),
    "partition": (IMAGES, {"partitions/p.csv": "id,role\n1,test\n2,train\n3,val\n"}),
    "rvl-cdip": ({}, {"labels/train.txt": "a/1.tif 0\na/2.tif 15\n", "labels/test.txt": "a/3.tif 0\n"}),
    "predictions": (IMAGES, _in_model({"predictions.csv": "id,label,confidence\n1,x,0.5\n2,y,1\n"})),
    "score columns": (IMAGES, _in_model({"predictions.csv": "id,x,y\n1,0.5,0.2\n2,0,1\n"})),
    "rankings": (
        IMAGES,
        _in_model({"rankings.csv": table("query,rank,id,distance", [(1, 1, 2, 0.5), (1, 2, 3, 1)])}),
    ),
    "npz": (IMAGES, _in_model({"embeddings.npz": npz(list("123"), np.eye(3))})),
    "npy": (IMAGES, _in_model({"embeddings.npy": _npy(), "ids.txt": "1\n2\n3\n"})),
    "trec": (
        {},
        {"qrels.txt": "1 0 a 1\n1 0 b 0\n", **_in_model({"run.txt": "1 Q0 a 1 2.5 m\n1 Q0 c 2 1 m\n"})},
    ),
}
"""By name: the files that stay whole, and those that are mutated."""


def mutated(content, chance):
    if isinstance(content, dict | list) and chance.random() < 0.8:
        return with_odd_value(copy.deepcopy(content), chance)
    data = bytearray(as_bytes(content))
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(data) + 1)
        data[at : at + chance.choice([0, 1, 1, 4, len(data)])] = chance.choice(ODD_BYTES)
    return bytes(data)


def with_odd_value(body, chance):
    def places(node):
        for key in (
            list(node) if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
        ):
            yield node, key
            yield from places(node[key])

    node, key = chance.choice(list(places(body)))
    if chance.random() < 0.2:
        del node[key]
    else:
        node[key] = chance.choice(ODD_VALUES)
    return body


@pytest.mark.parametrize("reader", READERS)
def test_a_mutated_file_gives_scores_or_a_message(tmp_path, reader):
    (whole, targets), chance = READERS[reader], random.Random(reader)
    write(tmp_path, whole | targets)
    for _ in range(ROUNDS):
        name = chance.choice(sorted(targets))
        write(tmp_path, {name: mutated(targets[name], chance)})
        try:
            found = json.loads(json.dumps(scoring.score(tmp_path).to_json(), allow_nan=False))
        except scoring.InputError as error:
            assert error.note.file and not name.startswith("results/")
        else:
            if name.startswith("results/") and whole:
                assert any(
                    model["model"] == "good" and model["coverage"]["answered"] for model in found["models"]
                )
        write(tmp_path, {name: targets[name]})


def test_a_mutated_zip_unpacks_within_its_folder_or_gives_a_message(tmp_path):
    content, chance = zipped(PACKETS), random.Random(0)
    for attempt in range(5 * ROUNDS):
        folder = tmp_path / str(attempt)
        try:
            assert unpack(io.BytesIO(mutated(content, chance)), "b.zip", folder).is_relative_to(folder)
        except scoring.InputError as error:
            assert error.note.file == "b.zip"
