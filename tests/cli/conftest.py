import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from symdiag.cli import main

WRONG = {"id": "wrong", "problem": "What is 7 × 8?", "steps": ["7 × 8 = 54."]}
RIGHT = {"id": "right", "problem": "What is 7 × 9?", "steps": ["7 × 9 = 63."]}


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def results(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture(autouse=True)
def _workplace(tmp_path, monkeypatch):
    """Each test works in its own folder, which holds `in.jsonl`: a wrong chain and then a right one."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SYMDIAG_CACHE_DIR", str(tmp_path / "cache"))
    Path("in.jsonl").write_text(f"{json.dumps(WRONG)}\n{json.dumps(RIGHT)}\n")


@pytest.fixture
def symdiag(capsys):
    def run(*words):
        try:
            code = main([str(word) for word in words])
        except SystemExit as stop:
            code = stop.code
        return Outcome(code, *capsys.readouterr())

    return run
