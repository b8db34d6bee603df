import pytest

from crosswire.formats.body_files import files_in, planned_files
from crosswire.notes.note import Note

CHANGES = [
    ("T014 [P] [US2] Add rounding in shop/cart/total.go", {"shop/cart/total.go": "change"}),
    ("[P] Create the model in `src/user.py`.", {"src/user.py": "create"}),
    ("Update `./src/a.ts:10-40` and src/b.ts", {"src/a.ts": "change", "src/b.ts": "change"}),
    ("Extend `./scripts/check.sh`: run the new case", {"scripts/check.sh": "change"}),
    ("Add a case for refunds in scripts/check.sh", {"scripts/check.sh": "change"}),
    ("Delete src/old.ts", {"src/old.ts": "delete"}),
    ("Remove the flag from src/cli.ts", {"src/cli.ts": "change"}),
    ("Move the parser from src/a.ts to src/b.ts", {"src/a.ts": "change", "src/b.ts": "create"}),
    ("Unit test: Verify totals in cart/total_test.go", {"cart/total_test.go": "change"}),
    ("Contract test for 404 not found in api/routes_test.go", {"api/routes_test.go": "change"}),
    ("Add a cache in src/a.ts, following the pattern in src/b.ts", {"src/a.ts": "change"}),
    ("Update docs/api.md with the routes from src/routes.ts", {"docs/api.md": "change"}),
    ("Update src/a.ts. Then run scripts/build.py", {"src/a.ts": "change"}),
    ("Review src/a.ts and fix the leak in src/b.ts", {"src/b.ts": "change"}),
    ("Edit app/(shop)/[id]/page.tsx", {"app/(shop)/[id]/page.tsx": "change"}),
    ("Add src/{a,b}.ts (new)", {"src/a.ts": "create", "src/b.ts": "create"}),
    ("Update [cart.ts](../../src/cart.ts) and **README.md**", {"src/cart.ts": "change", "README.md": "change"}),
    ("实现登录验证 in `src/auth.py`，参考 `src/user.py`", {"src/auth.py": "change"}),
    ("在src/auth.py中添加日志", {"src/auth.py": "change"}),
    ("`src/auth.py` にログを追加する", {"src/auth.py": "change"}),
    ("Añadir el redondeo en src/total.py", {"src/total.py": "change"}),
    ("Keep totals in src/store.ts", {"src/store.ts": "change"}),
    ("Search endpoint in src/search.ts", {"src/search.ts": "change"}),
    ("Add a job to run the linter in ci/main.yml", {"ci/main.yml": "change"}),
    ("Update contracts/Token.sol and contracts/api.yaml", {"contracts/Token.sol": "change"}),
    ("Update robot/views/slam.rviz and `R/fit.R`", {"robot/views/slam.rviz": "change", "R/fit.R": "change"}),
    ("Edit ui/+page.svelte and `app/[...all]/a.tsx`", {"ui/+page.svelte": "change", "app/[...all]/a.tsx": "change"}),
    ("Implement the token patterns in src/tokens.go", {"src/tokens.go": "change"}),
    ("Export `total` from src/cart/api.ts", {"src/cart/api.ts": "change"}),
    ("Unit test: Execute a refund in cart/refund_test.go", {"cart/refund_test.go": "change"}),
    ("Poll the server to check for news in src/tray.go", {"src/tray.go": "change"}),
    ("_Files: src/a.ts, src/b.ts_", {"src/a.ts": "change", "src/b.ts": "change"}),
    ("`src/a.ts` への参照を削除する", {"src/a.ts": "change"}),
    ("Lisää pyöristys tiedostoon src/total.py", {"src/total.py": "change"}),
]
NO_CHANGES = [
    "T015 [P] Run `./scripts/check.sh` and confirm it passes",
    "Run the linter with tools/lint.py and fix any issues",
    "`./scripts/check.sh` green",
    "Final gate: `go test ./...`, config/lint.yml",
    "`pytest tests/test_cart.py`",
    "Run the tests in tests/test_cart.py",
    "tests/test_cart.py still passes",
    "Verify that src/a.ts exports nothing",
    "Rebuild the tray per `CLAUDE.md`",
    "Do not modify src/legacy.ts",
    'Smoke test: post the ticket "Fix a typo in `README.md`"',
    "Validate quickstart.md",
    "Update spec.md and index.ts",
    "Add tests in tests/ and src/cart/",
    "Set up Node.js, and/or call /api/v1/items.json, see https://example.com/a/b.ts",
    "Create model/{module}/types.go",
    "运行 `scripts/check.py` 确认通过",
    "`scripts/check.py` を実行する",
    "Ejecutar tools/check.py",
    "Keep `src/a.ts` as it is",
    "Update /Users/kim/.config/shop/settings.json",
    "Do NOT expand `docs/guide.md`",
    "_Leverage: src/a.ts, src/b.ts_",
    "Create [Entity1] in src/models/[entity1].py",
    "Aja ./scripts/check.sh",
]


@pytest.mark.parametrize(("step", "expected"), CHANGES + [(step, {}) for step in NO_CHANGES])
def test_a_step(step, expected):
    assert {use.file: use.action for use in files_in("tasks.md", step, 1)} == expected


def test_a_body():
    body = """The bug shows in src/seen.ts. Fix it in src/fix.ts.

## Files to modify

- `src/a.ts` - totals
- `src/kept.ts` (unchanged), `src/checked.ts` (verify)
- `src/cart/`
- `src/`, `packages/shop/src/` and some tests in `tests/cart/`

## Steps

- [x] Update src/done.ts
- [ ] Update a.ts

Files:
- src/b.ts

```
Update src/example.ts
```

## References

- Update src/elsewhere.ts
"""
    uses = planned_files("a.md", Note("a.md", body).blocks)
    assert [(use.file, use.line) for use in uses] == [
        ("src/fix.ts", 1),
        ("src/a.ts", 5),
        ("src/cart", 7),
        ("src/b.ts", 16),
    ]
    assert not any(use.declared for use in uses)


@pytest.mark.parametrize(
    ("step", "changed"),
    [
        ("python tools/seed.py --check", set()),
        ("Sprawdź: npm test -- src/cart.test.ts", set()),
        ("Manual QA of src/cart.ts", set()),
        ("Copy src/cart.ts to src/basket.ts", {"src/basket.ts"}),
        ("Add `total` (defined in src/sum.ts) to src/cart.ts", {"src/cart.ts"}),
        ("Extend the type defined in src/sum.ts", {"src/sum.ts"}),
        ("Update shaders/fog.wgsl", {"shaders/fog.wgsl"}),
    ],
)
def test_bare_commands_and_sources_are_not_changed(step, changed):
    assert {use.file for use in files_in("tasks.md", step, 1)} == changed
