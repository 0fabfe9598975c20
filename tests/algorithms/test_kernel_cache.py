import os
import shutil
import subprocess
import sys
from pathlib import Path

import hmmviz

PROGRAM = """
import hmmviz
from hmmviz.algorithms.kernels.distributions import occupancy

print(hmmviz.state_forecast(hmmviz.example("land-of-oz").replace(initial=[1, 0, 0]), 1)[1].tolist())
print(occupancy.stats.cache_path)
"""


def test_kernels_run_when_numba_has_nowhere_to_write(tmp_path):
    """Files stand where its folders would go. Unlike permissions, that stops root too."""
    shutil.copytree(Path(hmmviz.__file__).parent, tmp_path / "hmmviz", ignore=shutil.ignore_patterns("__pycache__"))
    blocked = tmp_path / "hmmviz/algorithms/kernels/__pycache__"
    blocked.touch()
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM], cwd=tmp_path, env=os.environ | homes, capture_output=True, text=True
    )
    assert done.stdout.splitlines() == ["[0.5, 0.25, 0.25]", "None"], done.stderr


def test_kernels_are_cached_otherwise():
    assert Path(hmmviz.algorithms.kernels.distributions.occupancy.stats.cache_path).is_dir()
