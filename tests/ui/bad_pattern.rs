use feather_core::StructuredOutput;

#[derive(StructuredOutput)]
struct Order {
    #[feather(pattern = "(")]
    name: String,
}

fn main() {
    let _ = Order::extract("");
}
