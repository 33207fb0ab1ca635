use feather_core::StructuredOutput;

#[derive(StructuredOutput)]
struct Order {
    #[feather(validate = is_even)]
    quantity: u32,
}

fn is_even(quantity: &u32) -> bool {
    quantity % 2 == 0
}

fn main() {
    let _ = Order::extract("");
}
