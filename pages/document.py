"""One packet's pages, under the truth's band and each model's."""

from pagelens.components import blocks
from pagelens.components.documents import pdf_state, pick_document
from pagelens.components.shell import Page
from pagelens.components.state import url
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.views.leaderboard import shown_metrics
from pagelens.views.scene import Scene
from pagelens.views.splitting.strip import strip
from pagelens.views.splitting.tables import document_scores, segment_table


def draw(scene: Scene[SplitScores]) -> None:
    scores = scene.scores
    blocks.heading("Document")
    position = pick_document(scores)
    pdf_state(scene, scores.benchmark.documents[position])
    blocks.show("strip", strip(scene, position, scores.standings(), main=True))

    if scores.models:
        metrics = shown_metrics(scores, further=url.flag("further"))
        blocks.section("Scores on this document")
        table = document_scores(scores, position, metrics)
        blocks.table("scores", table, extras=lambda: url.toggle("More metrics", "further"))

    blocks.section("Segments", "What each model made of each true segment. The pages lead to the strip.")
    blocks.table("segments", segment_table(scene, position), 25)


PAGE = Page("document", "Document", "view_week", draw, "splitting")
