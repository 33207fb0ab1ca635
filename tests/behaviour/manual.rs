/// rustdoc shows the pages too, where a link to a file would lead nowhere.
#[test]
fn each_link_between_pages_has_a_target_in_rustdoc() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let links = std::fs::read_to_string(root.join("feather-core/links.md")).unwrap();
    for page in std::fs::read_dir(root.join("docs")).unwrap() {
        let text = std::fs::read_to_string(page.unwrap().path()).unwrap();
        for line in text.lines() {
            let mut targets = line.split("](").skip(1).filter_map(|rest| rest.split(')').next());
            assert!(!targets.any(|target| target.contains(".md")), "use a reference link: {line}");
            if let Some((label, _)) = line.split_once("]: ").filter(|_| line.starts_with('[')) {
                assert!(links.contains(&format!("{label}]: ")), "add {label}] to links.md");
            }
        }
    }
}
