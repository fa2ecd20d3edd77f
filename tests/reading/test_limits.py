import subprocess
import sys

import pytest

from support.commands import PAGELENS
from support.oversized import CAPPED, OVERSIZED, oversized_folder
from support.waiting import PATIENCE


@pytest.mark.skipif(sys.platform != "linux", reason="The memory cap is Linux's.")
@pytest.mark.parametrize("name", OVERSIZED)
def test_truth_past_a_limit_is_unusable_and_a_result_costs_only_itself(tmp_path, name):
    command = [*CAPPED, *PAGELENS, "score", oversized_folder(tmp_path, name)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == OVERSIZED[name][1], done.stderr
    assert "past the limit" in (done.stderr if done.returncode else done.stdout)
    assert done.returncode or "1.0000" in done.stdout
