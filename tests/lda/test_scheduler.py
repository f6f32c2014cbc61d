import random
import threading
import time

import pytest

from pressmark.lda.sampling.scheduler import Scheduler


@pytest.mark.parametrize("threads", [1, 2, 3, 8])
@pytest.mark.parametrize(("parts", "lookahead"), [(1, 0), (4, 0), (8, 1), (16, 1)])
def test_each_cell_is_done_once_and_after_those_that_it_needs(threads, parts, lookahead):
    ended, chance = [], random.Random(0)

    def work(shift, part):
        shares_counts = {(d, p) for d in range(shift) for p in (part, (part + shift - d) % parts)}
        gives_totals = {(d, p) for d in range(shift - lookahead) for p in range(parts)}
        assert shares_counts | gives_totals <= set(ended)
        time.sleep(chance.choice([0, 0, 0.001]))
        ended.append((shift, part))

    with Scheduler(threads) as scheduler:
        scheduler.sweep(work, parts, lookahead)
    assert sorted(ended) == [(shift, part) for shift in range(parts) for part in range(parts)]


def test_a_thread_that_is_held_up_leaves_the_others_its_diagonal_and_most_of_the_next():
    others, ended = threading.Event(), set()

    def work(shift, part):
        if (shift, part) == (0, 0):
            assert others.wait(30)
        ended.add((shift, part))
        if ended == {(0, p) for p in range(1, 8)} | {(1, p) for p in range(1, 7)}:
            others.set()

    with Scheduler(2) as scheduler:
        scheduler.sweep(work, 8, 1)


@pytest.mark.parametrize("failing", [0, 1])
def test_a_failure_on_any_thread_ends_the_sweep_and_reaches_the_caller(failing):
    together = threading.Barrier(2, timeout=30)

    def work(shift, part):
        assert shift == 0
        together.wait()
        if part == failing:
            raise MemoryError

    with Scheduler(2) as scheduler, pytest.raises(MemoryError):
        scheduler.sweep(work, 2, 0)
