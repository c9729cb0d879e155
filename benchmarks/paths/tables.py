"""Costs as rows of Markdown, with a mark on whatever misses a target."""

from collections.abc import Callable, Iterable

from benchmarks.paths.interfaces import Cost, Way
from benchmarks.paths.material import FILING, GROWTH, LARGE, ONE, QUARTER, TINY, Inputs

Costs = dict[str, Cost]

LEAST_SHARE = 0.85
MOST_GROWTH = 1.25 * GROWTH  # allows for noise, and for caches that the large input overflows
ATTEMPTS = 3
_NOISE_MEGABYTES = 10
COST_COLUMNS = ("One sentence", "Filing", "Tiny documents", "Large, a second", "Time at 4x", "Peak MB, 1x to 4x")


def measured(way: Way, inputs: Inputs, sizes: Iterable[str] | None = None) -> Costs:
    return {size: way(inputs[size]) for size in sizes or inputs if size in inputs}


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.1 else f"{1000 * seconds:.1f} ms"


def less_start_up(seconds: float, start_up: float) -> float:
    """Start-up would hide both a slow interface and growth. The floor is for a scale so small that noise is all."""
    return max(seconds - start_up, seconds / 20)


class Tables:
    """Rows are printed as they come. `misses` gathers what was marked."""

    def __init__(self, cpu_time: bool) -> None:
        self.cpu_time = cpu_time
        self.misses: list[str] = []
        self._title = ""

    def head(self, title: str, names: Iterable[str], figures: Iterable[str]) -> None:
        """Begin a table, unless it is the one being printed."""
        if title == self._title:
            return
        self._title = title
        print(f"\n### {title}\n")
        self.row(*names, *figures)
        print("|" + "".join(["---|" for _ in names] + ["--:|" for _ in figures]))

    def row(self, *cells: str) -> None:
        print(f"| {' | '.join(cells)} |", flush=True)

    def settled(self, measure: Callable[[], list[Costs]], rows: Callable[..., list[list[str]]]) -> None:
        """Print the rows of these costs. After a miss they are all measured again, and each keeps its best time.

        A shared machine's speed drifts, and that only ever adds time, to the library as much as to the others.
        """
        best, known = measure(), len(self.misses)
        made = rows(*best)
        for _ in range(ATTEMPTS - 1):
            if len(self.misses) > known:
                del self.misses[known:]
                pairs = zip(best, measure(), strict=True)
                best = [{size: min(old[size], new[size], key=self._seconds) for size in old} for old, new in pairs]
                made = rows(*best)
        for cells in made:
            self.row(*cells)

    def cells(self, what: str, costs: Costs, count: int) -> list[str]:
        """One for each of COST_COLUMNS. `count` is the large input's size."""
        times = [duration(self._seconds(costs[size])) if size in costs else "" for size in (ONE, FILING, TINY)]
        large = self._work(costs, LARGE)
        growth = large / self._work(costs, QUARTER)
        low, high = costs[QUARTER].megabytes, costs[LARGE].megabytes
        base = costs[ONE].megabytes if ONE in costs else 0
        swells = high - base > MOST_GROWTH * max(low - base, _NOISE_MEGABYTES)
        return [
            *times,
            f"{count / large:,.0f}",
            self.marked(f"{growth:.1f}x", growth > MOST_GROWTH, f"{what}: time at 4x"),
            self.marked(f"{low:.0f} to {high:.0f}", swells, f"{what}: peak MB"),
        ]

    def share(self, what: str, library: Costs, other: Costs, size: str) -> str:
        """Of the library's throughput. An interface that gave other results has no share."""
        if size not in other:
            return ""
        expected, found = library[size].records, other[size].records
        if expected != found:
            return self.marked(f"{found} records, not {expected}", True, f"{what}, {size}")
        share = self._work(library, size) / self._work(other, size)
        return self.marked(f"{share:.0%}", share < LEAST_SHARE, f"{what}, {size}")

    def marked(self, figure: str, missed: bool, what: str) -> str:
        if missed:
            self.misses.append(f"{what}: {figure}")
        return f"**{figure}**" if missed else figure

    def _seconds(self, cost: Cost) -> float:
        return cost.cpu_seconds if self.cpu_time else cost.seconds

    def _work(self, costs: Costs, size: str) -> float:
        return less_start_up(self._seconds(costs[size]), self._seconds(costs[ONE]) if ONE in costs else 0)
