//! A short soak of the samples.

use std::process::{Command, Output};

fn soak(args: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_meshblade-soak")).current_dir("../../samples").args(args).output().unwrap()
}

#[test]
fn every_kind_of_cut_is_made_and_none_is_at_fault() {
    let output = soak(&["--cuts=200", "geode.glb", "mug.glb", "watermelon.glb"]);
    let (report, faults) = (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
    assert!(output.status.success() && report.ends_with("\n0 faults\n"), "{report}{faults}");
    for kind in ["Plane", "Hostile", "Planes", "Swipe", "Sword", "Shatter"] {
        assert!(report.contains(&format!("{kind} ")) && !report.contains(&format!("{kind} 0")), "{report}");
    }
}

#[test]
fn a_run_with_nothing_to_cut_fails_and_names_the_file() {
    let output = soak(&["missing.glb"]);
    assert!(output.status.code() == Some(2) && String::from_utf8(output.stderr).unwrap().contains("missing.glb"));
}
