import pytest
from llm.scripted import ScriptedServer, requests

from symdiag.llm import open_model, retries


@pytest.fixture(autouse=True)
def _isolated(monkeypatch, tmp_path):
    """No test sees the user's key, server or cache, and none waits long between retries."""
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("SYMDIAG_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(retries, "FIRST_WAIT_SECONDS", 0.001)


@pytest.fixture
def server():
    with ScriptedServer() as scripted:
        yield scripted


@pytest.fixture
def ask(server):
    """One whole run against the scripted server: it opens a model, asks about each text and closes it."""

    def run(*texts, name="tiny", base_url=server.url, **options):
        with open_model(name, base_url=base_url, **options) as model:
            return model.ask(requests(*texts))

    return run
