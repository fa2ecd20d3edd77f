"""Writes the two synthetic benchmarks."""

import argparse
from pathlib import Path

from pagelens.runners.demo.packets import write_packets
from pagelens.runners.demo.page_images import write_page_images


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m pagelens.runners.demo", description=__doc__)
    parser.add_argument("out", type=Path, help="the folder that gets packets/ and pages/")
    parser.add_argument("--seed", type=int, default=0, help="the bundled benchmarks use 0")
    arguments = parser.parse_args()
    if arguments.seed < 0:
        parser.error("the seed cannot be negative")
    try:
        write_packets(arguments.out / "packets", arguments.seed)
        write_page_images(arguments.out / "pages", arguments.seed)
    except OSError as error:
        parser.error(str(error))
    print(f"Wrote packets/ and pages/ in {arguments.out}")


if __name__ == "__main__":
    main()
