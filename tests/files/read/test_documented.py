"""The files that docs/formats.md shows."""

import re
from pathlib import Path

from hmmviz import load_model
from hmmviz.files.model_file import load_work

PAGE = (Path(__file__).parents[3] / "docs/formats.md").read_text(encoding="utf-8")


def shown(language):
    return [text.encode() for text in re.findall(rf"```{language}(.*?)```", PAGE, re.DOTALL)]


def test_the_tables():
    model = load_model(shown("text")[0])
    assert (model.states, model.symbols, model.initial.tolist()) == (("calm", "gusty"), ("hum", "click"), [0.7, 0.3])
    assert model.emissions.tolist() == [[0.9, 0.1], [1 / 3, 2 / 3]]


def test_format_2():
    work = load_work(shown("json")[1])
    assert work.model.means.tolist() == [1100, 850]
    assert work.record.time_labels(work.model) == ("1871", "1872", "1873")
