"""How soon input past a limit is refused, under a cap of 2 GB. `python benchmarks/refusals.py`"""

from harness import PAGELENS, report, run, scratch
from support.folders import PACKETS
from support.oversized import CAPPED, OVERSIZED, oversized_folder

if __name__ == "__main__":
    with scratch() as root:
        small = min(run([*PAGELENS, "score", PACKETS]).seconds for _ in range(3))
        for name, (_, status) in OVERSIZED.items():
            folder = oversized_folder(root / name, name)
            seconds = min(run([*CAPPED, *PAGELENS, "score", folder], status).seconds for _ in range(3))
            report(
                name,
                f"{seconds:.2f} s, {seconds / small:.1f}× scoring a small folder",
                "within 1 s",
                seconds < 1,
            )
