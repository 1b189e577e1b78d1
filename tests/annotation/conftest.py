import pytest

import paradox
from paradox.annotation import folder
from paradox.text.sentences import draw

HOSTILE = '=1+1 </script><img src=x onerror="window.hit=1"> “é”, en @x;'


def fickle(sentences):
    """Changes its last word with anything in the input."""
    return [f"{HOSTILE} een twee drie en woord{int(draw(each) * 1000)}" for each in sentences]


def moody(sentences):
    return [f"een twee drie vier vijf en zin {int(draw(each, 2) * 1000)}" for each in sentences]


@pytest.fixture(scope="session")
def run(tmp_path_factory):
    out = tmp_path_factory.mktemp("run")
    paradox.evaluate(
        [fickle, moody], size=1, tests=["systematicity", "substitutivity"], noise=0
    ).write_tables(out)
    return out


@pytest.fixture
def sample(run, tmp_path):
    folder.create(tmp_path / "sample", run, {"systematicity": 4, "substitutivity": 4}, 1)
    return tmp_path / "sample"
