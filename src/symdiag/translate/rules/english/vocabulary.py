"""The closed classes of English, and the words in which chains talk about their own reasoning."""

LONGEST_PHRASE = 7


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def phrases(text: str) -> frozenset[tuple[str, ...]]:
    return frozenset(tuple(phrase.split()) for phrase in text.split("|"))


def _numbered(text: str) -> dict[str, int]:
    return {word: number for number, word in enumerate(text.split(), 1)}


# Spelling

CONTRACTIONS = {"cannot": "can not", "can't": "can not", "won't": "will not", "let's": "let us"}
CLITICS = {"s": "is", "re": "are", "ve": "have", "ll": "will", "m": "am", "d": "would"}
TAKE_IS = words("it he she that there what who here")
OPEN_COMPOUNDS = words("next left right far non")
EMPHASIS = words("also indeed definitely certainly clearly already still obviously surely logically always necessarily")
IDIOMS = {
    tuple(idiom.split()): tuple(plain.split())
    for idiom, plain in {
        "as well as": "and",
        "as well": "",
        "in fact": "",
        "in turn": "",
        "of course": "",
        "not only": "",
        "so far": "yet",
        "for now": "yet",
        "has to": "must",
        "have to": "must",
        "is known to be": "is",
        "are known to be": "are",
        "if and only if": "iff",
        "exactly when": "iff",
        "only when": "only if",
        "provided that": "if",
        "as long as": "if",
        "whenever": "if",
        "no one": "nobody",
        "no longer": "not",
        "never": "not",
        "whether or not": "whether",
        "in front of": "ahead of",
        "left most": "leftmost",
        "right most": "rightmost",
        "can only be": "must be",
    }.items()
}
IDIOM_PHRASES = frozenset(IDIOMS)
IDIOM_STARTS = frozenset(idiom[0] for idiom in IDIOMS)

# Closed classes

CARDINALS = {
    **_numbered("one two three four five six seven eight nine ten eleven twelve"),
    **{str(number): number for number in range(1, 13)},
}
ORDINALS = {
    **_numbered("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"),
    **_numbered("1st 2nd 3rd 4th 5th 6th 7th 8th 9th 10th 11th 12th"),
}
ARTICLES = words("a an the")
BE = words("is are was were be am been being")
DO = words("do does did")
HAVE = words("has have had")
CERTAIN = words("must will would should shall")
POSSIBLE = words("can could may might")
AUXILIARIES = BE | DO | CERTAIN | POSSIBLE
SINGULAR_VERBS = words("is was does has")
PLURAL_VERBS = words("are do have")
PRONOUNS = words("it he she they him her them")
REFLEXIVES = words("itself himself herself themselves themself")
POSSESSIVES = words("his her its their")
RELATIVES = words("who that which")
PREPOSITIONS = words("of in on at to from with by for into onto under over near inside about than through off")
NEGATIONS = words("not no nor neither none nobody nothing without")
UNIVERSALS = words("all every each any")
EVERYONE = words("everyone everybody everything anyone anybody anything")
SOMEONE = words("someone somebody something")
NOBODY = words("nobody nothing")
ANY_INDIVIDUAL = words("thing things person people one ones individual individuals entity entities object objects")
"""Nouns that restrict nothing."""
HEDGES = words(
    """most many few several often usually sometimes typically generally probably possibly likely unlikely perhaps maybe
    rarely seldom mostly almost only just even more less least same other others another different such very too
    necessarily always certainly definitely yet again once except instead rather exactly together respectively"""
)
CONJUNCTIONS = words(
    """and or but if iff then unless either both so because since as when while although though whether therefore thus
    hence however until before after where whereas otherwise what whose whom how why whoever whatever"""
)
FUNCTION_WORDS = frozenset().union(
    *(ARTICLES, AUXILIARIES, HAVE, PRONOUNS, REFLEXIVES, POSSESSIVES, RELATIVES, PREPOSITIONS, NEGATIONS, UNIVERSALS),
    *(EVERYONE, SOMEONE, HEDGES, CONJUNCTIONS, CARDINALS),
    words("some this these those there here we i you us me my our your true false"),
) - {"one"}
PUNCTUATION = words(', : ; - "')

# How a sentence hangs together

