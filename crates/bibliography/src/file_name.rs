//! Names as reference managers give them: `Karpukhin et al. - 2020 - Dense Passage Retrieval.pdf`.

use std::path::Path;
use std::time::UNIX_EPOCH;

use kindred_types::Field;

use crate::Record;

/// More words than this before the year are a title or a description, and no list of surnames.
const MOST_WORDS: usize = 7;
const SECONDS_A_YEAR: u64 = 31_556_952;

pub fn of_file_name(path: &Path) -> Option<Record> {
    let name = path.file_stem()?.to_str()?;
    let is_pdf = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pdf"));
    managed(name).or_else(|| {
        let mut record = Record::default();
        record.details.add(Field::YearInName, sole_year(name).filter(|_| is_pdf)?);
        Some(record)
    })
}

/// As in "Tides (Port Ellen 2017)" and "moreau2017tides", but not in an arXiv id, a serial number or a hash.
fn sole_year(name: &str) -> Option<&str> {
    let mut numbers = name.split(|c: char| !c.is_ascii_digit()).filter(|digits| digits.len() > 2);
    let year = numbers.next().filter(|_| numbers.next().is_none())?;
    let word = name.split(|c: char| !c.is_alphanumeric()).find(|word| word.contains(year))?;
    let next_year = 1971 + UNIX_EPOCH.elapsed().ok()?.as_secs() / SECONDS_A_YEAR;
    let is_year = year.len() == 4 && year.parse().is_ok_and(|year| (1900..=next_year).contains(&year));
    (is_year && word.matches(char::is_numeric).count() == 4).then_some(year)
}

fn managed(name: &str) -> Option<Record> {
    // ZotFile parts them by underscores, as do many other names: `Report_2020_final`. Only "et al" tells.
    let is_zotfile = name.split_once('_').is_some_and(|(authors, _)| authors.ends_with(" et al"));
    let mut parts = name.splitn(3, if is_zotfile { "_" } else { " - " }).map(str::trim);
    let authors = parts.next()?.trim_end_matches('.').trim_end_matches(" et al");
    let year = parts.next()?;
    let title = parts.next()?;
    let is_year =
        year.len() == 4 && ("1500"..="2099").contains(&year) && year.bytes().all(|byte| byte.is_ascii_digit());
    let names = Vec::from_iter(authors.split(" and ").flat_map(|names| names.split([',', '&'])).map(str::trim));
    // A particle may be in lower case, as in "van der Waals", but the name that it leads to is not.
    let is_name = |name: &&str| {
        name.rsplit(' ')
            .next()
            .is_some_and(|last| last.starts_with(|first: char| first.is_alphabetic() && !first.is_lowercase()))
            && !name.contains(char::is_numeric)
    };
    if !is_year || title.is_empty() || authors.split(' ').count() > MOST_WORDS || !names.iter().all(is_name) {
        return None;
    }
    let mut record = Record { title: Some(title.to_owned()), ..Record::default() };
    names.iter().for_each(|name| record.details.add(Field::Author, name));
    record.details.add(Field::Date, year);
    Some(record)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn said(name: &str) -> Option<String> {
        let record = of_file_name(Path::new(name))?;
        let values = record.details.rows().map(|(_, value)| value).chain(record.title.as_deref());
        Some(Vec::from_iter(values).join("|"))
    }

    #[test]
    fn only_surnames_a_year_and_a_title_are_taken() {
        assert_eq!(said("Okafor et al. - 2020 - Tides - a survey.pdf").unwrap(), "Okafor|2020|Tides - a survey");
        assert_eq!(said("van Lind and Öberg - 1999 - Salt.pdf").unwrap(), "van Lind|Öberg|1999|Salt");
        assert_eq!(said("Okafor et al_2020_Tides.pdf").unwrap(), "Okafor|2020|Tides");
        for name in ["Meeting notes - 2020 - final.txt", "Okafor - 20a0 - Tides.pdf"] {
            assert_eq!(said(name), None, "{name}");
        }
    }

    #[test]
    fn any_other_name_of_a_pdf_gives_at_most_its_one_year() {
        for name in ["Report_2020_final.pdf", "Invoice 12 - 2020 - May.pdf", "Tides (Bay 2020).pdf", "lu2020tides.pdf"]
        {
            let record = of_file_name(Path::new(name)).unwrap();
            assert_eq!(Vec::from_iter(record.details.rows()), [(Field::YearInName, "2020")], "{name}");
            assert_eq!(record.title, None);
        }
        for name in ["2004.04906v3.pdf", "a7f2019c3e.pdf", "Tides 2019-2020.pdf", "Form 1040.pdf", "Scan 2999.pdf"] {
            assert_eq!(said(name), None, "{name}");
        }
    }
}
