//! Authors, dates, tags and identifiers.

use kindred_extract::Details;
use kindred_types::Field;

use crate::outcome::read;
use crate::samples::{self, fixture, utf16};

pub fn rows(details: &Details) -> Vec<String> {
    details.rows().map(|(field, value)| format!("{}={value}", field.as_str())).collect()
}

#[test]
fn each_value_takes_its_field_s_form_or_is_ignored() {
    let cases = [
        (Field::Date, "2019-03-04T10:00:00Z", Some("2019-03-04")),
        (Field::Date, "D:20190304101500+01'00'", Some("2019-03-04")),
        (Field::Date, "2019/3", Some("2019-03")),
        (Field::Date, "4 March 2019", Some("2019")),
        (Field::Date, "0101-01-01", None),
        (Field::Date, "1601-01-01T00:00:00Z", None),
        (Field::Author, "Microsoft Office User", None),
        (Field::Author, "user12", None),
        (Field::Author, "{{author}}", None),
        (Field::Tag, "#Field/spring", Some("Field/spring")),
        (Field::Doi, "https://doi.org/10.1016/J.AIM.2014.09.018.", Some("10.1016/j.aim.2014.09.018")),
        (Field::Doi, "10.5/6", None),
        (Field::Arxiv, "arXiv:2004.04906v3", Some("2004.04906")),
        (Field::Arxiv, "https://arxiv.org/abs/hep-th/9901001", Some("hep-th/9901001")),
        (Field::Isbn, "urn:isbn:978-0-306-40615-7", Some("9780306406157")),
        (Field::Isbn, "ISBN 0-8044-2957-X", Some("080442957X")),
        (Field::Isbn, "978-0-306-40615-8", None),
    ];
    for (field, value, expected) in cases {
        let mut details = Details::default();
        details.add(field, value);
        assert_eq!(details.values(field).next(), expected, "{value}");
    }
}

#[test]
fn a_list_of_authors_is_parted_between_people() {
    let mut details = Details::default();
    details.add_list(Field::Author, "Moreau, Ines; Tomas Berg, Li Wei, and Ada Byron; tomas berg");
    assert_eq!(rows(&details), ["author=Moreau, Ines", "author=Tomas Berg", "author=Li Wei", "author=Ada Byron"]);
}

#[test]
fn a_mail_names_its_recipients_and_the_mails_that_it_answers() {
    let expected =
        ["to=Jonas <jonas@example.org>", "to=ines@example.org", "message-id=c@x", "reference=a@x", "reference=b@x"];
    let head = "To: Jonas <jonas@example.org>\nCc: ines@example.org\nMessage-ID: <c@x>\nReferences: <a@x>\n <b@x>\n\
                In-Reply-To: <b@x>\n\nYes.";
    assert_eq!(rows(&read("a.eml", head).only().about.details), expected);
    let message = samples::compound(&[
        ("/__properties_version1.0", vec![0; 32]),
        ("/__substg1.0_0037001F", utf16("Keys")),
        ("/__substg1.0_1035001F", utf16("<c@x>")),
        ("/__substg1.0_1039001F", utf16("<a@x> <b@x>")),
    ]);
    assert_eq!(rows(&read("a.msg", message).only().about.details), expected[2..]);
}

#[test]
fn office_files_books_and_pages_declare_their_details() {
    let expected = ["author=Ines Moreau", "author=Tomas Berg", "date=2019-03-04", "tag=coast", "tag=sea level"];
    for name in ["signed.docx", "signed.doc", "signed.odt", "signed.rtf"] {
        assert_eq!(rows(&read(name, fixture(name)).only().about.details), expected, "{name}");
    }
    let metadata = r##"<dc:creator>Ines Moreau</dc:creator><dc:creator id="t">A Translator</dc:creator>
        <meta refines="#t" property="role">trl</meta><dc:creator opf:role="aut">Tomas Berg</dc:creator>
        <dc:date opf:event="modification">2024</dc:date><dc:date>2019-03-04</dc:date><dc:subject>coast</dc:subject>
        <dc:subject>sea level</dc:subject><dc:identifier>urn:uuid:1</dc:identifier>
        <dc:identifier>urn:isbn:9780306406157</dc:identifier></metadata>"##;
    let mut book = samples::entries(&samples::epub());
    book[2].1 = str::from_utf8(&book[2].1).unwrap().replace("</metadata>", metadata).into();
    let book = read("a.epub", samples::repack(&book)).only();
    assert_eq!(rows(&book.about.details), [&expected[..], &["isbn=9780306406157"]].concat());

    let page = r#"<meta name="author" content="The Journal"><meta name="citation_author" content="Ines Moreau">
        <meta name="citation_author" content="Tomas Berg"><meta property="article:published_time" content="2019-03-04T08:00Z">
        <meta name="Keywords" content="coast, sea level"><meta name="DC.identifier" content="doi:10.1000/182">
        <title>Tides | The Journal</title><meta name="citation_title" content="Tides"><p>Text."#;
    let page = read("a.html", page).only();
    assert_eq!(
        (rows(&page.about.details), page.title()),
        ([&expected[..], &["doi=10.1000/182"]].concat().into_iter().map(String::from).collect(), Some("Tides"))
    );
}
