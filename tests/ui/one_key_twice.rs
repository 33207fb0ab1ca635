use feather_core::StructuredOutput;

#[derive(StructuredOutput)]
struct Order {
    name: String,
    #[feather(output_name = "name")]
    company: String,
}

fn main() {
    let _ = Order::extract("");
}
