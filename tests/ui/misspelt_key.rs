use feather_core::StructuredOutput;

#[derive(StructuredOutput)]
struct Order {
    #[feather(min_lenght = 1)]
    name: String,
}

fn main() {
    let _ = Order::extract("");
}
