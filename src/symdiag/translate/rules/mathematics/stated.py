"""An equation as the text states it, and what is known of how it came there."""

from dataclasses import dataclass

from symdiag.logic.program import Role
from symdiag.logic.terms import App, Call, Sym, Term
from symdiag.translate.rules.mathematics.calculations import Link
from symdiag.translate.rules.mathematics.draft import Entry
from symdiag.translate.rules.mathematics.measures import MEASURES, measures_in, unit_words
from symdiag.translate.rules.mathematics.mentions import Mention
from symdiag.translate.rules.mathematics.precision import decimals, is_result
from symdiag.translate.rules.mathematics.witness import Equation
from symdiag.translate.rules.notation.conventions import Style
from symdiag.translate.rules.notation.parser import is_named_quantity
from symdiag.translate.rules.notation.words import SHORT_WORDS

_FEW_LETTERS = 3
_OPEN_CHOICES = Style.TIGHT | Style.BARE_PERCENT | Style.RELATIVE_PERCENT | Style.LONG_EXPONENT | Style.FLOOR_BRACKETS
"""Where the other reading is about as likely as the usual one."""


@dataclass(slots=True, eq=False)
class Stated:
    mention: Mention
    link: Link
    place: int
    """Which link of its formula it is."""
    formula: App
    equation: Equation
    """The formula with its functions written out."""
    definitions: tuple[Entry, ...]
    entry: Entry | None = None
    follows: bool = False
    """It holds where the equations before it do."""
    is_rearranged: bool = False
    """It is a multiple of the equation before it."""
    is_defined: bool = False
    has_displaced: bool = False
    """It clashed with earlier equations, which were let go."""
    is_interrupted: bool = False
    """An unread formula in some of its letters came after it."""

    @property
    def quote(self) -> str:
        sides = self.mention.formula.sides
        last = next((index for index, side in enumerate(sides) if side is self.link.right), self.place + 1)
        return self.mention.quote(self.place, last)

    @property
    def subject(self) -> Term | None:
        """The symbol or function value that it gives a formula for."""
        left = self.formula.args[0]
        return left if isinstance(left, Sym | Call) else None

    @property
    def is_value(self) -> bool:
        """Whether its formula ends by giving a symbol a finished value, from which nothing more is worked out."""
        first, last = self.link.left.term, self.mention.formula.sides[-1].term
        return (isinstance(first, Sym | Call) and is_result(last)) or (is_result(first) and isinstance(last, Sym))

    @property
    def has_names(self) -> bool:
        """Whether it holds a quantity that is named in words. Such names are given new values without notice."""
        return any(map(is_named_quantity, self.equation.names))

    @property
    def is_pure(self) -> bool:
        """Whether it is plain algebra, with no measured quantity that a change of unit could explain."""
        sides = (self.link.left, self.link.right)
        return (
            not self.has_names and not measures_in(*sides) and not any(side.lower or decimals(side) for side in sides)
        )

    @property
    def is_ambiguous(self) -> bool:
        """Whether it has another likely reading, or letters such as the `Mv` of `(1/2) Mv^2` were taken for a unit."""
        sides = (self.link.left, self.link.right)
        units = (unit[0] for side in sides for unit in unit_words(side) if len(unit[0]) <= _FEW_LETTERS)
        has_letters = any(
            unit.isalpha() and unit.lower() not in SHORT_WORDS and unit.lower() not in MEASURES for unit in units
        )
        return has_letters or any(side.choices & _OPEN_CHOICES for side in sides)

    def as_premise(self) -> Entry:
        """Its entry. One that was not written down is supposed, and joins the draft only if a slip cites it."""
        if self.entry is None:
            self.entry = Entry(Role.ASSUME, self.mention.step, self.formula, self.quote, self.definitions)
        return self.entry


@dataclass(frozen=True, slots=True)
class Slip:
    """An equation is offered as following from these premises, and does not."""

    premises: tuple[Stated, ...] = ()
    is_general: bool = False
    """The premises allow it but do not imply it, so it is claimed for all values that satisfy them."""
