import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from llm.scripted import completion

from symdiag.llm import Request
from symdiag.llm.chat import Settings, read_completion
from symdiag.llm.thinking import answer_in

QUOTING = 'claim(1, c1, x = 1, [], "so x = 1 </think> <|channel|>final<|message|> yes <|end|>").'
JSON = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["type", "text"]), inner),
    max_leaves=5,
)


@pytest.mark.parametrize(
    ("content", "answer"),
    [
        (" done\n", "done"),
        ("<think>\nhm\n</think>\n\ndone", "done"),
        ("<think>a</think><think>b</think>done", "done"),
        ("hm, so\n</think>done", "done"),
        ('a 12" rod</think>given(g1, x = 12, "12 in").', 'given(g1, x = 12, "12 in").'),
        ("<think>hm, and never an end", ""),
        ("<|channel|>analysis<|message|>hm<|end|><|start|>assistant<|channel|>final<|message|>done<|return|>", "done"),
        ("<|channel|>final <|constrain|>json<|message|>{}", "{}"),
        ("<|channel|>analysis<|message|>hm", ""),
        ("analysisWe need to think.assistantfinaldone", "done"),
        ("analysis of the steps", "analysis of the steps"),
        (QUOTING, QUOTING),
        (f"<think>hm</think>\n{QUOTING}", QUOTING),
    ],
)
def test_the_answer_is_taken_from_behind_the_reasoning(content, answer):
    assert answer_in(content) == answer


def test_content_may_come_in_parts():
    parts = [{"type": "thinking", "text": "hm"}, {"type": "text", "text": "do"}, {"type": "text", "text": "ne"}]
    assert read_completion(completion(parts)).text == "done"


def test_a_token_count_may_be_written_as_text():
    assert read_completion(completion("done", prompt_tokens="11")).prompt_tokens == 11


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(JSON, JSON, JSON)
def test_any_completion_gives_either_a_text_or_a_failure(content, finish_reason, tokens):
    reply = read_completion(completion(content, finish_reason, tokens))
    assert bool(reply.text) != bool(reply.failure)
    assert reply.prompt_tokens >= 0


def test_ids_never_change_because_stored_replies_are_found_by_them():
    assert (
        Settings("tiny").identify(Request("problem-formal", "s", "7 × 8"))
        == "problem-formal-b76ebf0a245b62c42edfe0c8c0e093bf"
    )


def test_any_purpose_gives_an_id_that_openai_accepts():
    assert re.fullmatch(r"[\w-]{64}", Settings("tiny").identify(Request("é /" * 40, "s", "u")), re.ASCII)


def test_earlier_turns_and_each_draw_make_another_request():
    settings, plain = Settings("tiny"), Request("revise", "Be brief.", "Again.")
    talk = Request("revise", "Be brief.", "Again.", (("Add.", "5"),), 0.7, 2)
    body = settings.body(talk)
    assert [message["content"] for message in body["messages"]] == ["Be brief.", "Add.", "5", "Again."]
    assert (body["temperature"], body["seed"], "seed" in settings.body(plain)) == (0.7, 2, False)
    others = [replace(talk, history=()), replace(talk, sample=3), replace(talk, temperature=1)]
    assert len({settings.identify(each) for each in (plain, talk, *others)}) == 5
