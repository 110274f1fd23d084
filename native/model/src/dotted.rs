//! Versions as people compare them: `8.10` is above `8.9`, and `12` equals `12.0`.

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DottedVersion(Vec<u64>);

impl DottedVersion {
    /// `None` unless `text` is whole numbers with dots between them.
    pub fn parse(text: &str) -> Option<Self> {
        let number = |part: &str| part.parse().ok().filter(|_| !part.starts_with('+'));
        let mut parts: Vec<_> = text.split('.').map(number).collect::<Option<_>>()?;
        while parts.last() == Some(&0) {
            parts.pop();
        }
        Some(Self(parts))
    }

    /// Without the zeros at its end.
    pub fn parts(&self) -> &[u64] {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::DottedVersion;

    #[test]
    fn parts_are_numbers_and_missing_ones_are_zero() {
        let version = |text| DottedVersion::parse(text).unwrap();
        assert!(["8.9", "8.10", "9", "9.0.1", "12"].map(version).is_sorted_by(|a, b| a < b));
        assert_eq!(version("12"), version("12.0"));
        assert_eq!(version("22.04"), version("22.4"));
        assert_eq!(["", "1.", "+1", "1.2-rc1"].map(DottedVersion::parse), [None, None, None, None]);
    }
}
