"""Statements about plain numbers: each becomes a claim, unless it looks false and may not be meant as it stands."""

from dataclasses import dataclass, field

from symdiag.logic.arithmetic import Number
from symdiag.logic.program import PROBLEM, Role
from symdiag.logic.terms import INF, App, Bind, Num, Term, app, number_nodes, uses_operator, walk
from symdiag.translate.rules.mathematics import cues, leads, measures, precision
from symdiag.translate.rules.mathematics.calculations import EQUALITIES, Calculator, Link, holds
from symdiag.translate.rules.mathematics.draft import LOOSE, Draft, Entry
from symdiag.translate.rules.mathematics.edges import is_cut_short
from symdiag.translate.rules.mathematics.estimates import estimate, exact_value
from symdiag.translate.rules.mathematics.identities import SLOW
from symdiag.translate.rules.mathematics.mentions import Mention, Sentence
from symdiag.translate.rules.mathematics.vectors import entrywise
from symdiag.translate.rules.notation.formulas import Side
from symdiag.translate.rules.notation.numerals import RefusedError
from symdiag.translate.rules.notation.signs import vocabulary

_NEARBY_SIDES, _NEARBY_WORDS = 4, 3
_REPEATED_WITHIN = 6
"""A calculator mark repeats the calculation that it stands in, which is one claim and not two."""
_TEST_LINES = 3
_PLAIN_BINDER = 14
"""Nodes in a sum, integral or limit that computer algebra settles in a moment."""
_HALF = 0.5001
"""Of a last place, with room for floating-point noise."""
_CLOSE = 1e-9
_USUAL_PARTS = vocabulary("4 6 8 10 12 100")
_COMPARES = vocabulary("of more less fewer times short away above below")


def numbers_in(term: Term) -> list[Number]:
    return [each.number if each.number >= 0 else -each.number for each in number_nodes(term)]


def _is_transcendental(equation: App) -> bool:
    return uses_operator(equation, SLOW) and any(exact_value(side) is None for side in equation.args)


def _is_stretched(link: Link, formula: Term) -> bool:
    """Whether a result is further out than rounding it to its last digit explains."""
    if not isinstance(formula, App) or formula.op != "approx":
        return False
    left, right, _ = formula.args
    return abs(estimate(app("-", left, right)) or 0) > precision.slack(link.right, right, set()) * _HALF


def _is_worth_computing(link: Link, left: Term, right: Term) -> bool:
    """Whether a link that has no quick estimate has one clear meaning, and would not keep the verifier busy."""
    if link.left.choices or link.right.choices or link.modulus or _is_unbounded(left) or _is_unbounded(right):
        return False
    binders = [part for side in (left, right) for part in walk(side) if isinstance(part, Bind)]
    return len(binders) <= 1 and all(binder.size <= _PLAIN_BINDER for binder in binders)


def _is_unbounded(term: Term) -> bool:
    return term == INF or (isinstance(term, App) and any(map(_is_unbounded, term.args)))


def _ends_in_mismatch(mention: Mention) -> bool:
    """Whether the next lines bring a formula down to two different numbers, as the test of a wrong value does."""
    following: Mention | None = mention
    for _ in range(_TEST_LINES):
        following = following and following.next_relation
        if following is None or len(cues.content(following.lead)) > _NEARBY_WORDS:
            return False
        first, *others = (side.term for side in following.formula.sides)
        if len(others) == 1 and isinstance(first, Num) and isinstance(others[0], Num) and first != others[0]:
            return following.formula.relations[0] in ("=", "\\=") and not following.formula.sides[1].trailing
    return False


def _is_worked_out_next(mention: Mention, link: Link) -> bool:
    """`2 × 7 + 1 = 16, which simplifies to 14 + 1 = 15` only holds a value up against the 16."""
    following = mention.next_relation
    if link.relation != "=" or following is None or following.sentence is not mention.sentence or not link.left.term:
        return False
    reached = following.formula.sides[-1].term
    is_led_to = following.formula.relations[-1] == "=" and leads.SAME_VALUE.occur_in(following.lead)
    return is_led_to and isinstance(reached, Num) and reached.value == exact_value(link.left.term)


