use feather_core::StructuredOutput;

#[derive(StructuredOutput)]
struct Order {
    #[feather(presence = "nullable")]
    quantity: u32,
}

fn main() {
    let _ = Order::extract("");
}
