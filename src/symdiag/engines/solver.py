"""The one interface to the engines: each query goes to the cheapest engine that can decide it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from symdiag.engines import complexes
from symdiag.engines.calculus import Calculus
from symdiag.engines.effort import THOROUGH, Effort
from symdiag.engines.instances import instantiated
from symdiag.engines.outcome import EXACT, PROLOG, SYMPY, UNSAT, Z3, Answer, Budget, Engine, Outcome, UnsupportedError
from symdiag.engines.prolog_engine import PrologEngine
from symdiag.engines.propagation import Propagation
from symdiag.engines.puzzles import Puzzles
from symdiag.engines.reduction import Reducer, Reduction, components, linked_names
from symdiag.engines.search import Enumeration, likely_points
from symdiag.engines.swipl import find_swipl
from symdiag.engines.univariate import Univariate
from symdiag.engines.workers import working_time
from symdiag.engines.z3_engine import Z3Engine
from symdiag.errors import EngineUnavailableError, InputError
from symdiag.logic.arithmetic import MAX_BITS, NoValueError
from symdiag.logic.evaluate import as_term, calculate, is_calculation, members_of_sort
from symdiag.logic.operators import NUMERIC, RELATIONS
from symdiag.logic.program import Signature
from symdiag.logic.terms import FALSE, TRUE, ZERO, App, Call, Num, Sym, Term, conjoin, conjuncts, negate, walk

ENGINES = ("auto", PROLOG, Z3)
QUERY_SECONDS = 1.0
"""When a worker that has ignored its work limit is killed."""
CLAIM_SECONDS = 1.5
"""After this, no new query is started for the same claim."""
PATIENCE = 2
"""After this many queries of one chain have used up their limits, its later ones get `_REDUCED` limits."""
CHAIN_SECONDS = 4.0
"""Once slow queries have taken this long, each further claim gets limits that are only enough for an easy one."""
_SLOW_QUERY_SECONDS = 0.05
_HURRIED_CLAIM_SECONDS = 0.1
_GRACE_SECONDS = 0.05
_FULL, _REDUCED, _MINIMAL = Budget(1.0, QUERY_SECONDS), Budget(0.1, 0.4), Budget(0.02, 0.2)
_ALGEBRA = RELATIONS | {"and", "or", "not", "+", "-", "*", "/", "^", "neg", "sqrt", "pi"}
"""A goal in these is often an identity, whatever the premises say."""
_NOT_TRUE = App("not", (TRUE,))
_PREFIXES_TRIED = 4
_FEW_PREMISES = 12
_ANSWERS_KEPT = 500
_PLAIN_NODES = 200
_OUT_OF_TIME = Outcome(Answer.UNKNOWN, reason="the time for this claim ran out")
_TOO_HARD = Outcome(Answer.UNKNOWN, Z3, "Z3 could not decide it within its work limit")
_TOO_LARGE = Outcome(Answer.UNKNOWN, reason=f"it is too large to compute (numbers are limited to {MAX_BITS:,} bits)")


def require(engine: str) -> None:
    """Raise if `engine` is not the name of one, or is not installed."""
    if engine not in ENGINES:
        raise InputError(f"{engine!r} is not an engine; choose one of {', '.join(ENGINES)}")
    if engine == PROLOG and find_swipl() is None:
        raise EngineUnavailableError(
            "SWI-Prolog was not found; install it (Debian: swi-prolog-nox), set SYMDIAG_SWIPL, or use the engine 'auto'"
        )


class Solver:
    """Decides total formulas for one chain. Nothing it learns outlives it."""

    def __init__(self, signature: Signature, engine: str = "auto", effort: Effort = THOROUGH) -> None:
        self.engines_used: set[str] = set()
        self.incidents: list[str] = []
        """Engines that died, whether or not another could answer in their place."""
        self._choice, self._effort = engine, effort
        self._reducer = Reducer(signature, effort, self._seconds_left)
        self.polynomials = self._reducer.polynomials
        self.signature = self._reducer.signature
        self.declare = self._reducer.declare
        self._calculus = Calculus(self.signature, effort, self.incidents)
        self._propagation = Propagation(self.signature)
        in_process = engine == "auto" and effort.decides_in_process
        self._puzzles = Puzzles(self.signature) if in_process and signature.sorts else None
        self._later: list[Engine] = [Enumeration(), *[Univariate()] * in_process, *[Z3Engine()] * (engine != PROLOG)]
        self._reductions: dict[tuple[Term, ...], Reduction | None] = {(): Reduction()}
        self._answers: dict[object, Outcome] = {}
        self._decided: dict[tuple[Term, ...], Outcome] = {}
        self._prolog: list[Engine] | None = None
        self.begin_program()

    def begin_program(self) -> None:
        """Start with full patience. What was worked out so far is kept."""
        self._exhausted = 0
        self._has_insisted = False
        self._prolog_gave_up = 0
        self._slow_seconds = 0.0
        self.begin_claim()

    def begin_claim(self, *, in_full: bool = False, glance: bool = False) -> None:
        """Start a new budget, so that one hard claim does not cost the next its chance.

        A `glance` has small limits, and costs the chain no patience. It suits a search for plain contradictions.
        """
        self._glancing, self._is_too_hard = glance, False
        self._limit = self._effort.engines if self._choice == "auto" else _FULL
        hurried = self._slow_seconds > CHAIN_SECONDS
        if hurried:
            self._exhausted = max(self._exhausted, 3 * PATIENCE)
        self._deadline = working_time() + (_HURRIED_CLAIM_SECONDS if hurried and not in_full else CLAIM_SECONDS)

    def insist(self) -> None:
        """Give the engines their full limits for the rest of this claim, which looks false. Once for a chain."""
        if self._limit != _FULL and not self._has_insisted:
            self._limit, self._has_insisted, self._exhausted, self._is_too_hard = _FULL, True, 0, False
            self._decided = {formulas: outcome for formulas, outcome in self._decided.items() if not outcome.unknown}

    def _seconds_left(self) -> float:
        return max(self._deadline - working_time(), 0) + _GRACE_SECONDS

    def check(self, premises: Sequence[Term], goal: Term | None = None) -> Outcome:
        """Can all the formulas be true together?

        With a `goal`, premises that have no bearing on it are taken to be satisfiable, and are not looked at again.
        """
        question = frozenset(premises), goal
        if known := self._answers.get(question):
            return known
        if goal is not None and negate(goal) in question[0]:
            self.engines_used.add(EXACT)
            return UNSAT
        began = working_time()
        try:
            outcome = self._answer(premises, goal)
        except (NoValueError, RecursionError):
            return _OUT_OF_TIME if working_time() > self._deadline else _TOO_LARGE
        finally:
            self._count_if_slow(began)
        if not outcome.unknown:
            self.engines_used.add(outcome.engine)
            if len(self._answers) == _ANSWERS_KEPT:
                del self._answers[next(iter(self._answers))]
            self._answers[question] = outcome
        return outcome

    def computes_to_true(self, formula: Term) -> bool:
        """Most claims are plain calculations, which are defined if they can be computed, and need no query."""
        with suppress(NoValueError):
            if formula.size <= _PLAIN_NODES and is_calculation(formula) and calculate(formula):
                self.engines_used.add(EXACT)
                return True
        return False

    def _count_if_slow(self, began: float) -> None:
        if (taken := working_time() - began) > _SLOW_QUERY_SECONDS:
            self._slow_seconds += taken

    def _answer(self, premises: Sequence[Term], goal: Term | None) -> Outcome:
        if self._puzzles and (outcome := self._puzzles.check([*premises, *filter(None, [goal])])):
            return outcome
        premises, goal = tuple(map(self._reducer.grounded, premises)), goal and self._reducer.grounded(goal)
        if outcome := self._propagation.check([*premises, *filter(None, [goal])]):
            return outcome
        if working_time() > self._deadline:
            return _OUT_OF_TIME
        if goal is not None and goal.operators <= _ALGEBRA:
            goal = self._reducer.without_identities(goal)
            if goal == _NOT_TRUE or self._is_combined_from(premises, goal):
                return UNSAT
        outcome = self._check(premises, goal)
        self._propagation.remember(outcome.model)
        return outcome

    def _is_combined_from(self, premises: tuple[Term, ...], goal: Term) -> bool:
        """Most steps of algebra only move terms across an equation, or add two equations up."""
        if self._choice != "auto" or not 0 < len(premises) <= _FEW_PREMISES:
            return False
        is_denial = isinstance(goal, App) and goal.op == "not"
        return is_denial and self.polynomials.clash([*conjuncts(conjoin(premises)), goal], only_denials=True)

    def value(self, term: Term, model: Mapping[Term, Term]) -> Term:
        """`term` simplified as far as `model` allows."""
        with suppress(NoValueError, RecursionError):
            simplifier = self._reducer.simplifier(dict(model))
            return simplifier.simplify(self._calculus.evaluate(simplifier.simplify(term)))
        return term

    def _reduce(self, premises: tuple[Term, ...]) -> Reduction:
        if premises not in self._reductions:
            lengths = range(len(premises) - 1, max(len(premises) - _PREFIXES_TRIED, 0), -1)
            known = next((length for length in lengths if premises[:length] in self._reductions), 0)
            self._reductions[premises] = None  # it stays None if the reduction is too large
            self._reductions[premises] = self._reducer.extend(self._reduce(premises[:known]), premises[known:])
        if (reduction := self._reductions[premises]) is None:
            raise NoValueError
        return reduction

    def _check(self, premises: tuple[Term, ...], goal: Term | None) -> Outcome:
        base = reduction = self._reduce(premises)
        if goal is not None and not base.is_false:
            alone = self._reducer.extend(replace(base, residue=()), [goal])
            fixed = [unknown for unknown in alone.values if unknown not in base.values]
            touched = [*alone.residue, *fixed, *(Sym(each.name) for each in alone.definitions[len(base.definitions) :])]
            linked = linked_names(conjoin(touched).names, base.residue)
            bearing = tuple(formula for formula in base.residue if not linked.isdisjoint(formula.names))
            reduction = self._reducer.extend(replace(base, residue=bearing), [goal]) if bearing else alone
        return self._decide_all(reduction)

    def _decide_all(self, reduction: Reduction, *, simplified: bool = False) -> Outcome:
        if reduction.is_false:
            return UNSAT
        outcomes = []
        for component in sorted(components(reduction.residue), key=lambda group: sum(part.size for part in group)):
            if simplified:
                outcome = self._decide_simplified(component)
            elif component in self._decided:
                outcome = self._decided[component]
            else:
                outcome = self._decide(component)
                if not (outcome.unknown and (outcome.broken or self._glancing or working_time() > self._deadline)):
                    self._decided[component] = outcome
            if outcome.unsat:
                return outcome
            outcomes.append(outcome)
        if unknown := next((outcome for outcome in outcomes if outcome.unknown), None):
            return unknown
        model = {key: value for outcome in outcomes for key, value in outcome.model.items()}
        rounded = {key: value for outcome in outcomes for key, value in outcome.rounded.items()}
        engine = next((outcome.engine for outcome in outcomes if outcome.engine != EXACT), EXACT)
        return Outcome(Answer.SAT, engine, model=self._completed(model, reduction), rounded=rounded)

    def _completed(self, model: dict[Term, Term], reduction: Reduction) -> dict[Term, Term]:
        """Give each eliminated symbol its value. One that no formula mentions any more may be anything."""
        constrained = conjoin(reduction.residue).names
        for unknown, value in reversed(reduction.values.items()):
            for name in sorted(value.names - constrained):
                if Sym(name) not in model and not (symbol := self.signature.symbols[name]).args:
                    members = members_of_sort(symbol.sort, self.signature)
                    if members or symbol.sort in NUMERIC:
                        model[Sym(name)] = as_term(members[0]) if members else ZERO
            with suppress(NoValueError):
                value = self._reducer.simplifier(model).simplify(value) if value.names or value.depth > 1 else value
            model[unknown] = value
        defined = {definition.name for definition in reduction.definitions}
        return {key: value for key, value in model.items() if defined.isdisjoint(key.names)}

    def _decide(self, formulas: tuple[Term, ...]) -> Outcome:
        """One connected group of formulas: as it stands in Prolog, and failing that after some algebra."""
        reduction = Reduction(formulas)
        try:
            if any(complexes.is_complex(formula, self.signature) for formula in formulas):
                return self._decide_all(self._reducer.without_complexes(reduction))
        except UnsupportedError as error:
            return Outcome(Answer.UNKNOWN, reason=f"no engine decides {error}")
        first = self._first_answer(self._prolog_engine(), formulas)
        if first and not first.unknown:
            return first
        reduction = self._reducer.eliminate(reduction)
        computed = self._reducer.rewrite(reduction, self._calculus.evaluate)
        if computed is not reduction:
            self.engines_used.add(SYMPY)
            reduction = self._reducer.eliminate(computed)
        if reduction.residue == formulas:
            return self._decide_simplified(formulas, first)
        return self._decide_all(reduction, simplified=True)

    def _decide_simplified(self, formulas: tuple[Term, ...], prolog: Outcome | None = None) -> Outcome:
        whole = conjoin(formulas)
        if not whole.names and _is_oversized(whole):
            return _TOO_LARGE
        if len(formulas) > 1 and self.polynomials.clash(formulas):
            return UNSAT
        for point in likely_points(formulas, self.signature):
            if self._holds_at(whole, point):
                return Outcome(Answer.SAT, model=point)
        outcome = prolog or self._first_answer(self._prolog_engine(), formulas)
        if outcome and not outcome.unknown:
            return outcome
        if self._choice != PROLOG and (refuted := self._refuted_by_instances(formulas)):
            return refuted
        outcome = self._first_answer(self._later, formulas) or outcome
        if outcome and not outcome.unknown:
            return outcome
        if not _is_oversized(whole) and self._exhausted < PATIENCE and working_time() < self._deadline:
            settled = self._reducer.rewrite(Reduction(formulas), self._calculus.settle_equations)
            if settled.residue != formulas and not (last := self._decide_all(settled)).unknown:
                return last._replace(engine=SYMPY)
        reason = "it is not finite-domain, linear or Boolean" if self._choice == PROLOG else "no engine can express it"
        return outcome or Outcome(Answer.UNKNOWN, reason=reason)

    def _refuted_by_instances(self, formulas: tuple[Term, ...]) -> Outcome | None:
        if "forall" not in conjoin(formulas).operators or not (instances := instantiated(formulas, self.signature)):
            return None
        weaker = self._reducer.extend(Reduction(), instances)
        if weaker.is_false:
            return UNSAT
        with suppress(UnsupportedError):
            if weaker.residue and (outcome := Z3Engine().check(weaker.residue, self.signature, _REDUCED)).unsat:
                return outcome
        return None

    def _holds_at(self, formula: Term, point: Mapping[Term, Term]) -> bool:
        with suppress(NoValueError):
            return self._reducer.simplifier(dict(point)).update(formula) == TRUE
        return False

    def _first_answer(self, engines: Sequence[Engine], formulas: tuple[Term, ...]) -> Outcome | None:
        """The first definite answer, else the last unknown one, or None if no engine takes the formulas."""
        outcome = None
        for outcome in self._attempts(engines, formulas):
            if not outcome.unknown:
                break
        return outcome

    def _attempts(self, engines: Sequence[Engine], formulas: tuple[Term, ...]) -> Iterator[Outcome]:
        for engine in engines:
            if working_time() > self._deadline:
                yield _OUT_OF_TIME
                return
            if self._is_too_hard and isinstance(engine, Z3Engine):
                yield _TOO_HARD
                return
            budget = _FULL if self._exhausted < PATIENCE else _REDUCED if self._exhausted < 3 * PATIENCE else _MINIMAL
            budget = _REDUCED if self._glancing else budget
            try:
                outcome = engine.check(formulas, self.signature, budget.within(self._limit))
            except UnsupportedError:
                continue
            self._prolog_gave_up += outcome.engine == PROLOG and outcome.unknown and not outcome.broken
            self._exhausted += outcome.exhausted and not self._glancing
            self._is_too_hard |= outcome.exhausted and outcome.engine == Z3 and self._limit != _FULL
            if outcome.broken:
                self.incidents.append(outcome.reason)
            yield self._confirmed(outcome, conjoin(formulas)) if outcome.sat else outcome

    def _confirmed(self, outcome: Outcome, formula: Term) -> Outcome:
        """A model counts only if exact evaluation agrees, or cannot object and the engine understood everything."""
        simplifier = self._reducer.simplifier()
        for unknown, value in sorted(outcome.model.items(), key=lambda pair: pair[0].depth):
            key = unknown if isinstance(unknown, Sym) else simplifier.update(unknown)
            if isinstance(key, Sym | Call):
                simplifier.assign(key, value)
        truth = simplifier.update(formula)
        if truth == TRUE or (truth != FALSE and not outcome.abstracted):
            return outcome
        reason = (
            "it needs more than the engines know of its functions"
            if outcome.abstracted
            else "a model failed its exact check"
        )
        return Outcome(Answer.UNKNOWN, outcome.engine, reason)

    def _prolog_engine(self) -> list[Engine]:
        if self._prolog is None:
            swipl = None if self._choice == Z3 else find_swipl()
            self._prolog = [PrologEngine(swipl, alone=self._choice == PROLOG)] if swipl else []
        return [] if self._choice != PROLOG and self._prolog_gave_up >= PATIENCE else self._prolog


def _is_oversized(formula: Term) -> bool:
    """Whether it holds a whole power or a factorial of plain numbers, which only a size limit leaves uncomputed."""
    for node in walk(formula):
        match node:
            case App("^" | "binomial", (Num(), Num(last))) | App("factorial", (Num(last),)) if last.denominator == 1:
                return True
    return False
