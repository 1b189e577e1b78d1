import shutil

import pytest

from paradox import findings
from paradox.findings import desk


@pytest.fixture
def copies(tmp_path, monkeypatch):
    """Lets a test write records, train and recompute, and undoes all of it."""
    monkeypatch.setattr(findings, "RECORDS", shutil.copytree(findings.RECORDS, tmp_path / "records"))
    monkeypatch.setattr(desk, "WORK", tmp_path / "work")
    yield
    findings.recompute(False)
    findings._computed.cache_clear()
