"""A vote of three synthetic splitters on 5,000 documents, beside scoring them. `python benchmarks/vote.py`"""

from pagelens import scoring
from pagelens.runners.execute import run_models
from pagelens.runners.work import Console

from harness import PAGELENS, report, run, scratch, timed
from synthetic import split_folder

DOCUMENTS, PAGES, VOTE = 5000, 30, "vote:m0+m1+m2"

if __name__ == "__main__":
    with scratch() as folder:
        split_folder(folder, DOCUMENTS, PAGES, models=3)
        scored = timed(lambda: scoring.score(folder).summary_rows())
        command = run([*PAGELENS, "score", folder]).seconds
        voted = timed(lambda: run_models(folder, VOTE, name="vote", console=Console(say=len)))
        figures = f"{voted:.1f} s, {voted / scored:.1f} times reading and scoring the three"
        report("Reading, voting, testing and saving", figures, "at most 2 times", voted <= 2 * scored)
        (folder / "results" / "live").rename(folder / "earlier")
        whole = run([*PAGELENS, "run", folder, "--model", VOTE]).seconds
        figures = f"{whole:.1f} s, {whole / command:.1f} times `pagelens score`"
        report("`pagelens run`, which also reads and scores the saved vote", figures)
