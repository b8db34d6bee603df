"""The names that the trunks have given to files since a branch left them."""

from collections.abc import Collection, Mapping

from crosswire.git.memo import Memo, key_of
from crosswire.git.objects import list_changes_with_renames, merge_base
from crosswire.git.run import Git, covering


async def trunk_names(
    git: Git, files: Mapping[str, Collection[str]], trunks: list[str], memo: Memo
) -> dict[str, dict[str, str]]:
    """For each commit and some of its files, the present names of those that a trunk has renamed."""
    keys = {commit: key_of("trunk names", commit, trunks, sorted(paths)) for commit, paths in files.items()}
    known = {commit: memo.get(key, dict[str, str]) for commit, key in keys.items()}
    names = {commit: found or {} for commit, found in known.items()}
    unknown = [commit for commit, found in known.items() if found is None]
    for trunk in trunks:
        if not (behind := [commit for commit in unknown if commit != trunk and files[commit]]):
            continue
        wanted = covering({path for commit in behind for path in files[commit]})
        present = set(await git.fields("ls-tree", "-r", "-z", "--name-only", trunk, "--", *wanted))
        for commit in behind:
            if (gone := set(files[commit]) - present) and (base := await merge_base(git, commit, trunk)):
                (changes,) = await list_changes_with_renames(git, [f"{trunk} {base}"])
                names[commit] |= {each.origin: each.path for each in changes if each.origin in gone and each.new}
    for commit in unknown:
        memo.put(keys[commit], names[commit])
    return names
