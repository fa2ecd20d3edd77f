"""The whole file, within its size limit."""

from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

from markupsafe import Markup

from pagelens.media.pictures import Renderer
from pagelens.scoring import limits
from pagelens.scoring.anonymous import aliases, anonymised
from pagelens.scoring.corrections.effects import Effect, effects
from pagelens.scoring.discovery import AnyScores
from pagelens.scoring.fingerprint import fingerprint
from pagelens.scoring.notes import counted
from pagelens.views.briefing.deck import Choices, deck
from pagelens.views.elements.markup import paragraph, render, script, stylesheet
from pagelens.views.kinds import views_of
from pagelens.views.report import sections
from pagelens.views.report.pictures import InlinePictures
from pagelens.views.scene import NoPictures, Scene

_ROOM_FOR_TEXT = 1_000_000


@dataclass(frozen=True)
class Report:
    scores: AnyScores
    partition: str
    renderer: Renderer | None
    """None for a report without pictures."""
    anonymise: bool = False
    choices: Choices = field(default_factory=dict)
    confined: bool = False

    def html(self) -> bytes:
        shown = anonymised(self.scores) if self.anonymise else self.scores
        if self.renderer is None:
            return self._page(Scene(shown, NoPictures("This report was made without them."), self.partition))
        room = limits.REPORT_BYTES - _ROOM_FOR_TEXT
        while True:
            pictures = InlinePictures(self.scores.benchmark, self.renderer, room, confined=self.confined)
            content = self._page(Scene(shown, pictures, self.partition))
            if len(content) < limits.REPORT_BYTES or not pictures.used:
                return content
            room = pictures.used - (len(content) - limits.REPORT_BYTES) - 10_000

    def _effects(self) -> list[Effect]:
        """They come from the real scores, since an anonymised benchmark cannot be corrected again."""
        found = effects(self.scores) if self.scores.reviewed.corrected else []
        names = aliases(self.scores) if self.anonymise else {}
        return [effect._replace(model=names.get(effect.model, effect.model)) for effect in found]

    def _page(self, scene: Scene[AnyScores]) -> bytes:
        scores = scene.scores
        parts = [deck(scene, self.choices, stacked=True)]
        if scores.applicable():
            parts += [*sections.standings(scene), *sections.top_two(scene), *views_of(scene).worst_items()]
        if self.scores.reviewed.corrections:
            parts += sections.corrections(scores, self._effects(), with_log=not self.anonymise)
        parts += sections.agreement(scene)
        parts += sections.basis(scores, fingerprint(self.scores), f"pagelens {version('pagelens')}")
        left_out = scene.pictures.left_out if isinstance(scene.pictures, InlinePictures) else 0
        remarks = [
            "Names of documents and models are replaced." if self.anonymise else "",
            "Pictures of the pages are left out." if self.renderer is None else "",
            f"To keep this file under {limits.REPORT_BYTES // 10**6} MB, it shows fewer pictures: "
            f"{counted(left_out, 'picture')} left out."
            if left_out
            else "",
        ]
        about = f"{scores.extent()}. {scores.benchmark.config.description}"
        top = [
            render("heading", title=scores.benchmark.name, detail=about),
            paragraph(" ".join(remarks).strip(), "quiet"),
        ]
        return render(
            "report",
            title=f"{scores.benchmark.name} · pagelens",
            styles=Markup(stylesheet()),
            own_styles=Markup(Path(__file__).with_name("report.css").read_text("utf-8")),
            script=Markup(script("main.js")),
            parts=[*top, *parts],
        ).encode(errors="replace")
