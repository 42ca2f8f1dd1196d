"""Which statements a chain really takes back."""

from symdiag.logic.program import Program


def withdrawn(program: Program) -> dict[str, int]:
    """The step at which each statement is taken back, with whatever was built on it in the meantime.

    A withdrawal counts for nothing if the chain goes on using the statement afterwards.
    """
    if not program.withdrawals:
        return {}
    taken = {withdrawal.target: withdrawal.step for withdrawal in program.withdrawals}
    for statement in program.statements:
        ends = [taken[name] for name in statement.uses if name in taken and statement.step < taken[name]]
        if ends and statement.id not in taken:
            taken[statement.id] = max(ends)
    for statement in reversed(program.statements):
        if statement.id not in taken:
            for name in statement.uses:
                if name in taken and statement.step > taken[name]:
                    del taken[name]
    return taken
