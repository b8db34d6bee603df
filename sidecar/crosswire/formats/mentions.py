"""Where a sentence names a source file."""

import re
from collections.abc import Iterator

from msgspec import Struct

from crosswire.formats.paths import clean_paths

_EXTENSIONS = """adoc astro bash bat bats c cc cfg cjs clj cmake conf cpp cs csproj css csv cts cxx dart desktop ejs elm
    env erb erl ex exs fs gd go gql gradle graphql groovy h hbs hcl heex hpp hs htm html ini ipynb iss j2 java jinja jl
    js json json5 jsonc jsx kt kts less lock lua m md mdc mdx mjs mk ml mm mod mts nix php pl plist png prisma
    properties props proto ps1 py pyi r razor rb resx rs rst sass scala scm scss service sh sln sol sql storyboard sum
    svelte svg swift tex tf tmpl toml tpl ts tsx twig txt vue wxs xaml axaml cshtml xml yaml yml zig zsh example
    avsc bazel bicep bzl cljs cu cuh edn fish frag fsi fsproj fsx gdshader gemspec glsl hlsl http ino jsonl jsonnet lean
    liquid metal mli nim njk pbxproj po psm1 pug pyx qmd qml rake shader sv tfvars thrift tres tscn typ uxml vb vert vhd
    vim wgsl wit xcconfig xcstrings xsd xsl"""
_FILE_NAME = re.compile(
    rf".*[\w*\]}}]\.(?:{'|'.join(_EXTENSIONS.split())})|(?:Make|Docker|Gem|Just|Proc|Rake|Jenkins)file(?:\.\w+)?"
    r"|.*\w\.(?:R|Rmd|S)|\.(?:\w+ignore|env(?:\.\w+)?|\w+rc|editorconfig|gitattributes)"
)
_SPAN_OR_WORD = re.compile(
    r"`(?P<code>[^`\n]++)`|\[(?P<label>[^\[\]\n]*+)\]\((?P<target>[^()\s]*+)\)|(?:\w++://|www\.)\S++"
    r"|(?P<word>(?:[A-Za-z0-9À-ɏЀ-ӿ_.@~$*<>/\\-]|(?<=/)(?:\+|[\[(][\w.]++[\])])|\{[\w,.-]++\})++(?::\d[\d,-]*+)?)"
)
_MAY_NAME_A_PATH = re.compile(r"\.[a-z{]|/|[a-z]file\b")
_PRODUCT = re.compile(r"(?:node|next|nuxt|vue|react|express|three|d3|chart|nest|alpine|ember|auth|day)\.js", re.I)
_NOT_IN_REPOSITORY = re.compile(
    r"[~$@<-]|/(?:api|v\d|tmp|etc|usr|var|opt)/|/(?:home|Users)/(?![^/]+/[^./][^/]*/)|[\w-]+\.(?:com|org|io|net|dev)/"
    r"|.*(?<!\[)\.\.\."
)
_ANY_FILE_NAME = re.compile(r"[\w.-]*\w\.[a-z][a-z0-9]{0,7}")
_PATH_CHARACTERS = re.compile(r"[\w.@*?/\[\]()+$ -]+")


class Mention(Struct, frozen=True):
    """`written` is the path as typed, and `files` what it stands for. `is_broad` marks a folder or a glob."""

    start: int
    end: int
    written: str
    files: list[str]
    is_broad: bool


def mentions_in(text: str) -> Iterator[Mention]:
    if not _MAY_NAME_A_PATH.search(text):
        return
    for found in _SPAN_OR_WORD.finditer(text):
        end = found.end()
        if word := found["word"]:
            word = word.rstrip(".,-_")
            end = found.start() + len(word)
            written = word.removeprefix("**").removesuffix("**")
        elif found["label"] is not None:
            written = found["label"].strip("`")
            if re.fullmatch(r"(?:\./)?[^/]+\.md", found["target"]):
                continue  # a link to a note beside this one
            if "/" not in written and found["target"].partition("#")[0].endswith(written.partition(":")[0]):
                written = re.sub(r"^(?:\.\./)+", "", found["target"])
        else:
            written = found["code"] or ""
        written = written.strip()
        if not _MAY_NAME_A_PATH.search(written):
            continue
        # With a space, it is a command.
        if re.search(r"\s", written.replace(", ", ",")) or _NOT_IN_REPOSITORY.match(written):
            continue
        files = [file for file in clean_paths(written) if _PATH_CHARACTERS.fullmatch(file)]
        if not files or _PRODUCT.fullmatch(written):
            continue
        is_glob = "*" in files[0]
        if _is_file(files[0]):
            yield Mention(found.start(), end, written, files, is_glob)
        elif "/" in written and written.endswith(("/", "*")) and not written.startswith("/"):
            yield Mention(found.start(), end, written, files, True)


def _is_file(path: str) -> bool:
    *folders, name = path.split("/")
    # Two folders deep, any extension will do. `a.ts/b.ts` is "a.ts or b.ts".
    is_named = _FILE_NAME.fullmatch(name) or (len(folders) > 1 and _ANY_FILE_NAME.fullmatch(name))
    return bool(is_named) and not any(_FILE_NAME.fullmatch(folder) for folder in folders)
