import pytest

from tests.code.projects import graph_of, lines


def test_go(vault):
    graph = graph_of(
        vault,
        """
        --- go.mod
        module example.com/shop/v2
        --- main.go
        package main
        import (
            "fmt"
            db "example.com/shop/v2/store"
            _ "example.com/shop/v2/plugins"
        )
        func main() {
            s, err := db.Open()
            s.Save()
            s.Close()
            fmt.Println(err, limit)
        }
        func shadowed(db Other) { db.Open() }
        --- limits.go
        package main
        const limit = 3
        --- plugins/all.go
        package plugins
        func init() {}
        --- store/store.go
        package store
        type closer struct{}
        func (closer) Close() {}
        type Store struct { *closer; log Logger }
        type Logger interface { Log() }
        func Open() (*Store, error) { return &Store{}, nil }
        --- store/save.go
        package store
        func (s *Store) Save() { s.log.Log() }
        --- store/unused.go
        package store
        """,
    )
    assert graph.pairs("IMPORTS") == {"main.go -> store/store.go", "main.go -> plugins/all.go"}
    assert graph.pairs("IMPORTS", to="module") >= {"main.go -> go/fmt", "main.go -> go/example.com/shop/v2/store"}
    assert graph.pairs("REFERENCES", to="file") == lines("""
        main.go -> limits.go
        main.go -> store/save.go
        store/save.go -> store/store.go
    """)
    assert graph.pairs("CALLS") == lines("""
        main.go#main -> store/store.go#Open
        main.go#main -> store/save.go#Store.Save
        main.go#main -> store/store.go#closer.Close
        store/save.go#Store.Save -> store/store.go#Logger.Log
    """)
    assert graph.pairs("EXTENDS") == {"store/store.go#Store -> store/store.go#closer"}


def test_rust(vault):
    graph = graph_of(
        vault,
        """
        --- core/Cargo.toml
        [package]
        name = "shop-core"
        --- core/src/lib.rs
        pub mod cart;
        cfg_feature! { mod parse; }
        #[path = "odd/place.rs"]
        mod moved;
        pub use parse::parse;
        pub trait Priced { fn price(&self) -> u8; }
        --- core/src/parse.rs
        use crate::cart::{self, Cart as Basket};
        pub fn parse() -> Result<Basket, ()> { Ok(cart::Cart::new()) }
        --- core/src/odd/place.rs
        --- core/src/cart/mod.rs
        mod total;
        pub struct Cart { total: u8 }
        impl Cart { pub fn new() -> Self { Self { total: 0 } } }
        #[cfg(test)]
        mod tests { use super::*; fn works() { assert_eq!(Cart::new().total(), 0); } }
        --- core/src/cart/total.rs
        use super::Cart;
        use std::fmt;
        impl Cart { pub fn total(&self) -> u8 { self.total } }
        impl crate::Priced for Cart { fn price(&self) -> u8 { self.total() } }
        --- app/Cargo.toml
        [package]
        name = "app"
        --- app/src/main.rs
        use shop_core::parse;
        fn main() { let parse = parse().unwrap(); parse.price(); }
        """,
    )
    assert graph.pairs("IMPORTS") == lines("""
        core/src/lib.rs -> core/src/cart/mod.rs
        core/src/lib.rs -> core/src/parse.rs
        core/src/lib.rs -> core/src/odd/place.rs
        core/src/parse.rs -> core/src/cart/mod.rs
        core/src/cart/mod.rs -> core/src/cart/total.rs
        core/src/cart/total.rs -> core/src/cart/mod.rs
        app/src/main.rs -> core/src/parse.rs
    """)
    assert graph.pairs("IMPORTS", to="module") == {"core/src/cart/total.rs -> rust/std"}
    assert graph.pairs("CALLS") == lines("""
        core/src/parse.rs#parse -> core/src/cart/mod.rs#Cart.new
        core/src/cart/mod.rs#Cart.new -> core/src/cart/mod.rs#Cart
        core/src/cart/mod.rs#tests.works -> core/src/cart/mod.rs#Cart.new
        core/src/cart/mod.rs#tests.works -> core/src/cart/total.rs#Cart.total
        core/src/cart/total.rs#Cart.price -> core/src/cart/total.rs#Cart.total
        app/src/main.rs#main -> core/src/parse.rs#parse
        app/src/main.rs#main -> core/src/cart/total.rs#Cart.price
    """)
    assert graph.pairs("IMPLEMENTS") == {"core/src/cart/mod.rs#Cart -> core/src/lib.rs#Priced"}


