//! Metadata in YAML, turned into the MessagePack of a code object's note.

use saphyr::{LoadableYamlNode, Scalar, Yaml};
use serde::{Serialize, Serializer, ser::Error};

/// YAML nests by indentation or by `- - -`, so this bounds its depth before it is parsed.
const MAX_INDENT: usize = 128;

pub(crate) struct YamlError {
    /// The line at fault, from 0, if one is.
    pub line: Option<usize>,
    pub message: String,
}

pub(crate) fn pack(yaml: &str) -> Result<Vec<u8>, YamlError> {
    let mut text = String::new();
    for (index, line) in yaml.lines().enumerate() {
        let content = line.trim_start_matches([' ', '\t']);
        let indent = line.len() - line.trim_start_matches([' ', '\t', '-', '?', ':']).len();
        if indent > MAX_INDENT && !content.is_empty() {
            let message = "the metadata is nested too deeply".to_owned();
            return Err(YamlError { line: Some(index), message });
        }
        // YAML forbids the tabs that an editor may have indented it with.
        let margin = line[..line.len() - content.len()].replace('\t', "        ");
        let marker = matches!(content.trim_end(), "---" | "...");
        text.extend(if marker { ["", "", "\n"] } else { [&margin, content, "\n"] });
    }
    let documents = Yaml::load_from_str(&text).map_err(|error| YamlError {
        line: error.marker().line().checked_sub(1),
        message: format!("the metadata is not YAML: {}", error.info()),
    })?;
    let note = rmp_serde::to_vec(&Node(documents.first().unwrap_or(&Yaml::BadValue)));
    note.map_err(|error| YamlError { line: None, message: error.to_string() })
}

struct Node<'a>(&'a Yaml<'a>);

impl Serialize for Node<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Yaml::Value(Scalar::Null) => serializer.serialize_none(),
            Yaml::Value(Scalar::Boolean(value)) => value.serialize(serializer),
            Yaml::Value(Scalar::Integer(value)) => value.serialize(serializer),
            Yaml::Value(Scalar::FloatingPoint(value)) => value.0.serialize(serializer),
            Yaml::Value(Scalar::String(text)) | Yaml::Representation(text, ..) => {
                text.serialize(serializer)
            }
            Yaml::Sequence(items) => serializer.collect_seq(items.iter().map(Node)),
            Yaml::Mapping(entries) => {
                // LLVM writes the keys in order.
                let mut entries: Vec<_> = entries.iter().collect();
                entries.sort_by_key(|(key, _)| key.as_str());
                serializer
                    .collect_map(entries.into_iter().map(|(key, value)| (Node(key), Node(value))))
            }
            Yaml::Tagged(_, node) => Node(node).serialize(serializer),
            _ => Err(S::Error::custom("the metadata is empty, or has a value that cannot be read")),
        }
    }
}
