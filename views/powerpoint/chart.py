"""Bars as a chart of PowerPoint's own, whose data the presenter can edit."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any

from openpyxl import Workbook
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE, XL_LABEL_POSITION, XL_LEGEND_POSITION, XL_TICK_MARK
from pptx.util import Pt

from pagelens.views.briefing.slides import Bars
from pagelens.views.powerpoint.shapes import INK, LINE, QUIET, Box, describe, printable, rgb

_TALLEST_ROW, _HEADING = 96, 70
_ROOM_FOR_FIGURES, _PALE = 1.18, 0.45


def draw_bars(shapes: Any, figure: Bars, area: Box) -> None:
    labels = [printable(bar.label) for bar in figure.bars]
    names = [printable(name) for name in figure.parts or [figure.title or "Value"]]
    series = list(zip(names, zip(*(bar.values for bar in figure.bars), strict=True), strict=True))
    if figure.parts:
        # A stacked bar can have no label past its end, so an empty last part carries it.
        series.append((" ", (0.0,) * len(labels)))
    data: Any = CategoryChartData()
    data.categories = labels
    for name, values in series:
        data.add_series(name, values)
    height = min(area.height, _HEADING + _TALLEST_ROW * len(labels))
    box = area._replace(top=area.top + (area.height - height) / 2, height=height)
    kind = XL_CHART_TYPE.BAR_STACKED if figure.parts else XL_CHART_TYPE.BAR_CLUSTERED
    frame = shapes.add_chart(kind, *box.lengths, data)
    describe(frame, ", ".join(f"{bar.label}: {bar.text}" for bar in figure.bars))
    frame.chart.part.chart_workbook.update_from_xlsx_blob(_workbook(labels, series))
    size = 20 if len(labels) <= 4 else 16
    _style(frame.chart, figure, size)
    _paint(frame.chart, figure, size)


def _workbook(labels: Sequence[str], series: Sequence[tuple[str, Sequence[float]]]) -> bytes:
    """The library's own would turn a name that starts with "=" into a formula."""
    book, content = Workbook(), BytesIO()
    sheet = book.worksheets[0]
    sheet.title = "Sheet1"
    sheet.append(["", *(name for name, _ in series)])
    for place, label in enumerate(labels):
        sheet.append([label, *(values[place] for _, values in series)])
    for cell in (*sheet[1], *sheet["A"]):
        cell.data_type = "s"
    book.save(content)
    return content.getvalue()


def _style(chart: Any, figure: Bars, size: int) -> None:
    chart.font.size, chart.font.color.rgb = Pt(size), rgb(INK)
    chart.has_title = bool(figure.title)
    if figure.title:
        _say(chart.chart_title.text_frame, figure.title, 16, QUIET, bold=False)
    chart.has_legend = bool(figure.parts)
    if figure.parts:
        chart.legend.position, chart.legend.include_in_layout = XL_LEGEND_POSITION.BOTTOM, False
        chart.legend.font.size = Pt(14)
    names, values = chart.category_axis, chart.value_axis
    names.reverse_order, names.major_tick_mark = True, XL_TICK_MARK.NONE
    names.format.line.color.rgb = rgb(LINE)
    values.visible = values.has_major_gridlines = False
    values.minimum_scale, values.maximum_scale = 0, figure.end * _ROOM_FOR_FIGURES
    chart.plots[0].gap_width, chart.plots[0].vary_by_categories = 55, False


def _paint(chart: Any, figure: Bars, size: int) -> None:
    *parts, last = chart.plots[0].series
    for part, colour in zip(parts, figure.parts.values(), strict=True):
        _fill(part, colour)
    last.format.fill.background()
    for bar, point in zip(figure.bars, last.points, strict=True):
        if not parts:
            _fill(point, bar.colour, paler=not bar.strong)
        _say(point.data_label.text_frame, bar.text, size + 4, INK, bold=bar.strong)
        point.data_label.position = XL_LABEL_POSITION.INSIDE_BASE if parts else XL_LABEL_POSITION.OUTSIDE_END


def _fill(drawn: Any, colour: str, *, paler: bool = False) -> None:
    drawn.format.fill.solid()
    drawn.format.fill.fore_color.rgb = rgb(colour, _PALE if paler else 1)


def _say(frame: Any, text: str, size: int, colour: str, *, bold: bool) -> None:
    run = frame.paragraphs[0].add_run()
    run.text = printable(text)
    run.font.size, run.font.bold, run.font.color.rgb = Pt(size), bold, rgb(colour)
