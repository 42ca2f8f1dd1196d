"""Random puzzles in mixed wordings, with the truth of each sentence worked out by brute force."""

from itertools import pairwise, product
from random import Random

NAMES = ["Ada", "Bram", "Chloe", "Dmitri", "Esi", "Farid"]
ORDINALS = ["first", "second", "third", "fourth", "fifth"]
LEADS = ["{}.", "So {}.", "Therefore, {}.", "We know that {}.", "This means {}.", "From the clues, {}.", "- {}"]

# An introduction, then how to say: A is before B, B is after A, A is at the early end, A is at the late end.
SCALES = [
    ("{} ran a race.", "{} finished ahead of {}", "{} came in behind {}", "{} won", "{} finished last"),
    ("{} sit in a row.", "{} sits to the left of {}", "{} is right of {}", "{} is leftmost", "{} is on the far right"),
    ("{} are cousins.", "{} is older than {}", "{} is younger than {}", "{} is the eldest", "{} is the youngest"),
    ("{} play chess.", "{} is more skilful than {}", "{} is less skilful than {}", "{} is the most skilful",
     "{} is the least skilful"),
    ("{} keep bees.", "{} has more hives than {}", "{} has fewer hives than {}", "{} has the most hives",
     "{} has the fewest hives"),
    ("{} gave talks.", "{} spoke before {}", "{} spoke later than {}", "{} spoke first", "{} spoke last"),
]  # fmt: skip


def listing(parts):
    return f"{', '.join(parts[:-1])} and {parts[-1]}"


def order_puzzle(random: Random):
    """A problem, and sentences about it, each with whether it follows."""
    order = random.sample(NAMES, random.randint(3, 5))
    introduction, before, after, early, late = random.choice(SCALES)

    def compared(one, other):
        return before.format(one, other) if random.random() < 0.5 else after.format(other, one)

    clues = [f"{compared(*pair)}." for pair in pairwise(order)]
    problem = " ".join([introduction.format(listing(sorted(order))), *random.sample(clues, len(clues))])
    said = [(compared(a, b), order.index(a) < order.index(b)) for a, b in product(order, order) if a != b]
    said += [(end.format(name), name == order[at]) for end, at in ((early, 0), (late, -1)) for name in order]
    return problem, said


ITEMS = ["the lamp", "the old map", "the flute", "the tin whistle", "the quilt"]
HAVING = ["{} has {}", "{} is holding {}", "{} holds {}", "{} owns {}"]
SWAPS = ["{} and {} swap", "{} trades with {}", "{} and {} exchange items", "{} switches with {}"]


def holdings_puzzle(random: Random):
    people = random.sample(NAMES, random.randint(3, 5))
    held = dict(zip(people, random.sample(ITEMS, len(people)), strict=True))
    have = random.choice(HAVING)
    sentences, said = [f"{listing([have.format(*pair) for pair in held.items()])}."], []
    for rank in ORDINALS[: random.randint(1, 4)]:
        one, other = random.sample(people, 2)
        held[one], held[other] = held[other], held[one]
        sentences.append(f"{'Then ' * (rank != 'first')}{random.choice(SWAPS).format(one, other)}.")
        for person, item in product(people, held.values()):
            state = random.choice(HAVING).format(person, item)
            sentence = random.choice([f"after the {rank} swap, {state}", f"{state} after the {rank} trade"])
            said.append((sentence, held[person] == item))
    return " ".join(sentences), said


QUALITIES = ["brave", "florn", "glossy", "snerb", "tidy"]
# How to say: whoever is A is B; whoever is A is not B.
RULES = [
    ("All {0} things are {1}", "No {0} thing is {1}"),
    ("If someone is {0} then they are {1}", "If something is {0}, it is not {1}"),
    ("Everyone who is {0} is {1}", "Nobody who is {0} is {1}"),
    ("Someone is {0} only if they are {1}", "Someone is not {1} unless they are not {0}"),
    ("Only {1} people are {0}", "Anyone who is {0} isn't {1}"),
]


def kinds_puzzle(random: Random):
    name, truth = random.choice(NAMES), {quality: random.random() < 0.6 for quality in QUALITIES}
    rules = [(*pair, random.random() < 0.3) for pair in product(QUALITIES, QUALITIES) if pair[0] != pair[1]]
    rules = random.sample([rule for rule in rules if _obeys(truth, rule)], 4)
    facts = random.sample(QUALITIES, 2)

    def stated(quality, holds):
        return f"{name} {'is' if holds else random.choice(['is not', 'is not', 'isn’t'])} {quality}"

    sentences = [random.choice(RULES)[denied].format(one, other) for one, other, denied in rules]
    sentences += [stated(quality, truth[quality]) for quality in facts]
    worlds = [dict(zip(QUALITIES, row, strict=True)) for row in product((False, True), repeat=len(QUALITIES))]
    worlds = [w for w in worlds if all(_obeys(w, rule) for rule in rules) and all(w[q] == truth[q] for q in facts)]
    problem = " ".join(f"{sentence}." for sentence in random.sample(sentences, len(sentences)))
    used = [quality for quality in QUALITIES if quality in problem]
    return problem, [(stated(q, holds), all(w[q] == holds for w in worlds)) for q in used for holds in (True, False)]


def _obeys(world, rule):
    one, other, denied = rule
    return not world[one] or world[other] != denied


def as_step(random: Random, sentence):
    lead = random.choice(LEADS)
    return lead.format(sentence[0].upper() + sentence[1:] if lead.startswith(("{", "-")) else sentence)


PUZZLES = [order_puzzle, holdings_puzzle, kinds_puzzle]
