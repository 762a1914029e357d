"""Mistakes in a definition, each with the place where it is."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from vttbridge.model.answers import Problem


class MistakeError(Exception):
    """Raised where the place is not known. Its text is for the game's author."""


class DefinitionError(ValueError):
    def __init__(self, problems: list[Problem]) -> None:
        super().__init__(" ".join(map(str, problems[:3])))
        self.problems = problems


class Problems:
    """Collects mistakes, so that an author is shown all of them at once."""

    def __init__(self) -> None:
        self.found: list[Problem] = []

    def add(self, path: str, message: str) -> None:
        if (problem := Problem(path, message)) not in self.found:
            self.found.append(problem)

    @contextmanager
    def at(self, path: str) -> Iterator[None]:
        try:
            yield
        except MistakeError as mistake:
            self.add(path, str(mistake))

    def check_distinct(self, ids: Iterable[tuple[str, str]], taken: Iterable[str] = ()) -> None:
        """`ids` are pairs of a path and an id."""
        seen = set(taken)
        for path, name in ids:
            if name in seen:
                self.add(path, f"The id “{name}” is already in use. Choose another.")
            seen.add(name)

    def raise_any(self) -> None:
        if self.found:
            raise DefinitionError(self.found)
