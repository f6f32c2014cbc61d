import threading

import pytest

from pressmark.lda.team import Team


@pytest.mark.parametrize("threads", [1, 2, 3, 8])
@pytest.mark.parametrize("parts", [1, 4, 32])
def test_each_part_is_done_once(threads, parts):
    with Team(threads) as team:
        for _ in range(20):
            done = []
            team.share(done.append, parts)
            assert sorted(done) == list(range(parts))


def test_threads_that_keep_pace_keep_their_parts():
    pace, workers = threading.Barrier(2, timeout=30), {part: set() for part in range(4)}

    def work(part):
        workers[part].add(threading.get_ident())
        pace.wait()

    with Team(2) as team:
        for _ in range(20):
            team.share(work, 4)
    assert workers[0] == workers[1] == {threading.get_ident()}
    assert workers[2] == workers[3] != workers[0]
    assert len(workers[2]) == 1


def test_the_parts_of_a_thread_that_is_held_up_are_taken_over():
    last_done = threading.Event()

    def work(part):
        if part == 1:
            last_done.set()
        elif part == 0:
            assert last_done.wait(30)

    with Team(2) as team:
        team.share(work, 4)


def test_a_failure_on_another_thread_reaches_the_caller():
    together = threading.Barrier(2, timeout=30)

    def work(part):
        together.wait()
        if part == 1:
            raise MemoryError

    with Team(2) as team, pytest.raises(MemoryError):
        team.share(work, 2)
