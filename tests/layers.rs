//! The shape of the code: which module may use which.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use syn::{Attribute, ItemMod, ItemUse, UseTree, Visibility, visit::Visit};

/// The server's layers, from the top. Each uses only those after it.
const LAYERS: [&str; 9] =
    ["cli", "election", "http", "mcp", "tools", "relay", "room", "store", "game"];
/// The crates that can reach the world, and all that the game layer may use of them.
const IMPURE: [&str; 7] = ["crate", "std", "tokio", "tracing", "getrandom", "rusqlite", "reqwest"];
const PURE: [&str; 9] = [
    "crate::game",
    "crate::refusal",
    "crate::secret",
    "std::cmp",
    "std::sync::Arc",
    "std::iter",
    "std::mem",
    "std::ops",
    "std::time::Duration",
];

/// A path, as its segments.
type Name = Vec<String>;

/// The paths that one file mentions outside its tests, with `self` and `super` spelt out.
#[derive(Default)]
struct Module {
    name: Name,
    children: Vec<String>,
    uses: Vec<Name>,
    /// The paths of its `use` items, public or not.
    imports: Vec<Name>,
}

impl Module {
    fn absolute(&self, path: &[String]) -> Name {
        let ups = path.iter().take_while(|it| *it == "super").count();
        match &path[0] {
            first if first == "self" => [&self.name[..], &path[1..]].concat(),
            first if self.children.contains(first) => [&self.name[..], path].concat(),
            _ if ups > 0 => [&self.name[..self.name.len() - ups], &path[ups..]].concat(),
            _ => path.to_vec(),
        }
    }
}

impl Visit<'_> for Module {
    fn visit_item_mod(&mut self, item: &ItemMod) {
        let is_for_tests =
            |it: &Attribute| it.meta.require_list().is_ok_and(|it| it.tokens.to_string() == "test");
        if item.content.is_none() && !item.attrs.iter().any(is_for_tests) {
            self.children.push(item.ident.to_string());
        }
    }

    fn visit_item_use(&mut self, item: &ItemUse) {
        let paths = Vec::from_iter(leaves(&item.tree).iter().map(|path| self.absolute(path)));
        if let Visibility::Inherited = item.vis {
            self.uses.extend(paths.clone());
        }
        self.imports.extend(paths);
    }

    fn visit_visibility(&mut self, _: &Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            let name = Vec::from_iter(path.segments.iter().map(|it| it.ident.to_string()));
            self.uses.push(self.absolute(&name));
        }
        syn::visit::visit_path(self, path);
    }
}

fn leaves(tree: &UseTree) -> Vec<Name> {
    match tree {
        UseTree::Path(path) => {
            let below = leaves(&path.tree).into_iter();
            below.map(|rest| [vec![path.ident.to_string()], rest].concat()).collect()
        }
        UseTree::Group(group) => group.items.iter().flat_map(leaves).collect(),
        UseTree::Name(it) if it.ident != "self" => vec![vec![it.ident.to_string()]],
        UseTree::Rename(it) => vec![vec![it.ident.to_string()]],
        UseTree::Name(_) | UseTree::Glob(_) => vec![Vec::new()],
    }
}

/// The modules of one crate.
struct Crate(BTreeMap<Name, Module>);

impl Crate {
    fn at(root: &str) -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(root);
        let mut modules = BTreeMap::new();
        let mut unread = vec![(vec!["crate".to_owned()], root)];
        while let Some((name, file)) = unread.pop() {
            let mut module = Module { name: name.clone(), ..Module::default() };
            module.visit_file(&syn::parse_file(&std::fs::read_to_string(&file).unwrap()).unwrap());
            for child in &module.children {
                let files = [format!("{child}.rs"), format!("{child}/mod.rs")];
                let found = files.iter().map(|it| file.with_file_name(it)).find(|it| it.exists());
                unread.push(([&name[..], std::slice::from_ref(child)].concat(), found.unwrap()));
            }
            modules.insert(name, module);
        }
        Self(modules)
    }

    /// The module that defines `path`, if it is one of this crate's.
    fn home_of(&self, path: &[String]) -> Option<&Name> {
        let module = (1..=path.len()).rev().find_map(|length| self.0.get(&path[..length]))?;
        let item = path.get(module.name.len());
        match module.imports.iter().find(|it| it.last() == item && *it != path) {
            Some(source) => self.home_of(source),
            None => Some(&module.name),
        }
    }

    /// Who uses whom, where a folder counts as one among its siblings, and its `mod.rs` as one
    /// among its files.
    fn edges(&self) -> BTreeSet<(String, String)> {
        let mut edges = BTreeSet::new();
        for Module { name: user, uses, .. } in self.0.values() {
            for used in uses.iter().filter_map(|it| self.home_of(it)).filter(|it| *it != user) {
                let shared = user.iter().zip(used).take_while(|(a, b)| a == b).count();
                let node = |name: &Name| match name.get(shared) {
                    Some(_) => name[..=shared].join("::"),
                    None => name.join("::") + "::self",
                };
                edges.insert((node(user), node(used)));
            }
        }
        edges
    }
}

/// The edges that lie on a cycle, or between two.
fn cycles(mut edges: BTreeSet<(String, String)>) -> BTreeSet<(String, String)> {
    loop {
        let (users, used): (BTreeSet<_>, BTreeSet<_>) = edges.iter().cloned().unzip();
        let count = edges.len();
        edges.retain(|(from, to)| used.contains(from) && users.contains(to));
        if edges.len() == count {
            return edges;
        }
    }
}

#[test]
fn a_cycle_is_found() {
    let edges = |pairs: &[(&str, &str)]| pairs.iter().map(|&(a, b)| (a.into(), b.into())).collect();
    let ring = [("a", "b"), ("b", "c"), ("c", "a")];
    assert_eq!(cycles(edges(&[&ring[..], &[("x", "a"), ("c", "y")]].concat())), edges(&ring));
}

#[test]
fn no_crate_has_a_cycle_among_its_modules() {
    let roots = [
        "shared/src/lib.rs",
        "host/src/lib.rs",
        "server/src/main.rs",
        "frontend/src/lib.rs",
        "picture/src/lib.rs",
        "bench/src/main.rs",
    ];
    for root in roots {
        let edges = Crate::at(root).edges();
        assert!(edges.len() > 10, "{root} was not understood");
        assert_eq!(cycles(edges), BTreeSet::new(), "in {root}");
    }
}

#[test]
fn each_of_the_servers_layers_uses_only_those_beneath_it() {
    // The single files lie beneath every layer.
    let depth = |node: &str| LAYERS.iter().position(|layer| node == format!("crate::{layer}"));
    let edges = Crate::at("server/src/main.rs").edges();
    assert!(edges.contains(&("crate::room".into(), "crate::store".into())));
    for (user, used) in edges.iter().filter(|(user, _)| user != "crate::self") {
        if let Some(used_depth) = depth(used) {
            assert!(depth(user).is_some_and(|it| it < used_depth), "{user} uses {used}");
        }
    }
}

#[test]
fn the_game_layer_has_no_io_clock_or_randomness() {
    let server = Crate::at("server/src/main.rs");
    let game = server.0.values().filter(|it| it.name.get(1).is_some_and(|layer| layer == "game"));
    let uses = game.flat_map(|module| &module.uses).filter(|it| IMPURE.contains(&it[0].as_str()));
    let uses = BTreeSet::from_iter(uses.map(|path| path.join("::")));
    assert!(uses.contains("crate::refusal::Refusal"));
    for path in uses {
        assert!(PURE.iter().any(|pure| path.starts_with(pure)), "the game layer uses {path}");
    }
}
