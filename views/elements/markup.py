"""HTML from templates. Everything put into one is escaped, so a user's text stays text."""

import re
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

ASSETS = Path(__file__).parents[1] / "assets"

_IMPORT = re.compile(r'^import .* from "(\..+)";$', re.MULTILINE)

_templates = Environment(
    loader=FileSystemLoader(ASSETS.with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


def render(template: str, /, **values: object) -> Markup:
    return Markup(_templates.get_template(f"{template}.html").render(values))


def render_macro(name: str, /, *arguments: object) -> Markup:
    """The macro that has the name of its template."""
    return Markup(getattr(_templates.get_template(f"{name}.html").module, name)(*arguments))


def compile_templates() -> None:
    for name in _templates.list_templates():
        _templates.get_template(name)


def paragraph(text: str, style: str = "") -> Markup:
    """`style` is "lead", "quiet" or "warning"."""
    return Markup('<p class="pl-{}">{}</p>').format(style or "plain", text) if text else Markup()


def heading(title: str, detail: str = "") -> Markup:
    return Markup('<header class="pl-heading"><h1>{}</h1>\n{}</header>').format(
        title, paragraph(detail, "quiet")
    )


def section(title: str, detail: str = "", name: str = "") -> Markup:
    """A link to `page#name` leads to it."""
    header = Markup('<header class="pl-section" data-section="{}"><h2>{}</h2>\n{}</header>')
    return header.format(name, title, paragraph(detail, "quiet"))


def verdict(
    lead: str,
    more: Sequence[str] = (),
    links: Sequence[tuple[str, str]] = (),
    *,
    folded: Sequence[str] = (),
) -> Markup:
    """An answer and the sentences that qualify it, of which the `folded` ones are a click away.

    Empty sentences and links are left out.
    """
    return render("verdict", lead=lead, more=more, links=links, folded=folded)


def feed(name: str, content: object) -> Markup:
    """Data for a view that stays in the browser from run to run. It shows nothing itself."""
    return render("feed", name=name, content=content)


def subheading(text: str) -> Markup:
    return Markup("<h3>{}</h3>").format(text)


def link(text: str, href: str) -> Markup:
    return Markup('<a href="{}">{}</a>').format(href, text) if href else Markup.escape(text)


def stylesheet() -> str:
    return "\n".join(path.read_text("utf-8") for path in sorted(ASSETS.rglob("*.css")))


def script(entry: str) -> str:
    """A JavaScript module and all that it imports, as one text. Their top-level names must not clash."""
    joined: dict[Path, str] = {}

    def add(path: Path) -> None:
        source = path.read_text("utf-8")
        for imported in _IMPORT.findall(source):
            add((path.parent / imported).resolve())
        joined.setdefault(path, re.sub(r"^export ", "", _IMPORT.sub("", source), flags=re.MULTILINE))

    add(ASSETS / entry)
    return "\n".join(joined.values())
