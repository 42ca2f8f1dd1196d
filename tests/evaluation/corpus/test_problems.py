"""Each loader, on rows written for these tests in its set's layout."""

import csv
import io
import json
import sys

import pytest

from symdiag.errors import InputError
from symdiag.evaluation.corpus.problems import Source, load_problems
from symdiag.evaluation.corpus.sets import SETS, Hub

RULES = "Ida, Jon and Kim speak in turn. Ida speaks before Kim."
ASKED = "Who cannot speak first?"
LSAT = f"{RULES}\n{ASKED}\n(A) Ida\n(B) Jon\n(C) Kim"
NAMES = ["Ida", "Jon", "Kim"]
PRIME = "Which, if any, is prime?\n(A) 4\n(B) 6\n(C) 7\n(D) 9"
GPQA_HEADER = ["Question", "Correct Answer", *(f"Incorrect Answer {number}" for number in (1, 2, 3))]


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def table(*rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


@pytest.fixture
def load(tmp_path):
    def load(set_name, file_name, content, **settings):
        (tmp_path / file_name).write_text(content, encoding="utf-8", newline="")
        return load_problems([Source.parse(f"{set_name}={tmp_path / file_name}")], **settings)

    return load


LAYOUTS = {
    "aime24": (
        ("aime24", "a.jsonl", lines({"id": 60, "problem": "Find 2^7.", "answer": "128"})),
        ("aime24/60", "Find 2^7.", "128"),
    ),
    "aime25, with capitals and a number": (
        ("AIME25", "a.jsonl", lines({"ID": "I-1", "Problem": "Find 0 × 9.", "Answer": 0})),
        ("aime25/I-1", "Find 0 × 9.", "0"),
    ),
    "math": (
        ("math", "7.json", json.dumps({"problem": "Halve 1.", "solution": r"It is $\boxed{\frac{1}{2}}$."}, indent=4)),
        ("math/7-1", "Halve 1.", r"\frac{1}{2}"),
    ),
    "math-500": (
        ("math", "t.jsonl", lines({"problem": "Halve 4.", "solution": "2", "answer": "2", "unique_id": "test/1.json"})),
        ("math/test/1.json", "Halve 4.", "2"),
    ),
    "ar-lsat": (
        (
            "ar-lsat",
            "a.json",
            json.dumps(
                [
                    {
                        "id": "g",
                        "passage": RULES,
                        "questions": [{"id": "g1", "question": ASKED, "options": NAMES, "answer": "C"}],
                    }
                ]
            ),
        ),
        ("ar-lsat/g1", LSAT, "C"),
    ),
    "ar-lsat in AGIEval": (
        (
            "AR_LSAT",
            "a.jsonl",
            lines(
                {
                    "passage": RULES,
                    "question": ASKED,
                    "options": ["(A)Ida", "(B)Jon", "(C)Kim"],
                    "label": "C",
                    "answer": None,
                }
            ),
        ),
        ("ar-lsat/a-1", LSAT, "C"),
    ),
    "ar-lsat on the hub": (
        ("ar-lsat", "a.jsonl", lines({"context": RULES, "question": ASKED, "answers": NAMES, "label": 2})),
        ("ar-lsat/a-1", LSAT, "C"),
    ),
    "logical-deduction in BIG-Bench Hard": (
        ("LogicalDeduction", "d.json", json.dumps({"canary": "-", "examples": [{"input": LSAT, "target": "(C)"}]})),
        ("logical-deduction/d-1", LSAT, "C"),
    ),
    "logical-deduction in BIG-bench": (
        (
            "logical-deduction",
            "d.json",
            json.dumps({"examples": [{"input": RULES, "target_scores": {"No.": 0, "Yes.": 1}}]}),
        ),
        ("logical-deduction/d-1", f"{RULES}\nWhich of the following is true?\n(A) No.\n(B) Yes.", "B"),
    ),
    "logical-deduction in Logic-LLM": (
        (
            "logical-deduction",
            "d.json",
            json.dumps(
                [
                    {
                        "id": 4,
                        "context": RULES,
                        "question": ASKED,
                        "options": ["A) Ida", "B) Jon", "C) Kim"],
                        "answer": "C",
                    }
                ]
            ),
        ),
        ("logical-deduction/4", LSAT, "C"),
    ),
    "mmlu": (("mmlu", "m.csv", table(["Which, if any, is prime?", 4, 6, 7, 9, "C"])), ("mmlu/m-1", PRIME, "C")),
    "mmlu with semicolons, under a title": (
        ("mmlu", "m.csv", "Quiz\n\n" + table(["Which, if any, is prime?", 4, 6, 7, 9, "C"], separator=";")),
        ("mmlu/m-1", PRIME, "C"),
    ),
    "mmlu with a header": (
        ("mmlu", "m.csv", table(["Question", *"ABCD", "Answer"], ["Which, if any, is prime?", 4, 6, 7, 9, "C"])),
        ("mmlu/m-1", PRIME, "C"),
    ),
    "mmlu on the hub": (
        ("mmlu", "m.jsonl", lines({"question": "Is 2 even?", "choices": ["Yes", "No"], "answer": 0})),
        ("mmlu/m-1", "Is 2 even?\n(A) Yes\n(B) No", "A"),
    ),
    "mmlu-pro": (
        (
            "mmlu-pro",
            "m.jsonl",
            lines({"question_id": 3, "question": "Ten?", "options": [*range(1, 11)], "answer": "J"}),
        ),
        ("mmlu-pro/3", "Ten?\n" + "\n".join(f"({letter}) {n}" for n, letter in enumerate("ABCDEFGHIJ", 1)), "J"),
    ),
    "options that only look lettered": (
        ("mmlu", "m.jsonl", lines({"question": "Who?", "choices": ["A. Turing", "K. Gödel"], "answer": 1})),
        ("mmlu/m-1", "Who?\n(A) A. Turing\n(B) K. Gödel", "B"),
    ),
}


@pytest.mark.parametrize(("source", "expected"), LAYOUTS.values(), ids=LAYOUTS)
def test_a_set_is_read_in_its_own_layout(load, source, expected):
    (problem,) = load(*source)
    assert (problem.id, problem.problem, problem.answer) == expected


def test_gpqa_is_shuffled_by_the_seed_and_keeps_its_right_answer(load):
    content = table(GPQA_HEADER, *([f"What is {n} + 1?", f"{n + 1}\n", "x", "y", "z"] for n in range(40)))
    problems = load("gpqa", "g.csv", content, seed=1)
    assert all(f"({each.answer}) {n + 1}" in each.problem.splitlines() for n, each in enumerate(problems))
    assert {each.answer for each in problems} == set("ABCD")
    assert load("gpqa", "g.csv", content, seed=1) == problems != load("gpqa", "g.csv", content, seed=2)


def test_a_folder_is_read_whole_but_for_hidden_files(tmp_path):
    for name in ["algebra/1.json", "geometry/1.json", ".cache/1.json", "README.md"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(json.dumps({"problem": name, "answer": 1}))
    problems = load_problems([Source.parse(f"math={tmp_path}")])
    assert [each.id for each in problems] == ["math/algebra/1-1", "math/geometry/1-1"]


def test_a_limit_draws_by_the_seed_and_ids_stay_apart(load):
    content = lines(*({"id": n % 15, "problem": f"Find {n}.", "answer": n} for n in range(30)))
    assert len({each.id for each in load("aime25", "a.jsonl", content)}) == 30
    drawn = load("aime25", "a.jsonl", content, limit=5)
    assert len(drawn) == 5
    assert drawn == load("aime25", "a.jsonl", content, limit=5) != load("aime25", "a.jsonl", content, limit=5, seed=1)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (("gsm8k", "a.jsonl", "{}"), "one of aime24, aime25, math"),
        (("gpqa", "a.jsonl", lines({"problem": "p"})), 'line 1: the row has no "Question"; it has "problem"'),
        (("mmlu", "m.csv", table(["q", *"abcd", "A"], ["q", *"abcd", "E"])), "line 2: the answer 'E' names none"),
        (("math", "a.json", "[]"), "it holds no problems"),
    ],
)
def test_a_bad_source_names_its_cause(load, source, message):
    with pytest.raises(InputError, match=message):
        load(*source)


def test_a_bare_name_means_the_hub_and_needs_its_extra(monkeypatch):
    assert Source.parse("gpqa").place == SETS["gpqa"].hub
    assert Source.parse("gpqa=hub:me/gpqa:main").place == Hub("me/gpqa", "train", ("main",))
    monkeypatch.setitem(sys.modules, "datasets", None)
    with pytest.raises(InputError, match=r"pip install .*\[hub\]"):
        load_problems([Source.parse("gpqa")])


@pytest.mark.extra
def test_the_hub_library_reads_a_data_set_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    import datasets

    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    monkeypatch.chdir(tmp_path)
    rows = [{"question": "Which, if any, is prime?", "choices": ["4", "6", "7", "9"], "answer": 2}]
    datasets.Dataset.from_list(rows).to_parquet("copy/test.parquet")
    (problem,) = load_problems([Source.parse("mmlu=hub:copy")])
    assert (problem.id, problem.problem, problem.answer) == ("mmlu/test-1", PRIME, "C")
    with pytest.raises(InputError, match="give mmlu=PATH"):
        load_problems([Source.parse("mmlu=hub:copy::validation")])
