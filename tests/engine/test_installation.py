"""What a process must import or compile."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import recommender

QUERY = """
import sys, recommender
for path in sys.argv[1:]:
    model = recommender.load(path)
    assert model.recommend({"M3": 5})[0].parts and model.similar(["M3"])[0].parts
    model.predict({"M3": 5}, ["M1"])
print(sorted({"celery", "django", "numba", "pandas", "scipy"} & set(sys.modules)))
"""
TRAIN = """
import pandas, recommender
from recommender.kernels.layout import tally
frame = pandas.DataFrame({"user": 1, "item": [1, 2], "rating": 5})
print(recommender.train(frame, "binary").similar([1])[0].item, bool(tally.stats.cache_hits))
"""
LOAD = """
import sys
from recommender import datasets, evaluation, tables
print(datasets.__file__, "django" in sys.modules)
print([len(datasets.load(name).ratings) for name in datasets.NAMES])
"""
PACKAGE = Path(recommender.__file__).parent


def python(*arguments, **options):
    return subprocess.check_output([sys.executable, "-c", *arguments], text=True, **options).strip()


def test_queries_need_only_numpy(worked_example, tmp_path):
    for method in recommender.METHODS:
        for neighbors in (None, 2):
            model = recommender.train(worked_example, method, neighbors)
            recommender.save(model, tmp_path / f"{method}-{neighbors}")
    assert python(QUERY, *tmp_path.iterdir(), cwd=PACKAGE.parent) == "[]"


@pytest.mark.slow
def test_the_wheel_has_the_named_data_and_loads_it_without_django(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=PACKAGE.parent, check=True)
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), tmp_path, "zip")
    assert python(LOAD, cwd=tmp_path).splitlines() == [
        f"{tmp_path / 'recommender' / 'datasets.py'} False",
        "[15, 100004]",
    ]


@pytest.mark.slow
def test_a_read_only_installation_compiles_once(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "recommender", ignore=shutil.ignore_patterns("__pycache__"))
    # Permissions would not stop root; a file in the folder's place stops everyone.
    blocked = tmp_path / "recommender" / "kernels" / "__pycache__"
    blocked.touch()

    def train(home):
        env = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
        env |= {"HOME": str(home), "XDG_CACHE_HOME": str(home)}
        return python(TRAIN, cwd=tmp_path, env=env)

    assert [train(tmp_path / "home"), train(tmp_path / "home")] == ["2 False", "2 True"]
    assert train(blocked) == "2 False"
