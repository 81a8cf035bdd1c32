//! Notes as Obsidian shows them, with their properties, tags and links as details.

use kindred_extract::{Markup, markup};
use kindred_types::part::Kind;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::details::rows;
use crate::outcome::{read, save};

pub const NOTE: &str = "---
title: Tides: a primer
authors:
  - name: Ines Moreau
    affiliation: [Brest, Kiel]
  - \"[[Tomas Berg]]\"
created: 2024-01-01
date: 2019-03-04
tags: [coast, field/spring]
aliases:
  - Ebb, and flow
status: draft
---
> [!warning]- Thin ice
> Keep ==well **off**== it. %%ask
> Ines%% ^a1b2c3

> [!tip]

See [[Moon#Phases|the moon]] and ![[chart.png]], #admin/lease_2 but not #12, C#, \\#this or `#that ==x==`.

```c
#include <stdio.h> %% a == b %%
```
";

#[test]
fn properties_are_details_and_not_text() {
    let note = read("vault/a.md", NOTE).only();
    assert_eq!(note.title(), Some("Tides: a primer"));
    let details = [
        "author=Ines Moreau",
        "author=Tomas Berg",
        "date=2019-03-04",
        "tag=coast",
        "tag=field/spring",
        "alias=Ebb, and flow",
        "link=Tomas Berg",
        "link=Moon",
        "link=chart.png",
        "tag=admin/lease_2",
    ];
    assert_eq!(rows(&note.about.details), details);
    assert_eq!(note.of_kind(Kind::Margin), ["status: draft\n→ Moon#Phases"]);
    assert!(!note.texts().concat().contains("coast"));
}

#[test]
fn only_a_vault_hides_what_stands_between_percent_signs() {
    let note = "Use %%time to see how long %%bash takes.";
    assert_eq!(read("a.md", note).only().texts(), [note]);
    assert_eq!(styles("a.md", note), [""; 0]);
    assert_eq!(read("vault/deep/a.md", note).only().texts(), ["Use bash takes."]);
}

#[test]
fn marks_and_comments_are_not_shown_outside_code() {
    let note = read("vault/a.md", NOTE).only();
    let prose = note.of_kind(Kind::Prose);
    assert_eq!(prose[..2], ["Thin ice Keep well off it.", "tip"]);
    assert!(prose[2].ends_with("#this or #that ==x==."), "{prose:?}");
    assert_eq!(note.of_kind(Kind::Code), ["#include <stdio.h> %% a == b %%"]);
    assert_eq!(note.part_with("See the moon").place.line, Some(20));
    let plain = "If a==b or c == d, 5%% stay.";
    assert_eq!(read("a.md", plain).only().texts(), [plain]);
}

#[test]
fn properties_are_read_as_people_write_them() {
    let cases = [
        ("---\ntags: #coast #field\nAuthor: Moreau, Ines\n---\nText.", "author=Moreau, Ines tag=coast tag=field"),
        (
            "---\ntags:\n- #coast\nalias: Ebb, Flood\ndate: {{date}}\ndoi:\n---\nText.",
            "tag=coast alias=Ebb alias=Flood",
        ),
        ("+++\nyear = 2019\ntags = [\"sea level\", 'coast']\n+++\nText.", "date=2019 tag=sea level tag=coast"),
        ("---\ntags: coast\n---\n", "tag=coast"),
        ("See [the plan](plans/Next%20year.md#May) at <https://example.org/a.md>.", "link=plans/Next year"),
    ];
    for (note, expected) in cases {
        assert_eq!(rows(&read("a.md", note).only().about.details).join(" "), expected);
    }
    assert_eq!(read("a.md", "---\n# A slide\n---\nMore.").only().texts(), ["A slide", "More."]);
    assert_eq!(read("a.md", "---\n\nAfter a rule.\n\n---\nMore.").only().texts(), ["After a rule.", "More."]);
}

#[test]
fn a_note_s_title_is_a_property_or_the_top_heading_that_opens_it() {
    let cases = [
        ("---\ntitle: my_plan\n---\n# Other\nText.", Some("my_plan")),
        ("---\ntitle: \"{{title}}\"\n---\n\n# Rent\nText.", Some("Rent")),
        ("Rent\n====\nText.", Some("Rent")),
        ("## Alias\nText.", None),
        ("Text.\n\n# Later\nMore.", None),
    ];
    for (note, title) in cases {
        assert_eq!(read("a.md", note).only().title(), title, "{note}");
    }
}

pub const CANVAS: &str = r##"{"nodes": [{"type": "file", "file": "Moon.md", "x": 0, "y": 90},
    {"type": "text", "text": "# Plan\nSail in **May**. #coast", "x": 0, "y": -5.5}], "edges": [{"label": "depends on"}]}"##;

#[test]
fn a_canvas_gives_its_cards_from_the_top() {
    let canvas = read("a.canvas", CANVAS).only();
    assert_eq!((canvas.texts(), canvas.title()), (vec!["Plan", "Sail in May. #coast", "Moon.md", "depends on"], None));
    assert_eq!(rows(&canvas.about.details), ["tag=coast", "link=Moon"]);
}

/// Each style with the letters that it covers.
fn styles(name: &str, source: &str) -> Vec<String> {
    let Markup { letters, styles, .. } = markup(&save(name, source).path).unwrap();
    assert_eq!(letters, String::from_iter(read(name, source).only().texts().concat().split_whitespace()));
    styles.into_iter().map(|(range, style)| format!("{style:?} {}", &letters[range]).replace('"', "")).collect()
}

#[test]
fn markup_gives_the_styles_of_the_very_text_that_is_read() {
    let expected = [
        "Callout(warning-) ThiniceKeepwelloffit.",
        "CalloutTitle Thinice",
        "Line Keepwelloffit.",
        "Highlight welloff",
        "Strong off",
        "Callout(tip) tip",
        "CalloutTitle tip",
        "Link(Moon#Phases) themoon",
        "Link(chart.png) chart.png",
        "Tag(admin/lease_2) #admin/lease_2",
        "Code #that==x==",
        "CodeBlock #include<stdio.h>%%a==b%%",
        "Properties status:draft→Moon#Phases",
    ];
    assert_eq!(styles("vault/a.md", NOTE), expected);
    let properties = markup(&save("vault/a.md", NOTE).path).unwrap().properties;
    assert_eq!(properties[1], ("authors".into(), vec!["Ines Moreau".into(), "[[Tomas Berg]]".into()]));

    let tasks =
        "## Cafe\u{301} ﬁles &amp; *m<sup>2</sup>*\n- [x] Moor ^boat\n  - [ ] ~~Sail~~\n\n| [[A\\|b]] |\n|-|\n> So.";
    let expected = [
        "Heading(2) Caféfiles&m2",
        "Emphasis m2",
        "Block(boat) •Moor",
        "Task(true) •",
        "Nested(1) •",
        "Task(false) •",
        "Struck Sail",
        "Link(A) b",
    ];
    assert_eq!(styles("a.md", tasks)[..8], expected);
    assert_eq!(
        styles("a.canvas", CANVAS),
        ["Heading(1) Plan", "Strong May", "Tag(coast) #coast", "Link(Moon.md) Moon.md"]
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 200, ..ProptestConfig::default() })]
    #[test]
    fn any_note_has_markup_for_its_own_letters(
        source in r"A(( |\n|\n\n|> |- |# |\[!é\]|\[ \]|==|%%|\[\[|\]\]|\||\*|`|<sup>|</sup>|<div>| \^abc|&amp;|e\u{301}|ﬁ|語|#b){1,40})"
    ) {
        styles("vault/a.md", &source);
    }
}
