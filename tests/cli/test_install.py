"""Nothing here downloads. `.ci/run` installs the real package."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from symdiag.cli import install
from symdiag.engines.swipl import cached_prefix, find_swipl
from symdiag.errors import EngineUnavailableError

pytest.importorskip("rattler", reason="needs the prolog extra")
from symdiag.cli import fetch


@pytest.fixture
def real_swipl(monkeypatch, tmp_path):
    """Hides SWI-Prolog and allows installing, and returns where it really is."""
    swipl = find_swipl()
    monkeypatch.delenv("SYMDIAG_SWIPL")
    monkeypatch.delenv("SYMDIAG_NO_INSTALL")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    cached_prefix().parent.mkdir()
    return swipl


@pytest.fixture
def doomed(real_swipl):
    """An installer that starts fails at its lock, before it asks any server."""
    cached_prefix().with_name("swi-prolog.lock").mkdir()


def place(target, folder):
    folder.mkdir(parents=True)
    (folder / "swipl").symlink_to(target)
    return folder / "swipl"


@pytest.fixture
def downloads(monkeypatch, real_swipl):
    """The prefixes installed into, with a link to the real SWI-Prolog in place of each download."""
    prefixes = []

    async def download(prefix, scratch):
        prefixes.append(prefix)
        place(real_swipl, prefix / "bin")

    monkeypatch.setattr(fetch, "_download", download)
    return prefixes


def test_the_setting_comes_before_path_and_path_before_the_cache(real_swipl, downloads, tmp_path, monkeypatch):
    assert find_swipl() is None
    fetch.install(cached_prefix())
    assert find_swipl() == cached_prefix() / "bin" / "swipl"
    on_path = place(real_swipl, tmp_path / "bin")
    assert find_swipl() == on_path
    monkeypatch.setenv("SYMDIAG_SWIPL", str(real_swipl))
    assert find_swipl() == real_swipl
    monkeypatch.setenv("SYMDIAG_SWIPL", "none")
    assert find_swipl() is None


def test_a_wrong_setting_is_a_clear_error(symdiag, monkeypatch):
    monkeypatch.setenv("SYMDIAG_SWIPL", "/no/swipl")
    run = symdiag("diagnose", "in.jsonl")
    assert (run.code, run.out) == (2, "")
    assert "SYMDIAG_SWIPL is '/no/swipl', which is not an executable file" in run.err


def test_a_half_made_copy_is_not_used_and_is_replaced_once(real_swipl, downloads):
    place(real_swipl, cached_prefix() / "bin")
    assert find_swipl() is None
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(fetch.install, [cached_prefix()] * 3))
    assert downloads == [cached_prefix()]
    assert find_swipl()


def test_a_copy_that_cannot_answer_is_removed(downloads, monkeypatch):
    monkeypatch.setattr(fetch, "_TRIAL", "use_module(library(missing))")
    with pytest.raises(EngineUnavailableError, match="does not run"):
        fetch.install(cached_prefix())
    assert not cached_prefix().exists()


@pytest.mark.usefixtures("doomed")
def test_a_failed_install_warns_once_and_is_tried_again_only_later(symdiag):
    first = symdiag("diagnose", "in.jsonl")
    assert (first.code, first.err.count("warning: SWI-Prolog could not be installed")) == (0, 1)
    assert "wrong: unfaithful" in first.out
    assert symdiag("diagnose", "in.jsonl").err == ""
    assert "installing it" in symdiag("doctor").err
    os.utime(cached_prefix().with_name("swi-prolog.failed"), (0, 0))
    assert "installing it" in symdiag("diagnose", "in.jsonl").err


@pytest.mark.usefixtures("doomed")
@pytest.mark.parametrize(
    ("flags", "settings"),
    [
        (["--no-install"], {}),
        (["--engine", "z3"], {}),
        ([], {"SYMDIAG_NO_INSTALL": "1"}),
        ([], {"SYMDIAG_SWIPL": "none"}),
    ],
)
def test_installing_can_be_forbidden(symdiag, monkeypatch, flags, settings):
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    run = symdiag("diagnose", "in.jsonl", *flags)
    assert (run.code, run.err) == (0, "")


@pytest.mark.usefixtures("doomed")
def test_without_the_extra_nothing_is_tried(symdiag, monkeypatch):
    monkeypatch.setattr(install, "find_spec", lambda name: None)
    assert symdiag("diagnose", "in.jsonl").err == ""
