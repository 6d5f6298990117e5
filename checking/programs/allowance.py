"""The judge's limits on time and memory."""

import math
from dataclasses import dataclass

from tempter.checking.programs.subjects import Trial
from tempter.puzzles.judging import Mistake, Verdict


@dataclass(frozen=True)
class Allowance:
    """What a case may take when it is run alone."""

    seconds: float
    megabytes: float

    @property
    def patience(self) -> float:
        """How long to wait by the clock, which runs on while the machine is busy elsewhere."""
        return 1.5 * self.seconds + 0.3

    def exceeded(self, trial: Trial, cases: int = 1) -> Mistake | None:
        run = "one case" if cases == 1 else f"a run of {cases} cases, each quick when alone,"
        if trial.megabytes > self.megabytes:
            used = "all it can get" if math.isinf(trial.megabytes) else f"{trial.megabytes:.0f} MB"
            message = f"{run} takes {used}, and the limit is {self.megabytes:g} MB"
            return Mistake(Verdict.TOO_MUCH_MEMORY, message)
        if trial.timed_out or trial.seconds > self.seconds:
            used = "does not end in time" if trial.timed_out else f"takes {trial.seconds:.2f} s"
            return Mistake(Verdict.TOO_SLOW, f"{run} {used}: the limit is {self.seconds:g} s")
        return None
