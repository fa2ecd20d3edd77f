"""One document on its own: finding it by name, and drawing its strip and scores."""

from difflib import get_close_matches

from markupsafe import Markup

from pagelens.scoring.base.scores import WHOLE
from pagelens.scoring.core.notes import InputError, counted, examples, quoted
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.views.elements.markup import paragraph
from pagelens.views.kind import FoundItem
from pagelens.views.scene import Scene
from pagelens.views.splitting.strip import LONGEST_EMBEDDED_STRIP, excerpt, legend, strip
from pagelens.views.splitting.tables import document_scores


def find_document(scores: SplitScores, name: str, page: int | None) -> FoundItem:
    documents = scores.benchmark.documents
    names = [document.name for document in documents]
    file_names = [document.file_name for document in documents]
    if name not in names and name not in file_names:
        if name in scores.unsliced.item_names:
            raise InputError(f"{quoted(name)} is not among those where {scores.benchmark.narrowed_to}.")
        similar = get_close_matches(name, names) or names[:3]
        raise InputError(f"There is no document {quoted(name)}. Try one such as {examples(similar)}.")
    position = (names if name in names else file_names).index(name)
    if page is not None and not 1 <= page <= (count := documents[position].page_count):
        raise InputError(f"There is no page {page} in {quoted(name)}, which has {counted(count, 'page')}.")
    return FoundItem(position, [WHOLE])


def one_document(scene: Scene[SplitScores], position: int, page: int | None) -> Markup:
    scores, models = scene.scores, scene.scores.standings()
    document = scores.benchmark.documents[position]
    if document.page_count > LONGEST_EMBEDDED_STRIP:
        too_long = paragraph("It is too long to be drawn whole. Pass page= to see other pages.", "quiet")
        drawing = too_long + excerpt(scene, position, models, page) + legend()
    else:
        drawing = strip(scene, position, models, selected=page)
    if not (models and document.truth):
        return drawing
    return drawing + document_scores(scores, position, scores.main_metrics()).html()
