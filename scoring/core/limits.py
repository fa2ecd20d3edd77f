"""The sizes past which input is refused. All lie well above real use. See docs/reference/limits.md."""

MB = 2**20

PAGES_PER_DOCUMENT = 100_000
PAGES_PER_BENCHMARK = 20_000_000
SEGMENTS_PER_PAGE = 100
JSON_BYTES = 128 * MB
TABLE_BYTES = 256 * MB
EMBEDDING_BYTES = 4096 * MB
VECTOR_LENGTH = 65_536
MAX_K = 1000
PDF_BYTES = 1024 * MB
IMAGE_PIXELS = 150_000_000
UPLOAD_BYTES = 500 * MB
UNPACKED_BYTES = 2048 * MB
ALL_UPLOADS_BYTES = 10_240 * MB
UPLOAD_PARTS = 200
UPLOAD_IDLE_DAYS = 7
ZIP_ENTRIES = 100_000
REPORT_BYTES = 20_000_000
CELL_BYTES = 5 * MB


def too_large(what: str, size: int, limit: int) -> str:
    return f"{what} is {size / MB:,.0f} MB, past the limit of {limit // MB:,} MB."
