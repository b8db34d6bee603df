"""Spec Kit, OpenSpec and Kiro."""

from datetime import UTC, datetime

import pytest

from crosswire.formats.layout import is_side_file
from tests.formats.reading import entities, files, note, one, targets

FEATURE = "specs/012-cart/"
CHANGE = "openspec/changes/add-cart/"
SPEC = ".kiro/specs/cart/"


def boxes(marks):
    return "".join(f"- [{mark}] T00{n} Update src/f{n}.ts\n" for n, mark in enumerate(marks))


@pytest.mark.parametrize(
    ("folder", "marks", "status", "inferred", "left"),
    [
        (FEATURE, "  ", "open", True, [0, 1]),
        (FEATURE, "X ", "in_progress", True, [1]),
        (FEATURE, "x-", "done", True, []),
        (CHANGE, "xx", "done", True, []),
        (SPEC, "x-", "in_progress", False, [1]),
    ],
)
def test_progress_comes_from_the_boxes(folder, marks, status, inferred, left):
    plan = one(folder + "tasks.md", "- [P] is a legend\n\n" + boxes(marks) if folder == FEATURE else boxes(marks))
    assert (plan.home, plan.state.status, plan.state.inferred) == (folder[:-1], status, inferred)
    assert list(files(plan)) == [f"src/f{n}.ts" for n in left]


def test_details_belong_to_their_box_and_optional_steps_need_no_tick():
    text = (
        "- [x] 1. Store\n  - Keep it in src/a.ts\n- [ ]* 1.1 Tests\n  - Cases go in src/b.ts\n  - _Requirements: 1.2_\n"
    )
    plan = one(SPEC + "tasks.md", text)
    assert (plan.id, plan.state.status, list(files(plan)), plan.refs) == ("plan:cart", "done", ["src/b.ts"], ())


def test_the_spec_outranks_the_boxes_only_when_it_says_more_than_draft():
    steps = one(FEATURE + "tasks.md", boxes("x "))
    draft, shipped = (
        one(FEATURE + "spec.md", f"# Feature Specification: Cart\n\n**Status**: {word}")
        for word in ("Draft", "Shipped")
    )
    assert shipped.rank < steps.rank < draft.rank
    assert (draft.id, draft.title, steps.title) == ("plan:012-cart", "Cart", "")


def test_features_clash_by_number_within_one_specs_folder():
    cart, tax, other = (
        one(f"{folder}/spec.md").identity.value for folder in ("specs/012-cart", "specs/012-tax", "b/specs/012-x")
    )
    assert cart == tax != other
    assert one("specs/2026-01-05-cart/spec.md").identity is None


def test_checklists_and_descriptions_are_no_work():
    checklist = one(FEATURE + "checklists/tasks.md", boxes(" "))
    assert (checklist.supplement, checklist.state, checklist.files) == (True, None, ())
    assert one("specs/protocol/spec.md").supplement


def test_a_feature_waits_only_for_a_folder_that_is_named():
    spec = one(FEATURE + "spec.md", "**Depends On**: #192 and 007-tax")
    assert targets(spec, one("specs/007-tax/spec.md")) == ["plan:007-tax"]
    assert spec.refs[0].optional


def test_a_proposals_impact():
    text = """## Why
Fix src/why.ts
## Impact
- Affected specs: `openspec/specs/cart/spec.md`
- Affected code: `src/a.ts`, `src/core/`, `src/core/cart/*`
  - New: `src/b.ts`
- No changes to `src/c.ts`
- `src/d.ts` and `src/e.ts` are not touched

**Not affected**
- `src/f.ts`
"""
    assert files(one(CHANGE + "proposal.md", text)) == {
        "src/a.ts": "change",
        "src/core/cart/*": "change",
        "src/b.ts": "create",
    }


def test_requirement_edits():
    text = """## ADDED Requirements
### Requirement: Cart  Total
```
### Requirement: Sample
```
## Removed Requirements
### Requirement: 运费
## RENAMED Requirements
- FROM: `### Requirement: Old`
- TO: `### Requirement: New`
## Notes
### Requirement: Quoted
"""
    edits = one(CHANGE + "specs/cart/spec.md", text).requirements
    assert [(edit.action, edit.requirement, edit.line) for edit in edits] == [
        ("added", "requirement:cart/cart-total", 2),
        ("removed", "requirement:cart/运费", 7),
        ("renamed", "requirement:cart/old", 9),
        ("added", "requirement:cart/new", 10),
    ]
    current = "### Requirement: cart total"
    assert one("openspec/specs/cart/spec.md", current).id == edits[0].requirement
    assert one("specs/cart/spec.md", current, vault="/repo/openspec").id == edits[0].requirement
    assert one("api/openspec/specs/cart/spec.md", current).id == "requirement:api/cart/cart-total"


