import json
import random
import unicodedata

import pytest

from tests.search.notes import marked, paths
from tests.support import SHARED, needs_shared, task

DECOYS = {"x.md": "Nothing much here.", "y.md": "A rich history of America.", "z.md": "大家投票决定周五出发。"}


@pytest.mark.parametrize(
    ("text", "query", "marks"),
    [
        ("She was running late.", "runs", ["running"]),
        ("Na okně vyklíčila řeřicha.", "rericha", ["řeřicha"]),
        (unicodedata.normalize("NFD", "Un café noir."), "CAFÉ", ["café"]),
        ("Plain cafe.", "café", ["cafe"]),
        ("Ein Besuch in Łódź.", "lodz", ["Łódź"]),
        ("Το πρωί βρέχει.", "πρωι", ["πρωί"]),
        ("यह हिन्दी है", "हिन्दी", ["हिन्दी"]),
        ("上个月的发票还没有交。", "发票", ["发票"]),
        ("明日は東京タワーに行きます。", "東京タワー", ["東京タワー"]),
        ("회의록을 정리했습니다.", "회의록", ["회의록"]),
        ("使用Docker部署", "docker", ["Docker"]),
        ("Call `parseHTTPHeader` first.", "header", ["Header"]),
        ("Call `parseHTTPHeader` first.", "parsehttpheader", ["parseHTTPHeader"]),
        ("Call get_user_name first.", "getUserName", ["get", "user", "name"]),
        ("Order kohlrabi.", "kohlr", ["kohlrabi"]),
        ("The configuration file.", "configurat", ["configuration"]),
        ("Order kohlrabi.", "kohlrbai ", ["kohlrabi"]),
        ("Order kohlrabi.", "cohlrabi", ["kohlrabi"]),
        ("The configuration file.", "configuratoin", ["configuration"]),
        ("The database is full.", "databse", ["database"]),
        ("🎉🎉 A **bold** [party](http://a.b) tonight", "party", ["party"]),
        ("Die Straße ist zu.", "strasse", ["Straße"]),
        ("The diﬀerence is small.", "difference", ["diﬀerence"]),
        ("זהו תִּקּוּן גדול", "תקון", ["תִּקּוּן"]),
        ("هذا كـتـاب", "كتاب", ["كـتـاب"]),
        ("سنة ٢٠٢٤", "2024", ["٢٠٢٤"]),
        ("ｶﾞｲﾄﾞを読む", "がいど", ["ｶﾞｲﾄﾞ"]),
        ("An **un**important note.", "unimportant", ["unimportant"]),
        ("Die Videokamera ist kaputt.", "kamera", ["Videokamera"]),
        ("We need i18n.", "18n", ["i18n"]),
        ("Add a health check.", "healthcheck", ["health", "check"]),
        ("Add a healthcheck.", "health check", ["healthcheck"]),
        ("It cost 10,000 euros.", "10000", ["10", "000"]),
        ("Order kohlrabi today.", "kohl today", ["kohlrabi", "today"]),
        ("Read [the manual](http://a.b/c) today.", '"manual today"', ["manual", "today"]),
        ("Saw one 🐘 today.", "🐘", ["🐘"]),
        ("Arrows are => here.", "=>", ["=>"]),
    ],
)
def test_a_word_is_found_and_marked(vault, text, query, marks):
    [hit] = vault.write({**DECOYS, "n.md": text}).ask("search", query=query)["hits"]
    assert (hit["path"], marked(hit)) == ("n.md", marks)


