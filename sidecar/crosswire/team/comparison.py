"""Finding what differs between this vault and its part of the server, a page at a time.

Every batch that the mirror sends comes from here. It is worked out from what the server holds, so it can be repeated.
"""

from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterator
from functools import partial
from typing import Any, TypeVar

from crosswire.protocol.team import Difference
from crosswire.store.mirror import Entry
from crosswire.team.link import Link
from crosswire.team.local import KINDS, LocalGraph, Ref, Tie
from crosswire.team.part import LABELS, Changes, Part

T = TypeVar("T")
Pause = Callable[[], Awaitable[None]]

IDS_PER_PAGE = 400
IDS_PER_PAGE_WITH_TEXT = 50
KEYS_PER_LISTING = 50_000
MOST_EXAMPLES = 10


class Comparison:
    """`difference` adds up all that has been found."""

    def __init__(self, local: LocalGraph, link: Link, pause: Pause) -> None:
        self.local = local
        self.page_size = IDS_PER_PAGE_WITH_TEXT if local.identity.text else IDS_PER_PAGE
        self.difference = Difference(0, 0, 0, [])
        self._link = link
        self._pause = pause

    async def remote(self, job: Callable[[Part], T]) -> T:
        result = await self._link.call(lambda server: job(Part(server, self.local.identity)))
        await self._pause()
        return result

    def pages(self, kind: str, after: str = "") -> Iterator[list[str]]:
        while ids := self.local.ids(kind, after, self.page_size):
            yield ids
            after = ids[-1]

    async def strays(self, kind: str, *, everything: bool = False) -> AsyncIterator[Changes]:
        """Nodes that only the server has."""
        label, after = kind.capitalize(), ""
        wanted: set[int] | None = set() if everything else None
        while held := await self.remote(partial(Part.listing, label=label, after=after, limit=KEYS_PER_LISTING)):
            if wanted is None:
                wanted = set()
                for ids in self.pages(kind):
                    wanted.update(hash(self.local.ref(each).key) for each in ids)
                    await self._pause()
            strays = [key for key in held if hash(key) not in wanted]
            for start in range(0, len(strays), IDS_PER_PAGE):
                keys = strays[start : start + IDS_PER_PAGE]
                self._note("extra", [held[key] for key in keys])
                yield Changes(drop=[Ref(label, key) for key in keys])
            if len(held) < KEYS_PER_LISTING:
                return
            after = max(held)

    async def nodes(self, ids: Collection[str]) -> tuple[Changes, list[str]]:
        """Also gives the ids that the server lacks."""
        refs = {each: self.local.ref(each) for each in ids if self.local.is_sent(each)}
        held = await self.remote(lambda part: part.nodes(refs.values()))
        wanted = self.local.nodes(refs)
        missing = [each for each in wanted if refs[each] not in held]
        changed = [each for each in wanted if held.get(refs[each], wanted[each]) != wanted[each]]
        extra = [each for each in refs if each not in wanted and refs[each] in held]
        for how, found in (("missing", missing), ("changed", changed), ("extra", extra)):
            self._note(how, found)
        return Changes(
            {refs[each]: wanted[each] for each in missing + changed}, [refs[each] for each in extra]
        ), missing

    async def edges_from(self, sources: Collection[str]) -> Changes:
        refs = {self.local.ref(each): each for each in sources}
        held = await self.remote(lambda part: part.edges_from(refs))
        return self._edges(self.local.edges_from(sources), held, refs)

    async def edges(self, entries: Collection[Entry]) -> Changes:
        local = self.local
        sent = [entry for entry in entries if local.is_sent(entry.source) and local.is_sent(entry.target)]
        ties = list(map(local.tie, sent))
        held = await self.remote(lambda part: part.edges(ties))
        return self._edges(local.edges(sent), held, {local.ref(entry.source): entry.source for entry in sent})

    def _edges(self, wanted: dict[Tie, list[Any]], held: list[tuple[Tie, list[Any]]], ids: dict[Ref, str]) -> Changes:
        copies = Counter(tie for tie, _ in held)
        cut = {tie for tie, values in held if wanted.get(tie) != values or copies[tie] > 1}
        make = {tie: values for tie, values in wanted.items() if tie in cut or tie not in copies}
        for how, ties in (("missing", make.keys() - cut), ("changed", make.keys() & cut), ("extra", cut - make.keys())):
            self._note(how, [f"{tie.type} from {ids[tie.source]}" for tie in ties])
        return Changes(make=make, cut=cut)

    def _note(self, how: str, names: list[str]) -> None:
        found = self.difference
        setattr(found, how, getattr(found, how) + len(names))
        if room := MOST_EXAMPLES - len(found.examples):
            found.examples += sorted(f"{how}: {name}" for name in names)[:room]

    async def everything(self) -> Difference:
        self.difference = Difference(0, 0, 0, [])
        for kind in KINDS:
            async for _ in self.strays(kind):
                pass
            for ids in self.pages(kind):
                await self.nodes(ids)
                await self.edges_from(ids)
        return self.difference

    async def count_local(self) -> tuple[int, int]:
        nodes = edges = 0
        for ids in (page for kind in KINDS for page in self.pages(kind)):
            nodes, edges = nodes + len(ids), edges + self.local.count_edges_from(ids)
            await self._pause()
        return nodes, edges

    async def count_remote(self) -> tuple[int, int]:
        nodes = edges = 0
        for label in LABELS:
            if count := await self.remote(partial(Part.count_nodes, label=label)):
                nodes += count
                # In parts, so that no one statement runs into the time limit.
                for key_start in "0123456789abcdef" if count > KEYS_PER_LISTING else [""]:
                    edges += await self.remote(partial(Part.count_edges, label=label, key_start=key_start))
        return nodes, edges
