import pytest

from tests.code.projects import graph_of, lines


def test_imports_follow_packages_relative_paths_and_src_layouts(vault):
    graph = graph_of(
        vault,
        """
        --- src/shop/__init__.py
        from .cart import Cart
        --- src/shop/cart.py
        import json, requests.adapters
        from . import prices
        from .loose import thing
        class Cart: ...
        --- src/shop/json.py
        --- src/shop/prices.py
        def late():
            import shop.cart
        --- src/shop/loose/thing.py
        from ..prices import late
        --- tests/test_cart.py
        from shop import Cart
        import helpers, billing.tax, yaml
        --- tests/helpers.py
        --- tests/fixtures/deep/yaml/__init__.py
        --- libs/billing/pyproject.toml
        --- libs/billing/src/billing/__init__.py
        --- libs/billing/src/billing/tax.py
        """,
    )
    assert graph.pairs("IMPORTS") == lines("""
        src/shop/__init__.py -> src/shop/cart.py
        src/shop/cart.py -> src/shop/prices.py
        src/shop/cart.py -> src/shop/loose/thing.py
        src/shop/prices.py -> src/shop/cart.py
        src/shop/loose/thing.py -> src/shop/prices.py
        tests/test_cart.py -> src/shop/__init__.py
        tests/test_cart.py -> tests/helpers.py
        tests/test_cart.py -> libs/billing/src/billing/tax.py
    """)
    assert graph.pairs("IMPORTS", to="module") == lines("""
        src/shop/cart.py -> python/json
        src/shop/cart.py -> python/requests
        tests/test_cart.py -> python/yaml
    """)
    assert graph.pairs("REFERENCES", to="file") == {"tests/test_cart.py -> src/shop/cart.py"}
    assert "src/shop/cart.py -> python/shop.cart" in graph.pairs("DEFINES", to="module")


def test_a_repository_may_itself_be_the_package(vault):
    graph = graph_of(vault, {"__init__.py": "", "a.py": "from vault.b import x", "b.py": "import vault"})
    assert graph.pairs("IMPORTS") == {"a.py -> b.py", "b.py -> __init__.py"}


def test_calls_follow_scopes_imports_types_and_inheritance(vault):
    graph = graph_of(
        vault,
        """
        --- lib/__init__.py
        from .base import *
        --- lib/base.py
        class Base:
            def save(self): ...
            def load_from_disk(self): ...
        class Left(Base): ...
        class Right(Base):
            def save(self): super().save()
        def make() -> "Right | None": ...
        def helper(): ...
        --- app.py
        import lib as l
        from lib import Left, Right, make, helper
        class Both(Left, Right):
            def __init__(self):
                self.store = Left()
            def helper(self): ...
            def run(self):
                self.save()
                self.store.save()
                helper()
        def chained():
            made = make()
            made.save()
        def shadowed(helper, items):
            helper()
            for make in items: make()
        def outer():
            def inner(): l.helper()
            inner()
        def unsure(thing):
            thing.save()
            thing.load_from_disk()
            "text".load_from_disk()
        def foreign():
            import os
            os.load_from_disk()
        """,
    )
    assert graph.pairs("CALLS") == lines("""
        lib/base.py#Right.save -> lib/base.py#Base.save
        app.py#Both.__init__ -> lib/base.py#Left
        app.py#Both.run -> lib/base.py#Right.save
        app.py#Both.run -> lib/base.py#Base.save
        app.py#Both.run -> lib/base.py#helper
        app.py#chained -> lib/base.py#make
        app.py#chained -> lib/base.py#Right.save
        app.py#outer -> app.py#outer.inner
        app.py#outer.inner -> lib/base.py#helper
    """)
    assert graph.pairs("CALLS", guesses=True) == {"app.py#unsure -> lib/base.py#Base.load_from_disk"}
    assert {"app.py#Both -> lib/base.py#Left", "app.py#Both -> lib/base.py#Right"} < graph.pairs("EXTENDS")


@pytest.mark.parametrize("broken", ["    x = foo(1,", "    if x", "    return [(", "  ) else ]", "    x = 'open"])
def test_a_syntax_error_loses_only_its_own_part(vault, broken):
    source = f"import b\ndef before(): b.one()\ndef broken():\n{broken}\ndef after():\n    b.one()\nclass Last: ...\n"
    graph = graph_of(vault, {"a.py": source, "b.py": "def one(): ..."})
    assert {"a.py#before -> b.py#one", "a.py#after -> b.py#one"} <= graph.pairs("CALLS")
    assert {(node.label, node.line) for node in graph.nodes} >= {("a.py#after", 5), ("a.py#Last", 7)}


def test_cycles_and_great_depth_come_to_an_end(vault):
    classes = "".join(f"class C{n}(C{n + 1}): ...\n" for n in range(2000))
    graph = graph_of(
        vault,
        {
            "a.py": "from b import *\nfrom b import x\nclass A(A): ...\ny = z\nz = y\ny()\nx()\nA().m()",
            "b.py": "from a import *\nfrom a import x",
            "deep.py": f"{classes}C0().m()\nv = {'f(' * 3000}{')' * 3000}\nw = {'lambda: ' * 500}1\n",
        },
    )
    assert graph.pairs("CALLS") == {"a.py -> a.py#A", "deep.py -> deep.py#C0"}


def test_a_name_that_appears_behind_a_star_import_is_found(vault):
    files = {"a.py": "from b import *\nlate()", "b.py": "from c import *", "c.py": "", "d.py": "import a\na.late()"}
    assert graph_of(vault, files).pairs("CALLS") == set()
    assert graph_of(vault, {"c.py": "def late(): ..."}).pairs("CALLS") == {"a.py -> c.py#late", "d.py -> c.py#late"}
