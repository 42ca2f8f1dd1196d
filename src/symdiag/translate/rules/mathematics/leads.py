"""What the words that lead up to a formula say about where it comes from."""

from enum import Enum, auto

from symdiag.logic.program import PROBLEM
from symdiag.logic.terms import Term
from symdiag.translate.rules.mathematics import cues
from symdiag.translate.rules.mathematics.mentions import EXPRESSION, NEW_LINE, RELATION, Mention, Phrases, since


class Lead(Enum):
    REWRITING = auto()
    SUBSTITUTION = auto()
    CONSEQUENCE = auto()
    NEXT_LINE = auto()
    LIST = auto()
    OTHERWISE_PUT = auto()
    """After `, or`, which may offer another form of the same equation or another solution."""
    UNRELATED = auto()


REWRITING = Phrases(
    """⇒, simplif-, rearrang-, expand-, combine-, combini-, both sides, each side, collect-, distribut-, factor,
    factoring, factors, factored, factoriz-, isolat-, cross-multipl-, cross multiply, cross multiplying, reduces,
    becomes, rewrit-, moving, move, clear, clearing, cancel-, completing, complete the, equivalent-, dividing, divide,
    multiplying, multiply, subtracting, subtract, adding, add, solving, solve, in terms of, squaring, like terms"""
)
SUBSTITUTION = Phrases("substitut-, plug-, replac-")
CONSEQUENCE = Phrases(
    "so, thus, hence, therefore, then, gives, giving, yields, get, implies, means, obtain, find, follows, leads"
)
SEVERAL = Phrases(
    """or, either, solutions, roots, cases, possibilit-, possible, respectively, equations, system, points, lines,
    pairs, candidates, conditions, each factor, the factors, two factors, these factors, critical, zeros,
    asymptotes, vieta's, relationships, formulas, values"""
)
"""These announce several equations, which need not hold together or follow from one another."""
OTHER_SOURCES = Phrases(
    """first equation, second equation, third equation, from the second, from the first, other equation, equations,
    equation #, equation (, original, given, since, because, using, from #, know, these, previous, earlier, above"""
)
ANNOUNCES_RESULT = Phrases(
    """:, ¶, ⇒, so, thus, hence, therefore, then, get, gets, gives, give, giving, gives us, giving us, yields, yielding,
    obtain, have, find, find that, get that, implies, implies that, means, means that, becomes, to, as, is, leaving,
    results in, resulting in, follows that, conclude that, see that, into, gives me, the value of, left with"""
)
CONTINUES_SENTENCE = Phrases(
    "is, are, has, have, using, into, in, by, could, can, if, when, gives, implies, means, for"
)
"""After an equation, these show that it is being talked about rather than arrived at."""
SAME_VALUE = Phrases(
    """simplif-, expand-, expansion, combine-, combini-, distribut-, factor, factoring, factors, factored, factoriz-,
    factoris-, rewrit-, cancel-, completing the, complete the, like terms, common denominator, multiply out,
    multiplying out, partial fractions, difference of squares, binomial theorem"""
)
"""These change how an expression is written, and not its value."""
FACTORING = Phrases("factor, factoring, factors, factored, factoriz-, factoris-")
DIVIDING = Phrases("divid-")
IS_A_ROOT = Phrases("is a root, is a solution, is indeed a root, is indeed a solution")
IDENTITY = Phrases("identity, identities")
GENERAL_FACT = Phrases("fact that, recall that, formula, property, know that, rule")
ROOTS = Phrases(
    "so, thus, hence, therefore, gives, giving, yields, get, solutions, roots, quadratic formula, solving, ⇒"
)
_EXPRESSING = Phrases("express, expressing, can write")
_COMBINING = Phrases("add, adding, subtract, subtracting, multiply, multiplying, divide, dividing")
_BOTH_EQUATIONS = Phrases("two equations, these equations, both equations, the equations")
_SYSTEM = Phrases("system, equations, conditions, lines")
_THEN = ([","], [",", "we", "have"], [",", "we", "have", ":", NEW_LINE])
_RESULTING = Phrases("now, then, and, them, the, two, we, get, obtain, have, gives, yields, us")
_SIMPLIFYING = Phrases("simplif-")
_BRINGS_IN = Phrases(
    "substitut-, plug-, replac-, since, because, using, given, know, original, previous, earlier, assum-, solv-"
)
_FEW_WORDS = 8
_MAX_LISTED = 5


