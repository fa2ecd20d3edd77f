"""40,000 queries in 320,000 vectors, beside a bare faiss search. `python benchmarks/big_tobacco.py`"""

import faiss
import numpy as np

import synthetic
from harness import PAGELENS, report, run, scratch, timed

GALLERY, QUERIES = 320_000, 40_000

if __name__ == "__main__":
    with scratch() as root:
        folder = synthetic.embedding_folder(root / "big", GALLERY, QUERIES, unused=QUERIES)
        vectors = np.load(next(folder.rglob("embeddings.npz")))["vectors"]
        index = faiss.IndexFlatL2(vectors.shape[1])
        index.add(vectors[:GALLERY])
        bare = timed(lambda: index.search(vectors[GALLERY : GALLERY + QUERIES], 10))

        first = run([*PAGELENS, "score", folder])
        ratio, shows_progress = first.seconds / bare, "Searching for neighbours" in first.output
        figures = (
            f"{first.seconds:.1f} s, {ratio:.2f}× a bare search of {bare:.1f} s, in {first.megabytes:.0f} MB"
        )
        met = ratio <= 1.25 and first.megabytes < 2048 and shows_progress
        report("The whole `pagelens score`", figures, "1.25×, under 2 GB, with progress", met)

        allowed = max(3, bare / 10)
        for name, flags in (("Opened again", []), ("With another --ap", ["--ap=min"])):
            seconds = run([*PAGELENS, "score", folder, *flags]).seconds
            report(
                name,
                f"{seconds:.1f} s, {seconds / bare:.2f}× the search",
                f"under {allowed:.1f} s",
                seconds < allowed,
            )
