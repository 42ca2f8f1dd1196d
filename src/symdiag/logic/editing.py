"""Taking statements out of a program without letting what remains say too much."""

from collections.abc import Mapping
from dataclasses import replace

from symdiag.logic.program import HYPOTHETICAL, Opaque, Program, Statement


def without(program: Program, reasons: Mapping[str, str]) -> Program:
    """`program` with an `Opaque` in place of each statement whose id is in `reasons`.

    A claim that cited one inherits its citations, and so its assumptions. A claim under a removed assumption goes too.
    """
    if not reasons:
        return program
    kept: list[Statement] = []
    opaques = list(program.opaques)
    inherited: dict[str, tuple[str, ...]] = {}
    unscoped: set[str] = set()
    for statement in program.statements:
        uses = tuple(dict.fromkeys(each for name in statement.uses for each in inherited.get(name, (name,))))
        if (statement.id in reasons and statement.role in HYPOTHETICAL) or not unscoped.isdisjoint(statement.uses):
            unscoped.add(statement.id)
        if statement.id in reasons or statement.id in unscoped:
            inherited[statement.id] = uses
            why = reasons.get(statement.id, "it is made under an assumption that was not read")
            opaques.append(Opaque(statement.step, why, tuple(sorted(statement.formula.names)) or None))
        else:
            discharges = tuple(name for name in statement.discharges if name not in inherited)
            kept.append(replace(statement, uses=uses, discharges=discharges))
    withdrawals = tuple(each for each in program.withdrawals if each.target not in inherited)
    opaques.sort(key=lambda opaque: opaque.step)
    return replace(program, statements=tuple(kept), opaques=tuple(opaques), withdrawals=withdrawals)
