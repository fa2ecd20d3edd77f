"""The files that the guide starts from."""

from support import vendors
from support.folders import pdf, write
from support.tables import xlsx

TRUTH = [("W-2", 1, 2), ("Letter", 3, 3), ("W-2", 4, 6)]


def trial_files(folder):
    """Reducto is right under other names. Azure has its own name for one type, and cuts a segment in two."""
    azure = vendors.azure([("w2_form", 1, 2), ("Letter", 3, 3), ("w2_form", 4, 4), ("w2_form", 5, 6)])
    reducto = vendors.reducto([(kind.lower(), first, last) for kind, first, last in TRUTH])
    rows = [[f"{name}.pdf", *segment] for name in "ab" for segment in TRUTH]
    return write(
        folder,
        {
            "ranges.xlsx": xlsx(Ranges=[["Filename", "Category", "From", "To"], *rows]),
            **{f"scans/{name}.pdf": pdf(6) for name in "ab"},
            **{f"azure/{name}.pdf.json": azure for name in "ab"},
            **{f"reducto/{job}.json": reducto for job in ("7f3a", "91c0")},
            "reducto/files.csv": "file,document\n7f3a.json,a\n91c0.json,b\n",
        },
    )
