"""Fails unless a wheel holds exactly the product's tracked files."""

import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

NOT_SHIPPED = (
    ".ci/",
    ".gitignore",
    "README.md",
    "benchmarks/",
    "constraints.txt",
    "docs/",
    "eslint.config.js",
    "package.json",
    "pyproject.toml",
    "requirements.txt",
    "tests/",
    "tools/",
)

tracked = subprocess.check_output(["git", "ls-files"], text=True).splitlines()
with tempfile.TemporaryDirectory() as scratch:
    # Built from a copy, so that no build/ from before can add to it.
    for name in tracked:
        Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(name, Path(scratch, name))
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--quiet", scratch], check=True)
    with zipfile.ZipFile(next(Path(scratch, "dist").glob("*.whl"))) as wheel:
        packed = {name.removeprefix("pagelens/") for name in wheel.namelist() if ".dist-info/" not in name}

wanted = {name for name in tracked if not name.startswith(NOT_SHIPPED)}
if packed != wanted:
    sys.exit(f"The wheel lacks {sorted(wanted - packed)}, and has {sorted(packed - wanted)} too many.")
print(f"The wheel holds the product's {len(packed)} files.")
