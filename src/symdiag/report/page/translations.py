"""The branches' programs, side by side and step by step."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from symdiag.logic.program import PROBLEM
from symdiag.report.page.markup import Html, tag

# A stored program has one clause a line, so it need not be parsed, which would take longer than all the rest.
_STEP = re.compile(r"\w+\((\d{1,9}), ")
_GIVEN = re.compile(r"given\((\w+), ")
_USES = re.compile(r', \[([^][]+)\], "')


class Translations:
    def __init__(self, programs: Mapping[str, str]) -> None:
        self._branches = {name: _by_step(program) for name, program in programs.items()}
        self.steps = sorted({step for clauses in self._branches.values() for step in clauses})

    def users_of_problem(self) -> set[int]:
        """The steps that cite something that the problem gives."""
        users = set()
        for clauses in self._branches.values():
            givens = {found[1] for line in clauses.get(PROBLEM, ()) if (found := _GIVEN.match(line))}
            for step, lines in clauses.items():
                cited = (found[1].split(", ") for line in lines if (found := _USES.search(line)))
                if step != PROBLEM and not all(map(givens.isdisjoint, cited)):
                    users.add(step)
        return users

    def table(self, steps: Iterable[int]) -> Html | None:
        rows = [self._row(step) for step in steps if step in self.steps]
        head = tag("tr", tag("td"), (tag("th", name.capitalize(), scope="col") for name in self._branches))
        return tag("table.translations", tag("thead", head), tag("tbody", rows)) if rows else None

    def _row(self, step: int) -> Html:
        first, *others = (clauses.get(step, []) for clauses in self._branches.values())
        cells = [_cell(first), *(tag("td.quiet", "The same") if each == first else _cell(each) for each in others)]
        return tag("tr", tag("th", "Problem" if step == PROBLEM else f"Step {step}", scope="row"), cells)


def _by_step(program: str) -> dict[int, list[str]]:
    clauses = defaultdict(list)
    for line in program.split("\n"):
        if line.strip() and not line.startswith("version("):
            clauses[int(found[1]) if (found := _STEP.match(line)) else PROBLEM].append(line)
    return dict(clauses)


def _cell(lines: list[str]) -> Html:
    return tag("td", (tag("code", line) for line in lines)) if lines else tag("td.quiet", "Nothing")
