//! Keys and passwords are left out, and documents about them are not. Every key here is made up.

use kindred_extract::{Facts, Options, Secret};
use kindred_types::Code;

use crate::outcome::{Outcome, read, read_with};
use crate::samples;

const KEY: &str = "-----BEGIN OPENSSH PRIVATE KEY-----\nHushMadeUpForThisTestAndNoKeyAtAll0123456789abcdefghijklmnopqrstuvwx\n\
                   HushEnd=\n-----END OPENSSH PRIVATE KEY-----\n";
const LOGINS: &str = "name,url,username,password,note\nbank,https://bank.example/,ada,Hush-1234,\n";
const ADVICE: &str = "Choose a long password, and never share a private key. Keep both in a manager that you trust, and \
                      change them when somebody leaves the team or a laptop goes missing on the way home.";

fn secrets() -> Vec<(&'static str, String, Secret)> {
    use Secret::*;
    let account = serde_json::json!({ "type": "service_account", "private_key": KEY });
    let plain = [
        ("id_rsa", "Hush", PrivateKey),
        ("backup.txt", KEY, PrivateKey),
        ("work", "PuTTY-User-Key-File-3: ssh-ed25519\nPrivate-Lines: 1\nHushMadeUpForThisTest0123\n", PrivateKey),
        ("identity.txt", "# created: 2024\nAGE-SECRET-KEY-1HUSHMADEUPFORTHISTEST\n", PrivateKey),
        ("master.key", "0123456789abcdef0123456789abcdef\n", PrivateKey),
        ("prod.env", "COLOUR=Hush\n", Credentials),
        ("credentials.json", "{}", Credentials),
        ("staging", "# The database\nDB_HOST=localhost\nDB_PASS=Hush\n", Credentials),
        ("deploy.sh", "#!/bin/sh\nexport STRIPE_KEY='Hush_0123456789abcdef'\n", Credentials),
        ("aws", "[default]\naws_access_key_id = AAAA\naws_secret_access_key = Hush/made+up\n", Credentials),
        ("app.yml", "db:\n  url: postgres://ada:Hush@db.example/app\n", Credentials),
        ("client.json", r#"{"installed":{"client_id":"a \"b\"","client_secret":"Hush"}}"#, Credentials),
        ("servers.xml", "<servers><server><user>ada</user><password>Hush</password></server></servers>", Credentials),
        ("export.txt", "Website name: bank\nLogin: ada\nPassword: Hush\n", Credentials),
        ("export.csv", LOGINS, Passwords),
        (
            "firefox.txt",
            "\"url\",\"username\",\"password\"\n\"https://a.example\",\"ada\",\"Hush now baby\"\n",
            Passwords,
        ),
        ("bitwarden.csv", "folder,type,name,login_uri,login_username,login_password\n,login,a,,ada,Hush\n", Passwords),
        ("Zugänge.csv", "Konto;Benutzer;Passwort\nBank;ada;Hush\n", Passwords),
        ("vault.json", r#"{"encrypted": false, "folders": [], "items": [{"notes": "Hush"}]}"#, Passwords),
        ("vault.xml", "<?xml version=\"1.0\"?><KeePassFile><Value>Hush</Value></KeePassFile>", Passwords),
        ("My passwords.txt", "Bank\nada Hush1234\n\nMail\nada Hush5678\n", Passwords),
        ("Passwords.rtf", r"{\rtf1\ansi Bank ada Hush1234\par Mail ada Hush5678\par}", Passwords),
        ("Logins.html", "<p>Bank: ada / Hush1234</p><p>Mail: ada / Hush5678</p>", Passwords),
        ("1712345-keeper.csv", r#""Banking","Bank","ada","Hush1234","https://bank.example","","""#, Passwords),
        ("git-credentials", "https://ada:Hush@example.org\n", Credentials),
        ("netrc", "machine example.org login ada password Hush\n", Credentials),
        ("pgpass.conf", "db.example:15432:app:ada:Hush\n", Credentials),
        ("openai_api_key.txt", "sk-proj-HushMadeUp0123456789\n", Credentials),
        ("github-token.txt", "hush0123456789abcdef\n", Credentials),
        ("wp-config.php", "<?php\ndefine( 'DB_NAME', 'wp' );\ndefine( 'DB_PASSWORD', 'Hush' );\n", Credentials),
        ("appsettings.json", r#"{"ConnectionStrings":{"Db":"Server=x;Password=Hush;"}}"#, Credentials),
    ];
    let made = [("project-1a2b.json", account.to_string(), PrivateKey)];
    plain.map(|(name, text, secret)| (name, text.to_owned(), secret)).into_iter().chain(made).collect()
}

fn assert_silent(outcome: &Outcome) {
    let shown = format!("{outcome:?}");
    assert!(!shown.to_lowercase().contains("hush"), "{shown}");
}

#[test]
fn a_secret_is_left_out_alone_or_in_an_archive_and_is_read_on_request() {
    let on_request = Options { reads_secrets: true, ..Options::default() };
    for (name, text, secret) in secrets() {
        assert_eq!(read(name, &text).failure.map(|problem| problem.facts), Some(Facts::Secret(secret)), "{name}");
        assert!(!read_with(name, &text, &on_request).only().parts.is_empty(), "{name}");

        let entry = format!("old/{name}");
        let archive = read("a.zip", samples::zip(&[(&entry, text.as_bytes()), ("advice.txt", ADVICE.as_bytes())]));
        assert_eq!(archive.member(&entry).codes(), [Code::Secret], "{name}");
        assert_eq!(archive.member("advice.txt").texts(), [ADVICE]);
        assert_silent(&archive);
    }
    let wide = [&[0xff, 0xfe][..], &samples::utf16(LOGINS)].concat();
    assert_eq!(read("export.csv", wide).refusal(), Code::Secret);
    let list = String::from_iter(["Bank: ada / Hush1234", "Mail: ada / Hush5678"].map(samples::paragraph));
    assert_eq!(read("Passwords.docx", samples::docx(&list, &[])).refusal(), Code::Secret);
    assert_eq!(read("ada.p12", [0x30, 0x82, 0, 1, 2, 0, 3, 0, 0, 0]).refusal(), Code::Secret);
}

#[test]
fn a_document_about_secrets_is_none() {
    for (name, text) in [
        ("Passwords policy.md", ADVICE),
        ("passwords.txt", "Rules\n\nLength: twelve or more\nPassword: never the same twice\nExpiry: none\n"),
        ("keys.md", "A key starts with `-----BEGIN RSA PRIVATE KEY-----`."),
        ("site.pem", "-----BEGIN CERTIFICATE-----\nTWFkZVVwQ2VydGlmaWNhdGVGb3JBVGVzdA\n-----END CERTIFICATE-----\n"),
        ("audit.csv", "system,url,password\nMail,https://a.example,yes\nWiki,https://b.example,no\n"),
        ("policy.csv", "system,password\nMail,at least twelve letters\n"),
        ("de.json", r#"{"username": "Benutzername", "password": "Passwort", "token": "Zeichen"}"#),
        ("schema.yaml", "user:\n  password: string\n  min_password_length: 12\n  api_key: ${API_KEY}\n"),
        ("login.py", "user = args.user\npassword = args.password\nsecret = read()\n"),
        ("options.rs", "pub user: Name,\npub password: Option<String>,\n"),
        ("auth.log", "12:00:01 Failed password for root\n12:00:02 Accepted password for ada\n"),
        ("credentials.txt", "Ada Byron holds a doctorate in mathematics.\nShe has taught since 2019.\n"),
        ("soup.txt", "Recipe: Soup\nServes: 4\nTime: 30 minutes\nThe secret: nutmeg"),
        ("cheats.md", "ls: list files\ncd: change folder\npwd: /home/ada"),
        ("bookkeeper.txt", "Invoices\nInv2024a paid\nInv2024b open"),
        ("zookeeper-rota.txt", "Monday 9am-5pm Ada\nTuesday 10am-6pm Bob"),
        ("Teaching credentials.txt", "Dr Ada Moreau\nPhD2019 Leiden\nMSc2014 Delft"),
        ("census.csv", "District,Population,PWD\nNorth,120000,3400\nSouth,98000,2900"),
        ("changes.csv", "System,Owner,Last changed password\nPayroll,Ada,2024-01-03"),
        ("password-policy.md", "Version: 2024-v3\nStandard: ISO27001\nNever share one."),
        ("review.md", "| Service | MFA | Password |\n|---|---|---|\n| Mail | yes | strong |\n| Bank | no | weak |"),
        ("Passwords.rtf", r"{\rtf1\ansi Choose long ones.\par Standard: ISO27001\par}"),
    ] {
        let document = read(name, text).only();
        assert!(!document.parts.is_empty() && document.codes().is_empty(), "{name}");
    }
}

#[test]
fn a_key_a_password_or_a_table_of_logins_is_taken_out_of_a_document_and_the_rest_stays() {
    let row = |cells: [&str; 3]| {
        format!("<w:tr>{}</w:tr>", cells.map(|cell| format!("<w:tc>{}</w:tc>", samples::paragraph(cell))).concat())
    };
    let table = format!("<w:tbl>{}{}</w:tbl>", row(["Site", "User", "Password"]), row(["Bank", "ada", "Hush-1234"]));
    // It takes several parts, and only the first has rows that look like logins.
    let rows = row(["Bank", "ada", "Hush-1234"]).repeat(60) + &row(["Shop", "ada", "hush now baby"]).repeat(2000);
    let long = format!("<w:tbl>{}{rows}</w:tbl>", row(["Site", "User", "Password"]));
    let other = format!("<w:tbl>{}{}</w:tbl>", row(["Item", "Owner", "Rule"]), row(["Key", "Ada", "never share"]));
    let lines = String::from_iter(KEY.lines().map(samples::paragraph));
    for (name, bytes) in [
        ("note.md", format!("{ADVICE}\n\n```\n{KEY}```\n").into_bytes()),
        ("mail.eml", format!("From: ada@example.org\nSubject: Access\n\n{ADVICE}\n\n{KEY}").into_bytes()),
        ("call.txt", b"Topic: never share\nMeeting ID: 123 456\nPassword: hush4829\nAction: write".to_vec()),
        ("cottage.md", b"Address: Quay Lane\nKeys: never share\nWifi password: hush22x\nBins: Tuesday".to_vec()),
        ("tables.md", b"|Site|Password|\n|-|-|\n|Bank|Hush-1234|\n\n|Item|Rule|\n|-|-|\n|Key|never share|".to_vec()),
        ("long.docx", samples::docx(&(long + &other), &[])),
        ("key.docx", samples::docx(&(lines + &samples::paragraph(ADVICE)), &[])),
        ("logins.docx", samples::docx(&(table + &samples::paragraph(ADVICE)), &[])),
    ] {
        let outcome = read(name, bytes);
        assert_silent(&outcome);
        outcome.documents[0].part_with("never share");
        assert_eq!((outcome.documents[0].codes(), outcome.failure), (vec![Code::Secret], None), "{name}");
    }
}
