/// What the process tells CI as it ends. The later of two in this order wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ExitCode {
    Clean,
    /// Something drifted, or was changed.
    Changes,
    RestartDue,
    Failure,
}

impl ExitCode {
    pub fn number(self) -> i32 {
        match self {
            Self::Clean => 0,
            Self::Changes => 2,
            Self::RestartDue => 3,
            Self::Failure => 1,
        }
    }
}
