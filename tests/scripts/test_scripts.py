"""The JavaScript's logic, in Node.js with no browser."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from pagelens.views.elements.markup import script

pytestmark = pytest.mark.skipif(
    not shutil.which("node") and not os.environ.get("CI"), reason="There is no Node.js."
)


@pytest.mark.parametrize("path", sorted(Path(__file__).parent.glob("*.test.js")), ids=lambda path: path.name)
def test_script(path):
    done = subprocess.run(["node", "--test", path], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("entry", ["app/block.js", "report/main.js"])
def test_no_names_clash_where_modules_are_joined(entry):
    command = ["node", "--check", "--input-type=module"]
    done = subprocess.run(command, input=script(entry), capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
