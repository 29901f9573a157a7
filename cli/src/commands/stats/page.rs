//! The report as one HTML page that needs no other file and no script.

use std::fmt::{self, Display, Formatter};
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::figures::{self, ESTIMATE, Figure};
use super::html::Escaped;
use super::listing::Listing;
use super::version::{Version, title};
use crate::failure::Failure;
use crate::paths::Place;

const DOCTYPE: &str = "<!doctype html>";

/// Refuses to replace a file that is no page. In `--html before.mir after.mir` it is an input.
pub fn require_replaceable(path: &Path) -> Result<(), Failure> {
    let Place::File(file) = Place::of(path) else { return Ok(()) };
    let is_named_so = |it: &str| file.extension().is_some_and(|end| end.eq_ignore_ascii_case(it));
    let mut start = Vec::new();
    // A file that is not there is as good as an empty one.
    let _ =
        File::open(&file).and_then(|old| old.take(DOCTYPE.len() as u64).read_to_end(&mut start));
    let is_page = start.is_empty() || start.eq_ignore_ascii_case(DOCTYPE.as_bytes());
    if is_page || is_named_so("html") || is_named_so("htm") {
        return Ok(());
    }
    let cause =
        "it exists and is no HTML page; --html takes the page's name, as in --html out.html";
    Err(Failure::file("write", path, cause))
}

pub struct Page<'a> {
    pub files: &'a [String],
    pub groups: &'a [Vec<Version<'a>>],
}

impl Display for Page<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{DOCTYPE}\n<html lang=\"en\">\n<meta charset=\"utf-8\">")?;
        writeln!(f, r#"<meta name="viewport" content="width=device-width, initial-scale=1">"#)?;
        writeln!(f, "<title>{}</title>", Escaped(&self.files.join(" → ")))?;
        writeln!(f, "<style>\n{}</style>", include_str!("page.css"))?;
        write!(f, "<h1>")?;
        for (side, file) in self.files.iter().enumerate() {
            let arrow = if side > 0 { " → " } else { "" };
            write!(f, r#"{arrow}<span class="side{side}">{}</span>"#, Escaped(file))?;
        }
        writeln!(f, "</h1>")?;
        self.groups.iter().try_for_each(|versions| self.section(f, versions))?;
        writeln!(f, "</html>")
    }
}

impl Page<'_> {
    fn section(&self, f: &mut Formatter<'_>, versions: &[Version<'_>]) -> fmt::Result {
        let listing = Listing::new(self.files, versions);
        writeln!(f, "<section><h2>{}</h2>", Escaped(&title(versions)))?;
        writeln!(f, r#"<div class="panels">"#)?;
        self.table(f, "Code", versions, &figures::of_code(versions))?;
        self.table(f, "Launch", versions, &figures::of_launch(versions))?;
        writeln!(f, r#"<div class="charts">"#)?;
        listing.charts().try_for_each(|chart| write!(f, "{chart}"))?;
        writeln!(f, "</div></div>")?;
        for version in versions {
            for remark in figures::remarks(version) {
                writeln!(
                    f,
                    r#"<p><span class="side{}">■</span> {}</p>"#,
                    version.side,
                    Escaped(&remark)
                )?;
            }
        }
        match versions[0].profile {
            Some(_) => writeln!(f, "<p>{ESTIMATE} A line's cycles are its part of them.</p>")?,
            None => writeln!(f, "<p>With no launch, a line's cycles are those of one issue.</p>")?,
        }
        writeln!(f, "{listing}</section>")
    }

    fn table(
        &self,
        f: &mut Formatter<'_>,
        title: &str,
        versions: &[Version<'_>],
        figures: &[Figure],
    ) -> fmt::Result {
        if figures.is_empty() {
            return Ok(());
        }
        write!(f, r#"<table class="figures"><tr><th>{title}"#)?;
        for &Version { side, .. } in versions {
            write!(f, r#"<th class="side{side}">{}"#, Escaped(&self.files[side]))?;
        }
        writeln!(f, "{}", if versions.len() > 1 { "<th>change" } else { "" })?;
        for figure in figures {
            write!(f, "<tr><td>{}", figure.label)?;
            figure.values().try_for_each(|value| write!(f, "<td>{value}"))?;
            match figure.change() {
                Some((text, true)) => writeln!(f, r#"<td class="better">{text}"#)?,
                Some((text, false)) => writeln!(f, r#"<td class="worse">{text}"#)?,
                None => writeln!(f, "{}", if versions.len() > 1 { "<td>" } else { "" })?,
            }
        }
        writeln!(f, "</table>")
    }
}
