"""The files to send: a report within its size limit, and its briefing as PowerPoint."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path

from markupsafe import Markup

from pagelens.media.pictures import LARGE, Renderer
from pagelens.media.sources import PictureError, item_source
from pagelens.scoring.analysis.anonymous import Names, aliases, anonymised
from pagelens.scoring.analysis.correction_history import Effect, effects
from pagelens.scoring.analysis.costs import Terms
from pagelens.scoring.analysis.fingerprint import fingerprint
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.core import limits
from pagelens.scoring.core.notes import counted
from pagelens.scoring.wording import sentences
from pagelens.views.briefing.deck import build_deck
from pagelens.views.briefing.slides import Choices, Deck
from pagelens.views.elements.markup import heading, link, paragraph, render, script, section, stylesheet
from pagelens.views.kinds import views_of
from pagelens.views.report import sections
from pagelens.views.report.listings import Listing, listed_pictures, packed_listings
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
    choices: Choices = field(default_factory=Choices)
    confined: bool = False
    everything: bool = False
    """Whether to list every document, image and query, and not only the worst."""
    terms: Terms = field(default_factory=Terms)
    """What the sender typed on the Decision page."""
    faults: list[PictureError] = field(default_factory=list, init=False, compare=False)
    """Once a file is made: why some of its pictures could not be drawn."""

    def html(self) -> bytes:
        shown = self._shown
        if self.renderer is None:
            return self._page(Scene(shown, NoPictures("This report was made without them."), self.partition))
        room = limits.REPORT_BYTES - _ROOM_FOR_TEXT - len(self._packed_listings)
        while True:
            pictures = InlinePictures(self.scores.benchmark, self.renderer, room, confined=self.confined)
            content = self._page(Scene(shown, pictures, self.partition))
            if len(content) < limits.REPORT_BYTES or not pictures.used:
                self.faults.extend(pictures.faults)
                return content
            room = pictures.used - (len(content) - limits.REPORT_BYTES) - 10_000

    def pptx(self) -> bytes:
        from pagelens.views.powerpoint.presentation import presentation  # slow to import

        return presentation(self._deck, self._slide_picture)

    @cached_property
    def _shown(self) -> AnyScores:
        return anonymised(self.scores) if self.anonymise else self.scores

    @cached_property
    def _aliases(self) -> Names:
        return aliases(self.scores) if self.anonymise else {}

    @cached_property
    def _listings(self) -> list[Listing]:
        if not self.everything:
            return []
        listings = views_of(Scene(self._shown, NoPictures(), self.partition)).listings()
        return [listing for listing in listings if listing.items]

    @cached_property
    def _packed_listings(self) -> Markup:
        return packed_listings(self._shown, self._listings) if self._listings else Markup()

    def _every_item(self, scene: Scene[AnyScores]) -> Markup:
        if not self._listings:
            return Markup()
        title = section("The whole benchmark", "Search the list, and choose the models to show.")
        pictures = listed_pictures(self._listings, scene.pictures, self.partition)
        return Markup('<div class="pl-on-screen">{}</div>').format(title + self._packed_listings + pictures)

    def _effects(self) -> list[Effect]:
        """They come from the real scores, since an anonymised benchmark cannot be corrected again."""
        found = effects(self.scores) if self.scores.correction_count else []
        return [effect._replace(model=self._aliases.get(effect.model, effect.model)) for effect in found]

    @cached_property
    def _deck(self) -> Deck:
        prices = {self._aliases.get(model, model): price for model, price in self.terms.prices.items()}
        choices = replace(self.choices, conclusion=None) if self.anonymise else self.choices
        scene = Scene(self._shown, NoPictures(), self.partition)
        return build_deck(scene, choices, replace(self.terms, prices=prices))

    def _slide_picture(self, item: int, page: int) -> bytes | None:
        if self.renderer is None:
            return None
        try:
            source, pages = item_source(self.scores.benchmark, item, confined=self.confined)
            return self.renderer.picture(source, pages[page - 1], LARGE)
        except PictureError as error:
            self.faults.append(error)
            return None

    def _remarks(self, scene: Scene[AnyScores]) -> Markup:
        """The foot of the first page. It is written last, when it is known which pictures had no room."""
        left_out = scene.pictures.left_out if isinstance(scene.pictures, InlinePictures) else 0
        remarks = [
            sentences.left_out_models(scene.scores),
            self._deck.footer and f"{self._deck.footer}.",
            "Names of documents and models are replaced." if self.anonymise else "",
            "Pictures of the pages are left out." if self.renderer is None else "",
            f"To keep this file under {limits.REPORT_BYTES // 10**6} MB, it shows fewer pictures: "
            f"{counted(left_out, 'picture')} left out."
            if left_out
            else "",
        ]
        said = paragraph(" ".join(filter(None, remarks)), "quiet")
        jump = link("Go to the whole benchmark, item by item", "#everything")
        return said + Markup('<p class="pl-on-screen">{}</p>').format(jump) if self._listings else said

    def _page(self, scene: Scene[AnyScores]) -> bytes:
        scores, deck = scene.scores, self._deck
        first_page = Markup().join(sections.first_page(scene, deck))
        parts = [*sections.evidence(scene, deck), self._every_item(scene), heading("Appendix")]
        statistics = list(sections.statistics(scene, deck))
        parts += [*statistics, *sections.method(deck, Markup().join(statistics))]
        if self.scores.reviewed.corrections:
            parts += sections.corrections(scores, self._effects(), with_log=not self.anonymise)
        parts += sections.basis(scores, fingerprint(self.scores), f"pagelens {version('pagelens')}")
        return render(
            "report",
            title=f"{scores.benchmark.name} · pagelens",
            styles=Markup(stylesheet()),
            own_styles=Markup(Path(__file__).with_name("report.css").read_text("utf-8")),
            script=Markup(script("report/main.js")),
            first_page=first_page + self._remarks(scene),
            parts=parts,
        ).encode(errors="replace")


def who_is_who(scores: AnyScores) -> list[str]:
    """For the sender of an anonymised report: the model behind each letter."""
    names = aliases(scores)
    return [f"{names[model].name} is {scores.label(model)}." for model in scores.standings()]
