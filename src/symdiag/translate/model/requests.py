"""What a model is asked. The wording is in `prompts/`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

from symdiag.llm.interface import Request
from symdiag.logic.printer import format_program
from symdiag.logic.program import PROBLEM, Program, Signature

FORMAL, RESTATEMENT = BRANCHES = ("formal", "restatement")
WINDOW_CHARACTERS = 12_000
WINDOW_STEPS = 40
"""A longer chain goes in windows, so that no reply needs more than a few thousand tokens."""
_EARLIER_CLAUSES = 80
_OWN_TAGS = re.compile(r"<(?=/?(?:problem|step|program|earlier|translation|audit)\b)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Window:
    """Consecutive steps that are translated in one call."""

    numbers: range
    texts: Sequence[str]


def windows(steps: Sequence[str]) -> list[Window]:
    found, start, size = [], 0, 0
    for index, text in enumerate(steps):
        if index > start and (size + len(text) > WINDOW_CHARACTERS or index - start == WINDOW_STEPS):
            found.append(Window(range(start + 1, index + 1), steps[start:index]))
            start, size = index, 0
        size += len(text)
    return [*found, Window(range(start + 1, len(steps) + 1), steps[start:])]


@cache
def _prompt(name: str) -> str:
    return (files(__package__) / "prompts" / f"{name}.txt").read_text(encoding="utf-8")


def _system(stage: str, branch: str) -> str:
    return _prompt(stage).replace("{language}", _prompt("language")).replace("{branch}", _prompt(branch))


def _tagged(tag: str, text: str, attributes: str = "") -> str:
    """No text can close the tag that holds it."""
    return f"<{tag}{attributes}>\n{_OWN_TAGS.sub('< ', text.strip())}\n</{tag}>"


def _steps(window: Window) -> list[str]:
    return [_tagged("step", text, f' number="{n}"') for n, text in zip(window.numbers, window.texts, strict=True)]


def _clauses(program: Program) -> str:
    return format_program(program).partition("\n")[2]


def _audit(points: Iterable[str], round_number: int) -> str:
    return _tagged("audit", "\n".join(f"- {point}" for point in points), f' round="{round_number}"')


def for_problem(branch: str, problem: str) -> Request:
    return Request(f"problem-{branch}", _system("problem", branch), _tagged("problem", problem))


def for_problem_again(branch: str, problem: str, program: Program, points: Iterable[str], round_number: int) -> Request:
    parts = [_tagged("problem", problem), _tagged("translation", _clauses(program)), _audit(points, round_number)]
    user = "\n\n".join([*parts, _prompt("redo-problem")])
    return Request(f"problem-{branch}-redo", _system("problem", branch), user)


def for_chain(branch: str, problem: str, base: Program, so_far: Program, window: Window) -> Request:
    parts = [_tagged("problem", problem), _tagged("program", _clauses(base))]
    if window.numbers[0] > 1:
        earlier = excerpt(so_far, range(1, window.numbers[0]), base)
        recent = replace(earlier, statements=earlier.statements[-_EARLIER_CLAUSES:], opaques=(), withdrawals=())
        parts.append(_tagged("earlier", _clauses(recent), ' note="your translation of the earlier steps"'))
    return Request(f"chain-{branch}", _system("chain", branch), "\n\n".join([*parts, *_steps(window)]))


def for_chain_again(first: Request, translation: Program, points: Iterable[str], round_number: int) -> Request:
    parts = [first.user, _tagged("translation", _clauses(translation)), _audit(points, round_number)]
    return Request(f"{first.purpose}-redo", first.system, "\n\n".join([*parts, _prompt("redo-chain")]))


def for_opinions(problem: str, window: Window, unchecked: Sequence[int]) -> Request:
    listed = f"Steps to review: {', '.join(map(str, unchecked))}"
    return Request("judge", _prompt("judge"), "\n\n".join([_tagged("problem", problem), *_steps(window), listed]))


def excerpt(program: Program, steps: Iterable[int], base: Program) -> Program:
    """The clauses of some steps, with the declarations that `base` lacks. It is for printing: citations may dangle."""
    wanted = set(steps) - {PROBLEM}
    symbols = {name: each for name, each in program.signature.symbols.items() if name not in base.signature.symbols}
    sorts = {name: each for name, each in program.signature.sorts.items() if name not in base.signature.sorts}
    return Program(
        Signature(symbols, sorts),
        tuple(each for each in program.statements if each.step in wanted),
        tuple(each for each in program.opaques if each.step in wanted),
        tuple(each for each in program.withdrawals if each.step in wanted),
    )
