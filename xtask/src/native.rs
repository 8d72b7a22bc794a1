//! The C ABI, and the C# and Unity layers over it.

use std::path::PathBuf;

use crate::shell::{Outcome, Stop, cargo, command, run, scratch, target_dir};
use crate::tools::{cache, conda, system};

/// Builds the libraries, and returns their folder.
fn libraries() -> Outcome<PathBuf> {
    if !cfg!(target_os = "linux") {
        return Err(Stop::Skipped("since it needs Linux".into()));
    }
    run(&mut cargo("build -p meshblade-ffi"))?;
    Ok(target_dir().join("debug"))
}

/// As C against the shared library, and as C++ against the static one, both under valgrind. The test of memory sets
/// a limit that valgrind could not work within.
pub fn c() -> Outcome {
    let (libraries, program) = (libraries()?, scratch("c")?.join("program"));
    system("c++", "g++")?;
    system("valgrind", "valgrind")?;
    let builds = [
        ("cc", "-std=c99", "example", "so"),
        ("cc", "-std=c99", "test", "so"),
        ("cc", "-std=c99", "tools", "so"),
        ("cc", "-std=c99", "memory", "so"),
        ("c++", "-std=c++11 -x c++", "test", "a"),
        ("c++", "-std=c++11 -x c++", "tools", "a"),
    ];
    for (compiler, language, source, kind) in builds {
        let flags = format!(
            "{language} -g -Wall -Wextra -Werror -pedantic -Icrates/meshblade-ffi/include crates/meshblade-ffi/c/{source}.c -x none"
        );
        let library = libraries.join("libmeshblade_ffi").with_extension(kind);
        run(command(compiler, &flags).arg(library).args(["-lm", "-lpthread", "-ldl", "-o"]).arg(&program))?;
        if source == "memory" {
            run(&mut command(&program, ""))?;
        } else {
            let checks = "-q --error-exitcode=1 --leak-check=full --errors-for-leak-kinds=definite,indirect";
            run(command("valgrind", checks).arg(&program))?;
        }
    }
    Ok(())
}

/// On .NET and on Mono, once as Unity 2022 with the old input system, and once as Unity 6 with the new.
pub fn unity() -> Outcome {
    let (libraries, sdk) = (libraries()?, conda("dotnet", "dotnet-sdk=8.0.408")?.join("lib/dotnet"));
    system("mcs", "mono-devel")?;
    let tool = |program: PathBuf, args: &str| {
        let mut tool = command(program, args);
        let switches =
            ["CLI_TELEMETRY_OPTOUT", "NOLOGO", "SYSTEM_GLOBALIZATION_INVARIANT", "CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE"];
        tool.envs(switches.map(|name| (format!("DOTNET_{name}"), "1")))
            .env("DOTNET_ROOT", &sdk)
            .env("DOTNET_CLI_HOME", cache());
        tool.env("LD_LIBRARY_PATH", &libraries);
        tool
    };
    for is_unity_6 in [false, true] {
        let folder = scratch(&format!("unity-{is_unity_6}"))?;
        let build = format!(
            "build bindings/unity/tests/Suite -c Release -v q --disable-build-servers -p:Unity6={is_unity_6} --artifacts-path"
        );
        run(tool(sdk.join("dotnet"), &build).arg(&folder))?;
        let suite = folder.join("bin/Suite/release/Suite.dll");
        run(tool(sdk.join("dotnet"), "exec --runtimeconfig bindings/unity/tests/runtimeconfig.json").arg(&suite))?;
        run(tool("mono".into(), "").arg(&suite))?;
    }
    crate::upm::check(&libraries.join("libmeshblade_ffi.so"))
}
