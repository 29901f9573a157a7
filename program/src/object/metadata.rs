//! The notes that describe each kernel's arguments and resources: MessagePack or, in code object
//! version 2, YAML.

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::yaml_note;
use crate::Damage;

/// Real metadata nests five deep.
const MAX_DEPTH: usize = 32;

#[derive(Clone, Copy)]
pub(super) enum Note<'a> {
    MessagePack(&'a [u8]),
    Yaml(&'a [u8]),
}

/// An alias is the key of version 2.
#[derive(Deserialize)]
struct Root {
    #[serde(rename = "amdhsa.kernels", alias = "Kernels")]
    kernels: Option<Vec<KernelMetadata>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct KernelMetadata {
    #[serde(rename = ".name", alias = "Name", deserialize_with = "text")]
    name: Option<String>,
    /// The name of the kernel's descriptor.
    #[serde(rename = ".symbol")]
    symbol: Option<String>,
    /// `normal`, `init` or `fini`.
    #[serde(rename = ".kind")]
    pub kind: Option<String>,
    #[serde(rename = ".args", alias = "Args")]
    pub arguments: Option<Vec<ArgumentMetadata>>,
    #[serde(rename = ".kernarg_segment_size", alias = "KernargSegmentSize")]
    pub kernarg_bytes: Option<u32>,
    #[serde(rename = ".max_flat_workgroup_size", alias = "MaxFlatWorkGroupSize")]
    pub max_workgroup_size: Option<u32>,
    #[serde(rename = ".reqd_workgroup_size", alias = "ReqdWorkGroupSize")]
    pub required_workgroup_size: Option<[u32; 3]>,
    #[serde(rename = ".sgpr_count", alias = "NumSGPRs")]
    pub sgprs: Option<u32>,
    #[serde(rename = ".vgpr_count", alias = "NumVGPRs")]
    pub vgprs: Option<u32>,
    #[serde(rename = ".agpr_count")]
    pub agprs: Option<u32>,
    /// Version 2 keeps some of the above in these two.
    #[serde(rename = "CodeProps")]
    properties: Option<Box<KernelMetadata>>,
    #[serde(rename = "Attrs")]
    attributes: Option<Box<KernelMetadata>>,
}

#[derive(Debug, Deserialize)]
pub(super) struct ArgumentMetadata {
    #[serde(rename = ".name", alias = "Name", default, deserialize_with = "text")]
    pub name: Option<String>,
    #[serde(rename = ".type_name", alias = "TypeName", default, deserialize_with = "text")]
    pub type_name: Option<String>,
    /// Without it, the argument follows the one before.
    #[serde(rename = ".offset")]
    pub offset: Option<u32>,
    #[serde(rename = "Align")]
    pub alignment: Option<u32>,
    #[serde(rename = ".size", alias = "Size")]
    pub size: u32,
    /// Such as `by_value`, which is `ByValue` in version 2.
    #[serde(rename = ".value_kind", alias = "ValueKind")]
    pub kind: String,
    #[serde(rename = ".pointee_align", alias = "PointeeAlign")]
    pub pointee_align: Option<u32>,
}

/// A name that YAML took for a number or a truth value is done without.
fn text<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Name {
        Text(String),
        Other(IgnoredAny),
    }
    Ok(match Name::deserialize(deserializer)? {
        Name::Text(text) => Some(text),
        Name::Other(_) => None,
    })
}

/// The kernels that the notes describe, by the symbol of their code.
pub(super) fn kernels(notes: &[Note]) -> Result<FxHashMap<String, KernelMetadata>, Damage> {
    let mut kernels = FxHashMap::default();
    for &note in notes {
        let root: Root = match note {
            Note::MessagePack(bytes) => unpack(bytes)?,
            Note::Yaml(bytes) => {
                let packed = yaml_note::pack(String::from_utf8_lossy(bytes).trim_end_matches('\0'));
                unpack(&packed.map_err(|error| Damage::Metadata(error.message))?)?
            }
        };
        for mut kernel in root.kernels.into_iter().flatten() {
            if let Some(properties) = kernel.properties.take() {
                let KernelMetadata { kernarg_bytes, max_workgroup_size, sgprs, vgprs, .. } =
                    *properties;
                kernel =
                    KernelMetadata { kernarg_bytes, max_workgroup_size, sgprs, vgprs, ..kernel };
            }
            if let Some(attributes) = kernel.attributes.take() {
                kernel.required_workgroup_size = attributes.required_workgroup_size;
            }
            let symbol = kernel.symbol.as_deref().map(|it| it.strip_suffix(".kd").unwrap_or(it));
            let name = symbol.or(kernel.name.as_deref()).map(str::to_owned);
            kernels.extend(name.map(|name| (name, kernel)));
        }
    }
    Ok(kernels)
}

fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Damage> {
    let mut deserializer = rmp_serde::Deserializer::from_read_ref(bytes);
    deserializer.set_max_depth(MAX_DEPTH);
    T::deserialize(&mut deserializer).map_err(|error| Damage::Metadata(error.to_string()))
}
