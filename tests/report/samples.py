"""Results for the page's tests. They are really diagnosed, unless a test needs a field that only a model fills."""

import json
from dataclasses import replace
from functools import cache
from html.parser import HTMLParser

import symdiag
from symdiag.cli import main
from symdiag.diagnosis import Attribution, AuditRound, Source, Suspicion, Usage
from symdiag.history import Assessment, Outcome, Repair, Round

CRATES = "A crate holds 24 bottles. A shop has 7 crates and sells 59 bottles. How many are left?"
CHAINS = {
    "crates": (
        CRATES,
        [
            "The shop starts with $7 \\times 24 = 158$ bottles.",
            "After the sale it has $158 - 59 = 99$ bottles.",
            "The answer is 99.",
        ],
    ),
    "mended": (
        CRATES,
        [
            "The shop starts with $7 \\times 24 = 168$ bottles.",
            "After the sale it has $168 - 59 = 109$ bottles.",
            "The answer is 109.",
        ],
    ),
    "equation": ("Solve 3x + 4 = 19.", ["3x = 19 - 4 = 15.", "x = 15 / 3 = 5."]),
    "heights": (
        "Ann is taller than Bob. Bob is taller than Cy.",
        ["Ann is taller than Bob.", "So Cy is taller than Ann."],
    ),
    "moon": ("Why does the Moon show us one face?", ["Tides slowed its spin."]),
}
HOSTILE = (
    "</script></style></p><script>document.title='run'</script><img src=x onerror=alert(1)>\"'><b id=planted> "
    "\x1b[31m\u202e\x00\ud800 &lt; $\\text{<script>x</script>}$ $\\href{javascript:alert(1)}{y}$ $\\style{top:0}{z}$"
)


@cache
def diagnosed(name):
    return replace(symdiag.diagnose(*CHAINS[name]), id=name)


def failed_run():
    return symdiag.Diagnosis.from_dict({"schema": 1, "id": "cut", "verdict": "error", "error": "the server hung up"})


def repaired():
    wrong, right = diagnosed("crates"), diagnosed("mended")
    told = Assessment(flagged=True, first_error=1, feedback="Step 1 is wrong.\nRewrite from step 1.", diagnosis=wrong)
    rounds = (
        Round(number=0, steps=("Count first.", *CHAINS["crates"][1]), assessment=told),
        Round(
            number=1,
            steps=("Count first.", *CHAINS["mended"][1]),
            assessment=Assessment(flagged=False, diagnosis=right),
        ),
    )
    return Repair(
        id="crates-again",
        outcome=Outcome.REPAIRED,
        reason="no error is left in what could be checked",
        problem=CRATES,
        best=1,
        rounds=rounds,
        verifier="symdiag",
        writer="tiny",
    )


def filled_with(text):
    """A diagnosis and a repair that have `text` wherever there can be any."""
    base = diagnosed("heights")
    source = Source(step=1, formula=text, quote=text)
    evidence = replace(
        base.findings[0].evidence,
        claim=source,
        premises=(source,),
        declarations=text,
        values={text: text},
        missing=text,
    )
    finding = replace(base.findings[0], message=text, notes=(text,), audit=text, span=(3, 150), evidence=evidence)
    diagnosis = replace(
        base,
        id=text,
        problem=text,
        steps=tuple(replace(step, text=text, reason=text) for step in base.steps),
        findings=(finding, replace(finding, attribution=Attribution.TRANSLATION_ERROR)),
        assumptions=(source,),
        warnings=(text,),
        suspected=(Suspicion(step=1, reason=text),),
        engines=(text,),
        programs={text: text, "other": f"claim(2, {text}"},
        audit=(AuditRound(translation_errors=(text,), execution_failures=(text,)),),
        usage=Usage(model=text),
        columns={text: text, "list": [text]},
    )
    rounds = (
        Round(number=0, steps=(text,), assessment=Assessment(flagged=True, feedback=text)),
        Round(
            number=1, steps=(f"{text}!", text), assessment=Assessment(flagged=None, reason=text, diagnosis=diagnosis)
        ),
    )
    repair = Repair(
        id=text, outcome=Outcome.UNCONFIRMED, reason=text, problem=text, rounds=rounds, verifier=text, writer=text
    )
    return [diagnosis, repair, replace(failed_run(), error=text)]


def store(path, results):
    path.write_text("".join(json.dumps(result.to_dict()) + "\n" for result in results))
    return path


def report(folder, results):
    """The page that the command writes for these results."""
    page = folder / "report.html"
    assert main(["report", str(store(folder / "results.jsonl", results)), "-o", str(page)]) == 0
    return page


class Document(HTMLParser):
    """Markup as a browser would take it apart. Each text comes with the elements around it, as in "p.note"."""

    _VOID = frozenset({"meta", "link", "input", "wbr"})

    def __init__(self, markup):
        super().__init__()
        self.elements, self.texts, self._open = [], [], []
        self.feed(markup)
        assert not self._open

    def handle_starttag(self, name, pairs):
        attributes = dict(pairs)
        self.elements.append((name, attributes))
        if name not in self._VOID:
            self._open.append(".".join([name, *attributes.get("class", "").split()]))

    def handle_endtag(self, name):
        assert self._open.pop().partition(".")[0] == name

    def handle_data(self, text):
        self.texts.append((text, tuple(self._open)))

    def text(self, inside=""):
        """What is read inside the elements whose name and classes start so."""
        shown = (pair for pair in self.texts if not {"script", "style"} & set(pair[1]))
        return "".join(text for text, around in shown if any(each.startswith(inside) for each in around))

    def assert_inert(self):
        for name, attributes in self.elements:
            assert name not in ("img", "iframe", "object", "embed", "base")
            assert not [key for key in attributes if key.startswith("on") or key in ("style", "src")]
            assert attributes.get("href", "#").startswith("#") or attributes == {"rel": "icon", "href": "data:,"}
            assert attributes.get("id") != "planted"
        assert all(text.replace("\n", "").isprintable() or set(text) & {"\xa0", "\ue000"} for text, _ in self.texts)
