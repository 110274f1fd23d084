//! The Direct engine: for each type, the shortest way to run it.

mod routing;

use std::rc::Rc;

use pipeline_model::{Category, Diagnostic, Host, Result};
use pipeline_process::find_program;
use routing::{Route, Router};

use crate::dsc::{self, Dsc};
use crate::powershell::Found;
use crate::powershell::schema::Schema;
use crate::property_rule::{Knowledge, not_found};
use crate::session::Machine;
use crate::v3::Request;
use crate::{Call, DIRECT, MethodResult, ResourceType};

#[derive(Default)]
pub(crate) struct Direct {
    router: Router,
}

impl Direct {
    pub(crate) fn invoke(
        &self,
        host: &dyn Host,
        dsc: &Dsc,
        call: &Call<'_>,
    ) -> Result<MethodResult> {
        let machine = Machine::of(host, DIRECT, call)?;
        let route = match machine {
            Machine::Local => self.router.here(host, dsc, call.resource_type())?,
            Machine::Remote(_) => self.router.there(host, &machine, call.resource_type())?,
        };
        match route {
            Route::PowerShell(resource) => resource.invoke(host, &machine, call),
            Route::Command(resource) => resource.invoke(&Request::new(host, DIRECT, call)?),
            Route::Dsc { reason, suggestion } => {
                dsc.invoke(&Request::new(host, DIRECT, call)?, &machine).map_err(|mut error| {
                    if [dsc::NOT_INSTALLED, dsc::UNKNOWN_TYPE].contains(&error.code) {
                        error.message = format!("{error} (It went to dsc because {reason}.)");
                        error.help = suggestion.or(error.help.take());
                    }
                    error
                })
            }
            Route::Unknown { suggestion } => Err(not_found(call.resource_type(), suggestion)),
        }
    }

    pub(crate) fn look_up(
        &self,
        host: &dyn Host,
        dsc: &Dsc,
        wanted: ResourceType<'_>,
    ) -> Result<Knowledge> {
        Ok(match self.router.here(host, dsc, wanted)? {
            Route::PowerShell(resource) => Knowledge::Schema(resource.schema.clone()),
            Route::Dsc { reason, .. } if find_program(host, "dsc").is_none() => {
                let message = format!(
                    "Resource [{wanted}] needs dsc because {reason}, and the 'dsc' executable was not found on PATH"
                );
                let problem = Diagnostic::error(dsc::NOT_INSTALLED, message);
                Knowledge::Unusable(
                    problem.category(Category::NotInstalled).help("Install DSC v3."),
                )
            }
            Route::Command(_) | Route::Dsc { .. } => Knowledge::Opaque,
            Route::Unknown { suggestion } => Knowledge::Unusable(not_found(wanted, suggestion)),
        })
    }

    /// Looks among this machine's PowerShell modules only.
    pub(crate) fn find(
        &self,
        host: &dyn Host,
        wanted: ResourceType<'_>,
    ) -> Result<Found<Rc<Schema>>> {
        self.router.modules.find(host, &Machine::Local, wanted).map(Found::schema)
    }
}
