"""What shows only in a real process: standard streams, signals, locales and imports."""

import os
import signal
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

COMMAND = [sys.executable, "-m", "symdiag"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")


def run(*words, **options):
    return subprocess.run([*COMMAND, *words], capture_output=True, timeout=120, **options)


def test_version():
    assert run("--version", text=True).stdout == f"symdiag {version('symdiag')}\n"


def test_standard_input_is_read_and_shown_in_an_ascii_locale():
    row = '{"id": "é", "problem": "", "steps": ["7 × 8 = 54"]}'.encode("utf-16")
    ascii_only = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = run("diagnose", "-", input=row, env=ascii_only)
    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout.startswith(b"\\xe9: unfaithful")


def test_a_redirected_input_is_not_overwritten():
    with open("in.jsonl") as source:
        assert b"would overwrite an input" in run("diagnose", "-", "-o", "in.jsonl", stdin=source).stderr


@posix_only
def test_a_closed_pipe_ends_the_run_quietly():
    with subprocess.Popen([*COMMAND, "diagnose", "in.jsonl"], **PIPES) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait(60)) == (b"", 141)


@posix_only
def test_results_stream_and_ctrl_c_keeps_them():
    def allow_interrupts():  # A shell ignores them in its background jobs.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    command = [*COMMAND, "diagnose", "-", "--format", "jsonl"]
    with subprocess.Popen(command, preexec_fn=allow_interrupts, **PIPES) as process:
        process.stdin.write(Path("in.jsonl").read_bytes().splitlines(keepends=True)[0])
        process.stdin.flush()
        assert b'"first_error": 1' in process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (130, b"symdiag: interrupted\n")


def test_a_simple_chain_imports_nothing_heavy():
    script = "import sys; from symdiag.cli import main; main(['diagnose', 'in.jsonl']); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.decode().split()
    assert "symdiag.pipeline" in modules
    assert not {"openai", "sympy", "pint", "z3", "rattler", "asyncio"} & set(modules)
