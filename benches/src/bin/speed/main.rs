//! Times Feather beside its peers. Arguments pick the tables; with none, all are run.

mod clean;
mod damaged;
mod drop_in;
mod entry_points;
#[cfg(feature = "schemas")]
mod public;
#[cfg(feature = "schemas")]
mod schemas;
#[cfg(feature = "schemas")]
mod tools;
mod yaml;

fn main() {
    let tables: &[(&str, fn())] = &[
        ("clean", clean::run),
        ("markdown", clean::markdown),
        ("damaged", damaged::run),
        ("from_str", drop_in::run),
        ("yaml", yaml::run),
        #[cfg(feature = "schemas")]
        ("schemas", schemas::run),
        #[cfg(feature = "schemas")]
        ("tools", tools::run),
        #[cfg(feature = "schemas")]
        ("public", public::run),
        ("stream", entry_points::stream),
        ("others", entry_points::others),
    ];
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    for (_, run) in tables
        .iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name))
    {
        run();
    }
}
