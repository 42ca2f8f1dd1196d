import os
import threading
from itertools import count, islice

import pytest

from symdiag.batch.pools import LOOK_AHEAD, map_in_processes, map_in_threads


def test_threads_keep_the_order_when_a_later_item_finishes_first():
    second_is_done = threading.Event()

    def work(item):
        if item == 0:
            assert second_is_done.wait(30)
        second_is_done.set()
        return -item

    assert list(map_in_threads(work, range(200), 2)) == [-item for item in range(200)]


def test_an_endless_input_is_read_only_a_little_ahead():
    source = count()
    results = map_in_threads(str, source, 2)
    assert list(islice(results, 3)) == ["0", "1", "2"]
    results.close()
    assert next(source) <= 3 + 2 * LOOK_AHEAD


def test_an_exception_comes_after_the_results_before_it():
    results = map_in_threads(int, ["1", "x", "3"], 2)
    assert next(results) == 1
    with pytest.raises(ValueError, match="'x'"):
        next(results)


class Fatal:
    """Ends the process that unpickles it."""

    def __reduce__(self):
        return os._exit, (9,)


def test_a_dying_process_costs_only_the_item_that_kills_it():
    items = [*range(5), Fatal(), *range(5, 100)]
    results = list(map_in_processes(str, items, 2, on_crash=lambda item: "crashed"))
    assert results == [*map(str, range(5)), "crashed", *map(str, range(5, 100))]
