use feather_core::StructuredOutput;

#[derive(StructuredOutput)]
struct Order {
    #[feather(min_length = 1, max_length = 2)]
    quantity: u32,
}

fn main() {
    let _ = Order::extract("");
}
