//! Fields that are known only at run time, and JSON Schema both ways. Needs the feature `json-schema`.

use feather_core::{Field, Presence, Provider, Schema};

/// As a form builder might store them: label, kind, and whether it is required.
const FORM: [(&str, &str, bool); 3] =
    [("Full name", "text", true), ("Guests", "count", true), ("Allergies", "list", false)];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let fields = FORM.map(|(label, kind, is_required)| {
        let field = match kind {
            "count" => Field::integer().gt(0),
            "list" => Field::string().repeatable(),
            _ => Field::string(),
        };
        field.source_label(label).presence(if is_required {
            Presence::Required
        } else {
            Presence::Nullable
        })
    });
    let schema =
        Schema::builder().instruction("Extract the booking as JSON.").fields(fields).build()?;
    println!("{}\n", schema.dump_prompt());
    println!("{}\n", schema.extract("- **Full name:** Odile Varga\n- **Guests:** 4")?);

    println!("For OpenAI's strict mode:\n{}\n", schema.to_json_schema_for(Provider::OpenAi)?);

    let imported = Schema::from_json_schema(&schema.to_json_schema())?;
    println!(
        "{}",
        imported.extract("{full_name: 'Ivo Brandt', guests: '2', allergies: 'peanuts'}")?
    );
    Ok(())
}
