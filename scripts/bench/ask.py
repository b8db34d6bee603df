"""Precision and recall of `ask`, beside plain search, on the question sets in `questions/`.

A question needs some lines: one for each member of a list, or any one of several for each step of a relation. Recall
is the share of needs met. Precision is the share of the items or steps returned that meet a need. Plain search is
judged leniently: any of its five best passages counts as right if a needed line is anywhere within it.
"""

import asyncio
from collections import defaultdict
from pathlib import Path
from statistics import mean

import click
import msgspec

from crosswire.engine.engine import Engine
from crosswire.protocol.knowledge import ASK, AskParams
from crosswire.protocol.search import SEARCH, SearchParams
from crosswire.store.passages import PassageTable
from crosswire.vault.location import Place
from scripts.bench.harness import SHARED, print_table, scratch

QUESTIONS = Path(__file__).parent / "questions"
PASSAGES_SEARCHED = 5

Lines = set[tuple[str, int]]


class Question(msgspec.Struct):
    corpus: str
    text: str
    items: dict[str, list[int]] = {}
    steps: list[dict[str, list[int]]] = []

    @property
    def needs(self) -> list[Lines]:
        members = [{(path, line)} for path, lines in self.items.items() for line in lines]
        return members + [{(path, line) for path, lines in step.items() for line in lines} for step in self.steps]


def set_names() -> list[str]:
    return sorted(file.stem for file in QUESTIONS.glob("*.toml"))


def load_questions(name: str) -> list[Question]:
    return msgspec.toml.decode((QUESTIONS / f"{name}.toml").read_bytes(), type=dict[str, list[Question]])["question"]


def judged(returned: list[Lines], needs: list[Lines]) -> tuple[float, float]:
    """Precision and recall. An empty answer has neither."""
    right = sum(any(each & need for need in needs) for each in returned)
    met = sum(any(each & need for each in returned) for need in needs)
    return right / max(len(returned), 1), met / len(needs)


async def measure(corpus: str, questions: list[Question], misses: bool) -> list[tuple[float, ...]]:
    engine = Engine(Place.find(SHARED / "corpora" / corpus))
    figures: list[tuple[float, ...]] = []
    for question in questions:
        reply = await engine.call(ASK, AskParams(question=question.text))
        given = reply.relations if question.steps else reply.items
        asked = judged([{(each.path, each.line)} for each in given], question.needs)
        found = await engine.call(SEARCH, SearchParams(query=question.text, top_k=PASSAGES_SEARCHED, expand=True))
        passages = [
            {
                (hit.path, line)
                for each in PassageTable(engine.store).of_note(hit.path)
                if each.line <= hit.line <= each.end_line or hit.line == each.heading_line
                for line in range(each.line, each.end_line + 1)
            }
            | {(hit.path, hit.line)}
            for hit in found.hits[:PASSAGES_SEARCHED]
        ]
        figures.append((*asked, *judged(passages, question.needs)))
        if misses and asked != (1, 1):
            click.echo(f"{asked[0]:.2f} {asked[1]:.2f} {question.text} → {reply.answer[:100]}", err=True)
            for each in given[:8]:
                click.echo(f"    {each.path[-60:]}:{each.line} {msgspec.structs.astuple(each)[:4]}"[:220], err=True)
    await engine.close()
    return figures


@click.command()
@click.argument("sets", nargs=-1)
@click.option("--misses", is_flag=True, help="Show each answer that is not wholly right.")
def main(sets: tuple[str, ...], misses: bool) -> None:
    rows = []
    with scratch(models=False):
        for name in sets or set_names():
            by_corpus: defaultdict[str, list[Question]] = defaultdict(list)
            for question in load_questions(name):
                by_corpus[question.corpus].append(question)
            by_kind: dict[str, list[tuple[float, ...]]] = {"list": [], "relation": [], "all": []}
            for corpus, questions in by_corpus.items():
                for question, figures in zip(questions, asyncio.run(measure(corpus, questions, misses)), strict=True):
                    by_kind["relation" if question.steps else "list"].append(figures)
                    by_kind["all"].append(figures)
            for kind, results in by_kind.items():
                rows.append([name, kind, len(results), *(f"{mean(each):.2f}" for each in zip(*results, strict=True))])
    header = ["set", "questions", "count", "ask precision", "ask recall", "search precision", "search recall"]
    print_table("Answers to questions", header, rows)


if __name__ == "__main__":
    main()
