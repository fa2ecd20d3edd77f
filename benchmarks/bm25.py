"""`pagelens run --model bm25` beside bm25s alone. `python benchmarks/bm25.py [PASSAGES]`"""

import json
import sys
from pathlib import Path

import numpy as np

from harness import PAGELENS, report, run, scratch

QUERIES, WORDS, VOCABULARY = 300, 60, 100_000

ALONE = """
import json, sys, bm25s
pages, queries = ([json.loads(line) for line in open(f"{sys.argv[1]}/{name}.jsonl")] for name in sys.argv[2:])
index = bm25s.BM25()
index.index(bm25s.tokenize([page["text"] for page in pages], show_progress=False), show_progress=False)
asked = bm25s.tokenize([query["text"] for query in queries], show_progress=False)
found, scores = index.retrieve(asked, k=100, show_progress=False)
with open(f"{sys.argv[1]}/alone.out", "w") as file:
    for query, places, own in zip(queries, found, scores):
        file.writelines(f"{query['_id']} {pages[at]['_id']} {score}\\n" for at, score in zip(places, own))
"""


def write_beir(folder: Path, passages: int) -> None:
    """Made-up words whose frequencies follow Zipf's law, some with a comma or a full stop after them."""
    random = np.random.default_rng(0)
    letters = np.array(list("abcdefghijklmnopqrstuvwxyz"))
    known = ["".join(word) for word in random.choice(letters, (VOCABULARY, 6))]
    written = np.array([[word, f"{word},", f"{word}."] for word in known], dtype=object)
    weights = 1 / np.arange(1, VOCABULARY + 1)
    drawn = random.choice(VOCABULARY, (passages, WORDS), p=weights / weights.sum())
    texts = written[drawn, random.choice(3, drawn.shape, p=[0.9, 0.05, 0.05])]
    for name, rows in (("corpus", texts), ("queries", texts[:QUERIES, :6])):
        lines = (json.dumps({"_id": f"{name[0]}{n}", "text": " ".join(row)}) for n, row in enumerate(rows))
        (folder / f"{name}.jsonl").write_text("\n".join(lines))
    (folder / "qrels.txt").write_text("".join(f"q{n} 0 c{n} 1\n" for n in range(QUERIES)))


def main(passages: int) -> None:
    with scratch() as root:
        (folder := root / "beir").mkdir()
        write_beir(folder, passages)
        ours = run([*PAGELENS, "run", folder, "--model=bm25"])
        peer = run([sys.executable, "-c", ALONE, folder, "corpus", "queries"])
    ratio = ours.processor_seconds / peer.processor_seconds
    figures = (
        f"{ours.processor_seconds:.1f} s of processor time and {ours.megabytes:.0f} MB; "
        f"bm25s alone {peer.processor_seconds:.1f} s and {peer.megabytes:.0f} MB; {ratio:.2f} times as long"
    )
    report(f"BM25 on {passages:,} passages", figures, "at most 1.3 times", ratio <= 1.3)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
