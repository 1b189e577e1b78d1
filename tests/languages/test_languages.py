import dataclasses
import json

import pytest

from paradox import InputError, languages, suites


def test_a_language_survives_its_file(dutch, tmp_path):
    dutch.write(tmp_path / "mine.json")
    assert languages.load(tmp_path / "mine.json") == dutch


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"conjuction": "en"}, "'conjuction' is missing or unknown"),
        ({"conjunction": " "}, "'conjunction' must be text"),
        ({"idioms": {"by heart": "hart"}}, "'idioms' must be"),
        ({"idioms": {"by heart": ["hart"]}}, "no translations for 'across the board'"),
    ],
)
def test_a_faulty_language_file_is_refused(dutch, tmp_path, change, message):
    (tmp_path / "mine.json").write_text(json.dumps({"format": 1, **dataclasses.asdict(dutch), **change}))
    with pytest.raises(InputError, match=message):
        suites.load(language=tmp_path / "mine.json", size=1)
