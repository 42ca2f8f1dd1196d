import os
import sys
import threading
from itertools import count, islice

import pytest

from symdiag.batch import pools
from symdiag.batch.pools import LOOK_AHEAD, map_in_processes, map_in_threads
from symdiag.engines.workers import Pool
from symdiag.errors import EngineUnavailableError


def test_threads_keep_the_order_when_a_later_item_finishes_first():
    second_is_done = threading.Event()

    def work(item):
        if item == 0:
            assert second_is_done.wait(30)
        second_is_done.set()
        return -item

    assert list(map_in_threads(work, range(200), 2)) == [-item for item in range(200)]


def test_the_other_workers_go_far_past_a_slow_item():
    last_is_done = threading.Event()

    def work(item):
        if item == 20 * LOOK_AHEAD:
            last_is_done.set()
        return item or last_is_done.wait(30)

    assert next(map_in_threads(work, range(21 * LOOK_AHEAD), 2)) is True


def test_an_endless_input_is_read_only_a_little_ahead(monkeypatch):
    monkeypatch.setattr(pools, "MAX_OVERTAKEN", 3 * LOOK_AHEAD)
    source = count()
    results = map_in_threads(str, source, 2)
    assert list(islice(results, 3)) == ["0", "1", "2"]
    results.close()
    assert next(source) <= 3 + 3 * LOOK_AHEAD


def test_an_exception_comes_after_the_results_before_it():
    texts = ["1", "x", "3"]
    in_the_input = map_in_threads(abs, map(int, texts), 2)
    for results in (map_in_threads(int, texts, 2), map_in_processes(int, texts, 2, on_crash=str), in_the_input):
        assert next(results) == 1
        with pytest.raises(ValueError, match="'x'"):
            next(results)


@pytest.mark.parametrize(("quota", "expected"), [("max 100000", 4), ("150000 100000", 2), ("900000 100000", 4)])
def test_cores_are_those_that_the_affinity_and_the_container_allow(monkeypatch, tmp_path, quota, expected):
    (tmp_path / "cpu.max").write_text(quota)
    monkeypatch.setattr(pools, "_CPU_QUOTA", tmp_path / "cpu.max")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 2, 4, 6}, raising=False)
    assert pools.cores() == expected


def test_workers_that_cannot_start_end_the_run(monkeypatch):
    monkeypatch.setattr(pools, "_WARM", {})
    monkeypatch.setattr("sys.executable", "false")
    with pytest.raises(EngineUnavailableError, match="before its first query"):
        list(map_in_processes(str, range(3), 2, on_crash=str))


class Fatal:
    """Ends the process that unpickles it."""

    def __reduce__(self):
        return os._exit, (9,)


def test_a_dying_process_costs_only_the_item_that_kills_it():
    items = [*range(5), Fatal(), *range(5, 100)]
    results = list(map_in_processes(str, items, 2, on_crash=lambda item: "crashed"))
    assert results == [*map(str, range(5)), "crashed", *map(str, range(5, 100))]


def test_a_request_that_meets_a_dying_worker_goes_to_a_new_one(tmp_path):
    doomed = tmp_path / "doomed"
    serve = """if True:
        import os, sys
        is_old = not os.path.exists(sys.argv[1])
        print("{}", flush=True)
        for line in sys.stdin:
            if is_old and os.path.exists(sys.argv[1]):
                sys.exit(1)
            print(line, end="", flush=True)
    """
    pool = Pool("echo", lambda: [sys.executable, "-c", serve, str(doomed)])
    pool._idle += [pool._fresh(), pool._fresh()]
    doomed.touch()
    assert pool.ask({"n": 1}, 10) == {"n": 1}
    pool.close()
