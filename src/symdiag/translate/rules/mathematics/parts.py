"""A reasoning model's thinking and its write-up, read apart and joined in one draft."""

from collections.abc import Callable, Sequence

from symdiag.chains.traces import unmarked
from symdiag.translate.rules.mathematics.draft import Draft
from symdiag.translate.rules.mathematics.mentions import Text
from symdiag.translate.rules.mathematics.retractions import withdraw_slips


def read_in_parts(steps: Sequence[str], read: Callable[[Sequence[str]], tuple[Text, Draft]]) -> Draft:
    text, draft = read(unmarked(steps))
    withdraw_slips(text, draft)
    return draft
