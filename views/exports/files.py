"""Rows and scores as CSV, Excel or JSON. A file's name picks its format."""

import io
import json
from collections.abc import Sequence
from pathlib import Path

from pagelens.scoring.analysis.kinds import AnyBenchmark, AnyScores
from pagelens.scoring.analysis.requirements import with_requirements
from pagelens.scoring.analysis.slices import json_with_slices, slice_rows
from pagelens.scoring.base.scores import Row
from pagelens.scoring.core.csv_files import looks_like_formula, spreadsheet_csv
from pagelens.scoring.core.notes import InputError, quoted
from pagelens.storage import write_atomic

_EXCEL_ROWS = 1_048_575


def row_file(path: Path, columns: Sequence[str], rows: Sequence[Row]) -> bytes:
    table = [[row.get(column) for column in columns] for row in rows]
    match path.suffix.lower():
        case ".csv":
            return spreadsheet_csv([columns, *table]).encode("utf-8-sig")
        case ".xlsx":
            return _workbook(path, [list(columns), *table])
        case ".jsonl":
            lines = (
                json.dumps(dict(zip(columns, cells, strict=True)), ensure_ascii=False) for cells in table
            )
            return "".join(f"{line}\n" for line in lines).encode()
    raise InputError("The name must end in .csv, .xlsx or .jsonl.", path)


def truth_file(path: Path, rows: Sequence[Row]) -> bytes:
    """A table that reads back as the same truth."""
    if not rows:
        raise InputError("Nothing is labelled yet, so there is no truth to write.", path)
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError("The name must end in .csv or .xlsx.", path)
    if path.suffix.lower() == ".csv" and (name := formula_in(rows)):
        message = f"A spreadsheet would run {quoted(name)} in a CSV as a formula. Let the name end in .xlsx."
        raise InputError(message, path)
    return row_file(path, list(dict.fromkeys(column for row in rows for column in row)), rows)


def formula_in(rows: Sequence[Row]) -> str:
    """A text that a CSV could hold safely only by changing it, or nothing."""
    return next((cell for row in rows for cell in row.values() if looks_like_formula(cell)), "")


def _workbook(path: Path, table: Sequence[Sequence[object]]) -> bytes:
    from openpyxl import Workbook  # slow to import
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils.exceptions import IllegalCharacterError

    if len(table) - 1 > _EXCEL_ROWS:
        raise InputError(f"A sheet holds at most {_EXCEL_ROWS:,} rows. Let the name end in .csv.", path)
    workbook, content = Workbook(write_only=True), io.BytesIO()
    sheet = workbook.create_sheet()

    def as_text(text: str) -> object:
        cell = WriteOnlyCell(sheet, text)
        cell.data_type = "s"  # openpyxl takes a text that begins with = for a formula
        return cell

    try:
        rows = [[as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in table]
    except IllegalCharacterError as error:
        raise InputError(
            "A name has a control character, which no workbook can hold. Use .csv.", path
        ) from error
    for row in rows:
        sheet.append(row)
    workbook.save(content)
    return content.getvalue()


def write_metric_files(
    scores: AnyScores, folder: Path, by: Sequence[str] = (), checks: Sequence[str] = ()
) -> list[Path]:
    """The files of `pagelens score --out`, named as Retab's kit names them.

    `by` names the attributes whose slices are written too, and `checks` are those of `--require`.
    """
    keys = [metric.key for metric in scores.metrics]
    tables = {
        "aggregate": (["results", "model", *keys, "answered", "total"], scores.summary_rows()),
        f"per_{scores.breakdown_name}": (
            ["results", "model", scores.breakdown_name, *keys],
            scores.breakdown_rows(),
        ),
    }
    if slices := [row for name in by for row in slice_rows(scores, name)]:
        tables["per_slice"] = (list(slices[0]), slices)
    body = with_requirements(json_with_slices(scores, by), scores, checks)
    stem = f"{_name(scores.benchmark)}_metrics"
    files = {folder / f"{stem}.json": json.dumps(body, indent=1, allow_nan=False) + "\n"}
    for part, (header, rows) in tables.items():
        files[folder / f"{stem}_{part}.csv"] = spreadsheet_csv(
            [header, *([row[key] for key in header] for row in rows)]
        )
    for path, content in files.items():
        write_atomic(path, content)
    return list(files)


def _name(benchmark: AnyBenchmark) -> str:
    clues = [benchmark.config.name, *benchmark.source_urls]
    return "politaxsplit" if any("politax" in clue.lower() for clue in clues) else benchmark.folder.name
