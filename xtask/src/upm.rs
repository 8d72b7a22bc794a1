//! The Unity package's `.meta` files and tarball.

use std::path::{Path, PathBuf};

use crate::shell::{Outcome, Stop, cargo, command, read, root, run, scratch, target_dir};

const PACKAGE: &str = "bindings/unity/package";

/// A Rust target, its library, Unity's name for the platform, its processor, and the editor's system if it runs there.
const PLATFORMS: [[&str; 5]; 7] = [
    ["x86_64-pc-windows-msvc", "meshblade_ffi.dll", "Standalone: Win64", "x86_64", "Windows"],
    ["universal-apple-darwin", "libmeshblade_ffi.dylib", "Standalone: OSXUniversal", "AnyCPU", "OSX"],
    ["x86_64-unknown-linux-gnu", "libmeshblade_ffi.so", "Standalone: Linux64", "x86_64", "Linux"],
    ["aarch64-linux-android", "libmeshblade_ffi.so", "Android: Android", "ARM64", ""],
    ["armv7-linux-androideabi", "libmeshblade_ffi.so", "Android: Android", "ARMv7", ""],
    ["aarch64-apple-ios", "libmeshblade_ffi.a", "iPhone: iOS", "ARM64", ""],
    ["wasm32-unknown-emscripten", "libmeshblade_ffi.a", "WebGL: WebGL", "AnyCPU", ""],
];

fn meta_path(asset: &Path) -> PathBuf {
    asset.with_added_extension("meta")
}

/// Scenes refer to scripts by GUID, so a `.meta` file is written once, and then moves with its asset.
fn write_meta(package: &Path, asset: &Path, importer: &str) -> Outcome {
    let name =
        format!("meshblade/{}", asset.strip_prefix(package).unwrap_or(asset).to_string_lossy().replace('\\', "/"));
    let step = |hash: u128, byte: u8| (hash ^ u128::from(byte)).wrapping_mul((1 << 88) + 0x13b).rotate_left(17);
    Ok(std::fs::write(
        meta_path(asset),
        format!("fileFormatVersion: 2\nguid: {:032x}\n{importer}", name.bytes().fold(1, step)),
    )?)
}

/// Every file and folder below one, parents first.
fn entries(folder: &Path) -> Outcome<Vec<PathBuf>> {
    let mut all = Vec::new();
    for entry in folder.read_dir()? {
        let path = entry?.path();
        let inner = if path.is_dir() { entries(&path)? } else { Vec::new() };
        all.extend([path].into_iter().chain(inner));
    }
    Ok(all)
}

/// Unity ignores these in a package that it cannot write to.
fn assets_without_meta(package: &Path) -> Outcome<Vec<PathBuf>> {
    let needs_meta = |path: &PathBuf| ![".meta", "~"].iter().any(|end| path.to_string_lossy().ends_with(end));
    Ok(entries(package)?.into_iter().filter(|path| needs_meta(path) && !meta_path(path).exists()).collect())
}

fn add_metas(package: &Path) -> Outcome {
    assets_without_meta(package)?
        .iter()
        .try_for_each(|entry| write_meta(package, entry, if entry.is_dir() { "folderAsset: yes\n" } else { "" }))
}

fn plugin_importer([_, _, platform, processor, editor]: [&str; 5]) -> String {
    let entry = |platform: &str, is_on: bool, system: &str| {
        let settings =
            format!("settings:\n        CPU: {processor}\n        OS: {system}\n        DefaultValueInitialized: true");
        format!("  - first:\n      {platform}\n    second:\n      enabled: {}\n      {settings}\n", u8::from(is_on))
    };
    let in_editor = entry("Editor: Editor", !editor.is_empty(), if editor.is_empty() { "AnyOS" } else { editor });
    format!(
        "PluginImporter:\n  serializedVersion: 2\n  platformData:\n{}{in_editor}{}",
        entry("Any: ", false, "AnyOS"),
        entry(platform, true, "AnyOS")
    )
}

/// Packs each library that `find` has for a target and a file name.
fn pack(tarball: &Path, find: impl Fn(&str, &str) -> Option<PathBuf>) -> Outcome {
    let (source, stage) = (root().join(PACKAGE), scratch("upm")?);
    let package = stage.join("package");
    _ = std::fs::remove_dir_all(&package);
    let copy = |from: &Path, to: PathBuf| {
        std::fs::create_dir_all(to.parent().unwrap_or(&stage)).and_then(|()| std::fs::copy(from, &to)).map(|_| to)
    };
    for file in entries(&source)?.iter().filter(|entry| entry.is_file()) {
        copy(file, package.join(file.strip_prefix(&source).unwrap_or(file)))?;
    }
    for (from, to) in
        [("LICENSE-MIT", "LICENSE-MIT.md"), ("LICENSE-APACHE", "LICENSE-APACHE.md"), ("docs/unity.md", "README.md")]
    {
        copy(&root().join(from), package.join(to))?;
    }
    for platform @ [target, name, ..] in PLATFORMS {
        let found = find(target, name);
        eprintln!("{target}: {}", if found.is_some() { "packed" } else { "not at hand" });
        if let Some(library) = found {
            write_meta(
                &package,
                &copy(&library, package.join("Plugins").join(target).join(name))?,
                &plugin_importer(platform),
            )?;
        }
    }
    add_metas(&package)?;
    run(command("tar", "-czf").arg(tarball).arg("-C").arg(&stage).arg("package"))
}

/// With this machine's library, and those that are in `TARGET/release` of the build folder.
pub fn package() -> Outcome {
    add_metas(&root().join(PACKAGE))?;
    run(&mut cargo("build --release -p meshblade-ffi"))?;
    let host = read(&mut command("rustc", "--print host-tuple"))?;
    let tarball = target_dir().join(format!("com.meshblade.unity-{}.tgz", env!("CARGO_PKG_VERSION")));
    pack(&tarball, |target, name| {
        let is_host = target == host.trim() || (target.ends_with("darwin") && host.contains("darwin"));
        let built_here = is_host.then(|| target_dir().join("release").join(name));
        [target_dir().join(target).join("release").join(name)].into_iter().chain(built_here).find(|path| path.is_file())
    })?;
    println!("{}", tarball.display());
    Ok(())
}

/// That every asset has its `.meta` file, in the project and in a tarball with this Linux library.
pub fn check(library: &Path) -> Outcome {
    if let Some(asset) = assets_without_meta(&root().join(PACKAGE))?.first() {
        return Err(Stop::Failed(format!(
            "{} has no .meta file; `cargo xtask package unity` writes it",
            asset.display()
        )));
    }
    let tarball = scratch("upm")?.join("check.tgz");
    pack(&tarball, |target, _| target.ends_with("linux-gnu").then(|| library.into()))?;
    let listing = read(command("tar", "-tzf").arg(tarball))?;
    let wanted = [
        "package/package.json\n",
        "package/Plugins.meta\n",
        "linux-gnu/libmeshblade_ffi.so.meta\n",
        "Playground/Playground.cs\n",
    ];
    wanted
        .iter()
        .find(|file| !listing.contains(**file))
        .map_or(Ok(()), |file| Err(Stop::Failed(format!("the tarball lacks {file}"))))
}
