"""The statements written so far, in both readings, which later sentences may still weaken or withdraw."""

from dataclasses import dataclass, field
from itertools import starmap

from symdiag.errors import ProgramError
from symdiag.logic.arithmetic import Number
from symdiag.logic.operators import BOOL, COMPLEX, REAL
from symdiag.logic.program import INFERRED, Labelled, Opaque, Program, Role, Signature, Statement, Symbol, Withdrawal
from symdiag.logic.sorts import Sorts
from symdiag.logic.terms import IMAG, App, Call, Term, app, uses_operator, walk
from symdiag.translate.rules.notation.parser import is_function

UNPROVED = "it takes an equation as given"
LOOSE = "it holds only if it is read loosely"
UNREAD_FORMULA = "it holds a formula that was not read"
UNREAD_PROSE = "its words were not read"

_IMAGINARY = frozenset({IMAG.op})


@dataclass(slots=True, eq=False)
class Entry:
    role: Role
    step: int
    formula: Term
    quote: str
    uses: tuple["Entry", ...] = ()
    kinder: Term | None = None
    """Another formula that the same words could mean."""
    is_firm: bool = True
    """If not, the charitable reading takes it as a supposition, since its letters may mean something else by now."""
    is_suspect: bool = False
    """It may well be false, so a later correction is taken to be about it."""
    is_withdrawn: bool = False
    subject: Term | None = None
    """What it works out."""
    result: Number | None = None
    id: str = ""
    sentence: int = 0

    @property
    def is_rounded(self) -> bool:
        return self.result is not None and isinstance(self.formula, App) and self.formula.op == "approx"


@dataclass(slots=True)
class Draft:
    imaginary: bool = False
    entries: list[Entry] = field(default_factory=list)
    opaques: dict[tuple[int, str], None] = field(default_factory=dict)
    """The steps that hold something unread, and why, in the order that they were met."""
    withdrawals: list[Withdrawal] = field(default_factory=list)
    asked: Labelled | None = None
    slips: int = 0
    """How many entries so far are suspect."""
    carriers: dict[Number, Entry] = field(default_factory=dict)
    """Wrong results and those computed from them, each with the claim that it came from."""

    @property
    def sort(self) -> str:
        return COMPLEX if self.imaginary else REAL

    def add(self, entry: Entry, sentence: int) -> Entry:
        entry.id, entry.sentence = f"s{len(self.entries) + 1}", sentence
        self.entries.append(entry)
        self.slips += entry.is_suspect
        return entry

    def skip(self, step: int, why: str) -> None:
        self.opaques[step, why] = None

    def withdraw(self, entry: Entry, step: int, quote: str) -> None:
        if not entry.is_withdrawn:
            entry.is_withdrawn = True
            self.withdrawals.append(Withdrawal(step, entry.id, quote))

    def programs(self) -> tuple[Program, Program]:
        """The literal reading and the charitable one."""
        signature = self._signature()
        if self.asked and not self._is_well_sorted(app("=", self.asked.term, self.asked.term), signature):
            self.asked = None
        entries = []
        for entry in self.entries:
            if all(self._is_well_sorted(term, signature) for term in (entry.formula, entry.kinder) if term):
                entries.append(entry)
            else:
                self.skip(entry.step, UNREAD_FORMULA)
        literal = self._program(entries, signature, kindly=False)
        if all((entry.is_firm or entry.role is Role.ASSUME) and entry.kinder is None for entry in entries):
            return literal, literal
        return literal, self._program(entries, signature, kindly=True)

    def _signature(self) -> Signature:
        sort = self.sort
        terms = [term for entry in self.entries for term in (entry.formula, entry.kinder) if term and term.names]
        terms += [self.asked.term] if self.asked else []
        symbols = dict.fromkeys(sorted(frozenset().union(*(term.names for term in terms))), Symbol(sort))
        for term in terms:
            if any(map(is_function, term.names)):
                calls = (part for part in walk(term) if isinstance(part, Call))
                symbols.update({call.name: Symbol(sort, (sort,) * len(call.args)) for call in calls})
        return Signature(symbols)

    def _is_well_sorted(self, formula: Term, signature: Signature) -> bool:
        """Only a real function of a complex number can make it otherwise."""
        if not self.imaginary and not uses_operator(formula, _IMAGINARY):
            return True
        try:
            return Sorts(signature).of(formula) == BOOL
        except ProgramError:
            return False

    def _program(self, entries: list[Entry], signature: Signature, *, kindly: bool) -> Program:
        statements: dict[str, Statement] = {}
        opaques = dict(self.opaques)
        for entry in sorted(entries, key=lambda entry: entry.step):
            formula = entry.kinder if kindly and entry.kinder else entry.formula
            role = Role.ASSUME if kindly and not entry.is_firm and entry.role is not Role.GIVEN else entry.role
            if formula is not entry.formula:
                opaques[entry.step, LOOSE] = None
            if role is Role.ASSUME:
                opaques[entry.step, UNPROVED] = None
            uses = {used.id: None for used in _cited(entry) if used.id in statements} if role in INFERRED else {}
            statements[entry.id] = Statement(role, entry.step, entry.id, formula, entry.quote, tuple(uses))
        return Program(
            signature,
            tuple(statements.values()),
            tuple(starmap(Opaque, sorted(opaques, key=lambda opaque: opaque[0]))),
            tuple(withdrawal for withdrawal in self.withdrawals if withdrawal.target in statements),
            self.asked,
        )


def _cited(entry: Entry) -> list[Entry]:
    """What it uses, and the slips behind those, which a supposition cannot itself cite."""
    return [*entry.uses, *(slip for used in entry.uses for slip in used.uses if slip.is_suspect)]
