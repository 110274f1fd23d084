//! `PsDscRunAsCredential`, which says where a resource is called, and is none of its own properties.

use pipeline_model::{Category, Diagnostic, Result, Secret, Value};
use pipeline_plan::RUN_AS;
use pipeline_remote::Account;

use crate::Engine;
use crate::call::ResourceType;
use crate::powershell::as_credential;

impl Engine {
    /// Whether we see to the account of that type. Any other engine gets the property.
    pub fn leaves_account_to_us(&self, module_name: &str, name: &str) -> bool {
        matches!(self, Self::Direct | Self::DscV3) || self.passes_on(module_name, name)
    }
}

/// The account in the property's value. The error never quotes that.
pub fn account_in(value: &Value) -> Result<Account> {
    let name_alone = || {
        let parts = value.as_map().filter(|parts| parts.len() == 1)?;
        Some(Secret::credential(parts.get("UserName")?.written_text()?, ""))
    };
    as_credential(value).or_else(name_alone).and_then(Account::of).ok_or_else(|| {
        let fault = if value.is_null() {
            "comes to null"
        } else {
            "is no credential with an account's name"
        };
        Diagnostic::error("InvalidRunAsCredential", format!("Property [{RUN_AS}] {fault}."))
            .category(Category::InvalidArgument)
            .help("Give it a credential, or a mapping of UserName and, for Windows, Password.")
    })
}

/// The error for a class whose author says that it must not run as the caller.
pub(crate) fn account_missing(wanted: ResourceType<'_>) -> Diagnostic {
    let message = format!(
        "Resource [{wanted}] declares RunAsCredential = 'Mandatory', and is given no account"
    );
    Diagnostic::error("RunAsCredentialRequired", message)
        .help(format!("Give it the property {RUN_AS}."))
}
