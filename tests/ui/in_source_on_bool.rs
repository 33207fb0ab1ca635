#[derive(feather_core::StructuredOutput)]
struct Invoice {
    #[feather(in_source)]
    is_paid: bool,
}

fn main() {}
