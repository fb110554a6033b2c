"""How many teams of each agency and resource are busy, over time."""

import math
from bisect import bisect_right

from stormplan_planner.scheduling.jobs import Job, Teams


class Load:
    def __init__(self, teams: Teams) -> None:
        self._profiles = {name: Profile(count) for name, count in teams.items()}

    def first_free(self, job: Job, start: int) -> int:
        """Return the first time from `start` at which all the teams that `job` needs are free."""
        profiles = [self._profiles[name] for name in job.holds if job.duration]
        while (
            profiles and (free := max(p.first_gap(start, job.duration) for p in profiles)) > start
        ):
            start = free
        return start

    def book(self, job: Job, start: int) -> int:
        """Give `job` its teams as soon as they are free from `start`, and return that time."""
        if job.holds and job.duration:
            start = self.first_free(job, start)
            for name in job.holds:
                self._profiles[name].add(start, start + job.duration)
        return start


class Profile:
    """A step function: `busy[n]` teams are at work from `times[n]` until `times[n + 1]`."""

    def __init__(self, teams: int) -> None:
        self.teams = teams
        self.times: list[float] = [-math.inf, math.inf]
        self.busy = [0, 0]

    def first_gap(self, start: int, duration: int) -> int:
        place = bisect_right(self.times, start) - 1
        while self.times[place] < start + duration:
            place += 1
            if self.busy[place - 1] >= self.teams:
                start = int(self.times[place])
        return start

    def add(self, start: int, end: int) -> None:
        first, last = self._cut(start), self._cut(end)
        for place in range(first, last):
            self.busy[place] += 1
        for place in (last, first):
            if self.busy[place] == self.busy[place - 1]:
                del self.times[place], self.busy[place]

    def _cut(self, time: int) -> int:
        place = bisect_right(self.times, time) - 1
        if self.times[place] == time:
            return place
        self.times.insert(place + 1, time)
        self.busy.insert(place + 1, self.busy[place])
        return place + 1
