//! The files that the tests read: those in `fixtures`, and those that are made here.

use std::io::{Cursor, Read, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;

pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)).unwrap()
}

pub fn ppt() -> Vec<u8> {
    packed_fixture("talk.ppt")
}

pub fn show_ppt() -> Vec<u8> {
    packed_fixture("show.ppt")
}

/// These are kept packed, since their thumbnails have 400 KB.
fn packed_fixture(name: &str) -> Vec<u8> {
    entries(&fixture("old-talk.zip")).into_iter().find(|(other, _)| other == name).unwrap().1
}

pub fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    zip_with(entries, SimpleFileOptions::default())
}

pub fn zip_with(entries: &[(&str, &[u8])], options: SimpleFileOptions) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        archive.start_file(*name, options).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// The entries of a ZIP file, unpacked.
pub fn entries(packed: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut archive = zip::ZipArchive::new(Cursor::new(packed)).unwrap();
    let count = archive.len();
    let entry = |index| {
        let (mut entry, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        (entry.name().unwrap().into_owned(), bytes)
    };
    (0..count).map(entry).collect()
}

pub fn repack(entries: &[(String, Vec<u8>)]) -> Vec<u8> {
    let entries: Vec<_> = entries.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice())).collect();
    zip_with(&entries, SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored))
}

/// A fixture that is a package, with one entry changed.
pub fn edited(name: &str, entry: &str, edit: impl Fn(&str) -> String) -> Vec<u8> {
    let mut entries = entries(&fixture(name));
    let (_, bytes) = entries.iter_mut().find(|(other, _)| other == entry).unwrap();
    *bytes = edit(str::from_utf8(bytes).unwrap()).into();
    repack(&entries)
}

pub fn paragraph(text: &str) -> String {
    format!("<w:p><w:r><w:t>{text}</w:t></w:r></w:p>")
}