def _is_subject(mention: Mention) -> bool:
    """Whether all that is said to be a value is the formula's first side, and not a phrase that ends with it."""
    before = mention.before[:-1] if mention.before[-1:] == [","] else mention.before
    if not before or cues.OPENS_CLAUSE.end(before):
        return True
    is_compared = not _COMPARES.isdisjoint(mention.after[:1])
    unit = measures.measure_of(mention.after)
    if unit and not unit.is_fixed:  # `3 × 7, which is 3 weeks`
        return False
    return mention.is_relative(0) and cues.is_whole_amount(mention.before) and not is_compared


def _states_a_rate(link: Link) -> bool:
    """`1 turn = 2π radians`, `2/5 = 12 acres` and `2 hens + 1 cow = 8 legs` only match two amounts."""
    left, right = link.left.term, link.right.term
    if left is None or right is None or link.relation not in EQUALITIES:
        return False
    is_fraction = len(link.left.tokens) == 3 and link.left.has("/") and not link.left.tokens[0].region
    is_fraction = is_fraction and (precision.is_result(left) or link.left.tokens[2].text in _USUAL_PARTS)
    is_share = (is_fraction or link.left.has("%")) and 0 < abs(estimate(left) or 0) <= 1 < abs(estimate(right) or 0)
    if is_share and (is_fraction or precision.is_result(left)):
        return True
    units = {tuple(unit[:1]) for unit in measures.unit_words(link.left)}
    if len(units) > 1 and not link.left.has("*", "/", "÷") and tuple(link.right.trailing[:1]) not in {(), *units}:
        return abs(estimate(right) or 0) >= 2 * abs(estimate(left) or 0)
    return bool(units) and precision.is_result(left) and precision.is_result(right)


