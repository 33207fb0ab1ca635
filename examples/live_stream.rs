//! Draws a value in the terminal while its reply arrives.

use std::io::IsTerminal;
use std::time::Duration;

use feather_core::StructuredOutput;

#[derive(Debug, StructuredOutput)]
struct Step {
    title: String,
    #[feather(gt = 0)]
    minutes: u32,
}

const RECORDED: &str = r#"<think>Three steps will do.</think>
Here is the recipe:
```json
[
  {"title": "Toast the rice in butter", "minutes": 3},
  {title: 'Add the stock, a ladle at a time', minutes: 18},
  {"title": "Rest it under a lid", "minutes": "2"},
]
```"#;

fn main() -> Result<(), feather_core::Error> {
    let mut stream = Vec::<Step>::stream();
    let (mut minutes, mut drawn_lines) = (0, 0);
    for chunk in RECORDED.chars().collect::<Vec<_>>().chunks(3) {
        stream.push(&String::from_iter(chunk));
        while let Some(step) = stream.next_element() {
            minutes += step?.minutes;
        }
        if let Some(preview) = stream.preview().filter(|_| std::io::stdout().is_terminal()) {
            let picture = format!("{preview:#}\n{minutes} minutes so far");
            // Goes up over the last picture, and clears from there down.
            println!("{}\x1b[J{picture}", "\x1b[F".repeat(drawn_lines));
            drawn_lines = picture.lines().count();
            std::thread::sleep(Duration::from_millis(40));
        }
    }
    let titles: Vec<_> = stream.finish()?.into_iter().map(|step| step.title).collect();
    println!("Done: {titles:?}, {minutes} minutes");
    Ok(())
}
