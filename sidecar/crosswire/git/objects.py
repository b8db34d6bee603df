"""Commits, their differences and the contents of files, many to a process."""

from collections.abc import Collection, Iterable, Sequence

from msgspec import Struct

from crosswire.git.run import Git, GitError, as_input, as_text, is_text

MAX_FILE_BYTES = 4 * 1024 * 1024
# A branch or checkout that changes more is a reformatting or a move of the tree, which would contend with everything.
MAX_CHANGED_FILES = 10_000
SUBMODULE_MODE = "160000"


class Commit(Struct, frozen=True):
    id: str
    parents: tuple[str, ...]
    time: int
    # When the work was first committed, which a rebase or a cherry-pick keeps.
    authored: int
    message: str

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0].strip()


class FileChange(Struct, frozen=True, array_like=True):
    """`old` and `new` are blob ids, empty where there is no file. `origin` is the path before any rename."""

    origin: str
    path: str
    old: str
    new: str


def blob_id(text: str) -> str:
    """Git writes zeros for "none"."""
    return text if text.strip("0") else ""


async def list_commits(git: Git, tips: Iterable[str], *options: str, excluding: Iterable[str] = ()) -> list[Commit]:
    revisions = as_input([*tips, *(f"^{each}" for each in excluding)])
    output = await git.run("rev-list", "--format=%P%n%ct%n%at%n%B%x00", *options, "--stdin", stdin=revisions)
    commits = []
    for record in output.decode(errors="replace").split("\0\n")[:-1]:
        header, parents, time, authored, message = record.split("\n", 4)
        commits.append(Commit(header.split()[1], tuple(parents.split()), int(time or 0), int(authored or 0), message))
    return commits


async def list_changes(git: Git, comparisons: Sequence[str], *options: str) -> list[list[FileChange]]:
    """The changes of each comparison, which is `COMMIT` against its parent, or `COMMIT BASE`."""
    if not comparisons:
        return []
    arguments = ("--stdin", "--always", "--root", "--raw", "--no-abbrev", "-r", "-z", *options)
    fields = iter(await git.fields("diff-tree", *arguments, stdin=as_input(comparisons)))
    changes: list[list[FileChange]] = []
    for field in fields:
        if not field.startswith(":"):
            changes.append([])
            continue
        # A merge has a colon, a mode and a blob for each parent.
        parents, parts = field.count(":"), field.lstrip(":").split()
        origin = next(fields)
        path = next(fields) if parents == 1 and parts[-1][0] == "R" else origin
        if SUBMODULE_MODE not in parts and is_text(origin + path):
            changes[-1].append(FileChange(origin, path, blob_id(parts[parents + 1]), blob_id(parts[-2])))
    return changes


async def list_changes_with_renames(git: Git, comparisons: Sequence[str]) -> list[list[FileChange]]:
    """Git remembers a commit's base for as long as it runs, so no commit may be named twice."""
    try:
        return await list_changes(git, comparisons, "-M")
    except GitError:
        # A partial clone lacks the contents to compare, but an unchanged file is known by its id.
        return await list_changes(git, comparisons, "-M100%")


async def blobs_at(git: Git, commit: str, paths: Collection[str]) -> dict[str, str]:
    entries = (each.split("\t", 1) for each in await git.fields("ls-tree", "-z", commit, "--", *paths))
    return {path: about.split()[2] for about, path in entries if about.split()[1] == "blob"}


async def read_blobs(git: Git, ids: Iterable[str]) -> dict[str, bytes]:
    """Without those that are too large, or that a partial clone has not fetched. The empty id has no content."""
    contents = {"": b""}
    if not (wanted := set(ids) - {""}):
        return contents
    options = ("--objects", "--missing=allow-any", "--ignore-missing", "--no-object-names", "--stdin")
    present = await git.run("rev-list", *options, stdin=as_input(wanted))
    sizes = (line.split() for line in await git.lines("cat-file", "--batch-check", stdin=present))
    small = [name for name, _, size in sizes if int(size) <= MAX_FILE_BYTES]
    output, at = await git.run("cat-file", "--batch", stdin=as_input(small)), 0
    for name in small:
        start = output.index(b"\n", at) + 1
        at = start + int(as_text(output[at:start]).split()[2]) + 1
        contents[name] = output[start : at - 1]
    return contents


async def merge_base(git: Git, *commits: str) -> str:
    """Of the first commit and a merge of the others; empty if they have no history in common."""
    return "".join(await git.lines("merge-base", *commits, ok=(0, 1)))
