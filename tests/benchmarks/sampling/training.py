"""Training: against the faster peer at each number of topics, and on a second thread."""

import platform
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import fmean, median

from llvmlite.binding import get_host_cpu_features

from pressmark.lda.machine import usable_cpus
from pressmark.lda.training import train
from pressmark.text.analyser import Analyser
from tests.benchmarks.sampling import samplers
from tests.benchmarks.sampling.bench import USUAL_TOPICS, Row, fixed_priors
from tests.benchmarks.sampling.samplers import MALLET, OURS, OURS_AVX2, TOMOTOPY, Run

SPEED_UP = 4.5
OUR_SWEEPS = 0.65
"""Of the peers'. Our whole training is timed, and must end at least as likely as theirs."""
SECOND_THREAD = 0.9
"""Of what two independent chains gain, which is the machine's limit."""
ROUNDS = 5
PLOTTED_SWEEPS = (1, 2, 5, 10, 20, 40, 70, 100, 150)


def against_peers(bench):
    contests = [_Contest(bench, bench.words, topics, bench.sweeps) for topics in bench.topics]
    avx2 = platform.machine() == "x86_64" and get_host_cpu_features().get("avx2")
    _run(bench, contests, [OURS_AVX2] if avx2 else [])
    return [
        *(contest.row("Training", OURS, judged=True) for contest in contests),
        *(contest.row("Training with only us held to AVX2", OURS_AVX2) for contest in contests if avx2),
    ]


def with_biwords(bench):
    contest = _Contest(bench, bench.biwords, USUAL_TOPICS, max(1, bench.sweeps // 2))
    _run(bench, [contest], [])
    return [contest.row("Training with biwords", OURS)]


def _run(bench, contests, variants):
    """Both peers start with the first seed. The slower is stopped, and the other seeds go to the faster."""
    commands, (first, *others) = samplers.commands(bench.peers), bench.seeds

    def run_all(entries):
        with ThreadPoolExecutor(bench.at_once) as pool:
            list(pool.map(lambda entry: entry[0].enter(commands[entry[1]], *entry[1:]), entries))

    # The longest come first, so that no core waits long at the end.
    contests = contests[::-1]
    run_all([(contest, name, first) for contest in contests for name in (MALLET, TOMOTOPY, OURS)])
    later = [(each, name, seed) for seed in others for each in contests for name in (each.faster, OURS)]
    run_all(later + [(contest, name, first) for contest in contests for name in variants])


class _Contest:
    def __init__(self, bench, workload, topics, sweeps):
        self.bench, self.workload, self.topics, self.sweeps = bench, workload, topics, sweeps
        self.our_sweeps, self.runs = max(1, round(OUR_SWEEPS * sweeps)), []

    def enter(self, command, sampler, seed):
        run, first = Run(sampler, self.workload.name, self.topics, seed), seed == self.bench.seeds[0]
        sweeps = self.sweeps if sampler in (MALLET, TOMOTOPY) else self.our_sweeps
        plotted = [sweep for sweep in PLOTTED_SWEEPS if sweep < sweeps and first]
        self.runs.append(run)
        self.bench.runs.append(run)
        samplers.sample(command, run, self.workload, sweeps, [*plotted, sweeps], self._outlasted)

    def _peers(self, seed):
        return [run for run in self.runs if run.sampler in (MALLET, TOMOTOPY) and run.seed == seed]

    def _outlasted(self, run):
        finished = (peer for peer in self._peers(run.seed) if peer.sweeps == self.sweeps)
        return run.sampler in (MALLET, TOMOTOPY) and any(peer.seconds < run.seconds for peer in finished)

    def _race(self):
        """The peers' first runs, the faster first."""
        return sorted(
            self._peers(self.bench.seeds[0]), key=lambda run: (run.sweeps < self.sweeps, run.seconds)
        )

    @property
    def faster(self):
        return self._race()[0].sampler

    def _summary(self, sampler):
        runs = [run for run in self.runs if run.sampler == sampler]
        return {
            "sampler": sampler,
            "seeds": len(runs),
            "seconds": median(run.seconds for run in runs),
            "log_likelihood_per_token": fmean(run.log_likelihood for run in runs),
        }

    def row(self, name, sampler, judged=False):
        ours, theirs, slower = self._summary(sampler), self._summary(self.faster), self._race()[1]
        ratio = theirs["seconds"] / ours["seconds"]
        gain = 1 - ours["log_likelihood_per_token"] / theirs["log_likelihood_per_token"]
        text = "{seconds:.1f} s, {log_likelihood_per_token:.4f}".format
        ending = f"was stopped after {slower.sweeps} sweeps and" if slower.sweeps < self.sweeps else "took"
        note = f"{slower.sampler} {ending} {slower.seconds:.1f} s"
        if sampler == OURS_AVX2:
            note = f"{ours['seconds'] / self._summary(OURS)['seconds']:.2f}x our own time"
        return Row(
            f"{name}, K = {self.topics:,}",
            text(**ours),
            f"{self.faster}: {text(**theirs)}",
            f"{ratio:.1f}x, likelihood {gain:+.2%}",
            f"{SPEED_UP:g}x, as likely" if judged else "",
            ratio >= SPEED_UP and gain >= 0 if judged else None,
            f"{self.our_sweeps} sweeps against {self.sweeps}; seeds: {ours['seeds']}; {note}",
            {"ours": ours, "theirs": theirs, "ratio": ratio, "likelihood_gain": gain},
        )


def second_thread(bench):
    """Many rounds, since a shared machine's speed changes from one minute to the next."""
    name, target = f"A second thread, K = {USUAL_TOPICS}", f"{SECOND_THREAD} of the limit"
    if usable_cpus() < 2:
        return [Row(name, "", "", "not measured", target, note="this process may use one CPU")]
    bags, sweeps, checksums = bench.words.bags, max(1, bench.sweeps // 4), set()

    def timed(threads, chains):
        def one(_):
            return train(bags, Analyser(), fixed_priors(USUAL_TOPICS, sweeps, 1), threads=threads).model

        with ThreadPoolExecutor(chains) as pool:
            started = time.perf_counter()
            checksums.update(model.checksum for model in pool.map(one, range(chains)))
        return (time.perf_counter() - started) / chains

    rounds = [(timed(1, 1), timed(2, 1), timed(1, 2)) for _ in range(ROUNDS)]
    one, two, apart = map(median, zip(*rounds, strict=True))
    same = len(checksums) == 1
    row = Row(
        name,
        f"{two:.1f} s, {one / two:.2f}x one thread",
        f"two independent chains: {one / apart:.2f}x",
        f"{apart / two:.2f}",
        target,
        same and apart / two >= SECOND_THREAD,
        f"{sweeps} sweeps with set-up and estimates; medians of {ROUNDS} rounds; "
        f"{'the same model' if same else 'THE MODELS DIFFER'}",
        {"seconds": rounds, "same_model": same},
    )
    return [row]
