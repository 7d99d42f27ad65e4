"""The append-only log of review decisions."""

import json
import logging
import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from filelock import FileLock

from nativegap.storage import check_version
from nativegap.text.span import Span

log = logging.getLogger(__name__)

FORMAT_VERSION = 1
Action = Literal["accept", "reject", "flag", "undo"]


@dataclass(frozen=True)
class Decision:
    key: str
    reviewer: str
    blind: bool
    time: str
    action: Action
    # Of the texts that the reviewer saw. If they have changed since, the decision is stale.
    text_digest: str
    span: Span | None = None
    answer: str | None = None
    question: str | None = None


class DecisionLog:
    """Several servers may share one log; each reads what the others have added."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "decisions.jsonl"
        self._lock = FileLock(folder / ".decisions.lock")
        self._bytes_read = 0
        self._standing: dict[str, list[Decision]] = defaultdict(list)
        self._lines: Counter[tuple[str, str, bool]] = Counter()
        self.refresh()

    def standing(self, key: str) -> list[Decision]:
        """Each reviewer's last decision in each mode that was not undone, oldest first."""
        latest: dict[tuple[str, bool], Decision] = {}
        for decision in reversed(self._standing.get(key, [])):
            latest.setdefault((decision.reviewer, decision.blind), decision)
        return list(reversed(latest.values()))

    def revision(self, key: str, reviewer: str, blind: bool) -> int:
        return self._lines[key, reviewer, blind]

    def decided_keys(self) -> set[str]:
        return {key for key, decisions in self._standing.items() if decisions}

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Hold this to check a revision and append without another writer in between."""
        with self._lock:
            self.refresh()
            yield

    def append(self, decision: Decision) -> None:
        """Returns once the decision is on disk."""
        line = json.dumps(
            {"format_version": FORMAT_VERSION, **asdict(decision)}, ensure_ascii=False
        )
        with self.exclusive(), self.path.open("ab", buffering=0) as file:
            # A write that was cut short left a line with no end, which must not swallow this one.
            data = b"\n" * (file.tell() > self._bytes_read) + line.encode() + b"\n"
            if file.write(data) != len(data):
                raise OSError(f"{self.path} could not be written whole")
            os.fsync(file.fileno())
            self.refresh()

    def refresh(self) -> None:
        if not self.path.is_file():
            return
        with self.path.open("rb") as file:
            file.seek(self._bytes_read)
            for line in file:
                if line.endswith(b"\n"):
                    self._take(line)
                    self._bytes_read += len(line)

    def _take(self, line: bytes) -> None:
        try:
            row = json.loads(line)
        except ValueError:
            if line.strip():
                log.warning("%s: a line that was never completed is passed over.", self.path)
            return
        check_version(row, FORMAT_VERSION, self.path)
        del row["format_version"]
        decision = Decision(**row | {"span": row["span"] and Span(*row["span"])})
        self._lines[decision.key, decision.reviewer, decision.blind] += 1
        standing = self._standing[decision.key]
        if decision.action != "undo":
            standing.append(decision)
            return
        for index in reversed(range(len(standing))):
            if (standing[index].reviewer, standing[index].blind) == (
                decision.reviewer,
                decision.blind,
            ):
                del standing[index]
                return
