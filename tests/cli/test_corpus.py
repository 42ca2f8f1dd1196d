import csv
import json
from pathlib import Path

import pytest
from llm.scripted import ScriptedServer, answer, completion, error, user_text


def rows(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def write(path, *values):
    Path(path).write_text("".join(json.dumps(value) + "\n" for value in values))


@pytest.fixture(autouse=True)
def _problems(_workplace):
    write("problems.jsonl", *({"id": n, "problem": f"What is 7 × {n}?", "answer": 7 * n} for n in (8, 9)))


def answer_batches(folder):
    for path in Path(folder).glob("requests-*.jsonl"):
        requests = rows(path)
        assert len({request["body"]["model"] for request in requests}) == 1
        response = {"status_code": 200, "body": completion("7 × 8 = 56.\nThe answer is 56.")}
        results = ({"custom_id": request["custom_id"], "response": response} for request in requests)
        write(path.with_name(path.name.replace("requests", "results")), *results)


def test_every_stage_reads_what_the_last_one_wrote(symdiag):
    assert symdiag("corpus", "problems", "aime24=problems.jsonl", "-o", "set.jsonl").code == 0
    sampling = "corpus chains set.jsonl --model a --model b --samples 2 --batch-dir batch -o chains.jsonl"
    assert symdiag(*sampling.split()).code == 3
    assert not Path("chains.jsonl").exists()
    answer_batches("batch")
    assert symdiag(*sampling.split()).code == 0
    assert [row["id"] for row in rows("chains.jsonl")[:4]] == [f"aime24/8/{m}/{n}" for m in "ab" for n in (1, 2)]

    assert symdiag("corpus", "diagnose", "chains.jsonl", "-o", "corpus.jsonl").code == 0
    assert [row["columns"]["answer_correct"] for row in rows("corpus.jsonl")] == [True] * 4 + [False] * 4
    assert "drew 4 of 8" in symdiag("corpus", "sheet", "corpus.jsonl", "--size", 4, "-o", "sheet.csv").err
    assert "it has no labels" in symdiag("corpus", "labels", "sheet.csv", "corpus.jsonl").err

    with open("sheet.csv", encoding="utf-8-sig", newline="") as file:
        header, *items = csv.reader(file)
    with open("sheet.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *([item[0], "none", *item[2:]] for item in items)])
    labelled = symdiag("corpus", "labels", "sheet.csv", "corpus.jsonl")
    assert [(row["set"], row["first_error"], row["weight"]) for row in labelled.results] == [("aime24", None, 2)] * 4


def test_a_run_that_is_cut_off_pays_for_no_reply_twice(symdiag):
    with ScriptedServer() as server:
        server.respond = lambda body: error(401) if "× 9" in user_text(body) else answer("It is 56.")
        command = f"corpus chains problems.jsonl --model m --base-url {server.url} --concurrency 1".split()
        assert symdiag(*command).code == 2
        server.respond = lambda _: answer("It is 63.")
        assert [row["chain"] for row in symdiag(*command).results] == ["It is 56.", "It is 63."]
        assert sum("× 8" in user_text(body) for body in server.bodies) == 1


def test_a_reply_that_was_cut_short_is_named_and_left_out(symdiag):
    with ScriptedServer() as server:
        server.respond = lambda body: answer("It is", finish_reason="length" if "× 8" in user_text(body) else "stop")
        outcome = symdiag("corpus", "chains", "problems.jsonl", "--model", "m", "--base-url", server.url)
    assert (outcome.code, [row["id"] for row in outcome.results]) == (2, ["9/m/1"])
    assert "8/m/1: the reply was cut off" in outcome.err


def test_ready_made_chains_keep_their_grade_and_take_their_set_from_the_file(symdiag):
    Path("sums.csv").write_text(
        "problem,chain,answer,answer_correct\np,It is 5.,5,FALSE\np,The answer is 5.,5,\np,Hm.,,"
    )
    columns = [result["columns"] for result in symdiag("corpus", "diagnose", "sums.csv").results]
    assert [(each["set"], each["answer_correct"]) for each in columns] == [("sums", v) for v in (False, True, None)]


def test_a_sheet_with_labels_is_never_overwritten(symdiag):
    symdiag("corpus", "diagnose", "in.jsonl", "-o", "corpus.jsonl")
    drawing = ("corpus", "sheet", "corpus.jsonl", "-o", "sheet.csv")
    assert symdiag(*drawing).code == symdiag(*drawing).code == 0
    Path("sheet.csv").write_bytes(filled := Path("sheet.csv").read_bytes().replace(b",,,", b",1,,"))
    assert "may hold labels" in symdiag(*drawing).err
    assert Path("sheet.csv").read_bytes() == filled


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("sheet in.jsonl", "what `symdiag corpus diagnose` wrote"),
        ("sheet in.jsonl -o sheet.xlsx", "a name that ends in .csv"),
        ("labels in.jsonl in.jsonl", 'has the columns "item" and "first_error"'),
        ("chains problems.jsonl --model m --batch-dir b --samples 2 --temperature 0", "--temperature above 0"),
        ("problems math=absent", "there is no such file"),
    ],
)
def test_a_mistake_gets_one_message_with_its_remedy(symdiag, command, message):
    outcome = symdiag("corpus", *command.split())
    assert (outcome.code, outcome.out) == (2, "")
    assert outcome.err.count("\n") == 1
    assert message in outcome.err


def test_a_sheet_of_the_first_version_still_finds_its_chains(symdiag):
    examples = Path(__file__).parents[2] / "examples"
    symdiag("corpus", "diagnose", examples / "answered.jsonl", "-o", "corpus.jsonl")
    labelled = symdiag("corpus", "labels", examples / "filled-sheet.csv", "corpus.jsonl").results
    assert [(row["id"], row["first_error"], row["answer_correct"]) for row in labelled] == [
        ("pens", 1, False),
        ("change", None, True),
        ("lucky", 1, True),
    ]