def test_an_archived_change_is_finished_and_found_without_its_date():
    archived = one("openspec/changes/archive/2026-01-05-add-tax/tasks.md", boxes(" "))
    assert (archived.archived, archived.files) == (True, ())
    assert targets(one(CHANGE + "proposal.md", note("depends_on: [add-tax]")), archived) == ["plan:2026-01-05-add-tax"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (SPEC + "spec.json", '{\n\t"updated_at": "2026-01-05T00:00:00Z"\n}'),
        (CHANGE + ".openspec.yaml", "created: 2026-01-05T00:00Z"),
    ],
)
def test_side_files_add_a_date(path, text):
    [part] = entities(path, text)
    assert (is_side_file(path), part.supplement, part.home) == (True, True, path.rpartition("/")[0])
    assert part.updated == datetime(2026, 1, 5, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    ("vault", "path", "format_name"),
    [("/r/specs", "012-cart", "speckit"), ("/r/openspec", "changes/a", "openspec"), ("/r/.kiro/specs", "cart", "kiro")],
)
def test_a_vault_opened_at_the_plans(vault, path, format_name):
    plan = one(f"{path}/tasks.md", boxes(" "), vault=vault)
    assert (plan.format, plan.home) == (format_name, path)


def test_a_files_label_belongs_to_the_step_beside_it():
    text = "- [x] T1\n\n**File**: `src/a.ts`\n\n- [ ] T2\n\n**File**: `src/b.ts`\n\n"
    text += "### T3\n\n**File**: `src/c.ts`\n\n- [ ] Works\n"
    assert list(files(one(FEATURE + "tasks.md", text))) == ["src/b.ts", "src/c.ts"]


def test_mistyped_boxes_are_steps():
    steps = "- [ x] Edit src/a.ts\n- [] Edit src/b.ts\n- [ ]Edit src/c.ts\n- [x](https://example.com)\n"
    change = one("openspec/changes/cart/tasks.md", steps)
    assert (change.state.word, set(files(change))) == ("1 of 3 steps", {"src/b.ts", "src/c.ts"})


def test_a_requirement_heading_without_its_space():
    change = one("openspec/changes/cart/specs/cart/spec.md", "##REMOVED Requirements\n###Requirement: Total\nText.\n")
    assert [(edit.action, edit.title, edit.line) for edit in change.requirements] == [("removed", "Total", 2)]


@pytest.mark.parametrize(
    ("first", "second", "clash"),
    [
        ("specs/001-3d-viewer", "specs/001-cart", True),
        ("specs/web/001-a", "specs/web/001-b", True),
        ("specs/web/001-a", "specs/api/001-b", False),
        ("specs/done/001-a", "specs/001-b", True),
        (".specify/features/001-a", ".specify/features/001-b", True),
    ],
)
def test_which_features_have_one_number(first, second, clash):
    assert (one(f"{first}/spec.md").identity.value == one(f"{second}/spec.md").identity.value) == clash


def test_a_spec_in_review_is_not_work_in_progress():
    assert one(FEATURE + "spec.md", "**Status**: Ready for review").state.status == "open"


def test_a_heading_may_be_the_step():
    text = "### [X] T1 Edit src/a.ts\n\n### [ ] T2 Edit src/b.ts\n\n### T3 Edit src/c.ts\n\n- [ ] Works\n"
    text += "\n### T4 Edit src/d.ts\n\n- [x] Works\n"
    assert list(files(one(FEATURE + "tasks.md", text))) == ["src/b.ts", "src/c.ts"]


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("## MODIFIED Requirements\n### Tax Requirements\n### Requirement: Cart total", "modified"),
        ("## UPDATED\n### Requirement 2: Cart total", "modified"),
        ("## 移除需求\n### 需求：Cart total", "removed"),
        ("## REMOVED Requirements\n* `### Requirement: Cart total` - unused", "removed"),
        ("## RENAMED Requirements\n- FROM: `### Requirement: \\`Cart\\` total`", "renamed"),
    ],
)
def test_other_ways_to_edit_a_requirement(text, action):
    [edit] = one(CHANGE + "specs/cart/spec.md", text).requirements
    assert (edit.action, edit.requirement) == (action, "requirement:cart/cart-total")