THEREFORE = phrases(
    """so | therefore | thus | hence | consequently | as a result | it follows that | this means | that means
    | which means | meaning | this implies | which implies | implying | this shows | which shows | which confirms
    | it means | it implies | which tells us | which gives | giving | leaving | =>"""
)
BECAUSE = phrases("because | since | given that | , as")
BESIDES = phrases("but | however | ; | , while | , whereas | , then | , and then")
OPENERS = words(
    """and but so then now next finally lastly thus hence therefore consequently however also additionally furthermore
    moreover similarly likewise meanwhile again well okay ok overall firstly secondly"""
)
TALK = words(
    """we i you us it this that these those there the a an our all both of to from by on in with as at and is are was be
    been has have can do must will now then so here above previous earlier given provided stated known mentioned
    established shown derived know knew see get find found conclude concluded deduce deduced infer inferred determine
    determined derive say says said state states tell tells told note recall remember follow follows mean means imply
    implies show shows confirm confirms indicate indicates prove proves give gives leaves based according using use
    applying apply combining putting together considering looking following information context fact facts rule rules
    premise premises statement statements clue clues condition conditions constraint constraints problem text passage
    point points step steps process elimination logic reasoning deduction deductions transitivity modus ponens tollens
    contrapositive contraposition definition conclusion summary result words other order ordering arrangement chain
    directly explicitly safely clear true case available per start starting begin again way either for"""
) | frozenset({",", ":", *CARDINALS, *ORDINALS})
"""What may surround an assertion and leave it asserted. No word here denies, doubts or wishes."""
TALK_ENDS = words(
    """that , : know see conclude deduce infer means implies shows confirms says states us have get gives find note"""
)
TALK_STARTS = words("based according from by as per in given using too either again")
SOURCES = words(
    """information context fact facts rule rules premise premises statement statements clue clues condition conditions
    constraint constraints problem text passage given stated above earlier elimination step shown established too
    either again transitivity ponens tollens contrapositive contraposition known"""
)
HEADINGS = SOURCES | words("question options choices answer solution reasoning analysis conclusion explanation q")
PLANS = phrases(
    """let us | let me | we need to | i need to | we want to | i want to | we will | i will | i should | we should
    | to answer | to determine | to find | to solve | to figure | to decide | to check | to evaluate | we are asked
    | the question asks | the question is | the goal is | our goal is | we must determine | we must find"""
)
IDLE = phrases("this answers the question | this directly answers the question | that answers the question | done")
SUPPOSITIONS = phrases(
    """suppose | assume | assuming | supposing | let us suppose | let us assume | let us say | let us try | try
    | imagine | we assume | we suppose | what if"""
)
SUPPOSING = words(
    """suppose supposing assume assuming assumption imagine hypothetically try trying case cases scenario scenarios
    possibility possibilities otherwise alternatively alternative guess tentatively tentative if unless test testing
    pretend attempt candidate candidates put placing"""
)
"""In words that were not read, a sign that what comes next may hold only under some supposition."""
SCOPING = SUPPOSING | POSSIBLE | words("that whether would or say says think claim claims seem seems when either to")
"""In words that were not read, a sign that they may govern the rest of their sentence."""
CONFLICTS = words(
    """contradiction contradicts contradicting contradictory contradict impossible violates violating conflict conflicts
    inconsistent absurd fails invalid ✗ ❌"""
)
DENIALS = phrases(
    """is wrong | is false | is incorrect | is not right | is not correct | is not true | is not possible | was wrong
    | can not be right | can not be | does not work | can not happen | does not follow | does not hold"""
)
SECOND_THOUGHTS = words(
    """wait mistake mistaken error oops actually correction reconsider re_evaluate reevaluate recheck re_examine redo
    revise misread sorry scratch hmm backtrack wrong"""
)
UNTRUE = phrases("it is not the case that | it is not true that | it is false that | it is impossible that")
UNPROVED = phrases(
    """we can not | i can not | one can not | it can not be | it is impossible to | it is not possible to
    | there is no way to | there is not enough information to | we do not have enough information to
    | there is insufficient information to | we are unable to | we do not | it does not | it is not"""
)
PROVING = words(
    """conclude concluded determine determined infer inferred deduce deduced say said confirm confirmed prove proved
    proven establish established tell know known follow derive derived"""
)
SURELY = phrases("with certainty | for certain | for sure | definitively | conclusively | or not")

# Answers

ANSWERS = words("answer option choice")
ANSWER_TALK = ANSWERS | words(
    "the our my final correct right best only one remaining left is must be would should : , we are with remains"
)
YES = words("true yes correct valid right")
NO = words("false no incorrect invalid wrong")
UNKNOWN = phrases(
    """unknown | uncertain | undetermined | indeterminate | can not be determined | can not tell | can not say
    | not enough information | insufficient information | can not be concluded | undecidable"""
)
PROPOSITIONS = words("statement claim conclusion hypothesis assertion proposition")
QUESTION_WORDS = words("who what which whom")
REQUESTS = words("determine decide find prove show answer choose select explain tell state evaluate identify list solve")
TWISTS = words("not false except could can may might incorrect impossible possible wrong if unless")
"""In a question, a sign that the right option need not be a true statement."""

# Open classes: hints, for where the shape of a sentence leaves doubt

COMMON_VERBS = words(
    """eat drink like love hate need want see chase visit know play read write sing dance swim fly run walk work study
    teach live own help make take get give go come buy sell pass fail win lose speak drive wear sleep bark purr breathe
    lay grow contain use pay enjoy fear trust admire follow hunt bite climb jump cook smoke vote attend receive rain
    snow ring open close stay stop start move shine glow float sink melt burn conduct produce carry keep feel become"""
)
IRREGULAR_PLURALS = dict(
    pair.split(":")
    for pair in "men:man women:woman children:child mice:mouse geese:goose feet:foot teeth:tooth oxen:ox people:person".split()
)
UNCHANGING_PLURALS = words("sheep fish deer cattle")
IRREGULAR_VERBS = dict(
    pair.split(":")
    for pair in """has:have had:have ate:eat eaten:eat saw:see seen:see went:go gone:go came:come ran:run won:win lost:lose
    got:get gave:give given:give took:take taken:take made:make sat:sit stood:stand held:hold wore:wear flew:fly sang:sing
    swam:swim wrote:write drove:drive spoke:speak knew:know bought:buy sold:sell taught:teach paid:pay slept:sleep
    drank:drink grew:grow rang:ring kept:keep felt:feel became:become beaten:beat threw:throw sent:send lent:lend""".split()
)
OPPOSITES = [
    tuple(pair.split(":"))
    for pair in """big:small large:small hot:cold warm:cold opaque:transparent happy:sad young:old tall:short wet:dry on:off
    open:closed alive:dead even:odd rich:poor fast:slow heavy:light guilty:innocent full:empty awake:asleep mean:kind
    bright:dull rough:smooth quiet:loud good:bad strong:weak male:female pass:fail win:lose safe:dangerous hard:soft
    cheap:expensive clean:dirty present:absent early:late mortal:immortal positive:negative healthy:sick""".split()
]
