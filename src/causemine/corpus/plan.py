"""What a run is: its inputs, settings and model, and how they are cut into shards. Worker counts play no part."""

from dataclasses import asdict, dataclass
from importlib.metadata import version
from typing import Any, Self

from causemine.corpus.inputs import Input
from causemine.corpus.settings import Settings

# A shard holds about this many characters of input: small enough to spread over workers and to lose little to a
# kill, and large enough that a crawl does not become millions of files.
_SHARDS_WANTED = 64
_SHARD_CHARS = (50_000, 50_000_000)
_LEAST_FAST_CHARS = 500_000  # under this, writing a shard is a noticeable part of screening it


@dataclass(frozen=True, slots=True)
class Plan:
    """A group is one large file or several small ones. Its documents, in order, are cut into shards."""

    causemine: str
    settings: Settings
    model_hash: str
    shard_chars: int
    groups: tuple[tuple[Input, ...], ...]

    @classmethod
    def make(cls, inputs: list[Input], settings: Settings) -> Self:
        least, most = _SHARD_CHARS
        least = _LEAST_FAST_CHARS if settings.model == "fast" else least
        shard_chars = min(max(sum(file.size for file in inputs) // _SHARDS_WANTED, least), most)
        groups: list[list[Input]] = []
        room = 0
        for file in inputs:
            if file.size > room:
                groups.append([])
                room = shard_chars
            groups[-1].append(file)
            room -= file.size
        return cls(version("causemine"), settings, settings.model_hash(), shard_chars, tuple(map(tuple, groups)))

    def to_dict(self) -> dict[str, Any]:
        return {
            "causemine": self.causemine,
            "settings": asdict(self.settings),
            "model_hash": self.model_hash,
            "shard_chars": self.shard_chars,
            "groups": [[file._asdict() for file in group] for group in self.groups],
        }

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> Self:
        groups = tuple(tuple(Input(**file) for file in group) for group in fields["groups"])
        settings = Settings(**fields["settings"])
        return cls(fields["causemine"], settings, fields["model_hash"], fields["shard_chars"], groups)

    def changes_since(self, earlier: "Plan") -> list[str]:
        """Why this plan's results cannot be mixed with an earlier plan's."""
        was, now = (asdict(plan.settings) | {"causemine's version": plan.causemine} for plan in (earlier, self))
        changes = [f"{name} was {was[name]} and is now {now[name]}" for name in now if now[name] != was[name]]
        if self.model_hash != earlier.model_hash:
            changes.append("the model has changed")
        before, after = ({file.location: file for group in plan.groups for file in group} for plan in (earlier, self))
        changes += [f"{file.source} is no longer an input" for where, file in before.items() if where not in after]
        for location, file in after.items():
            if location not in before:
                changes.append(f"{file.source} is a new input")
            elif (file.size, file.stamp) != (before[location].size, before[location].stamp):
                changes.append(f"{file.source} has changed")
        return changes

    def tasks(self, groups: list[int], workers: int) -> list[tuple[int, int, int]]:
        """(group, lane, lanes), largest first. A lane reads its whole group but mines only its share of the shards.

        Since that repeats the reading, only a group that would leave other workers idle gets several lanes.
        """
        sizes = {group: sum(file.size for file in self.groups[group]) for group in groups}
        total = sum(sizes.values()) or 1
        lanes = {
            group: max(1, min(workers, 3 * workers * size // total, 4 * size // self.shard_chars))
            for group, size in sizes.items()
        }
        largest_first = sorted(groups, key=lambda group: -sizes[group] / lanes[group])
        return [(group, lane, lanes[group]) for group in largest_first for lane in range(lanes[group])]