/// Each of `linked` is a role, a name in `word/` and its bytes. Their ids are `link0`, `link1` and so on.
pub fn docx(body: &str, linked: &[(&str, &str, &[u8])]) -> Vec<u8> {
    const SCHEMAS: &str = "http://schemas.openxmlformats.org";
    let roles = format!("{SCHEMAS}/officeDocument/2006/relationships");
    let links: String = (0..)
        .zip(linked)
        .map(|(index, (role, name, _))| {
            format!(r#"<Relationship Id="link{index}" Type="{roles}/{role}" Target="{name}"/>"#)
        })
        .collect();
    let links = format!(r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{links}</Relationships>"#);
    let names = format!(r#"xmlns:w="{SCHEMAS}/wordprocessingml/2006/main" xmlns:r="{roles}""#);
    let document = format!("<w:document {names}><w:body>{body}</w:body></w:document>");
    let names: Vec<String> = linked.iter().map(|(_, name, _)| format!("word/{name}")).collect();
    let mut entries =
        vec![("word/_rels/document.xml.rels", links.as_bytes()), ("word/document.xml", document.as_bytes())];
    entries.extend(names.iter().zip(linked).map(|(name, (.., bytes))| (name.as_str(), *bytes)));
    zip(&entries)
}

pub fn compound(streams: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut file = cfb::CompoundFile::create_with_version(cfb::Version::V3, Cursor::new(Vec::new())).unwrap();
    for (name, bytes) in streams {
        file.create_storage_all(Path::new(name).parent().unwrap()).unwrap();
        file.create_stream(name).unwrap().write_all(bytes).unwrap();
    }
    file.into_inner().into_inner()
}

pub fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// A letter-sized PDF. Each page is its further entries and its content, which can use the fonts `/F`, `/B` (bold) and
/// `/M` (monospaced) and the picture `/I`. The picture is `scan.png`.
pub fn pdf(catalogue: &str, pages: &[(&str, String)]) -> Vec<u8> {
    pdf_with(catalogue, pages, &[])
}

/// `further` objects are numbered after those of the pages, which have two each from 4 on.
pub fn pdf_with(catalogue: &str, pages: &[(&str, String)], further: &[&str]) -> Vec<u8> {
    let stream = |entries: &str, data: &[u8]| {
        [format!("<<{entries}/Length {}>>stream\n", data.len()).as_bytes(), data, b"\nendstream"].concat()
    };
    let scan = if pages.iter().any(|(_, content)| content.contains("/I Do")) {
        image::load_from_memory(&fixture("scan.png")).unwrap().into_luma8()
    } else {
        image::GrayImage::new(1, 1)
    };
    let (width, height) = scan.dimensions();
    let kids: String = (0..pages.len()).map(|index| format!("{} 0 R ", 4 + 2 * index)).collect();
    let font = |name| format!("<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>");
    let resources = format!(
        "<</Font<</F{}/B{}/M{}>>/XObject<</I 3 0 R>>>>",
        font("Helvetica"),
        font("Helvetica-Bold"),
        font("Courier")
    );
    let mut objects = vec![
        format!("<</Type/Catalog/Pages 2 0 R{catalogue}>>").into_bytes(),
        format!("<</Type/Pages/Count {}/Kids[{kids}]/MediaBox[0 0 612 792]>>", pages.len()).into_bytes(),
        stream(
            &format!("/Subtype/Image/Width {width}/Height {height}/ColorSpace/DeviceGray/BitsPerComponent 8"),
            &scan,
        ),
    ];
    for (entries, content) in pages {
        let contents = objects.len() + 2;
        objects
            .push(format!("<</Type/Page/Parent 2 0 R/Resources{resources}/Contents {contents} 0 R{entries}>>").into());
        objects.push(stream("", content.as_bytes()));
    }
    objects.extend(further.iter().map(|object| object.as_bytes().to_vec()));
    let mut file = b"%PDF-1.7\n".to_vec();
    let mut table = format!("xref\n0 {}\n0000000000 65535 f \n", objects.len() + 1);
    for (object, number) in objects.iter().zip(1..) {
        table += &format!("{:010} 00000 n \n", file.len());
        file.extend([format!("{number} 0 obj\n").as_bytes(), object, b"\nendobj\n"].concat());
    }
    let trailer = format!("trailer<</Root 1 0 R/Size {}>>\nstartxref\n{}\n%%EOF\n", objects.len() + 1, file.len());
    [file, table.into(), trailer.into()].concat()
}

/// Lines of 10 points for `pdf`, the first at `x` and `y` from the bottom left.
pub fn lines(x: u32, y: u32, lines: &[&str]) -> String {
    lines.iter().zip(0..).map(|(line, row)| format!("BT /F 10 Tf {x} {} Td ({line}) Tj ET\n", y - 12 * row)).collect()
}

pub fn epub() -> Vec<u8> {
    let book = r#"<package xmlns:dc="http://purl.org/dc/elements/1.1/"><metadata><dc:title>Tides</dc:title></metadata>
        <manifest><item id="b" href="text/neap%20tides.xhtml"/><item id="a" href="text/spring.xhtml"/></manifest>
        <spine><itemref idref="a"/><itemref idref="b"/></spine></package>"#;
    zip(&[
        ("mimetype", b"application/epub+zip"),
        ("META-INF/container.xml", br#"<container><rootfile full-path="book/tides.opf"/></container>"#),
        ("book/tides.opf", book.as_bytes()),
        ("book/text/neap tides.xhtml", b"<html><body><h1>Neap</h1><p>The range is least.</p></body></html>"),
        (
            "book/text/spring.xhtml",
            br#"<html><head><title/><script src="a.js"/></head><body><h1>Spring</h1><p>Sun and moon align.</p></body></html>"#,
        ),
    ])
}

pub fn msg() -> Vec<u8> {
    // Sent at 2024-03-01 09:30 UTC.
    let ticks = (1_709_285_400u64 + 11_644_473_600) * 10_000_000;
    let properties = [&[0; 32][..], &[0x40, 0, 0x39, 0, 0, 0, 0, 0], &ticks.to_le_bytes()].concat();
    let rtf = compressed_rtf::compress_rtf(r"{\rtf1\ansi The boiler was serviced.\par}").unwrap();
    compound(&[
        ("/__properties_version1.0", properties),
        ("/__substg1.0_0037001F", utf16("Keys")),
        ("/__substg1.0_0C1A001F", utf16("Marta Okafor")),
        ("/__substg1.0_0C1F001F", utf16("/O=EXCHANGE/CN=MARTA")),
        ("/__substg1.0_5D01001F", utf16("marta@example.org")),
        ("/__substg1.0_1000001F", utf16("The keys are with the café.\r\n")),
        ("/__recip_version1.0_#00000000/__substg1.0_3001001E", b"Jonas\0".into()),
        ("/__attach_version1.0_#00000000/__substg1.0_3707001F", utf16("meter.txt")),
        ("/__attach_version1.0_#00000000/__substg1.0_37010102", b"The meter reads 4417.".into()),
        ("/__attach_version1.0_#00000001/__substg1.0_3001001F", utf16("Boiler")),
        ("/__attach_version1.0_#00000001/__substg1.0_3701000D/__properties_version1.0", vec![0; 24]),
        ("/__attach_version1.0_#00000001/__substg1.0_3701000D/__substg1.0_10090102", rtf),
        ("/__attach_version1.0_#00000002/__substg1.0_3707001F", utf16("logo.png")),
        ("/__attach_version1.0_#00000002/__substg1.0_3712001F", utf16("logo")),
        ("/__attach_version1.0_#00000002/__substg1.0_37010102", vec![1; 20_000]),
    ])
}

pub const EML: &str = r#"From: Jonas Lindqvist <jonas@example.org>
To: marta@example.org
Subject: =?utf-8?q?K=C3=BCndigung?=
Date: Fri, 1 Mar 2024 10:30:00 +0100
MIME-Version: 1.0
Content-Type: multipart/mixed; boundary=outer

--outer
Content-Type: multipart/alternative; boundary=inner

--inner
Content-Type: text/plain; charset=utf-8

May we leave before June?
--inner
Content-Type: text/html; charset=utf-8

<style>p { color: red }</style><p>May we leave <b>before</b> June?</p>
--inner--
--outer
Content-Type: image/png; name=logo.png
Content-ID: <logo>
Content-Transfer-Encoding: base64

iVBORw0KGgo=
--outer
Content-Type: text/plain
Content-Disposition: attachment; filename=list.txt
Content-Transfer-Encoding: quoted-printable

Gr=FC=DFe aus K=F6ln, und sch=F6ne Stra=DFen.
--outer
Content-Type: application/pdf
Content-Disposition: attachment; filename=list.txt

A second list.
--outer
Content-Type: application/pdf
Content-Disposition: attachment; filename=torn.pdf

%PDF-1.4 and no more
--outer
Content-Type: message/rfc822

From: marta@example.org
Subject: Rent
Date: Mon, 1 Jan 2024 00:00:00 +0000

The rent stays as it is.
--outer--
"#;

pub const MBOX: &str = "From ada@example.org Mon Jan  1 09:30:00 2024
From: ada@example.org
Subject: First

From here on we meet weekly.
>From Monday, that is.

From - Tue Jan  2 09:30:00 2024
From: ben@example.org
Subject: Second

Agreed.
";

pub const HTML: &str = r#"<!DOCTYPE html><html><head><title>Untitled Document</title><style>h1 { color: red }</style>
<script>track("visit")</script></head><body><nav><a href="/">Home</a><a href="/shop">Shop</a></nav>
<h1>Sour<i>dough</i></h1><p>Feed the
   starter &amp; wait.<br><br>Then bake.</p><ol start="3"><li><p>Fold</p></li><li>Rest</li></ol>
<table><tr><th>Flour</th><td>500&nbsp;g</td></tr><tr><th>Water</th><td><p>350 g</p></td></tr></table>
<pre>oven:
  250</pre></body></html>"#;

pub const MARKDOWN: &str = r#"---
title: "Bread notes"
---
# Starter

Feed it **twice** a day,
see [the chart](https://example.org/chart) and [[Flour]].

- rye
- wheat, as `Vec<Grain>` or <b>Box</b><Grain>

| Hour | Step |
|---|---|
| 8 | feed |

```sh
  bake --hot
```

<div><script>track()</script>Kept &amp; shown</div>
"#;

pub const NOTEBOOK: &str = r##"{"cells": [
 {"cell_type": "markdown", "source": ["# Rainfall\n", "It rains *most* ", "in May."], "attachments": {"a": {"image/png": "iVBORw0K"}}},
 {"cell_type": "code", "source": "plot(rain)", "outputs": [
   {"output_type": "stream", "text": ["\u001b[1;31mwet\u001b[0m\n"]},
   {"output_type": "display_data", "data": {"image/png": "iVBORw0K", "text/plain": ["<Figure>"]}}]}]}"##;

pub const LATEX: &str = r#"\documentclass{article}
\usepackage[utf8]{inputenc}
\title{On \emph{Tides}}
\begin{document}
\section*{Caf\'e \& Stra\ss e}\label{sec:one}
The moon % a private remark
pulls with 50\% of $F_{m}$~\cite[p.~3]{newton}, \textbf{twice} a day.

\begin{verbatim}
tide % kept
\end{verbatim}
\end{document}
"#;

pub const SRT: &str =
    "1\n00:01:02,500 --> 00:01:04,000\n<i>The ferry leaves</i>\n\n2\n00:01:04,100 --> 00:01:06,000\nat nine.\n";
pub const VCF: &str = r"BEGIN:VCARD
FN;CHARSET=windows-1251;ENCODING=QUOTED-PRINTABLE:=C8=E2=E0=ED =CF=E5=
=F2=F0=EE=E2
NOTE:Café\, 9h\nBack do
 or
PHOTO;ENCODING=b;TYPE=JPEG:/9j/4AAQ
 SkZJRg==
END:VCARD
BEGIN:VCARD
END:VCARD
";
pub const CSV: &str = "name,note\n\"Okafor, Marta\",\"says \"\"yes\"\"\nand more\"\n,\nJonas,naïve café\n";
pub const JSON: &str = r#"{"place": "caf\u00e9 \ud83d\udc18", "note": "one\ntwo", "path": "C:\\new"}"#;
pub const XML: &str =
    r#"<?xml version="1.0"?><list><item name="Pears">Ripe <b>and</b> sweet &#8364;2</item><style>x</style></list>"#;
