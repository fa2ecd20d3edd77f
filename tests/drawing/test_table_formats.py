from markdown_it import MarkdownIt

from pagelens.views.elements.tables import Cell, Column, Table, text_column
from pagelens.views.exports.table_formats import latex, markdown

NAMES = ["</script><b>x</b>", "a|b *c* _d_ `e` [f](g) \\ &amp;", "[1] 50% #2 $x^2$ {y}~", "=1+1"]
TABLE = Table(
    "T", [text_column("Model"), Column("Score")], NAMES, lambda name: [Cell(name), Cell(1, style="best")]
)


def test_markdown_renders_back_to_the_names():
    cells = [token for token in MarkdownIt().enable("table").parse(markdown(TABLE)) if token.type == "inline"]
    assert [[(part.type, part.content) for part in cell.children] for cell in cells[2::2]] == [
        [("text", name)] for name in NAMES
    ]


def test_latex_escapes_what_it_would_obey():
    assert r"{[}1] 50\% \#2 \$x\textasciicircum{}2\$ \{y\}\textasciitilde{} & \textbf{1} \\" in latex(TABLE)


def test_a_csv_guards_formulas_and_leaves_numbers():
    table = Table(
        "T", [text_column("Name"), Column("Gain")], ["=1+1", "-x"], lambda name: [Cell(name), Cell(-1.5)]
    )
    assert table.csv().splitlines()[1:] == ["'=1+1,-1.5", "'-x,-1.5"]
