"""The equations in force, and a point at which they all hold."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum

from symdiag.logic.program import Role
from symdiag.logic.terms import Sym
from symdiag.translate.rules.mathematics.draft import Entry
from symdiag.translate.rules.mathematics.estimates import estimate
from symdiag.translate.rules.mathematics.stated import Stated
from symdiag.translate.rules.mathematics.witness import Equation, rank, solve, typical

MAX_FACTS = 12
"""Older equations are let go, which keeps the work on each new one bounded."""


class Standing(Enum):
    HOLDS = "it holds where the others do"
    BRANCH = "it picks another of their solutions"
    NEW = "it says more than they do"
    CLASH = "no common solution was found"


@dataclass(slots=True, eq=False)
class Fact:
    stated: Stated
    entry: Entry
    is_supposed: bool = False
    is_rounded: bool = False

    @property
    def equation(self) -> Equation:
        return self.stated.equation

    @property
    def is_value(self) -> bool:
        return isinstance(self.equation.left, Sym) and not self.equation.right.names


@dataclass(slots=True)
class Ledger:
    imaginary: bool = False
    facts: list[Fact] = field(default_factory=list)
    point: dict[str, complex] = field(default_factory=dict)
    _last: tuple[tuple[Equation, ...], dict[str, complex] | None] = ((), None)

    def knows(self, name: str) -> bool:
        return any(name in fact.equation.names for fact in self.facts)

    def linked(self, names: frozenset[str], among: Sequence[Fact] | None = None) -> list[Fact]:
        """The facts that could bear on these symbols, oldest first."""
        facts = self.facts if among is None else among
        while True:
            found = [fact for fact in facts if not names.isdisjoint(fact.equation.names)]
            reached = names.union(*(fact.equation.names for fact in found))
            if reached == names:
                return found
            names = reached

    def needed(self, names: frozenset[str], among: Sequence[Fact] | None = None) -> list[Fact]:
        """The linked facts, less those that only give a value to a symbol that nothing else mentions."""
        facts = self.linked(names, among)
        for fact in facts[::-1]:
            subject = fact.equation.left
            is_apart = isinstance(subject, Sym) and subject.names.isdisjoint(names | fact.equation.right.names)
            if is_apart and all(other is fact or subject.names.isdisjoint(other.equation.names) for other in facts):
                facts.remove(fact)
        return self.linked(names, facts)

    def at(self, names: Iterable[str]) -> dict[str, complex]:
        for name in names:
            if name not in self.point:
                self.point[name] = typical(name)
        return self.point

    def solution(self, equation: Equation, facts: Sequence[Fact]) -> dict[str, complex] | None:
        equations = (equation, *(fact.equation for fact in reversed(facts)))
        if equations != self._last[0]:
            self._last = equations, solve(equations, self.point)
        return self._last[1]

    def standing(self, equation: Equation) -> tuple[Standing, dict[str, complex]]:
        """How an equation stands to the facts, and the values that must change for it to hold."""
        if equation.holds(self.at(equation.names)):
            return Standing.HOLDS, {}
        left, right = equation.left, equation.right
        if isinstance(left, Sym) and left.name not in right.names and not self.knows(left.name):
            value = estimate(right, self.point)
            if value is not None:
                return Standing.NEW, {left.name: value if value.imag else value.real}
        facts = self.linked(equation.names)
        if (point := self.solution(equation, facts)) is None:
            return Standing.CLASH, {}
        others = [fact.equation for fact in facts]
        may_branch = not all(other.is_linear for other in others)
        if may_branch and rank([*others, equation], point) <= rank(others, point):
            return Standing.BRANCH, point
        return Standing.NEW, point

    def core(self, equation: Equation) -> list[Fact]:
        """Few facts that still clash with an equation, the later ones for choice."""
        facts = self.needed(equation.names)
        for fact in facts[:]:
            if (
                fact in facts
                and self.solution(equation, rest := self.linked(equation.names, [f for f in facts if f is not fact]))
                is None
            ):
                facts = rest
        return facts

    def record(self, fact: Fact, values: dict[str, complex]) -> None:
        self.point.update(values)
        self.facts.append(fact)
        if not self.imaginary and any(value.imag for value in values.values()) and not fact.entry.is_suspect:
            fact.entry.role = Role.ASSUME
        if len(self.facts) > MAX_FACTS:
            self.release(self.facts[:1])

    def release(self, facts: Sequence[Fact], *, keep_roles: bool = False) -> None:
        """Let facts go. Unless a false claim displaces them, they turn out to have held only for a while."""
        names = frozenset().union(*(fact.equation.names for fact in facts))
        self.facts = [fact for fact in self.facts if fact not in facts]
        for fact in facts:
            if not keep_roles and not fact.entry.is_suspect:
                fact.entry.role = Role.ASSUME
        for name in names:
            self.point.pop(name, None)
        if rest := self.linked(names):
            equations = [fact.equation for fact in reversed(rest)]
            if (point := solve(equations, self.point)) is None:
                self.release(rest, keep_roles=keep_roles)
            else:
                self.point.update(point)

    def make_room(self, equation: Equation, *, keep_roles: bool = False) -> dict[str, complex] | None:
        """Release what clashes with an equation, and return the values at which it holds with the rest."""
        for choose in (_since_supposition, _about_no_more, _touching):
            if facts := choose(self.linked(equation.names), equation):
                self.release(facts, keep_roles=keep_roles)
                if (point := self.solution(equation, self.linked(equation.names))) is not None:
                    return point
        return None


def _since_supposition(facts: list[Fact], equation: Equation) -> list[Fact]:
    rivals = (index for index, fact in enumerate(facts) if fact.is_supposed and fact.equation.names <= equation.names)
    return facts[next(rivals, len(facts)) :]


def _about_no_more(facts: list[Fact], equation: Equation) -> list[Fact]:
    return [fact for fact in facts if fact.equation.names <= equation.names]


def _touching(facts: list[Fact], equation: Equation) -> list[Fact]:
    return [fact for fact in facts if not fact.equation.names.isdisjoint(equation.names)]
