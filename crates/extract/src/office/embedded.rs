//! The documents and files that are embedded in an Office file. Each is a member, so they come after all its text.

use std::collections::HashSet;
use std::io::Write;

use super::compound::{self, Compound};
use super::package::{self, Package};
use crate::bytes::take_counted;
use crate::output::Output;
use crate::{Problem, decode};

/// An object with one of these streams is a whole file of that extension.
const BINARY_DOCUMENTS: &[(&str, &str)] =
    &[("WordDocument", "doc"), ("Workbook", "xls"), ("Book", "xls"), ("PowerPoint Document", "ppt")];
/// These streams hold a file as it is.
const WRAPPED_FILES: &[&str] = &["Package", "package_stream", "EmbeddedOdf", "CONTENTS"];
/// Windows' Packager wraps any file so. Paint keeps its bitmaps there too.
const PACKAGED_FILE: &str = "\u{1}Ole10Native";
/// Formulas, the controls of forms, and macros, none of which is a document.
const NO_DOCUMENTS: &[&str] = &["Equation Native", "\u{3}OCXNAME", "contents", "VBA"];
/// The embedded OpenDocument files that are documents, unlike charts and formulas.
const OPENDOCUMENT_TYPES: &[(&str, &str)] = &[("text", "odt"), ("spreadsheet", "ods"), ("presentation", "odp")];

/// Those of an Office Open XML or OpenDocument file.
pub(crate) fn in_package(package: &mut Package, output: &mut Output) {
    let names = package.names();
    // A chart is read with its values, which its workbook only repeats.
    let charts = names.iter().filter(|name| name.contains("/charts/") && name.ends_with(".xml"));
    let of_charts: HashSet<String> = charts.flat_map(|chart| package.relations(chart)).map(|link| link.entry).collect();
    for name in names.iter().filter(|name| !name.ends_with('/') && !of_charts.contains(*name)) {
        if name.contains("/embeddings/") || (name.starts_with("Object ") && !name.contains('/')) {
            let file_name = name.rsplit('/').next().unwrap_or_default();
            let is_object = file_name.ends_with(".bin") || !file_name.contains('.');
            match package.bytes(name) {
                Ok(bytes) if is_object => object(file_name.trim_end_matches(".bin"), &bytes, output),
                Ok(bytes) => output.member_file(file_name, &mut &bytes[..]),
                Err(problem) => output.member(file_name, |_| Err(problem)),
            }
        }
    }
    for entry in package.xml("META-INF/manifest.xml").unwrap_or_default().all("file-entry") {
        let folder = entry.prefixed("full-path").unwrap_or_default();
        let media_type = entry.prefixed("media-type").unwrap_or_default();
        let kind = OPENDOCUMENT_TYPES.iter().find(|(kind, _)| media_type.rsplit('.').next() == Some(kind));
        if let Some((_, extension)) = kind.filter(|_| folder.len() > 1 && folder.matches('/').count() == 1) {
            let name = format!("{}.{extension}", folder.trim_end_matches('/'));
            match package.repacked(folder, &[]) {
                Ok(mut file) => output.member_file(&name, &mut file),
                Err(problem) => output.member(&name, |_| Err(problem)),
            }
        }
    }
}

/// Those of a doc or an xls, each of which is a storage.
pub(crate) fn in_compound(file: &mut Compound, output: &mut Output) {
    let of_word = file.names("/ObjectPool").into_iter().map(|name| format!("/ObjectPool/{name}"));
    let of_excel = file.names("").into_iter().filter(|name| name.starts_with("MBD")).map(|name| format!("/{name}"));
    for (storage, number) in of_word.chain(of_excel).zip(1..) {
        stored_object(&format!("object-{number}"), file, &storage, output);
    }
}

/// An OLE object that is a compound file of its own. `name` has no extension.
pub(crate) fn object(name: &str, bytes: &[u8], output: &mut Output) {
    let open = || -> Result<Compound, Problem> {
        let mut file = tempfile::tempfile()?;
        file.write_all(bytes)?;
        Compound::of(file)
    };
    if bytes.starts_with(compound::MAGIC) {
        match open() {
            Ok(mut file) => stored_object(name, &mut file, "", output),
            Err(problem) => output.member(name, |_| Err(problem)),
        }
    } else {
        wrapped_file(name, bytes, output);
    }
}

/// The file in Packager's data: its name, its first and its temporary path, and its bytes.
pub(crate) fn packaged_file(data: &[u8], output: &mut Output) {
    let unwrap = || {
        let mut fields = data.strip_prefix(&[2, 0])?.splitn(3, |&byte| byte == 0);
        let name = fields.next()?;
        let mut rest = fields.nth(1)?.get(4..)?;
        take_counted(&mut rest)?;
        Some((decode::bytes(name), take_counted(&mut rest)?))
    };
    if let Some((name, mut bytes)) = unwrap() {
        output.member_file(name.rsplit(['/', '\\']).next().unwrap_or_default(), &mut bytes);
    }
}

fn stored_object(name: &str, file: &mut Compound, storage: &str, output: &mut Output) {
    let streams = file.names(storage);
    let holds = |wanted: &str| streams.iter().any(|stream| stream == wanted);
    if let Some(stream) = WRAPPED_FILES.iter().find(|stream| holds(stream)) {
        wrapped_file(name, &file.bytes(&format!("{storage}/{stream}")).unwrap_or_default(), output);
    } else if let Some((_, extension)) = BINARY_DOCUMENTS.iter().find(|(stream, _)| holds(stream)) {
        let name = format!("{name}.{extension}");
        match file.extracted(storage, output) {
            Ok(mut file) => output.member_file(&name, &mut file),
            Err(problem) => output.member(&name, |_| Err(problem)),
        }
    } else if let Some(data) = file.bytes(&format!("{storage}/{PACKAGED_FILE}")) {
        packaged_file(data.get(4..).unwrap_or_default(), output);
    } else if streams.iter().any(|stream| !stream.starts_with(char::is_control))
        && !NO_DOCUMENTS.iter().any(|stream| holds(stream))
    {
        output.member(name, |_| Err(Problem::unsupported("")));
    }
}

/// Its name is lost, so its bytes must tell its extension.
fn wrapped_file(name: &str, mut bytes: &[u8], output: &mut Output) {
    const MARKS: &[(&str, &str)] = &[
        ("word/document.xml", ".docx"),
        ("xl/workbook.", ".xlsx"),
        ("ppt/presentation.xml", ".pptx"),
        ("opendocument.text", ".odt"),
        ("opendocument.spreadsheet", ".ods"),
        ("opendocument.presentation", ".odp"),
    ];
    let holds =
        |mark: &str| bytes.starts_with(package::MAGIC) && bytes.windows(mark.len()).any(|at| at == mark.as_bytes());
    let extension = if bytes.starts_with(b"%PDF-") {
        Some(".pdf")
    } else {
        MARKS.iter().find(|(mark, _)| holds(mark)).map(|mark| mark.1)
    };
    output.member_file(&format!("{name}{}", extension.unwrap_or_default()), &mut bytes);
}
