//! Checks that each of the core's modules uses only those that `lib.rs` declares before it.

use std::path::{Path, PathBuf};

use crate::shell::{Outcome, Stop, root};

pub fn check() -> Outcome {
    let source = root().join("crates/meshblade/src");
    let library = std::fs::read_to_string(source.join("lib.rs"))?;
    let layers: Vec<_> = code_lines(&library).filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    let mut faults = Vec::new();
    for (place, layer) in layers.iter().enumerate() {
        for file in rust_files(&source.join(layer))? {
            let below_source = file.strip_prefix(&source).unwrap_or(&file);
            let depth = below_source.components().count() - usize::from(file.ends_with("mod.rs"));
            let text = std::fs::read_to_string(&file)?;
            let lines = forbidden_uses(&text, &layers[..=place], depth);
            faults.extend(lines.map(|line| format!("{}: {}", below_source.display(), line.trim())));
        }
    }
    if faults.is_empty() {
        Ok(())
    } else {
        Err(Stop::Failed(format!("these name a later layer, or name no layer:\n{}", faults.join("\n"))))
    }
}

/// The files of a module, less its tests, which may use anything.
fn rust_files(module: &Path) -> Outcome<Vec<PathBuf>> {
    if !module.is_dir() {
        return Ok(if module.file_stem() == Some("tests".as_ref()) {
            vec![]
        } else {
            vec![module.with_extension("rs")]
        });
    }
    let mut files = Vec::new();
    for entry in module.read_dir()? {
        files.extend(rust_files(&entry?.path())?);
    }
    Ok(files)
}

/// The lines before a file's tests that are not comments.
fn code_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().take_while(|line| *line != "#[cfg(test)]").filter(|line| !line.trim_start().starts_with("//"))
}

/// Lines that reach the crate's root, from a module `depth` levels below it, for anything but an allowed layer.
fn forbidden_uses<'a>(text: &'a str, allowed: &'a [&str], depth: usize) -> impl Iterator<Item = &'a str> {
    let ways_to_root = ["crate::".to_string(), "super::".repeat(depth)];
    let names_allowed_layer = |path: &str| {
        let first = path.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next();
        first.is_some_and(|name| allowed.contains(&name))
    };
    code_lines(text)
        .filter(move |line| ways_to_root.iter().any(|way| !line.split(way).skip(1).all(names_allowed_layer)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_later_layer_is_found_however_it_is_named() {
        let allowed = "use crate::math::Plane;\nuse super::Block;\n/// See [`crate::Scene`].\n";
        let forbidden =
            ["use crate::scene::Scene;", "use crate::{Scene};", "crate::Scene::new()", "use super::super::scene;"];
        let text = format!("{allowed}{}\n#[cfg(test)]\nuse crate::Scene;", forbidden.join("\n"));
        assert_eq!(super::forbidden_uses(&text, &["math", "mesh"], 2).collect::<Vec<_>>(), forbidden);
    }
}
