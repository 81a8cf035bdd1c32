//! A word, number or date is found however it is spelt, and its exact spelling comes first.

use kindred_tests::Kindred;
use kindred_tests::answers::{list, text};

/// Each text gets a file of its own. Its queries must find it alone, and mark what stands in its square brackets.
fn assert_found(cases: &[(&str, &[&str])]) {
    let kindred = Kindred::with_tiny_model();
    for (at, (marked, _)) in cases.iter().enumerate() {
        kindred.write(format!("{at}.txt"), marked.replace(['[', ']'], ""));
    }
    kindred.add();
    let mut wrong = Vec::new();
    for (at, (marked, queries)) in cases.iter().enumerate() {
        for query in *queries {
            let results = kindred.search(query, &["--mode", "words"]);
            let spans = results["results"].get(0).map_or(&[][..], |hit| list(&hit["passages"][0]["snippet"]));
            let shown = spans.iter().map(|span| match text(&span["text"]) {
                own if span["word"] == true => format!("[{own}]"),
                own => own.to_owned(),
            });
            let (names, shown) = (kindred.names(&results), String::from_iter(shown));
            if names != [format!("{at}.txt")] || shown != *marked {
                wrong.push(format!("{query}: {names:?} {shown}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn stems_go_by_accents_that_need_not_be_typed() {
    assert_found(&[
        (
            "Nous vous confirmons que votre abonnement a été [résilié] hier et que le solde est payé.",
            &["résilier", "resilier", "résiliées", "resiliee"],
        ),
        (
            "Las [reclamaciones] de los vecinos se presentan por escrito en la oficina del ayuntamiento.",
            &["reclamación", "reclamacion"],
        ),
        (
            "O senhorio não aceitou a [renovação] do contrato para o próximo ano.",
            &["renovações", "renovacao", "renovar"],
        ),
        ("Dün akşam kütüphaneden aldığım [kitapları] arkadaşıma götürdüm ve çok sevindi.", &["kitap", "kitaplari"]),
    ]);
}

#[test]
fn a_word_is_found_with_and_without_its_hyphen() {
    assert_found(&[
        ("The [Wi-Fi] code is on the fridge.", &["wifi", "WiFi"]),
        ("Send an [email] first.", &["e-mail", "e-mails"]),
        ("She was [selfemployed then].", &["\"self-employed then\""]),
        ("A test for [COVID-19] is needed.", &["covid19"]),
        ("Levels of [IL6] rose.", &["IL-6"]),
        ("Made in the [U.S.A].", &["usa"]),
        ("A room of twelve [m²].", &["m2"]),
        ("As ¹[Quellmont]²³ has shown.", &["quellmont"]),
    ]);
}

#[test]
fn letters_and_prefixes_of_other_keyboards_do_not_hide_a_word() {
    assert_found(&[
        ("Ask Mrs [Brückmöller] about it.", &["Brueckmoeller", "Bruckmoller"]),
        ("Ask Mr [Schroeder] about it.", &["Schröder"]),
        ("The ferry to [Ålesund] is late.", &["Aalesund"]),
        ("The ferry to [Helsingør] is early.", &["Helsingoer"]),
        ("وصل [مصطفى] إلى البيت في المساء.", &["مصطفي", "مصطفی"]),
        ("ذهبت [فاطمة] إلى السوق مع أختها.", &["فاطمه"]),
        ("من این [کلید] را دیروز گم کردم.", &["كليد"]),
        ("דיברנו [וכשהחוזה] הגיע חתמנו.", &["חוזה", "החוזה", "בחוזה"]),
    ]);
}

#[test]
fn a_compound_is_found_by_its_parts_and_an_english_word_is_not() {
    assert_found(&[
        (
            "Der Beitrag für die [Kraftfahrzeughaftpflichtversicherung] ist im Januar fällig.",
            &["Versicherungen", "Haftpflicht", "Kraftfahrzeug"],
        ),
        ("Die [Mietwohnung] ist hell und liegt nicht weit vom Park.", &["Wohnung", "Miete"]),
        ("Die [Bearbeitungsgebühr] ist mit dem Antrag zu zahlen.", &["Gebühr", "Gebuehren"]),
        ("De premie van de [inboedelverzekering] wordt voor het eerst verhoogd.", &["verzekering", "inboedel"]),
        ("De [huurovereenkomst] was getekend.", &["overeenkomst"]),
        ("Kom ihåg att din [hemförsäkring] inte gäller på resan.", &["försäkring", "forsakringen"]),
        ("Husk at din [lejekontrakt] ikke er underskrevet.", &["kontrakt"]),
        ("The information that they gave was wrong.", &[]),
        ("The [formation] of the rock was slow.", &["formation"]),
    ]);
}

#[test]
fn a_number_is_found_however_it_is_grouped() {
    assert_found(&[
        ("Ring [07700 900 461] today.", &["07700900461", "+44 7700 900461", "+447700900461", "0770-090-0461"]),
        ("Ring +[4930555012] today.", &["030 555012", "+49 (0)30 555 012"]),
        ("Pay to [DE89 3704 0044 0532 0130 00] today.", &["DE89370400440532013000"]),
        ("Pay to [NL91ABNA0417164300] today.", &["NL91 ABNA 0417 1643 00"]),
        ("It came to [4.350,00] € in all.", &["4350", "4,350", "4'350.00"]),
        ("It came to [7 250] kr in all.", &["7250", "7.250,00"]),
        ("It came to [18600] in all.", &["18 600", "18.600"]),
    ]);
}

#[test]
fn a_date_is_found_however_it_is_written() {
    assert_found(&[
        ("Signed on [2024-03-15] at noon.", &["15 March 2024", "March 15th, 2024", "15.03.2024", "3/15/24"]),
        ("Signed on [16. März 2024] at noon.", &["2024-03-16", "16/03/2024", "16 de marzo de 2024"]),
        ("Signed on [Mar 15, 2023] at noon.", &["2023-03-15", "2023年3月15日"]),
    ]);
}

#[test]
fn the_exact_spelling_ranks_above_a_variant() {
    let pairs = [
        ("The code for the # is on the card.", "wifi", "Wi-Fi"),
        ("Ask Mrs # about it.", "Mueller", "Müller"),
        ("It came to # in all.", "4350", "4.350,00"),
        ("Ring # today.", "07700900461", "07700 900 461"),
        ("Signed on # at noon.", "2024-03-15", "15 March 2024"),
        ("وصل # إلى البيت في المساء.", "مصطفي", "مصطفى"),
        ("אתמול חתמנו על # אצל עורך הדין.", "חוזה", "החוזה"),
    ];
    let kindred = Kindred::with_tiny_model();
    for (sentence, first, second) in pairs {
        for spelling in [first, second] {
            kindred.write(format!("{}.txt", spelling.replace('.', "_")), sentence.replace('#', spelling));
        }
    }
    kindred.write("long.txt", "Die Versicherung ist teuer, und der Beitrag steigt mit jedem Jahr noch ein wenig mehr.");
    kindred.write("short.txt", "Die Reiseversicherung ist nicht teuer und gut.");
    kindred.add();
    for (exact, variant) in pairs.into_iter().flat_map(|(_, first, second)| [(first, second), (second, first)]) {
        let names = [exact, variant].map(|spelling| format!("{}.txt", spelling.replace('.', "_")));
        assert_eq!(kindred.found(exact, &["--mode", "words"]), names);
    }
    assert_eq!(kindred.found("Versicherung", &["--mode", "words"]), ["long.txt", "short.txt"]);
    assert_eq!(kindred.matching("\"wifi\""), ["wifi.txt"]);
}

#[test]
fn a_stop_word_is_no_match_in_its_own_language() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("hof.txt", "Ich war mit dem Metallschrott auf dem Hof, und die Kosten sind zusätzlich zu zahlen.");
    kindred.write("zug.txt", "Der Zug war nicht pünktlich, und die Fahrt mit dem Bus ist für sich schon teuer.");
    kindred.write("war.txt", "The war ended in the spring, and the soldiers did not die.");
    kindred.add();

    let results = kindred.search("wohin soll ich mit dem Metallschrott", &["--mode", "words"]);
    assert_eq!(kindred.names(&results), ["hof.txt"]);
    let spans = list(&results["results"][0]["passages"][0]["snippet"]);
    let marked = spans.iter().filter(|span| span["word"] == true).map(|span| text(&span["text"]));
    assert_eq!(Vec::from_iter(marked), ["Metallschrott"]);
    for query in ["war zeppelin", "die zeppelin"] {
        assert_eq!(kindred.matching(query), ["war.txt"]);
    }
    // Their stems are those of "war" and "sich".
    assert_eq!(kindred.matching("Ware Sicherheit Metallschrott"), ["hof.txt"]);

    // Alone or demanded, it is what the user is looking for.
    assert_eq!(kindred.found("war", &["--mode", "words"])[0], "war.txt");
    assert_eq!(kindred.matching("mit"), ["hof.txt", "zug.txt"]);
    assert_eq!(kindred.matching("Zug AND mit"), ["zug.txt"]);

    for query in ["was kostet der Zug", "gekostet", "wohin mit dem Zug"] {
        assert!(kindred.search(query, &[])["suggestion"].is_null(), "{query}");
    }
    assert_eq!(kindred.search("Metalschrott", &[])["corrected"], "metallschrott");
    let logical = kindred.search("Metalschrott OR Zug", &[]);
    assert!(logical["suggestion"] == "metallschrott OR Zug" && logical["corrected"].is_null(), "{logical}");
}

#[test]
fn a_sign_is_found_and_marked() {
    assert_found(&[
        ("The rent rose by [12 %] in a year.", &["12%", "\"12%\""]),
        ("As [§4.2] provides.", &["§ 4.2"]),
        ("It cost [19,90 €] in all.", &["€19.90"]),
        ("Text and pictures [©] the author.", &["©"]),
        ("Well done [🎉]", &["🎉", "🎉 AND NOT 🎂"]),
        ("[👩\u{200D}🔬]", &["👩\u{200D}🔬"]),
        ("Fine by me [👍🏽].", &["👍", "👍🏽", "👍🏿"]),
        ("With [❤\u{FE0F}] from home.", &["❤"]),
    ]);
}

#[test]
fn a_number_with_its_sign_ranks_above_the_number() {
    let kindred = Kindred::with_minilm();
    kindred.write("bare.txt", "Row 50, seat 50, gate 4.2.");
    kindred.write("other.txt", "It is $50, or 7%, by ¶ 4.2.");
    kindred.write("signed.txt", "Under § 4.2 the deposit is cut by 50% when the tenant leaves before the year is out.");
    kindred.add();
    for query in ["50%", "50 %", "§ 4.2"] {
        for mode in ["words", "hybrid"] {
            let found = kindred.found(query, &["--mode", mode]);
            assert_eq!((found[0].as_str(), found.len()), ("signed.txt", 3), "{query}");
        }
        assert_eq!(kindred.matching(&format!("\"{query}\"")), ["signed.txt"]);
    }
}
