"""Calculations and rewritings that are said in words, each turned into the formula that it stands for."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from symdiag.logic.terms import ONE, App, uses_operator
from symdiag.translate.rules.mathematics import cues, measures, precision
from symdiag.translate.rules.mathematics.estimates import exact_value
from symdiag.translate.rules.mathematics.identities import SLOW
from symdiag.translate.rules.mathematics.mentions import EXPRESSION, Mention, Sentence
from symdiag.translate.rules.mathematics.patterns import (
    Match,
    Part,
    Pattern,
    Patterns,
    ends_clause,
    match,
    opens_clause,
    parts_of,
    pattern_of,
    unit_of,
)
from symdiag.translate.rules.notation.formulas import Formula, Side, read_side
from symdiag.translate.rules.notation.signs import SIGNS, Kind, Token, vocabulary


@dataclass(frozen=True, slots=True)
class _Saying:
    signs: str
    """Its left side. `a` and `b` are its numbers, `+…` and `*…` join them all, and `n` counts them."""
    verbs: tuple[Pattern, ...]
    """What may stand between it and its result."""
    relation: str = "="


def _patterns(*texts: str) -> tuple[Pattern, ...]:
    return tuple(map(pattern_of, texts))


_IS = _patterns("is :? ¶?")
_GETS = _patterns(
    ",? we|you|i get|obtain :? ¶?",
    ",? which? gives|yields|giving us|me? :? ¶?",
    ",? which? gives us? a total of",
    ",? which? results|resulting in",
    ",? to get|obtain :? ¶?",
)
_AS = _patterns("as|into|to :? ¶?")
_SHARES = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_COUNTS = {"two": 2, "three": 3, "four": 4}
_PATTERNS = Patterns(
    {
        "adding|add up|together? L together|up?": _Saying("+…", _GETS),
        "adding|add Q to Q": _Saying("+…", _GETS),
        "subtracting|subtract Q from Q": _Saying("b - a", _GETS),
        "multiplying|multiply Q by|and Q together?": _Saying("*…", _GETS),
        "dividing|divide Q by Q": _Saying("a / b", _GETS),
        "the sum of L": _Saying("+…", _IS),
        "the product of L": _Saying("*…", _IS),
        "the average|mean of L": _Saying("( +… ) / n", _IS),
        "the difference between|of Q and Q": _Saying("| a - b |", _IS),
        "the square root of A": _Saying("√ a", _IS),
        "the square of A": _Saying("a ^ 2", _IS),
        "the cube of A": _Saying("a ^ 3", _IS),
        "twice|double A": _Saying("2 * a", _IS),
        "twice as many|much as A": _Saying("2 * a", _IS),
        **{f"one|a? {name}|one-{name} of the? A": _Saying(f"a / {size}", _IS) for name, size in _SHARES.items()},
        **{
            f"{count}-{name}s of the? A": _Saying(f"a * {top} / {size}", _IS)
            for count, top in _COUNTS.items()
            for name, size in _SHARES.items()
            if top < size
        },
        "expanding|expand|simplifying|simplify|evaluating|evaluate E": _Saying("a", _GETS, "↦"),
        "write|rewrite|rewriting|factor|factoring|factorize|expand|simplify E": _Saying("a", _AS, "↦"),
        "E , which can be written|rewritten|expressed|factored|simplified": _Saying("a", _AS, "↦"),
    }
)
_GOES_ON = _patterns(",? which? gives|yields|makes us|me?", ",? which? comes out? to", ", or", ", which is|equals")
_SAME_AMOUNT = _patterns(",? which? is")
_NEAR = 3
_CARRIES_ON = vocabulary("which gives yields makes comes or is there total")
"""One of these stands near any lone number that is worked out or converted in words."""
_REASONS = vocabulary("since because")
_SUBJECTS = vocabulary("if when we i you can")
_RELATES = vocabulary("of more less fewer times as than or")
"""After a number, these make it a comparison and not a result."""


def said_in(sentence: Sentence) -> Iterator[Mention]:
    patterns = _PATTERNS.among(sentence.words) if sentence.mentions else []
    lone = {mention.index for mention in sentence.mentions if _may_be_worked_out(mention)}
    parts = parts_of(sentence) if patterns or lone else []
    for start, part in enumerate(parts):
        for pattern, saying in patterns:
            if (found := match(pattern, parts, start)) and (mention := _saying(sentence, parts, start, found, saying)):
                yield mention
                break
        if part.index in lone and part.side:
            read = _beside_result if is_calculation(part.side) else _conversion
            yield from filter(None, [read(sentence, parts, start, part.side)])


def _may_be_worked_out(mention: Mention) -> bool:
    side, at = mention.formula.sides[0], mention.index
    if mention.formula.relations or not side.is_closed:
        return False
    if _CARRIES_ON.isdisjoint(mention.sentence.words[max(at - _NEAR - 1, 0) : at + _NEAR + 3]):
        return False
    return is_calculation(side) or measures.measure_of(side.trailing) is not None


def is_calculation(side: Side) -> bool:
    term = side.term
    return bool(term and not (term.names or side.lower or precision.is_result(term)) and exact_value(term) is not None)


def _saying(sentence: Sentence, parts: list[Part], start: int, found: Match, saying: _Saying) -> Mention | None:
    end = _result_after(parts, found.end, saying.verbs)
    while start and parts[start - 1].word in _SUBJECTS and saying.verbs is not _IS:
        start -= 1
    if end is None or (right := parts[end].side) is None:
        return None
    operands = [side for sides in found.slots for side in sides]
    if saying.relation == "↦":
        is_whole = _is_rewritten_whole(operands[0], right, saying) and ends_clause(parts, end + 1)
        is_whole = is_whole and _REASONS.isdisjoint(part.word for part in parts[end + 1 : end + 3])
        is_whole = is_whole and (parts[start].side is None or _is_introduced(parts, start))
        return _mention(sentence, parts[start], parts[end], operands[0], "↦") if is_whole else None
    if not _is_whole_calculation(parts, start, found.end, saying) or not _are_plain(operands, right, saying):
        return None
    left = read_side(_tokens(saying.signs, operands, parts[start].start), sentence.mentions[0].text.conventions)
    mention = _mention(sentence, parts[start], parts[end], left)
    return None if mention and saying.verbs is _GETS and _is_about_another(mention, operands[0]) else mention


def _are_plain(operands: list[Side], result: Side, saying: _Saying) -> bool:
    """Not so `adding (1) and (2)`, `adding 10% to 50`, `the sum of 3 numbers and 5`, or `half of 1 hour is 30`."""
    if not precision.is_result(result.term) or unit_of(result) != result.trailing:
        return False
    if any(len(side.tokens) == 3 and side.has("(") for side in operands):
        return False
    if measures.measures_in(*operands) and not result.trailing:
        return False
    if len(operands) == 1 and operands[0].trailing and result.trailing not in ([], operands[0].trailing):
        return bool(measures.measure_of(result.trailing))
    is_product = saying.signs in ("*…", "a / b") and saying.verbs is _GETS
    kinds = {(side.has("%"), *side.trailing) for side in operands[: -1 if not operands[0].trailing else None]}
    is_measured = all(measures.measure_of(side.trailing) for side in operands)
    return is_product or is_measured or (len(kinds) <= 1 and operands[0].has("%") == operands[-1].has("%"))


def _is_about_another(mention: Mention, first: Side) -> bool:
    """`Adding 3 and 4 gives 17` may add them to an earlier 10, and `dividing 6/8 by 2 gives 3/4` cancels."""
    left, right = (side.term and exact_value(side.term) for side in mention.formula.sides)
    if not isinstance(left, Fraction) or not isinstance(right, Fraction) or left == right:
        return False
    earlier = (exact_value(term) for term in mention.text.expressions_before(mention) if not term.names)
    return (first.term is not None and exact_value(first.term) == right) or right - left in earlier


def _is_rewritten_whole(left: Side, right: Side, saying: _Saying) -> bool:
    """`Simplifying 2(3 + 1) gives 8 + 5` may show the part in its place, and a sine expands as a series."""
    if left.trailing or left.term is None or right.term is None:
        return False
    if not left.is_closed:
        return uses_operator(left.term, SLOW) == uses_operator(right.term, SLOW)
    is_sum = isinstance(right.term, App) and right.term.op in "+-"
    return right.is_closed and not (is_sum and saying.verbs is _GETS)


def _is_whole_calculation(parts: list[Part], start: int, end: int, saying: _Saying) -> bool:
    """`He ate half of 30, which is 15` works out only the half, but `5 more than half of 30 is 20` does not."""
    if saying.verbs is _IS and parts[end].is_relative and cues.is_whole_amount([part.word for part in parts[:start]]):
        return True
    return opens_clause(parts, start) and parts[max(start - 1, 0)].word not in ("and", "as", "then")


def _is_introduced(parts: list[Part], at: int) -> bool:
    return not at or parts[at - 1].word in cues.HAS_VALUE or (opens_clause(parts, at) and parts[at - 1].word != "as")


def _result_after(parts: list[Part], at: int, verbs: tuple[Pattern, ...]) -> int | None:
    """Where the result stands, if one of the verbs leads to it and nothing carries it on."""
    for verb in verbs:
        if (found := match(verb, parts, at)) and found.end < len(parts) and (side := parts[found.end].side):
            following = [part.word for part in parts[found.end + 1 : found.end + 3]]
            is_carried_on = side.is_followed or not _RELATES.isdisjoint(following[:1]) or EXPRESSION in following
            if side.term and not is_carried_on:
                return found.end
    return None


def _beside_result(sentence: Sentence, parts: list[Part], at: int, side: Side) -> Mention | None:
    """`12 + 3, which gives 15`, and `a total of 15 pens (12 + 3)`."""
    is_whole = _is_introduced(parts, at) or cues.is_whole_amount([part.word for part in parts[:at]])
    end = _result_after(parts, at + 1 + len(unit_of(side)), _GOES_ON) if is_whole else None
    if end and (result := parts[end].side) and precision.is_result(result.term):
        is_same_thing = result.trailing in ([], side.trailing) or parts[end - 1].word == "or"
        is_whole = is_same_thing and ends_clause(parts, end + 1 + len(unit_of(result)))
        return _mention(sentence, parts[at], parts[end], side) if is_whole else None
    is_aside = side.tokens[0].text + side.tokens[-1].text == "()" and side.has("+") and ends_clause(parts, at + 1)
    for start in range(max(at - _NEAR, 2), at - 1) if is_aside else ():
        result = parts[start].side
        is_total = [part.word for part in parts[start - 2 : start]] == ["total", "of"]
        if is_total and result and precision.is_numeral(result.term) and start + 1 + len(unit_of(result)) == at:
            return _mention(sentence, parts[start], replace(parts[at], side=result), side)
    return None


def _conversion(sentence: Sentence, parts: list[Part], at: int, side: Side) -> Mention | None:
    """`2 hours is 120 minutes`, and `there are 12 inches in a foot`."""
    words = [part.word for part in parts[max(at - 2, 0) : at + 4]]
    if words[:2] == ["there", "are"] and words[4:] in (["in", "a"], ["in", "an"], ["in", "one"]):
        if not _converts(side.trailing, side.trailing[3:]) or not ends_clause(parts, at + 5):
            return None
        one = Side([Token(Kind.NUMBER, "1", parts[at].start, parts[at].start)], ONE, trailing=side.trailing[3:])
        last = replace(parts[at + 4], side=replace(side, trailing=side.trailing[:1]))
        return _mention(sentence, parts[at - 2], last, one)
    end = _result_after(parts, at + 2, _SAME_AMOUNT) if _is_introduced(parts, at) else None
    if end is None or (result := parts[end].side) is None or not ends_clause(parts, end + 2):
        return None
    is_subject = parts[end - 2].word == "which" or (parts[at + 2].word == "is" and opens_clause(parts, at))
    is_converted = is_subject and _converts(side.trailing, result.trailing)
    return _mention(sentence, parts[at], parts[end], side) if is_converted else None


def _converts(*units: list[str]) -> bool:
    one, other = map(measures.measure_of, units)
    return bool(one and other and one.is_fixed and other.is_fixed and one.kind == other.kind and one != other)


def _mention(sentence: Sentence, first: Part, last: Part, left: Side, relation: str = "=") -> Mention | None:
    if left.term is None or last.side is None:
        return None
    near = [mention for mention in sentence.mentions if mention.index <= last.index][-1]
    formula = Formula([replace(left, is_followed=True), last.side], [relation], first.start, last.end)
    return Mention(formula, sentence, first.index, near.text, near.next_relation, width=last.index - first.index + 1)


def _tokens(signs: str, operands: list[Side], start: int) -> list[Token]:
    def sign(text: str) -> Token:
        return Token(*SIGNS.get(text, (Kind.NUMBER, text)), start, start)

    def bracketed(side: Side) -> list[Token]:
        unit = [Token(Kind.UNIT, " ".join(unit_of(side)), start, start)] if unit_of(side) else []
        return [sign("("), *side.tokens, *unit, sign(")")]

    tokens: list[Token] = []
    for piece in signs.split():
        if piece in "ab":
            tokens += bracketed(operands["ab".index(piece)])
        elif piece.endswith("…"):
            tokens += [token for side in operands for token in (sign(piece[0]), *bracketed(side))][1:]
        else:
            tokens.append(sign(str(len(operands)) if piece == "n" else piece))
    return tokens
