"""The briefing as files to send: a report and a PowerPoint deck."""

from pagelens.components import blocks
from pagelens.components.server.pictures import RoutedPictures, renderer
from pagelens.components.state import url
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.views.briefing.slides import Choices
from pagelens.views.decision.terms import typed_terms
from pagelens.views.elements.markup import paragraph
from pagelens.views.report.page import Report, who_is_who
from pagelens.views.scene import Scene

_POWERPOINT = "application/vnd.openxmlformats-officedocument.presentationml.presentation"


def offer_files(scene: Scene[AnyScores], choices: Choices) -> None:
    assert isinstance(scene.pictures, RoutedPictures)
    blocks.section("Send it")
    buttons = blocks.row()
    with blocks.row():
        hidden = url.toggle("Without pictures", "no_images", help="For confidential pages.")
        anonymise = url.toggle(
            "Without names",
            "anonymise",
            help="Of documents and models. Your conclusion is left out too. Pictures may still show names.",
        )
        everything = url.toggle(
            "The whole benchmark", "all", help="The report lists every document, image or query."
        )
    report = Report(
        scene.scores,
        scene.partition,
        None if hidden else renderer(),
        anonymise,
        choices,
        scene.pictures.confined,
        everything,
        typed_terms(scene),
    )
    if anonymise:
        key = " ".join(["Only you see this key.", *who_is_who(scene.scores)])
        blocks.show("aliases", paragraph(key, "quiet"))
    with buttons:
        blocks.download("Download as PowerPoint", "deck.pptx", report.pptx, type="primary", mime=_POWERPOINT)
        blocks.download("Download the report", "report.html", report.html, type="secondary", mime="text/html")
