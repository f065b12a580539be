//! Imports point one way, as `docs/architecture.md` says.

use std::path::{Path, PathBuf};

/// The library's modules. Each may import only those before it. The one exception is `error`, which
/// holds values of `run` and `checkpoint`.
const LIBRARY: [&str; 10] =
    ["simd", "board", "text", "method", "error", "disk", "run", "check", "checkpoint", "lib"];

/// The same for the program, which sees only what the library exports.
const PROGRAM: [&str; 5] = ["numbers", "timing", "runner", "cli", "main"];

/// Each source file's path within `src/`, without its ending, and its code without comments.
fn sources() -> Vec<(Vec<String>, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut waiting, mut sources): (Vec<PathBuf>, _) = (vec![root.clone()], vec![]);
    while let Some(path) = waiting.pop() {
        if path.is_dir() {
            waiting.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        let name = path.strip_prefix(&root).unwrap().with_extension("");
        let parts = name.iter().map(|part| part.to_str().unwrap().to_owned());
        let text = std::fs::read_to_string(&path).unwrap();
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        sources.push((
            parts.filter(|part| part != "mod").collect(),
            code.collect::<Vec<_>>().join("\n"),
        ));
    }
    sources
}

/// The word after each occurrence of `prefix`. It is empty where a brace follows.
fn words_after<'a>(code: &'a str, prefix: &'a str) -> impl Iterator<Item = &'a str> {
    let word = |rest: &'a str| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next();
    code.split(prefix).skip(1).filter_map(word)
}

#[test]
fn a_module_imports_only_those_before_it_and_never_through_the_re_exports() {
    for (path, code) in sources() {
        let order = if PROGRAM.contains(&&*path[0]) { &PROGRAM[..] } else { &LIBRARY[..] };
        let own = order.iter().position(|name| *name == path[0]).expect("a listed module");
        for import in words_after(&code, "crate::") {
            let is_allowed = order[..=own].contains(&import)
                || path[0] == "error" && ["run", "checkpoint"].contains(&import);
            assert!(is_allowed, "{path:?} imports crate::{import}");
        }
        // That would be a way to the root that the check above does not see.
        let to_the_root = "use ".to_owned() + &"super::".repeat(path.len());
        let outside_tests = code.split("#[cfg(test)]").next().unwrap();
        assert!(!outside_tests.contains(&to_the_root), "{path:?} has {to_the_root}");
    }
}

#[test]
fn no_command_imports_another_and_what_they_share_imports_none() {
    for (path, code) in sources().into_iter().filter(|(path, _)| path[0] == "cli" && path.len() > 1)
    {
        assert!(!code.contains("commands::"), "{path:?}");
        let outside_tests = code.split("#[cfg(test)]").next().unwrap();
        let is_a_command = path[1] == "commands" && path.len() == 3;
        assert!(!(is_a_command && outside_tests.contains("super::")), "{path:?}");
    }
}