def lead_of(mention: Mention, words: list[str]) -> Lead:
    """How a formula comes from the one before it, given the words between them."""
    before = mention.before
    if [word for word in words if word not in (NEW_LINE, ":")] == [",", "or"]:
        return Lead.OTHERWISE_PUT
    if CONTINUES_SENTENCE.begin(mention.after) or "or" in mention.after[:1] or "or" in before[-3:]:
        return Lead.UNRELATED
    spoken = [word for word in before if word != ","]
    if spoken and not ANNOUNCES_RESULT.end(spoken) and not (before[-1] == "," and cues.content(words)):
        return Lead.UNRELATED
    words = _without_if(words)
    if cues.ANOTHER.occur_in(words) or (cues.ASIDE.occur_in(words) and not REWRITING.occur_in(words[-10:])):
        return Lead.UNRELATED
    if SUBSTITUTION.occur_in(words) or (_COMBINING.occur_in(words) and _BOTH_EQUATIONS.occur_in(words)):
        return Lead.SUBSTITUTION
    if words[-1:] == ["⇒"]:
        return Lead.REWRITING
    if SEVERAL.occur_in(words) and not ("solving" in words and "system" in words):
        return Lead.LIST
    if REWRITING.occur_in(words):
        return Lead.REWRITING
    if CONSEQUENCE.occur_in(words):
        return Lead.CONSEQUENCE
    if cues.content(words):
        return Lead.UNRELATED
    is_listed = SEVERAL.occur_in(before) or "⇒" in mention.after[:1] or ("," in words and NEW_LINE not in words)
    return Lead.LIST if is_listed else Lead.NEXT_LINE


def _without_if(words: list[str]) -> list[str]:
    """`If we subtract 3` supposes nothing."""
    if "if" not in words:
        return words
    at = words.index("if")
    is_action = words[at + 1 : at + 2] in (["we"], ["i"], ["you"]) and REWRITING.begin(words[at + 2 :])
    return words[:at] + words[at + 1 :] if is_action else words


def counterparts(mention: Mention) -> tuple[Mention, list[Mention]] | None:
    """Where a list of relations is rewritten as another: the one in the same place as this, and that whole list."""
    listed = _listed_with(mention)
    first = listed[0]
    if len(listed) < 2 or first.last_relation is None or not is_plain_rewriting(first.lead):
        return None
    earlier = _listed_with(first.last_relation)
    places = [other is mention for other in listed]
    return (earlier[places.index(True)], earlier) if len(earlier) == len(listed) else None


def is_plain_rewriting(words: list[str]) -> bool:
    """Whether the words rewrite what went before, and bring nothing else in."""
    is_said = REWRITING.occur_in(words) or SAME_VALUE.occur_in(words)
    return is_said and not (_BRINGS_IN.occur_in(words) or cues.ANOTHER.occur_in(words))


def _listed_with(mention: Mention) -> list[Mention]:
    listed = [mention]
    while len(listed) < _MAX_LISTED and (other := listed[0].last_relation) and _are_listed(other, listed[0]):
        listed.insert(0, other)
    while len(listed) < _MAX_LISTED and (other := listed[-1].next_relation) and _are_listed(listed[-1], other):
        listed.append(other)
    return listed


def _are_listed(one: Mention, other: Mention) -> bool:
    words = other.words_since(one) if one.sentence is other.sentence else None
    if one.before[-1:] == other.after[:1] == ["⇒"]:  # `A ⇒ B, C ⇒ D` lists two derivations, and not B with C.
        return False
    return words is not None and ("," in words or "and" in words) and set(words) <= {",", "and", NEW_LINE}


def starts_derivation(mention: Mention) -> bool:
    """Whether the line after a formula will be worked out from it, rather than be the next of a list."""
    if mention.step == PROBLEM or SEVERAL.occur_in(mention.lead):
        return False
    is_derived = REWRITING.occur_in(mention.lead) or SUBSTITUTION.occur_in(mention.lead)
    return len(_letters(mention)) == 1 or (is_derived and not {"these", "them", "each"} & set(mention.lead))


def _letters(mention: Mention) -> set[str]:
    return {name for side in mention.formula.sides if side.term for name in side.term.names}


def is_brief(mention: Mention) -> bool:
    """Whether no more than `this gives us` leads up to a formula, which leaves no room for a new fact."""
    words = cues.content(mention.lead)
    return len(words) <= 4 and words[:1] in (["this"], ["which"], ["giving"], ["yielding"])


