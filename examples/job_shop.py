"""A job shop, whose cases are searched for. A job is a list of (machine, duration), in order."""

from itertools import combinations, pairwise

from ortools.sat.python.cp_model import CpModel

import tempter


class JobShop(tempter.Problem):
    def generate(self, rng, size):
        def task():
            return rng.randrange(3), rng.randint(1, 5)

        return [[task() for _ in range(rng.randint(1, 3))] for _ in range(size)]

    def reference(self, jobs):
        """Of two tasks on one machine, one comes first. The last is to end as early as it can."""
        model, horizon = CpModel(), sum(length for job in jobs for _, length in job)
        starts = [[model.new_int_var(0, horizon, "") for _ in job] for job in jobs]
        tasks = [list(zip(job, own, strict=True)) for job, own in zip(jobs, starts, strict=True)]
        end = model.new_int_var(0, 2 * horizon, "end")
        for job in tasks:
            for ((_, length), start), (_, later) in pairwise([*job, (None, end)]):
                model.add(start + length <= later)
        for ((one, p), a), ((other, q), b) in combinations(sum(tasks, []), 2):  # noqa: RUF017
            if one == other:
                is_first = model.new_bool_var("")
                model.add(a + p <= b).only_enforce_if(is_first)
                model.add(b + q <= a).only_enforce_if(~is_first)
        model.minimize(end)
        return model, starts


def clever(jobs, *, short_horizon=False):
    """Use intervals. The short horizon sounds safe, and is not."""
    model, horizon = CpModel(), sum(length for job in jobs for _, length in job)
    if short_horizon:
        horizon = 2 * max(sum(length for _, length in job) for job in jobs)
    end = model.new_int_var(0, horizon, "end")
    starts, on_machine = [], {}
    for job in jobs:
        starts.append([])
        ready = 0
        for machine, length in job:
            start = model.new_int_var(0, horizon, "start")
            model.add(start >= ready)
            task = model.new_fixed_size_interval_var(start, length, "")
            on_machine.setdefault(machine, []).append(task)
            starts[-1].append(start)
            ready = start + length
        model.add(end >= ready)
    for tasks in on_machine.values():
        model.add_no_overlap(tasks)
    model.minimize(end)
    return model, starts
