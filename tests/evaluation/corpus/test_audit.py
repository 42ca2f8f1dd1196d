"""The audit sample, its sheet, and the labels that come back."""

import csv
import io
from collections import Counter
from dataclasses import replace

import pytest

from symdiag.diagnosis import Diagnosis, Status, Step, Verdict
from symdiag.errors import InputError
from symdiag.evaluation.corpus.sample import Item, Stratum, allot, draw, labelled_rows
from symdiag.evaluation.corpus.sheet import read_sheet, render_sheet


def result(id, *, set="logic", right=True, verdict=Verdict.FAITHFUL, problem="Why?", steps=("One.", "Two.")):
    steps = tuple(Step(number=number, text=text, status=Status.VERIFIED) for number, text in enumerate(steps, 1))
    columns = {"set": set, "answer": "7", "answer_correct": right}
    return Diagnosis(id=id, verdict=verdict, problem=problem, steps=steps, columns=columns)


CORPUS = [
    *(result(f"sound-{n}") for n in range(90)),
    *(result(f"flawed-{n}", right=False, verdict=Verdict.UNFAITHFUL) for n in range(29)),
    result("lucky", verdict=Verdict.UNFAITHFUL),
    *(result(f"sum-{n}", set="math") for n in range(15)),
]


def cells(sheet):
    return list(csv.reader(io.StringIO(sheet.removeprefix("\ufeff"), newline="")))


@pytest.fixture
def fill(tmp_path):
    """Labels the first rows of a sheet, saves it, and reads it back."""

    def fill(items, labels, *, separator=",", encoding="utf-8-sig", edit=list):
        header, *rows = cells(render_sheet(items))
        for row, label in zip(rows, labels, strict=False):
            row[1] = label
        with open(tmp_path / "sheet.csv", "w", encoding=encoding, errors="replace", newline="") as file:
            csv.writer(file, delimiter=separator).writerows(edit([header, *rows]))
        return read_sheet(str(tmp_path / "sheet.csv"))

    return fill


def test_sets_share_equally_and_every_stratum_is_drawn():
    items, population = draw(CORPUS, size=24, seed=0)
    assert population == 135
    assert Counter("/".join(item.stratum) for item in items) == {
        "logic/right/faithful": 8,
        "logic/wrong/unfaithful": 3,
        "logic/right/unfaithful": 1,
        "math/right/faithful": 12,
    }


def test_a_small_set_leaves_its_places_to_the_others():
    small, large = Stratum("a", "right", "faithful"), Stratum("b", "right", "faithful")
    assert allot({small: 2, large: 50}, 20) == {small: 2, large: 18}
    assert allot({small: 2, large: 50}, 240) == {small: 2, large: 50}


def test_the_seed_alone_decides_the_sample():
    failed = Diagnosis(id="x", verdict=Verdict.ERROR)
    assert draw(CORPUS, size=24, seed=3) == draw([failed, *reversed(CORPUS), *CORPUS], size=24, seed=3)
    assert draw(CORPUS, size=24, seed=3) != draw(CORPUS, size=24, seed=4)


def test_the_sheet_is_the_same_whatever_the_verdicts():
    others = [replace(each, verdict=Verdict.INCONCLUSIVE, first_error=1) for each in reversed(CORPUS)]
    sheet = render_sheet(draw(CORPUS, size=240, seed=0)[0])
    assert sheet == render_sheet(draw(others, size=240, seed=0)[0])
    assert "flawed" not in sheet
    assert cells(sheet)[1][1:] == ["", "", "Problem: Why?", "[1] One.\n[2] Two."]


@pytest.mark.parametrize("separator", ",;")
def test_no_cell_can_be_taken_for_a_formula_a_number_or_a_date(separator):
    texts = ["=1+1", "-3 + 4", "a;=1+1", "a\n@SUM(1)", "\t+1", "1/2", "\x1b[2J\ud800"]
    sheet = render_sheet([Item(result(n, problem=text, steps=[text])) for n, text in enumerate(texts)])
    read = csv.reader(io.StringIO(sheet.encode().decode("utf-8-sig"), newline=""), delimiter=separator)
    assert not [cell for row in read for cell in row if cell.startswith(tuple("=+-@\t0123456789"))]


def test_a_long_chain_goes_on_in_further_cells():
    text = "=𝑥" * 20_000
    header, row = cells(render_sheet([Item(result(1, steps=[text]))]))
    assert header[3:] == ["problem", "steps", "steps (2)", "steps (3)"]
    assert max(len(cell.encode("utf-16-le")) // 2 for cell in row) <= 32_767
    assert "".join(cell.removeprefix("(continued) ") for cell in row[4:]) == f"[1] {text}"


SAVED = {
    "as written": {},
    "by a German Excel": {"separator": ";", "encoding": "cp1252"},
    "as Unicode text": {"separator": "\t", "encoding": "utf-16"},
    "sorted, under a title": {"edit": lambda rows: [["My audit"], [], rows[0], *reversed(rows[1:]), ["", ""]]},
    "with only two columns": {"edit": lambda rows: [["First Error", "Item"], *(row[1::-1] for row in rows[1:])]},
}


@pytest.mark.parametrize("saving", SAVED.values(), ids=SAVED)
def test_labels_come_back_with_the_exact_ids_and_steps(fill, saving):
    corpus = [result(id, steps=["7 × 8 ≠ 5", "=1"]) for id in ["007", "1/2", 3, "1e5", "MAR1", "x"]]
    marks, unlabelled = fill([Item(each) for each in corpus], ["2", " None", "1.0", "0", "", "?"], **saving)
    rows = labelled_rows(corpus, marks)
    assert [(row["id"], row["first_error"]) for row in rows] == [("007", 2), ("1/2", None), (3, 1), ("1e5", None)]
    assert unlabelled == 2
    expected = {"steps": ["7 × 8 ≠ 5", "=1"], "set": "logic", "answer": "7", "answer_correct": True, "weight": 1.5}
    assert rows[0].items() >= expected.items()


def test_the_weights_add_up_to_each_stratum(fill):
    marks, _ = fill(draw(CORPUS, size=24, seed=0)[0], ["none"] * 24)
    totals = Counter()
    for row in labelled_rows(CORPUS, marks):
        totals[row["stratum"]] += row["weight"]
    assert sorted(totals.values()) == pytest.approx([1, 15, 29, 90])


@pytest.mark.parametrize(
    ("label", "corpus", "message"),
    [
        ("maybe", CORPUS, "line 2: first_error is 'maybe'"),
        ("1,2", CORPUS, "first_error is '1,2'"),
        ("-1", CORPUS, "first_error is '-1'"),
        ("3", CORPUS, "the chain's last step is 2"),
        ("1", [result("sound-0", steps=["One. Two."])], "is not in this corpus"),
    ],
)
def test_a_label_that_cannot_be_trusted_is_refused(fill, label, corpus, message):
    with pytest.raises(InputError, match=message):
        labelled_rows(corpus, fill([Item(CORPUS[0])], [label])[0])


def test_two_labels_for_one_chain_must_agree(fill):
    with pytest.raises(InputError, match=r"another label at .* line 2"):
        fill([Item(CORPUS[0])] * 2, ["1", "none"])