@pytest.mark.parametrize(
    ("query", "right", "decoy"),
    [
        ("C++", "Templates in C++.", "C is small. C is old."),
        ("C pointers", "Pointers in C.", "Pointers in C#."),
        (".env", "Keys go in .env.", "Run env to list the env."),
        ("🔥 ideas", "🔥 ideas for May.", "Ideas, ideas."),
        ("1.2", "Pin it to 1.2.", "Pin it to 1.2.3."),
        ("2.21", "Upgrade to v2.21.", "Room 21, floor 2."),
        ("user_id", "Set user_id.", "Set the user id."),
        ("getUser", "Call getUser().", "Call getUsers and getUserName."),
        ("universe", "The universe is big.", "A university town."),
        ('"cat"', "A cat.", "Cats, cats."),
        ('where did I write "reset by peer" last week', "Log: reset by peer.", "Last week a peer did a reset."),
        ("R", "Statistics in R.", "# Rice"),
        ("quince", "---\nfruit: pear\nfruit: quince\n---", "Nothing."),
        ("año", "Feliz año.", "El ano."),
        ("发票", "上个月的发票还没有交。", "出发。票已买。"),
        ("will self", "A novel by Will Self.", "Self care and the self."),
        ("to be or not to be", "To be, or not to be.", "Not to go or to be late."),
        ("rm -rf", "Never run `rm -rf`.", "Use rm for one file."),
        ("-Wall", "Compile with -Wall.", "Paint the door."),
        ("car -1970", "A car of 1950.", "A car of 1970."),
        ("python NOT snake", "Python scripts.", "The python is a snake."),
        ("#garden", "---\ntags: [garden]\n---\nDig.", "The garden. A garden party."),
        ("#🔥", "Hot. #🔥", "Cold."),
        ("soup -#old", "A soup.", "Soup, soup. #old"),
        ("#include", "```\n#include <x>\n```", "Include it, include it."),
        ("type:module", "Set type:module.", "A module."),
        ("file:right", "Something.", "File it right."),
        ("color", "The color of the wall.", '<span style="color:red">Hi</span>'),
    ],
)
def test_the_note_that_has_the_query_as_typed_beats_a_shorter_one_with_its_words(vault, query, right, decoy):
    vault.write({"right.md": f"{right}\n\nThe page goes on about the weather and the shopping.", "decoy.md": decoy})
    assert paths(vault.write(DECOYS).ask("search", query=query))[0] == "right.md"


def test_a_file_name_beats_an_alias_and_its_symbols_count(vault):
    vault.write({"Mercury.md": "A planet.", "Hg.md": "---\naliases: [Mercury]\n---\nMercury is a metal."})
    vault.write({"C.md": "Small.", "Languages.md": "I like C++."})
    assert paths(vault.ask("search", query="mercury")) == ["Mercury.md", "Hg.md"]
    assert paths(vault.ask("search", query="c++")) == ["Languages.md", "C.md"]


def test_a_correction_is_reported_and_a_known_word_is_never_corrected(vault):
    vault.write({"a.md": "The database is full.", "b.md": "A house.", "c.md": "A horse."})
    assert vault.ask("search", query="databse")["corrections"] == {"databse": "database"}
    assert paths(vault.ask("search", query="horse")) == ["c.md"]


def test_titles_aliases_and_headings_outweigh_the_body(vault):
    filler = "Other words follow here at some length."
    vault.write({"body.md": f"harvest\n\n{filler}", "heading.md": f"## harvest\n\n{filler}", **DECOYS})
    vault.write({"Harvest dates.md": filler, "alias.md": f"---\naliases: [Harvest]\n---\n{filler}"})
    assert paths(vault.ask("search", query="harvest")) == ["alias.md", "Harvest dates.md", "heading.md", "body.md"]


def test_a_note_with_all_keywords_beats_one_that_repeats_the_rarest(vault):
    vault.write({f"{n}.md": "common filler" for n in range(6)})
    vault.write({"both.md": "common things, and later on a rare thing", "one.md": "rare rare rare"})
    assert paths(vault.ask("search", query="rare common"))[0] == "both.md"


def test_one_hit_a_note_at_its_best_line_and_all_passages_when_expanded(vault):
    vault.write({"n.md": "# A\napples\n# B\nnothing\n# C\nfirst\napples and pears\n# Pears\nripe\n"})
    [hit] = vault.ask("search", query="apples pears")["hits"]
    assert (hit["line"], hit["headings"]) == (7, ["C"])
    assert [hit["line"] for hit in vault.ask("search", query="apples pears", expand=True)["hits"]] == [7, 2, 8]


