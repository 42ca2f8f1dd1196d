import multiprocessing
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from llm.scripted import ScriptedServer, requests

from symdiag.llm import Reply, cache, open_model
from symdiag.llm.cache import DiskCache, RecentReplies

WRITER = """
import sys
from pathlib import Path
from symdiag.llm import Reply
from symdiag.llm.cache import DiskCache
disk = DiskCache(Path(sys.argv[1]))
for n in range(20):
    disk.put(f"{sys.argv[2]}{n}", Reply(str(n)))
    disk.put(f"shared{n}", Reply(str(n)))
"""
READER = """
import sys
from symdiag.llm import Request, open_model
with open_model("tiny", base_url=sys.argv[1]) as model:
    print(model.ask([Request("test", "Be brief.", "a")]), "openai" in sys.modules)
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "cache").mkdir()
    return tmp_path / "cache" / "replies.sqlite"


def test_another_process_is_answered_from_the_cache(server, ask):
    replies = ask("a")
    output = subprocess.run([sys.executable, "-c", READER, server.url], capture_output=True, text=True, check=True)
    assert output.stdout == f"{replies} False\n"
    assert len(server.bodies) == 1


def test_the_model_its_settings_and_the_server_each_have_their_own_replies(server, ask):
    for options in ({}, {"concurrency": 2, "timeout": 30}, {"name": "large"}, {"max_tokens": 9}):
        ask("a", **options)
    with ScriptedServer() as other:
        ask("a", base_url=other.url)
    assert (len(server.bodies), len(other.bodies)) == (3, 1)


def test_with_the_cache_off_nothing_is_stored(ask, path):
    ask("a", cache=False)
    assert not path.exists()


def test_processes_may_create_and_write_the_cache_at_once(path):
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, path, name], stderr=subprocess.PIPE) for name in "abc"]
    assert [writer.communicate()[1] for writer in writers] == [b""] * 3
    disk = DiskCache(path)
    assert all(disk.get(f"{name}{n}") == Reply(str(n)) for name in ["a", "b", "c", "shared"] for n in range(20))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_an_open_model_survives_a_fork(server):
    with open_model("tiny", base_url=server.url) as model:
        model.ask(requests("before"))
        child = multiprocessing.get_context("fork").Process(target=model.ask, args=(requests("child"),), daemon=True)
        child.start()
        child.join(20)
        assert child.exitcode == 0
        assert [reply.text for reply in model.ask(requests("child", "after"))] == ["re: child", "re: after"]
    assert len(server.bodies) == 3


def damage(path):
    path.write_bytes(b"not a database" * 100)


def tear(path):
    DiskCache(path)
    path.write_bytes(path.read_bytes()[:4096] + b"\xff" * 8192)


def upgrade(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 2")


@pytest.mark.parametrize(("spoil", "remedy"), [(damage, "delete the file"), (tear, "delete"), (upgrade, "upgrade")])
def test_a_bad_cache_is_reported_once_and_left_as_it_is(ask, path, caplog, spoil, remedy):
    spoil(path)
    before = path.read_bytes()
    assert [reply.text for reply in ask("a", "b")] == ["re: a", "re: b"]
    (message,) = caplog.messages
    assert str(path) in message
    assert remedy in message
    assert path.read_bytes() == before


def test_an_unwritable_cache_costs_no_reply(ask, tmp_path, caplog):
    (tmp_path / "cache").write_text("a file where the folder should be")
    assert ask("a")[0].text == "re: a"
    assert "cannot be written" in caplog.text


def test_memory_is_bounded_and_keeps_what_is_in_use(monkeypatch):
    monkeypatch.setattr(cache, "MAX_RECENT_CHARACTERS", 10_000)
    recent = RecentReplies()
    recent.put("problem", Reply("x" * 600))
    for n in range(100):
        recent.put(str(n), Reply("x" * 600))
        assert recent.get("problem")
    assert [n for n in range(100) if recent.get(str(n))] == list(range(91, 100))
