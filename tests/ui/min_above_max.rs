use feather_core::StructuredOutput;

#[derive(StructuredOutput)]
struct Order {
    #[feather(min_items = 3, max_items = 2)]
    names: Vec<String>,
}

fn main() {
    let _ = Order::extract("");
}