def goes_straight_on(mention: Mention, words: list[str]) -> bool:
    """Whether the words between two equations with the same left side leave it the same quantity."""
    is_listed = {"and", "or"} & {*words[-3:], *mention.after[:1]}
    if is_listed or cues.ANOTHER.occur_in(words):
        return False
    if cues.is_procedural(words) or (SAME_VALUE.occur_in(words) and not SEVERAL.occur_in(words)):
        return True
    return len(words) < _FEW_WORDS and lead_of(mention, words) is Lead.CONSEQUENCE


def is_reason(earlier: Mention | None, mention: Mention) -> bool:
    """`Since A, B`, or `from A, we have B`."""
    if earlier is None or earlier.before[-1:] not in (["since"], ["because"], ["from"]):
        return False
    return mention.words_since(earlier) in _THEN and mention.after[:1] in ([], ["."], [NEW_LINE])


def rearranges(mention: Mention) -> bool:
    """Whether a formula is said to come from some other, though not which."""
    lead = mention.lead
    if cues.ANOTHER.occur_in(lead) or SUBSTITUTION.occur_in(lead) or "or" in (*mention.before[-3:], *mention.after[:1]):
        return False
    if CONTINUES_SENTENCE.begin(mention.after):
        return False
    last = mention.last_relation
    is_next = last is not None and not cues.content(lead) and "," not in lead and not _SYSTEM.occur_in(last.lead)
    is_drawn = is_next or is_reason(last, mention) or (len(cues.content(lead)) <= 3 and CONSEQUENCE.occur_in(lead))
    return is_drawn or REWRITING.occur_in(lead) or (_EXPRESSING.occur_in(lead) and "is" not in lead)


def restates(mention: Mention, words: list[str]) -> bool:
    """Whether a value is only the last one, simplified or said again in words."""
    is_said = mention.formula.relations == ["is"] or _SIMPLIFYING.occur_in(words)
    return is_said and all(word == "however" or cues.is_procedural([word]) for word in words)


def draws_on_others(mention: Mention) -> bool:
    """`Subtracting gives`, with nothing named to subtract, takes one equation from another."""
    lead = mention.lead
    is_bare = _COMBINING.occur_in(lead) and all(word in _COMBINING or word in _RESULTING for word in cues.content(lead))
    return (is_bare and EXPRESSION not in lead) or OTHER_SOURCES.occur_in(lead)


def announces_roots(mention: Mention, words: list[str]) -> bool:
    if IS_A_ROOT.begin(mention.after):
        return True
    if cues.ANOTHER.occur_in([word for word in words if word != "discriminant"]) or CONTINUES_SENTENCE.begin(
        mention.after
    ):
        return False
    last = since([word for word in mention.before if word != ","], RELATION)
    return ROOTS.occur_in(words) and (not last or ANNOUNCES_RESULT.end(last) or last[-1] in ("or", "and", "are"))


def substitutes(mention: Mention) -> bool:
    """Whether a formula is the result of a substitution that its sentence, or the one before, announces."""
    is_announced = SUBSTITUTION.occur_in([*mention.before, *mention.lead])
    return is_announced and lead_of(mention, ["substitute", *mention.lead]) is Lead.SUBSTITUTION


def only_simplifies(mention: Mention) -> bool:
    """Whether the words before a formula leave no room for a value to have been put in."""
    words = cues.content(mention.lead)
    return len(words) < _FEW_WORDS and cues.is_procedural(words) and not SUBSTITUTION.occur_in(words)


def divides_by_unknown(mention: Mention, names: frozenset[str]) -> bool:
    """Whether a plain equation to solve is divided by its unknown, in a chain that never speaks of zero."""
    text, lead = mention.text, mention.lead
    if "by" not in lead or not DIVIDING.occur_in(lead) or not cues.is_procedural(text.problem_words):
        return False
    divisors = [other.formula.sides[0].term for other in mention.sentence.mentions if other.before[-1:] == ["by"]]
    is_unknown = any(term and term.names == names for term in divisors) or names.issuperset(since(lead, "by")[:1])
    return is_unknown and not any("0" in source or "zero" in source for source in text.sources[1:])


def names_identity(mention: Mention, left: Term) -> bool:
    """Whether it is cited as a law that holds for all values."""
    clause = cues.own_clause(mention)[-8:]
    if EXPRESSION in clause[-2:] or cues.is_denied(mention):
        return False
    is_generic = left.names.isdisjoint(mention.text.problem_names)
    return IDENTITY.occur_in(clause) or (is_generic and GENERAL_FACT.occur_in(clause) and _is_transcendental(mention))


def _is_transcendental(mention: Mention) -> bool:
    return all(side.has("sin", "cos", "tan", "cot", "log", "ln") for side in mention.formula.sides)
