//! The web and Python suites run their README blocks. The compiled languages have theirs in a test, word for word.

const TESTS: [&str; 4] = [
    include_str!("../../crates/meshblade/tests/core/scenes.rs"),
    include_str!("../../crates/bevy_meshblade/tests/headless/swings.rs"),
    include_str!("../../bindings/unity/tests/Suite/UnityTests.cs"),
    include_str!("../../crates/meshblade-ffi/c/example.c"),
];

#[test]
fn each_compiled_example_of_the_readme_is_in_a_test() {
    let bare = |code: &str| code.split_whitespace().collect::<String>();
    let blocks = include_str!("../../README.md").split("```");
    let blocks: Vec<_> = blocks
        .filter_map(|block| block.split_once('\n'))
        .filter_map(|(language, code)| ["rust", "csharp", "c"].contains(&language.trim()).then_some(code))
        .collect();
    assert_eq!(blocks.len(), TESTS.len());
    blocks.iter().zip(TESTS).for_each(|(block, test)| assert!(bare(test).contains(&bare(block)), "{block}"));
}
