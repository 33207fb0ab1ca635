//! Each misuse of the derive is one compile error. `TRYBUILD=overwrite` records new output.

#[test]
fn misuse() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