def test_java(vault):
    graph = graph_of(
        vault,
        """
        --- App.java
        package com.shop;
        import java.util.List;
        import com.shop.model.*;
        import static com.shop.util.Maths.round;
        class App extends Base implements Priced {
            private Cart cart;
            int size;
            void run(List<Cart> carts) {
                var made = new Cart();
                cart.first().price();
                round(size());
                carts.size();
            }
        }
        --- Base.java
        package com.shop;
        class Base { int size() { return com.shop.util.Maths.round(1); } }
        --- Cart.java
        package com.shop.model;
        public class Cart { public Priced first() { return null; } }
        --- Priced.java
        package com.shop.model;
        public interface Priced { int price(); }
        --- Unused.java
        package com.shop.model;
        public class Unused {}
        --- Maths.java
        package com.shop.util;
        public class Maths { public static int round(int x) { return x; } }
        """,
    )
    assert graph.pairs("IMPORTS") == {f"App.java -> {each}.java" for each in ("Cart", "Priced", "Maths")} | {
        "Base.java -> Maths.java"
    }
    assert graph.pairs("REFERENCES", to="file") == {"App.java -> Base.java", "Cart.java -> Priced.java"}
    assert "App.java -> java/java.util" in graph.pairs("IMPORTS", to="module")
    assert graph.pairs("CALLS") == lines("""
        App.java#App.run -> Cart.java#Cart
        App.java#App.run -> Cart.java#Cart.first
        App.java#App.run -> Priced.java#Priced.price
        App.java#App.run -> Maths.java#Maths.round
        App.java#App.run -> Base.java#Base.size
        Base.java#Base.size -> Maths.java#Maths.round
    """)
    assert graph.pairs("EXTENDS") == {"App.java#App -> Base.java#Base"}
    assert graph.pairs("IMPLEMENTS") == {"App.java#App -> Priced.java#Priced"}


def test_csharp(vault):
    graph = graph_of(
        vault,
        """
        --- Usings.cs
        global using Shop.Util;
        --- App.cs
        using System.Linq;
        using Shop.Model;
        using Basket = Shop.Model.Cart;
        namespace Shop.Web;
        public partial class App(IStore store) : Base, IPriced {
            public Cart Cart { get; set; }
            public async Task Run() {
                var made = new Basket();
                (await store.Load<int>()).Clear();
                Cart?.Add(x => Maths.Round(x));
                Other();
                base.Start();
            }
        }
        --- App.More.cs
        namespace Shop.Web { partial class App { void Other() {} } }
        --- Base.cs
        namespace Shop { public class Base { protected void Start() {} } }
        --- Model.cs
        namespace Shop { namespace Model {
            public class Cart { public void Clear() {} public void Add(object x) {} }
            public interface IPriced {}
            public interface IStore { Task<Cart> Load<T>(); }
        } }
        --- Maths.cs
        namespace Shop.Util;
        public static class Maths { public static int Round(int x) => x; }
        """,
    )
    assert graph.pairs("IMPORTS") == {"App.cs -> Model.cs", "App.cs -> Maths.cs"}
    assert graph.pairs("REFERENCES", to="file") == {"App.cs -> Base.cs", "App.cs -> App.More.cs"}
    targets = "Model.cs#Cart Model.cs#IStore.Load Model.cs#Cart.Clear Model.cs#Cart.Add Maths.cs#Maths.Round"
    targets += " App.More.cs#App.Other Base.cs#Base.Start"
    assert graph.pairs("CALLS") == {f"App.cs#App.Run -> {each}" for each in targets.split()}
    assert graph.pairs("EXTENDS") == {"App.cs#App -> Base.cs#Base"}
    assert graph.pairs("IMPLEMENTS") == {"App.cs#App -> Model.cs#IPriced"}


@pytest.mark.parametrize(
    ("name", "source", "kept"),
    [
        ("a.go", "package a\nfunc broken() {\n x := f(1,\n\nfunc after() {}\n", "after"),
        ("a.rs", "fn broken() {\n let x = f(1,\n\nfn after() {}\n", "after"),
        ("A.java", "class A {\n void broken() { int x = f(1, ; }\n void after() {}\n}\n", "A.after"),
        ("A.cs", "class A {\n void Broken() { int x = F(1, ; }\n void After() {}\n}\n", "A.After"),
    ],
)
def test_a_syntax_error_loses_only_its_own_part(vault, name, source, kept):
    assert f"{name}#{kept}" in graph_of(vault, {name: source}).labels("function")


def test_a_go_case_uses_its_constant_and_a_field_name_uses_nothing(vault):
    source = "package p\nfunc f(n int) { switch n { case Low: _ = Box{High: 1} } }"
    files = {"use.go": source, "low.go": "package p\nconst Low = 1", "high.go": "package p\nconst High = 2"}
    assert graph_of(vault, files).pairs("REFERENCES") == {"use.go -> low.go"}


@pytest.mark.parametrize(
    "use",
    [
        "using Alias = Cart; class U {}",
        "using static Cart; class U {}",
        "class U { (Cart, int) pair; }",
        "class U { unsafe void M(Cart* cart) {} }",
        "class U { object all = new Cart[3]; }",
        "class U<T> where T : Cart {}",
        "class U { bool M(object o) => o is Cart; }",
        "class U { bool M(object o) => o is not Cart; }",
        "class U { bool M(object o) => o is Cart { }; }",
    ],
)
def test_a_csharp_type_leads_to_its_main_file_wherever_it_stands(vault, use):
    part = "namespace Shop { partial class Cart {} }"
    graph = graph_of(vault, {"Cart.cs": part, "Cart.Tax.cs": part, "U.cs": f"namespace Shop {{ {use} }}"})
    assert graph.pairs("IMPORTS", "file") | graph.pairs("REFERENCES", "file") == {"U.cs -> Cart.cs"}
