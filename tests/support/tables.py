"""One split as people save it in a table. A segment is (type, first, last), and the document is `d`."""

import io

import openpyxl

from support.folders import table

HEADER = "document,type,start_page,end_page"


def xlsx(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def clean(split):
    return table(HEADER, [("d", *segment) for segment in split])


def _untidy(split):
    rows = [f"d.pdf; {kind} ;{first}.0;{last}\r\n;;;" for kind, first, last in split]
    return "\r\n".join(["Ranges, second pass", "", "Filename;CATEGORY;From;To", *rows])


def _page_lists(split):
    lists = [
        (kind, f'"{a}-{b - 1}, {b}"' if b > a + 1 else f"{a}-{b}" if b > a else a) for kind, a, b in split
    ]
    return table("File,Label,Pages", [("d", *row) for row in lists])


def _workbook(split):
    rows = [["Ranges"], [], ["Document", "Type", "Start page", "End page"]]
    return xlsx(Notes=[["Nothing here"]], Ranges=rows + [["d", kind, float(a), b] for kind, a, b in split])


SPELLINGS = {
    "clean.csv": clean,
    "untidy.csv": _untidy,
    "marked.csv": lambda split: clean(split).encode("utf-8-sig"),
    "unicode.csv": lambda split: clean(split).replace(",", "\t").encode("utf-16"),
    "bars.csv": lambda split: clean(split).replace(",", "|"),
    "lists.csv": _page_lists,
    "starts.csv": lambda split: table(
        "document,type,start,page_count", [("d", kind, first, split[-1][2]) for kind, first, _ in split]
    ),
    "workbook.xlsx": _workbook,
}
