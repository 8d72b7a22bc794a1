//! The C header and the C# declarations are generated, and must match the source. `MESHBLADE_ACCEPT=1` writes them.

use std::path::Path;

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

fn compare(path: &str, fresh: &Path) {
    let (path, fresh) = (Path::new(CRATE).join(path), std::fs::read_to_string(fresh).unwrap());
    if std::env::var_os("MESHBLADE_ACCEPT").is_some() {
        std::fs::write(&path, &fresh).unwrap();
    }
    assert!(std::fs::read_to_string(&path).unwrap().lines().eq(fresh.lines()), "{} is out of date", path.display());
}

#[test]
fn the_header_is_current() {
    let (fresh, config) = (tempfile::NamedTempFile::new().unwrap(), cbindgen::Config::from_root_or_default(CRATE));
    let builder = cbindgen::Builder::new().with_config(config).with_src(Path::new(CRATE).join("src/lib.rs"));
    builder.generate().unwrap().write(fresh.as_file());
    compare("include/meshblade.h", fresh.path());
}

#[test]
fn the_csharp_declarations_are_current() {
    let fresh = tempfile::NamedTempFile::new().unwrap();
    let mut sources: Vec<_> =
        Path::new(CRATE).join("src").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    sources.sort();
    let builder =
        sources.into_iter().fold(csbindgen::Builder::default(), |builder, source| builder.input_extern_file(source));
    builder
        .csharp_namespace("Meshblade.Interop")
        .csharp_class_name("Native")
        .csharp_dll_name("meshblade_ffi")
        .csharp_dll_name_if("(UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR", "__Internal")
        .csharp_use_function_pointer(false)
        .csharp_generate_const_filter(|name| name.starts_with("MESHBLADE_"))
        .generate_csharp_file(fresh.path())
        .unwrap();
    compare("../../bindings/unity/package/Runtime/Core/Native.g.cs", fresh.path());
}
