use feather_core::StructuredOutput;

#[derive(StructuredOutput)]
struct Order {
    address: std::net::IpAddr,
}

fn main() {
    let _ = Order::extract("");
}
