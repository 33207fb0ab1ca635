use feather_core::StructuredOutput;

#[derive(StructuredOutput)]
struct Order {
    #[feather(gt = 0, ge = 1)]
    quantity: u32,
}

fn main() {
    let _ = Order::extract("");
}