@dataclass(slots=True)
class Arithmetic:
    draft: Draft
    calculator: Calculator
    known: set[Number] = field(default_factory=set)
    """Numbers of the problem, and results that rest on no slip."""
    targets: set[Number] = field(default_factory=set)
    """Numbers that an equation in unknowns has on its right, and so may be tested against."""

    def read(self, mention: Mention, link: Link, place: int, left: Term, right: Term) -> None:
        """Raises `RefusedError` if the link looks false but the text does not clearly assert it."""
        conversion = self.calculator.conversion(link)
        formula = conversion or self.calculator.literal(link, left, right)
        entry = Entry(Role.CLAIM, mention.step, formula, mention.quote(place, place + 1), subject=left)
        if any((old.step, old.formula) == (entry.step, formula) for old in self.draft.entries[-_REPEATED_WITHIN:]):
            return
        truth = holds(formula)
        if truth:
            self._note_true(entry, link)
            entry.is_firm = None not in (exact_value(left), exact_value(right))
        else:
            is_asserted = self._is_asserted(mention, link, place, is_conversion=bool(conversion))
            if not is_asserted or (truth is None and not _is_worth_computing(link, left, right)):
                raise RefusedError
            entry.kinder = self._kinder(mention, link, place) if truth is False and not conversion else None
            entry.is_suspect = entry.kinder is None
        self._follow(entry, left, right)
        self.draft.add(entry, mention.sentence.number)

    def _note_true(self, entry: Entry, link: Link) -> None:
        """Record whatever keeps a true-looking calculation from being a proof."""
        formula, conventions = entry.formula, self.calculator.conventions
        if conventions.abstract or conventions.bases:
            self.draft.skip(entry.step, "its signs or numerals may not have their usual meaning")
        if _is_stretched(link, formula):
            self.draft.skip(entry.step, LOOSE)
        if not isinstance(formula, App) or formula.op != "=":
            return
        if _is_transcendental(formula):
            width = precision.as_tolerance(_CLOSE * (1 + abs(estimate(formula.args[0]) or 0)))
            entry.formula = app("approx", *formula.args, width)
            self.draft.skip(entry.step, "an equation in it was checked to nine digits, not proved")
        else:
            self.calculator.exact.update(value for _, value, _ in precision.decimals(link.right))

    def _kinder(self, mention: Mention, link: Link, place: int) -> Term | None:
        beside = measures.measures_in(*mention.formula.sides[place : place + _NEARBY_SIDES])
        link.nearby = frozenset(beside | measures.unspoken(beside, [*mention.text.problem_words, *mention.before]))
        link.is_running = place > 0 and any(entry.kinder for entry in self.draft.entries[-1:])
        link.after = tuple(mention.after[:_NEARBY_WORDS])
        return next(filter(holds, self.calculator.kinder(link)), None)

    def read_arrays(self, mention: Mention, link: Link, place: int) -> None:
        formula = entrywise(link, self.calculator)
        truth = holds(formula)
        if mention.step == PROBLEM or truth is None or not (truth or self._is_asserted(mention, link, place)):
            raise RefusedError
        entry = Entry(Role.CLAIM, mention.step, formula, mention.quote(place, place + 1), is_suspect=not truth)
        self.draft.add(entry, mention.sentence.number)

    def read_fact(self, sentence: Sentence, formula: Term, quote: str, *, is_asserted: bool) -> None:
        truth = holds(formula)
        if truth or (truth is False and is_asserted and not self.calculator.conventions.abstract):
            self.draft.add(Entry(Role.CLAIM, sentence.step, formula, quote, is_suspect=not truth), sentence.number)

    def _is_asserted(self, mention: Mention, link: Link, place: int, *, is_conversion: bool = False) -> bool:
        if self.calculator.conventions.abstract or (link.relation == "≡" and link.modulus is None):
            return False
        if is_cut_short(mention, place):
            return False
        if "estimate" in mention.text.problem_words or _ends_in_mismatch(mention):
            return False
        is_test = self._is_test(link)
        if cues.is_doubted(mention, is_test=is_test) or (is_test and _is_worked_out_next(mention, link)):
            return False
        if not link.right.is_followed and cues.is_denied(mention, is_test=is_test):
            return False
        is_bare = precision.is_numeral(link.left.term) and not link.left.has("_", "^") and not is_conversion
        if self._may_hold_a_letter(mention, link.left) or self._may_hold_a_letter(mention, link.right):
            return False
        if not is_conversion and _states_a_rate(link):
            return False
        if link.relation == "is":
            return not is_bare and (place > 0 or _is_subject(mention))
        return not (
            is_bare and precision.is_numeral(link.right.term) and not link.right.has("_", "^") and not link.modulus
        )

    def _may_hold_a_letter(self, mention: Mention, side: Side) -> bool:
        """The i that counts, the π that counts primes, and the x of `16x2`, where a superscript is lost."""
        if side.has("i") and self.calculator.conventions.indexed:
            return True
        if side.has("pi") and {"prime", "primes"} & {*mention.before, *mention.after}:
            return True
        written = mention.text.sources[mention.step][side.tokens[0].start : side.tokens[-1].end] if side.tokens else ""
        return written.endswith(("x2", "x3")) and "x" in mention.text.letters

    def _is_test(self, link: Link) -> bool:
        """Whether a link may hold a value up against a target, rather than work it out."""
        right = link.right.term
        if link.relation != "=" or right is None or not precision.is_numeral(right):
            return not link.right.is_followed
        return not link.right.trailing and self.targets.issuperset(numbers_in(right)[:1])

    def _follow(self, entry: Entry, left: Term, right: Term) -> None:
        """Cite the slip that a calculation takes a number from, and note where its own result came from."""
        if self.draft.carriers:
            sources = {
                self.draft.carriers[number]: None for number in numbers_in(left) if number in self.draft.carriers
            }
            entry.uses = tuple(source for source in sources if not source.is_withdrawn)
        if not precision.is_numeral(right):
            return
        entry.result = result = numbers_in(right)[0]
        if not (entry.is_suspect or entry.uses):
            self.known.add(result)
            self.draft.carriers.pop(result, None)
        elif result not in self.known:
            self.draft.carriers[result] = entry