def test_a_match_in_the_front_matter_is_shown_there(vault):
    [hit] = vault.write({"n.md": "---\na: b\nauthor: Ursula Le Guin\n---\nA novel."}).ask("search", query="guin")[
        "hits"
    ]
    assert (hit["line"], hit["snippet"]) == (3, "Ursula Le Guin")


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('"red fox"', {"a.md"}),
        ("“fox red”", {"Work/b.md"}),
        ("fox -hound", {"a.md", "Work/b.md"}),
        ('fox -"red fox"', {"Work/b.md", "c.md"}),
        ("fox tag:wild", {"a.md", "Work/b.md"}),
        ("fox tag:#Wild/north", {"a.md"}),
        ("fox -tag:wild", {"c.md"}),
        ("fox path:work/", {"Work/b.md"}),
        ("fox status:wip", {"Work/b.md"}),
        ('fox status:"in progress" status:done', {"Work/b.md", "c.md"}),
        ("fox type:task", {"Work/b.md", "c.md"}),
        ("status:done", {"c.md"}),
        ("fox tag:none", set()),
        ("hound -#red", {"c.md"}),
        ("fox\n-hound in a pasted text", {"a.md", "Work/b.md", "c.md"}),
    ],
)
def test_operators(vault, query, expected):
    vault.write({"a.md": "A red fox. #wild/north", "c.md": task("T-2", "done", "Fox and hound.")})
    vault.write({"Work/b.md": task("T-1", "doing", "The fox, red as ever.", files=[], tags=["wild"])})
    assert set(paths(vault.ask("search", query=query))) == expected


def test_no_query_is_an_error(vault):
    client = vault.write({"a.md": "NEAR the OR gate, AND NOT far. 字", "t.md": task("T-1")}).serve().client()
    rng = random.Random(1)
    pieces = [*"\"'*^:-+(){}[],.#%_\\/ \n\0é字🎉İß", "NEAR", "OR", "tag:", "path:", "status:", "type:", "body:", "gate"]
    pieces += ["file:", " NOT ", "\u200d", "\u0301", "**", "™", "ﷺ", "v1.2", "ﬀ"]
    pieces += ["what blocks ", "who modifies ", "T-1", "status of "]
    for query in [
        "",
        "x" * 50_000,
        "字" * 50_000,
        "=" * 99_000,
        f"a{'.' * 99_000}a",
        *("".join(rng.choices(pieces, k=rng.randint(1, 6))) for _ in range(300)),
    ]:
        for hit in client.ask("search", query=query, strategy=rng.choice(["hybrid", "graph"]))["hits"]:
            assert all(marked(hit))
    assert paths(client.ask("search", query="NEAR(gate OR")) == ["a.md"]


def test_embedded_images_and_drawings_are_not_searched(vault):
    vault.write({"a.md": f"![](data:image/png;base64,{'QUJD/zebra+' * 20})", "b.excalidraw.md": "# Drawing\nzebra"})
    assert vault.ask("search", query="zebra")["hits"] == []


def test_a_sidecar_answers_from_the_files_as_they_are(vault):
    client = vault.write({"a.md": "walrus"}).serve().client()
    assert paths(client.ask("search", query="walrus")) == ["a.md"]
    (vault.root / "a.md").rename(vault.root / "b.md")
    vault.write({"c.md": "walrus walrus"})
    assert sorted(paths(client.ask("search", query="walrus"))) == ["b.md", "c.md"]


def test_the_command_takes_loose_words_and_explains_itself(vault):
    vault.write({"a.md": "A red fox.\x1b[2J", "b.md": "Fox and hound."})
    output = vault.run("search", "fox", "-hound", "--verbose").stdout
    assert "Route: default" in output
    assert "lexical #1" in output
    assert "a.md:1" in output
    assert "b.md" not in output
    assert "\x1b" not in output
    assert vault.run("search", "fox", "--top").returncode == 2


@needs_shared
def test_cases_from_public_bug_reports(vault, contextual):
    for case in json.loads((SHARED / "cases/reports.json").read_text("utf-8")):
        if "search" in case:
            found = paths(
                type(vault)(vault.root / case["name"]).write(case["files"]).ask("search", query=case["search"])
            )
            assert found[0] == case["top"], case["name"]
