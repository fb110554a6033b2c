"""How many teams of each agency and resource are busy, over time."""

from bisect import bisect_right

from stormplan_planner.scheduling.jobs import Job, Teams

_FOREVER = 1 << 59


class Load:
    def __init__(self, teams: Teams) -> None:
        self._profiles = {name: Profile(count) for name, count in teams.items()}

    def first_free(self, job: Job, start: int) -> int:
        """Return the first time from `start` at which all the teams that `job` needs are free."""
        holds, duration = job.holds, job.duration
        if len(holds) == 1 and duration:
            return self._profiles[holds[0]].first_gap(start, duration)
        profiles = [self._profiles[name] for name in holds if duration]
        while profiles and (free := max(p.first_gap(start, duration) for p in profiles)) > start:
            start = free
        return start

    def take(self, job: Job, start: int) -> int:
        """Give `job` its teams at a time when they are free, and return that time."""
        for name in job.holds if job.duration else ():
            self._profiles[name].add(start, start + job.duration)
        return start

    def book(self, job: Job, start: int) -> int:
        """Give `job` its teams as soon as they are free from `start`, and return that time."""
        return self.take(job, self.first_free(job, start))


class Profile:
    """A step function: `busy[n]` teams are at work from `times[n]` until `times[n + 1]`."""

    def __init__(self, teams: int) -> None:
        self.teams = teams
        self.times = [-_FOREVER, _FOREVER]
        self.busy = [0, 0]

    def first_gap(self, start: int, duration: int) -> int:
        times, busy, teams = self.times, self.busy, self.teams
        place = bisect_right(times, start) - 1
        while times[place] < start + duration:
            place += 1
            if busy[place - 1] >= teams:
                start = times[place]
        return start

    def add(self, start: int, end: int) -> None:
        times, busy = self.times, self.busy
        first = place = bisect_right(times, start) - 1
        if times[first] != start:
            first = place = first + 1
            times.insert(first, start)
            busy.insert(first, busy[first - 1])
        while times[place] < end:
            busy[place] += 1
            place += 1
        if times[place] != end:
            times.insert(place, end)
            busy.insert(place, busy[place - 1] - 1)
        elif busy[place] == busy[place - 1]:
            del times[place], busy[place]
        if busy[first] == busy[first - 1]:
            del times[first], busy[first]
