//! Lays out JSON, or something like it, with a comment beside each value.

use crate::syntax::omission;

pub enum Node {
    Leaf(String),
    List(Vec<Item>),
    Object(Vec<Item>),
    /// Any one of these.
    Either(Vec<Item>),
}

pub struct Item {
    /// With its quotes.
    pub key: Option<String>,
    pub node: Node,
    pub comment: String,
}

impl From<Node> for Item {
    fn from(node: Node) -> Self {
        Self { key: None, node, comment: String::new() }
    }
}

impl Node {
    pub fn leaf(text: &str) -> Self {
        Self::Leaf(text.to_owned())
    }
}

#[derive(Default)]
struct Page {
    text: String,
    /// The comment for the end of the current line.
    comment: String,
}

pub fn render(item: &Item) -> String {
    let mut page = Page::default();
    page.item(item, 0);
    page.end_line();
    page.text
}

fn fits_on_a_line(node: &Node) -> bool {
    match node {
        Node::Leaf(_) => true,
        Node::Object(items) => items.is_empty(),
        Node::List(items) | Node::Either(items) => {
            items.iter().all(|item| item.comment.is_empty() && fits_on_a_line(&item.node))
        }
    }
}

impl Page {
    fn end_line(&mut self) {
        if !self.comment.is_empty() {
            self.text += " // ";
            self.text += &std::mem::take(&mut self.comment);
        }
    }

    fn new_line(&mut self, depth: usize) {
        self.end_line();
        self.text.push('\n');
        self.text += &"  ".repeat(depth);
    }

    fn item(&mut self, item: &Item, depth: usize) {
        if !self.comment.is_empty() && !item.comment.is_empty() {
            self.comment.push(' ');
        }
        self.comment += &item.comment;
        // After `[`, an ellipsis in a comment would read as an omission.
        if matches!(item.node, Node::List(_))
            && !fits_on_a_line(&item.node)
            && omission::holds_ellipsis(&self.comment)
        {
            self.text += "// ";
            self.text += &std::mem::take(&mut self.comment);
            self.new_line(depth);
        }
        if let Some(key) = &item.key {
            self.text.extend([key, ": "]);
        }
        match &item.node {
            Node::Leaf(text) => self.text += text,
            Node::List(items) => {
                self.container(['[', ']'], items, fits_on_a_line(&item.node), depth)
            }
            Node::Object(items) => self.container(['{', '}'], items, items.is_empty(), depth),
            Node::Either(options) => {
                for (index, option) in options.iter().enumerate() {
                    self.text += if index > 0 { " or " } else { "" };
                    self.item(option, depth);
                }
            }
        }
    }

    fn container(
        &mut self,
        [open, close]: [char; 2],
        items: &[Item],
        on_one_line: bool,
        depth: usize,
    ) {
        self.text.push(open);
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                self.text += if on_one_line { ", " } else { "," };
            }
            if !on_one_line {
                self.new_line(depth + 1);
            }
            self.item(item, depth + 1);
        }
        if !on_one_line {
            self.new_line(depth);
        }
        self.text.push(close);
    }
}
