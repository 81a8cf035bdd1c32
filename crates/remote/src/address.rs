//! Where a server is.

use kindred_types::{Code, Error, Result};
use url::{Host, Url};

const ROUTE: &str = "/embeddings";

/// The base of an OpenAI-style API, with no secret in it.
#[derive(Debug, Clone)]
pub struct Address(Url);

impl Address {
    /// No message repeats the text, which may hold a password.
    pub fn parse(text: &str) -> Result<Self> {
        let url = Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let example = "That is not a server's address. Give one such as http://workstation:8080/v1.";
        let mut url = url.ok_or_else(|| Error::new(Code::Usage, example))?;
        if !url.username().is_empty() || url.password().is_some() || url.query().is_some() {
            let message = "An address is kept in the library, so it can have no user, password or query. Give a key \
                           by an environment variable, or put it into the keychain.";
            return Err(Error::new(Code::Usage, message));
        }
        url.set_fragment(None);
        Ok(Self(url))
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str().trim_end_matches('/')
    }

    /// People also give the bare host, or the whole route.
    pub fn endpoint(&self) -> String {
        match self.as_str() {
            base if self.0.path() == "/" => format!("{base}/v1{ROUTE}"),
            whole if whole.ends_with(ROUTE) => whole.to_owned(),
            base => format!("{base}{ROUTE}"),
        }
    }

    /// A proxy cannot reach this computer's own ports, and would read plain HTTP.
    pub fn may_use_proxy(&self) -> bool {
        self.0.scheme() == "https" && !self.is_loopback()
    }

    /// Whether anyone on the network can read what is sent there.
    pub fn is_in_the_clear(&self) -> bool {
        self.0.scheme() == "http" && !self.is_loopback()
    }

    /// Refuses to send a key in the clear, unless the user insists. It makes no connection.
    pub fn check_for_key(&self, insists: bool) -> Result<()> {
        if insists || !self.is_in_the_clear() {
            return Ok(());
        }
        let message = format!(
            "{} is reached by plain HTTP, so anyone on the network could read the key. Use HTTPS or an SSH tunnel, or \
             add the server again and allow plain HTTP (--allow-plain-http).",
            self.0.host_str().unwrap_or_default()
        );
        Err(Error::new(Code::Usage, message))
    }

    fn is_loopback(&self) -> bool {
        match self.0.host() {
            Some(Host::Ipv4(address)) => address.is_loopback() || address.is_unspecified(),
            Some(Host::Ipv6(address)) => address.to_canonical().is_loopback() || address.is_unspecified(),
            Some(Host::Domain(name)) => name.trim_end_matches('.') == "localhost",
            None => false,
        }
    }
}

/// What to tell of an address that is plain HTTP and not on this computer. It makes no connection.
pub fn plain_http_warning(url: &str) -> Option<String> {
    let address = Address::parse(url).ok().filter(Address::is_in_the_clear)?;
    Some(format!(
        "{} is reached by plain HTTP, so anyone on the network can read the text that it is sent. Use HTTPS or an SSH \
         tunnel unless you trust the network.",
        address.0.host_str().unwrap_or_default()
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_http_is_warned_of_beyond_this_computer_and_never_goes_through_a_proxy() {
        for (url, warned, proxied) in [
            ("http://127.0.0.1:8080/v1", false, false),
            ("http://LOCALHOST/v1", false, false),
            ("https://[::1]:8443", false, false),
            ("http://[::ffff:127.0.0.1]", false, false),
            ("http://gpu.example/v1", true, false),
            ("http://localhost.example", true, false),
            ("http://127.0.0.1.example", true, false),
            ("HTTP://192.0.2.7:8080", true, false),
            ("https://gpu.example/v1", false, true),
        ] {
            let found = (plain_http_warning(url).is_some(), Address::parse(url).unwrap().may_use_proxy());
            assert_eq!(found, (warned, proxied), "{url}");
        }
    }

    #[test]
    fn a_key_goes_in_the_clear_only_if_the_user_insists() {
        let allowed =
            |url: &str| [false, true].map(|insists| Address::parse(url).unwrap().check_for_key(insists).is_ok());
        assert_eq!(allowed("http://gpu.example/v1"), [false, true]);
        assert_eq!(allowed("http://192.0.2.7:8080"), [false, true]);
        assert_eq!(allowed("http://localhost:8080"), [true, true]);
        assert_eq!(allowed("https://gpu.example"), [true, true]);
    }

    #[test]
    fn the_usual_spellings_name_one_route() {
        for rest in ["", "/", "/v1", "/v1/ ", "/v1/embeddings", "/v1#top"] {
            let address = Address::parse(&format!("http://gpu.example:8080{rest}")).unwrap();
            assert_eq!(address.endpoint(), "http://gpu.example:8080/v1/embeddings");
        }
    }

    #[test]
    fn an_address_with_a_secret_is_refused_without_repeating_it() {
        for url in ["http://ada:hunter2@gpu.example", "http://gpu.example/v1?key=hunter2", "hunter2@gpu.example:80"] {
            assert!(!Address::parse(url).unwrap_err().message.contains("hunter2"));
        }
    }
}
