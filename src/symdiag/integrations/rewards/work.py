"""Whether a chain shows its work: a proved inference that starts from the problem and leads to the answer.

Truth alone cannot be what earns a reward, since 1 + 1 = 2 is true.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from symdiag.diagnosis import Diagnosis, Status
from symdiag.engines.effort import Effort
from symdiag.integrations.rewards.flow import Flow, Link, numbers
from symdiag.integrations.rewards.relevance import CALCULUS, Relevance
from symdiag.logic.program import INFERRED, PROBLEM, Program, Role, Statement
from symdiag.logic.reader import read_program
from symdiag.logic.terms import ONE, ZERO, App, Bind, Num, Sym, Term, conjuncts, walk
from symdiag.verify.rulings import Standing
from symdiag.verify.verification import Verification, verify

_SOUND = (Standing.PROVED, Standing.CONDITIONAL)
_IDLE = {"+": {ZERO, ONE}, "-": {ZERO, ONE}, "*": {ZERO, ONE}, "/": {ONE}, "^": {ZERO, ONE}}
"""Operands with which any number of true statements can be made without thought."""
_MOVE = re.compile(r"\b(?:add|subtract|multipl|divid|halv)|\broots?\b", re.IGNORECASE)
_CALCULUS_SIGN = re.compile(r"\\(?:int|lim|d?frac\s*\{d\})|∫|\bd/d[a-z]|\blim\b|derivative|integral|limit")
_CALCULUS_TASK = re.compile(rf"{_CALCULUS_SIGN.pattern}|differenti|integrat|\w['′]+\(", re.IGNORECASE)


class Work:
    """The claims of one diagnosis, each with its own standing.

    Its program is verified again only if `verification` is None: a model's diagnosis keeps only the text.
    """

    def __init__(self, diagnosis: Diagnosis, verification: Verification | None, engine: str, effort: Effort) -> None:
        self._verify = partial(verify, engine=engine, effort=effort)
        verification = verification or self._verify(read_program([*diagnosis.programs.values()][-1]))
        self._program, judgements = verification.program, verification.judgements
        self._givens = [each for each in self._program.statements if each.step == PROBLEM]
        self._given_keys = {key for each in self._givens for key in _keys(each.formula)}
        self._problem = diagnosis.problem
        self._unspaced_problem = _unspaced(diagnosis.problem)
        self.claims = [each for each in judgements.values() if each.statement.role in INFERRED]
        # The status of a step has the last word, as it alone has passed the auditor.
        passed = {step.number for step in diagnosis.steps if step.status in (Status.VERIFIED, Status.PARTIAL)}
        own = {name: each.statement for name, each in judgements.items() if not self._is_restated(each.statement)}
        firsts = {frozenset(_keys(each.formula)): each for each in reversed(own.values()) if each.step != PROBLEM}
        self._own = [*firsts.values()]
        """What the chain says for itself. A line that is said again, either way round, counts once."""
        self._sound = {
            claim.statement: [own[name] for name in claim.builds_on if name in own]
            for claim in self.claims
            if claim.standing in _SOUND and claim.statement.step in passed
        }
        self._texts = [step.text for step in diagnosis.steps]
        self.flow = Flow(diagnosis.problem, self._texts, self._program.statements, self._sound)

    def is_shown(self) -> bool:
        calculations = [link for claim, link in self.flow.leading.items() if self._calculates(claim, link)]
        if self.flow.is_earned(calculations) or any(map(self._needs_one_move, self._sound)):
            return True
        relevance = Relevance(self._problem, self.flow, self._sound)
        claims = [each for each in self._own if each in self._sound and each.role is Role.CLAIM]
        return (
            relevance.develops(self._own)
            or any(map(relevance.takes_apart, claims))
            or any(self._applies_rule(each) and relevance.is_on_the_way(each) for each in claims)
            or self._derives()
        )

    def _applies_rule(self, claim: Statement) -> bool:
        """As "by the power rule, f'(x) = 3x^2" does, or d/dx x^3 = 3x^2. The bare f'(x) = 3x^2 is only an answer."""
        is_calculus = any(isinstance(node, Bind) and node.op in CALCULUS for node in walk(claim.formula))
        is_told = "rule" in self._texts[claim.step - 1].lower() or _CALCULUS_SIGN.search(claim.quote) is not None
        return is_calculus and is_told and _CALCULUS_TASK.search(self._problem) is not None

    def _needs_one_move(self, claim: Statement) -> bool:
        """Some problems leave no path of numbers to follow."""
        if claim.role is not Role.CLAIM or self._is_restated(claim):
            return False
        return self._undoes(claim) if claim.formula.names else self._informs_choice(claim)

    def _undoes(self, claim: Statement) -> bool:
        """As "dividing by 2 gives x = 5" does for 2x = 10. The bare x = 5 is only an answer."""
        is_told = _MOVE.search(self._texts[claim.step - 1].partition(claim.quote)[0]) is not None
        sources = (each.formula for each in self._givens if each.id in claim.uses)
        return is_told and not _moves(claim.formula) and 1 in map(_moves, sources)

    def _informs_choice(self, claim: Statement) -> bool:
        """As 2^10 = 1024 does, where the problem asks whether 2^10 or 10^3 is larger."""
        works_out = self._is_asked(claim) and _moves(claim.formula) > 0 and not _is_idle(claim.formula)
        return works_out and self.flow.answer <= self.flow.given

    def _is_asked(self, claim: Statement) -> bool:
        subject = _unspaced(claim.quote).partition("=")[0]
        return subject in self._unspaced_problem and not subject.isdigit()

    def _calculates(self, claim: Statement, link: Link) -> bool:
        if claim.role is not Role.CLAIM or link.operands in (set(), link.results) or self._is_restated(claim):
            return False
        if link.results <= link.operands - self.flow.given and _moves(claim.formula) > 1:  # 109 + 24 - 24 = 109
            return False
        return not _is_idle(claim.formula) or (
            link.operands <= self.flow.given and (len(link.operands) > 1 or self._is_asked(claim))
        )

    def _derives(self) -> bool:
        """Whether a claim about the problem's own things says what neither the problem nor the answer says."""
        subjects = {name for each in self._givens for name in each.formula.names}
        said = {key for each in self._program.statements if each.role not in INFERRED for key in _keys(each.formula)}
        latest: Statement | None = None
        for claim in self._sound:
            is_new = not (_keys(claim.formula) <= said or self._is_restated(claim))
            said |= _keys(claim.formula)
            if is_new and not subjects.isdisjoint(claim.formula.names) and not self._follows(claim):
                if latest is not None:
                    return True
                latest = claim
                if _is_value(claim.formula) and numbers(claim.formula) <= self.flow.answer:
                    return False
        return latest is not None and (self._rearranges(latest) or self._ends_syllogism(latest))

    def _rearranges(self, claim: Statement) -> bool:
        """As 3x = 15 does, on the way to an answer that is given in words."""
        computes = not claim.formula.operators.isdisjoint(_IDLE) and not _is_value(claim.formula)
        return claim.role is Role.CLAIM and computes and not numbers(claim.formula) <= self.flow.answer

    def _is_restated(self, statement: Statement) -> bool:
        is_quoted = "=" in statement.quote and _unspaced(statement.quote) in self._unspaced_problem
        return is_quoted or _keys(statement.formula) <= self._given_keys

    def _ends_syllogism(self, conclusion: Statement) -> bool:
        """A problem of one inference has nothing to show but a premise or both, and then the conclusion."""
        if conclusion.role is not Role.CLAIM or numbers(conclusion.formula):
            return False
        claims = list(self._sound)
        cited = list({each.formula: each for each in claims[: claims.index(conclusion)]}.values())[-2:]
        others = [*cited[:-1], *(each for each in self._givens if each.role is Role.GIVEN)]
        return any(
            self._follows(conclusion, pair) and not any(self._follows(conclusion, [each]) for each in pair)
            for pair in ([last, other] for last in cited[-1:] for other in others)
        )

    def _follows(self, claim: Statement, premises: Sequence[Statement] = ()) -> bool:
        """Whether it holds by `premises` alone. With none, that is whether it is a tautology."""
        givens = [Statement(Role.GIVEN, PROBLEM, each.id, each.formula) for each in premises]
        alone = replace(claim, role=Role.CLAIM, uses=(), discharges=())
        program = Program(self._program.signature, (*givens, alone))
        return self._verify(program).judgements[claim.id].standing is Standing.PROVED


def _unspaced(text: str) -> str:
    return "".join(text.split())


def _moves(formula: Term) -> int:
    """How many operations it has, besides a fraction's bar."""
    operations = (node for node in walk(formula) if isinstance(node, App) and node.op in _IDLE)
    return sum(node.op != "/" or bool(node.names) for node in operations)


def _is_value(formula: Term) -> bool:
    match formula:
        case App("=", (Sym(), value)) | App("=", (value, Sym())):
            return not value.names
        case App("or" | "and", parts):
            return all(map(_is_value, parts))
    return False


def _is_idle(formula: Term) -> bool:
    match formula:
        case App("=", (App(op, (Num(), Num()) as pair), Num())) | App("=", (Num(), App(op, (Num(), Num()) as pair))):
            return not _IDLE.get(op, set()).isdisjoint(pair)
    return False


def _keys(formula: Term) -> set[object]:
    """What makes two claims the same, whichever way round they are written."""
    return {frozenset(part.args) if isinstance(part, App) and part.op == "=" else part for part in conjuncts(formula)}
