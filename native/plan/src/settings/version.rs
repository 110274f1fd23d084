//! Module versions, ordered as .NET orders them: `1.2` comes before `1.2.0`.

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(Vec<u32>);

impl Version {
    pub fn parse(text: &str) -> Option<Self> {
        let parts: Vec<_> = text.split('.').map(|part| part.parse().ok()).collect::<Option<_>>()?;
        (2..=4).contains(&parts.len()).then_some(Self(parts))
    }

    /// The number before the first dot, in a text that need not be a whole version.
    pub fn major_of(text: &str) -> Option<u32> {
        text.trim().split('.').next()?.parse().ok()
    }

    /// `limit` is a manifest's `MaximumVersion`, which may end in `*`.
    pub fn is_at_most(&self, limit: &str) -> bool {
        Self::parse(&limit.replace('*', &u32::MAX.to_string())).is_some_and(|limit| *self <= limit)
    }
}

#[cfg(test)]
mod tests {
    use super::Version;

    #[test]
    fn parts_are_numbers() {
        let version = Version::parse("1.10.0").unwrap();
        assert!(version > Version::parse("1.9").unwrap());
        assert_eq!(
            ["1.*", "1.10.0", "1.9.*"].map(|limit| version.is_at_most(limit)),
            [true, true, false]
        );
        assert_eq!(["1", "1.2.0-beta", "latest"].map(Version::parse), [None, None, None]);
    }
}
