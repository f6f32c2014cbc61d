"""Jobs with one key run in the order accepted, whatever happens to them."""

import random

import pytest

KINDS = [("one", "embedding.one"), ("two", "embedding.two")]


def claim(jobs, db, kind=KINDS[0]):
    """As workers would, had every job's message been sent, due or not."""
    table = jobs.table
    queued = table.select().where(table.c.queue == kind[1], table.c.status == "queued").order_by(table.c.id)
    return next(filter(None, (jobs.claim(db, job.id, 30) for job in db.execute(queued).all())), None)


def test_the_order_is_that_of_acceptance_and_other_keys_do_not_wait(jobs):
    slow_upload, quick_upload, other = (jobs.new_id() for _ in range(3))
    with jobs.resources.database.write() as db:
        for job_id, key in [(quick_upload, "a"), (slow_upload, "a"), (other, "b")]:
            jobs.add(db, job_id, *KINDS[0], {}, order_key=key)
        first, second = claim(jobs, db), claim(jobs, db)
        assert (first.id, second.id, claim(jobs, db)) == (quick_upload, other, None)
        jobs.requeue(db, first, delay=60)
        assert claim(jobs, db) is None
        jobs.cancel(db, jobs.find(db, first.id))
        assert claim(jobs, db).id == slow_upload


def test_the_next_job_waits_for_a_cancelled_jobs_running_parts(jobs):
    with jobs.resources.database.write() as db:
        for _ in range(2):
            jobs.add(db, jobs.new_id(), *KINDS[0], {}, order_key="a")
        whole = claim(jobs, db)
        jobs.fan_out(db, whole, *KINDS[0], [{}, {}])
        parts = [claim(jobs, db), claim(jobs, db)]
        jobs.cancel(db, jobs.find(db, whole.id))
        for part in parts:
            assert claim(jobs, db) is None
            jobs.end(db, part, "cancelled")
        assert claim(jobs, db).parent is None


@pytest.mark.parametrize("seed", range(3))
def test_only_a_keys_oldest_unfinished_job_ever_starts(jobs, seed):
    chance, lines, running, started = random.Random(seed), {key: [] for key in "abc"}, [], 0
    with jobs.resources.database.write() as db:
        for _ in range(300):
            action = chance.choice(["add", "claim", "claim", "end", "lapse", "retry", "cancel"])
            key, kind = chance.choice("abc"), chance.choice(KINDS)
            if action == "add":
                lines[key].append(f"embedding-{chance.getrandbits(80):020x}")
                jobs.add(db, lines[key][-1], *kind, {}, order_key=key)
            elif action == "claim":
                heads = [jobs.find(db, line[0]) for line in lines.values() if line]
                due = {job.id for job in heads if (job.status, job.kind) == ("queued", kind[0])}
                job = claim(jobs, db, kind)
                assert job.id in due if job else not due
                running += [job.id] if job else []
                started += bool(job)
            elif action == "cancel" and lines[key]:
                jobs.cancel(db, jobs.find(db, chance.choice(lines[key])))
            elif running:
                job = jobs.find(db, running.pop(chance.randrange(len(running))))
                if action == "end":
                    jobs.end(db, job, chance.choice(["succeeded", "failed"]))
                else:
                    (jobs.lapse if action == "lapse" else jobs.requeue)(db, job)
            for line in lines.values():
                line[:] = [each for each in line if not jobs.find(db, each).finished_at]
    assert started > 10
