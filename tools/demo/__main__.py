"""Writes the synthetic benchmarks. The search results need the `models` extra, and download an encoder."""

import argparse
from pathlib import Path

from pagelens.scoring.core.notes import InputError
from pagelens.tools.demo.cast import write_results
from pagelens.tools.demo.packets import LONG_PACKETS, write_packets
from pagelens.tools.demo.page_images import write_page_images
from pagelens.tools.demo.search import write_search, write_search_results


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m pagelens.tools.demo", description=__doc__)
    parser.add_argument("out", type=Path, help="the folder that gets packets/, pages/ and search/")
    parser.add_argument("--seed", type=int, default=0, help="the bundled benchmarks use 0")
    arguments = parser.parse_args()
    if arguments.seed < 0:
        parser.error("the seed cannot be negative")
    try:
        packets = write_packets(arguments.out / "packets", arguments.seed)
        write_results(arguments.out / "packets", arguments.seed)
        write_page_images(arguments.out / "pages", arguments.seed)
        searched = [page for pages in packets[: len(LONG_PACKETS)] for page in pages]
        write_search(arguments.out / "search", searched, arguments.seed)
        write_search_results(arguments.out / "search")
    except (InputError, OSError) as error:
        parser.error(str(error))
    print(f"Wrote packets/, pages/ and search/ in {arguments.out}")


if __name__ == "__main__":
    main()
