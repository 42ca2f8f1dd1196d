import pytest
from hypothesis import given
from hypothesis import strategies as st

from symdiag.diagnosis import RepairScope
from symdiag.errors import InputError
from symdiag.report.diffs import step_changes
from symdiag.revision.splice import numbered, splice

LOCAL, GLOBAL = RepairScope.LOCAL_PATCH, RepairScope.GLOBAL_REWRITE
A, B, C = OLD = ("There are seven crates.", "They hold 158.", "The shop opens at nine.")


@pytest.mark.parametrize(
    ("reply", "scope", "expected"),
    [
        ("Step 2: New.", LOCAL, (A, "New.", C)),
        ("Sorry! Here it is:\n\n**Step 2:** New.", LOCAL, (A, "New.", C)),
        ("New.", LOCAL, (A, "New.", C)),
        ("Step 1: Other.\nStep 2: New.\nStep 3: Changed.", LOCAL, (A, "New.", C)),
        (f"{A}\nNew.\n{C}", LOCAL, (A, "New.", C)),
        (f"Step 2: New.\nStep 3: {C}", LOCAL, (A, "New.", C)),
        ("Step 2: New.\nStep 3: More.\nStep 4: End.", LOCAL, (A, "New.", "More.", "End.")),
        ("Step 2: New.\nStep 3: End.", GLOBAL, (A, "New.", "End.")),
        ("```\nStep 2: New.\nStep 3: End.\n```", GLOBAL, (A, "New.", "End.")),
        ("New.\nEnd.", GLOBAL, (A, "New.", "End.")),
        (f"{A}\nNew.\nEnd.", GLOBAL, (A, "New.", "End.")),
        ("Step 1: Afresh.\nStep 2: End.", GLOBAL, ("Afresh.", "End.")),
        ("Step 7: New.", GLOBAL, (A, "New.")),
    ],
)
def test_a_reply_takes_the_place_that_was_asked_for(reply, scope, expected):
    assert splice(OLD, reply, 2, scope) == expected


def test_a_chain_with_its_own_numbers_keeps_them_once():
    old = ("Step 1: One.", "Step 2: Two.")
    assert numbered(old) == "Step 1: One.\nStep 2: Two."
    assert splice(old, "Step 2: New.", 2, LOCAL) == ("Step 1: One.", "Step 2: New.")


PIECES = st.sampled_from([*OLD, "Step 0:", "Step 1:", "Step 2:", "Step 3:", "Step 9:", "\n", "\n\n", "$$", "x"])


@given(st.lists(PIECES).map("".join), st.integers(1, 3), st.sampled_from(RepairScope))
def test_any_reply_gives_a_chain_whose_diff_holds_both_versions(reply, start, scope):
    try:
        new = splice(OLD, reply, start, scope)
    except InputError:
        return
    changes = step_changes(OLD, new)
    assert tuple(change.before.text for change in changes if change.before) == OLD
    assert tuple(change.after.text for change in changes if change.after) == new


def test_a_diff_marks_only_the_words_that_changed():
    (change,) = step_changes(["They hold 7 × 24 = 158 bottles."], ["They hold 7 × 24 = 168 bottles."])
    assert (change.before.changed, change.after.changed) == (((19, 22),), ((19, 22),))
