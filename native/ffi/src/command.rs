//! One command, from its encoded form to its status.

use std::path::Path;

use pipeline_model::{Arguments, Result, Value};

use crate::abi::{Operation, Status};
use crate::decode::{WireError, decode};
use crate::host::error_values;
use crate::session::Session;

pub(crate) fn run(mut session: Session, command: &[u8]) -> Status {
    match pipeline_runner::catch_internal_error(|| dispatch(&mut session, command)) {
        Ok(()) => Status::Ok,
        Err(error) if error.is_cancellation() => Status::Cancelled,
        Err(error) => {
            session.tell(Operation::Throw, &error_values(&error));
            Status::Failed
        }
    }
}

fn dispatch(session: &mut Session, command: &[u8]) -> Result<()> {
    let values = decode(command, session.release())?;
    let [
        Value::String(name),
        Value::String(module_root),
        Value::Bool(verbose),
        Value::Bool(progress),
        Value::Map(parameters),
    ] = values.as_slice()
    else {
        return Err(WireError::UnexpectedShape.into());
    };
    session.wants_verbose = *verbose;
    session.wants_progress = *progress;
    let session = &*session;
    session.introduce();
    pipeline_commands::run_command(
        session,
        session,
        Path::new(&**module_root),
        name,
        &Arguments(parameters.clone()),
    )
}
