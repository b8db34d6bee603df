from tests.code.projects import graph_of, lines


def test_specifiers_find_their_files(vault):
    graph = graph_of(
        vault,
        """
        --- tsconfig.base.json
        { // shared
          "compilerOptions": { "baseUrl": ".", "paths": { "@/*": ["web/src/*"], "url": ["http://x/*"], }, }, }
        --- web/tsconfig.json
        { "extends": "../tsconfig.base" }
        --- web/package.json
        { "name": "web", "imports": { "#db": "./src/db.ts" } }
        --- web/src/main.tsx
        import a from "./a.js"
        import type { B } from "./folder"
        import "@/styles.css"
        import { c } from "@/c.service"
        import { Button } from "@acme/ui"
        import "@acme/ui/icons"
        import db from "#db"
        import fs from "node:fs"
        import { createRoot } from "react-dom/client"
        import old = require("web/src/old")
        const lazy = () => import("./lazy")
        // import "./commented"
        --- web/src/a.ts
        export * from "."
        --- web/src/index.ts
        --- web/src/folder/index.ts
        --- web/src/styles.css
        --- web/src/c.service.ts
        --- web/src/db.ts
        --- web/src/old.js
        --- web/src/lazy.tsx
        --- web/src/commented.ts
        --- ui/package.json
        { "name": "@acme/ui", "exports": { ".": { "import": "./dist/main.js" }, "./*": "./dist/parts/*.js" } }
        --- ui/src/main.ts
        --- ui/src/parts/icons.tsx
        """,
    )
    targets = ["a.ts", "folder/index.ts", "styles.css", "c.service.ts", "db.ts", "old.js", "lazy.tsx"]
    assert graph.pairs("IMPORTS") == {f"web/src/main.tsx -> web/src/{each}" for each in targets} | lines("""
        web/src/main.tsx -> ui/src/main.ts
        web/src/main.tsx -> ui/src/parts/icons.tsx
        web/src/a.ts -> web/src/index.ts
    """)
    assert graph.labels("module") == {"javascript/fs", "javascript/react-dom"}


def test_calls_follow_reexports_types_and_jsx(vault):
    graph = graph_of(
        vault,
        """
        --- lib/index.ts
        export * from "./more"
        export { default as build, hidden as shown } from "./build"
        export * as shapes from "./shapes"
        --- lib/more.ts
        export * from "./shapes"
        --- lib/build.ts
        import { Circle } from "./shapes"
        export default async function build(): Promise<Circle> {}
        function hidden() {}
        export { hidden }
        --- lib/shapes.ts
        export interface Shape { area(): number }
        export abstract class Base { draw() {} }
        export class Circle extends Base implements Shape {
          constructor(private inner: Shape) { super() }
          area() { return [1].map(() => this.inner.area()) }
          grow = () => { this.draw(); [1].map(function () { this.area() }) }
        }
        export const api = { get() { this.put() }, put: () => {}, api() {} }
        function secret() {}
        --- app.tsx
        import { build, shown, shapes, Circle, api, secret } from "./lib"
        const Row = memo(() => <div />)
        export const App = async () => {
          (await build()).draw()
          shown(); secret(); api.get()
          new shapes.Circle(null).area()
          return <Row />
        }
        function shadowed({ shown }, build) { shown(); build() }
        """,
    )
    assert graph.pairs("CALLS") == lines("""
        lib/shapes.ts#Circle.constructor -> lib/shapes.ts#Base
        lib/shapes.ts#Circle.area -> lib/shapes.ts#Shape.area
        lib/shapes.ts#Circle.grow -> lib/shapes.ts#Base.draw
        lib/shapes.ts#api.get -> lib/shapes.ts#api.put
        app.tsx#App -> lib/build.ts#build
        app.tsx#App -> lib/shapes.ts#Base.draw
        app.tsx#App -> lib/build.ts#hidden
        app.tsx#App -> lib/shapes.ts#api.get
        app.tsx#App -> lib/shapes.ts#Circle
        app.tsx#App -> lib/shapes.ts#Circle.area
        app.tsx#App -> app.tsx#Row
    """)
    assert graph.pairs("EXTENDS") == {"lib/shapes.ts#Circle -> lib/shapes.ts#Base"}
    assert graph.pairs("IMPLEMENTS") == {"lib/shapes.ts#Circle -> lib/shapes.ts#Shape"}
    assert {each for each in graph.pairs("IMPORTS") if each.startswith("app")} == {"app.tsx -> lib/index.ts"}


def test_commonjs(vault):
    graph = graph_of(
        vault,
        """
        --- one.js
        module.exports = function one() {}
        --- many.js
        function first() {}
        module.exports = { first, second() {}, third: first }
        --- named.cjs
        exports.named = () => {}
        --- old.js
        function Old() {}
        Old.prototype.run = function () { this.stop() }
        Old.prototype.stop = function () {}
        module.exports = Old
        --- main.js
        const one = require("./one"), { first, second: other } = require("./many")
        const Old = require("./old")
        class New extends Old {}
        function main() { one(); first(); other(); require("./named.cjs").named(); new Old().run() }
        """,
    )
    targets = [
        "one.js#one",
        "many.js#first",
        "many.js#default.second",
        "named.cjs#named",
        "old.js#Old",
        "old.js#Old.run",
    ]
    assert graph.pairs("CALLS") == {f"main.js#main -> {each}" for each in targets} | {
        "old.js#Old.run -> old.js#Old.stop"
    }
    assert graph.pairs("EXTENDS") == {"main.js#New -> old.js#Old"}
    assert len(graph.pairs("IMPORTS")) == 4


def test_a_syntax_error_loses_only_its_own_part(vault):
    source = "export function broken() {\n  if (x {\n\nexport function after() { last() }\nfunction last() {}\n"
    assert "a.ts#after -> a.ts#last" in graph_of(vault, {"a.ts": source}).pairs("CALLS")


def test_manifests_of_any_shape_do_no_harm(vault):
    files = {
        "package.json": '{"name": 3, "exports": [null, {"a": 1}], "imports": "x", "main": "\\ud800"}',
        "tsconfig.json": '{"extends": "./tsconfig.json", "compilerOptions": {"paths": {"*": ["../../*", 1]}}}',
        "a/package.json": "[" * 5000,
        "a/Cargo.toml": "= =",
        "a/x.ts": 'import "../y"; import "z"; import "../../../etc/passwd"; import ""; import "/"',
        "y.ts": "",
    }
    assert graph_of(vault, files).pairs("IMPORTS") == {"a/x.ts -> y.ts"}


def test_exports_that_the_grammars_do_not_know(vault):
    attributed = 'export { default as data } from "./data.json" with { type: "json" };\n'
    files = {"a.js": attributed, "b.ts": f'{attributed}export import a = require("./a");', "data.json": "{}"}
    assert graph_of(vault, files).pairs("IMPORTS") == {"a.js -> data.json", "b.ts -> data.json", "b.ts -> a.js"}
