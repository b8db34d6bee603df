"""Generated vaults: an ordinary one of any size, and the awkward shapes."""

import json
import random
from collections.abc import Callable, Iterator
from itertools import accumulate
from pathlib import Path

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
VOCABULARY_SIZE = 20_000
TASKS_PER_AREA = 10

Files = Iterator[tuple[str, str]]


class Prose:
    """Made-up words, as unevenly frequent as real ones."""

    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self._words = ["".join(self.rng.choices(SYLLABLES, k=self.rng.randint(2, 4))) for _ in range(VOCABULARY_SIZE)]
        self._weights = list(accumulate(1 / rank for rank in range(1, VOCABULARY_SIZE + 1)))

    def words(self, count: int) -> str:
        return " ".join(self.rng.choices(self._words, cum_weights=self._weights, k=count))

    def body(self) -> str:
        steps = "".join(f"- {self.words(8)}\n" for _ in range(4))
        return f"# {self.words(5)}\n\n{self.words(80)}.\n\n## {self.words(2)}\n\n{steps}\n{self.words(60)}.\n"


def task_note(number: int, status: str, files: list[str], needs: list[int], body: str = "") -> str:
    fields = {"id": f"T-{number}", "status": status, "files": files, "depends_on": [f"T-{each}" for each in needs]}
    return "---\n" + "".join(f"{key}: {json.dumps(value)}\n" for key, value in fields.items()) + f"---\n\n{body}"


def task_path(number: int) -> str:
    return f"work/area {number // TASKS_PER_AREA}/Task {number}.md"


def ordinary(notes: int, seed: int = 1) -> Files:
    """Half tasks, in areas that share files and depend on each other, and half linked notes. Task 0 is in progress."""
    prose = Prose(seed)
    rng, half = prose.rng, notes // 2
    for number in range(half):
        area, place = divmod(number, TASKS_PER_AREA)
        status = rng.choices(["done", "todo", "in progress"], [5, 4, 1])[0] if number else "in progress"
        files = [f"src/area{area}/part{place}.py", f"src/area{area}/shared{rng.randrange(8)}.py"]
        needs = rng.sample(range(number - place, number), min(place, rng.randrange(3)))
        yield task_path(number), task_note(number, status, files, needs, prose.body())
        links = " ".join(f"[[Note {rng.randrange(half)}]]" for _ in range(3))
        yield (
            f"notes/{number // 200}/Note {number}.md",
            f"{prose.body()}\n{links} [[Task {number}]] #{prose.words(1)}\n",
        )


def one_file(size: int) -> Files:
    for number in range(size):
        yield task_path(number), task_note(number, "todo" if number else "in progress", ["src/area0/part0.py"], [])


def chain(size: int) -> Files:
    """Each task shares a file with the next, so every overlap turns on the order. Task 0 is in the middle."""
    for number in range(size):
        files = [f"src/area0/part{each}.py" for each in (number, number + 1)]
        needs = [] if number == size // 2 else [(number - 1) % size]
        yield task_path(number), task_note(number, "todo" if number else "in progress", files, needs)


def many_links(size: int) -> Files:
    yield (
        task_path(0),
        task_note(0, "in progress", ["src/area0/part0.py"], [], "\n".join(f"- [[Note {n}]]" for n in range(size))),
    )
    for number in range(size):
        yield f"notes/Note {number}.md", f"Back to [[Task 0]], from number {number}."


def long_note(size: int) -> Files:
    prose = Prose(1)
    sections: list[str] = []
    while sum(map(len, sections)) < size:
        sections.append("".join(prose.body() for _ in range(50)))
    yield task_path(0), task_note(0, "in progress", ["src/area0/part0.py"], [], "".join(sections)[:size])


SHAPES: dict[str, tuple[Callable[[int], Files], int]] = {
    "tasks on one file": (one_file, 2_000),
    "dependencies in a chain": (chain, 10_000),
    "links from and to one note": (many_links, 5_000),
    "bytes in one note": (long_note, 5_000_000),
}


def write_vault(root: Path, files: Files) -> Path:
    for path, text in files:
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, "utf-8")
    return root
