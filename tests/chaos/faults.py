"""The faults. Each is a block during which something is wrong, and after which it has been put right."""

import signal
import time
from contextlib import contextmanager

from redis import Redis

from tests.harness.api import eventually
from tests.harness.disk import filled

LEASE_SECONDS = 4


@contextmanager
def _killed(parts):
    for part in parts:
        part.kill()
    yield
    for part in parts:
        part.start()


@contextmanager
def kill_worker(world, chance):
    worker = chance.choice(world.topology.workers)
    with _killed([worker]):
        yield
        (worker.data / "worker-alive").unlink()
    # One that starts while the records are away ends, and here nothing would start it again.
    wait_until_working(worker)


def wait_until_working(worker):
    eventually((worker.data / "worker-alive").exists, 600)


def kill_replica(world, chance):
    return _killed([chance.choice(world.topology.servers[chance.choice(["embedding", "classification"])])])


def kill_service(world, chance):
    return _killed(world.topology.servers[chance.choice(["corpus", "training"])])


@contextmanager
def kill_redis(world, chance):
    world.topology.redis.stop(signal.SIGKILL)
    yield
    world.topology.redis.start()


@contextmanager
def flush_redis(world, chance):
    with Redis.from_url(world.topology.redis.url) as redis:
        redis.flushall()
    yield


@contextmanager
def restart_postgresql(world, chance):
    world.topology.postgresql.crash()
    yield
    world.topology.postgresql.start()


@contextmanager
def pause_worker(world, chance):
    """Past its lease, so that it wakes to find its jobs taken."""
    (process, *_) = chance.choice(world.topology.workers).family()
    process.suspend()
    try:
        time.sleep(LEASE_SECONDS + 1)
        yield
    finally:
        process.resume()


@contextmanager
def lose_s3(world, chance):
    world.topology.s3.go_away()
    yield
    world.topology.s3.come_back()


@contextmanager
def lose_receiver(world, chance):
    with world.receiver_away():
        yield


def fill_disk(world, chance):
    return filled(world.topology.disk)


KINDS = [
    kill_worker,
    kill_replica,
    kill_service,
    kill_redis,
    flush_redis,
    restart_postgresql,
    pause_worker,
    lose_s3,
    lose_receiver,
    fill_disk,
]
