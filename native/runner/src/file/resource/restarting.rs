//! The steps that follow a request for a restart, in the run that meets it and in later ones.

use pipeline_engines::{MethodResult, Nature};
use pipeline_ledger::{Event, Mode, Outcome};
use pipeline_model::host::RunningFile;
use pipeline_model::{Diagnostic, Text};
use pipeline_plan::{Reboot, Stage};
use sha2::{Digest, Sha256};

use super::{Evaluation, Halt, Step};
use crate::file::restarts::Request;

/// What the setting `Reboot` comes to for one machine.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Response {
    RestartTarget,
    RestartRunner,
    Wait,
    Ignore,
}

impl Evaluation<'_, '_> {
    /// Comes before Test. A restart that an earlier run has left due counts as asked for anew.
    pub(super) fn await_restart(&mut self) -> Step {
        let Some(due) = self.run.restarts.take_due(&self.connection, self.identity()) else {
            return Ok(());
        };
        if self.run.runner.job.options.mode != Mode::Set || self.response() == Response::Ignore {
            self.due_restart = Some(due);
            return Ok(());
        }
        self.record.reboot_required = true;
        if !due.is_trusted {
            return Err(self.wait_for_restart(&due.describe()));
        }
        let is_same =
            due.asker.as_ref() == Some(self.identity()) && due.record.is_for(&self.wish());
        if is_same && due.record.is_in_vain() {
            return Err(self.give_up(&due));
        }
        if self.response() == Response::RestartTarget {
            self.hold_if(true)?;
            self.prepare_change()?;
            self.hold_if(true)?;
        }
        self.respond(&due, &due.describe())
    }

    pub(super) fn handle_reboot(&mut self, set: Option<&MethodResult>) -> Step {
        if !set.is_some_and(|set| set.reboot_required) {
            return Ok(());
        }
        let wish = self.wish();
        let recorded = self.run.restarts.record(&self.connection, &self.resource.identity, wish);
        let request = recorded.map_err(|error| self.not_recorded(error))?;
        // From here on the record keeps the debt, and a notification would cause a second restart.
        self.strike_off_notifications()?;
        if request.record.is_in_vain() && self.response() != Response::Ignore {
            return Err(self.give_up(&request));
        }
        self.respond(&request, "")
    }

    /// Ends the count of its restarts, unless nothing shows that the last one has helped.
    pub(super) fn settle_restarts(&mut self, set: Option<&MethodResult>) -> Step {
        let may_ask_again = set.is_some_and(|set| set.reboot_required)
            && self.drifted()
            && !self.resource.is_triggered()
            && !self.must_be_verified();
        let is_settled = self.failure.is_none() && !self.is_held() && !may_ask_again;
        if self.run.runner.job.options.mode != Mode::Set || !is_settled {
            return Ok(());
        }
        let forgotten = self.run.restarts.forget(&self.connection, &self.resource.identity);
        forgotten.map_err(|error| self.node_failed(&error))
    }

    /// The Test of an action never passes. In a stage it would ask again after each restart that it has had.
    pub(super) fn is_done_by_restart(&self, test: &MethodResult) -> bool {
        let is_same_change = match self.resource.stage {
            Stage::Main => false,
            Stage::BeforeChange => true,
            Stage::AfterChange => !self.run.change.has_begun,
        };
        is_same_change
            && test.nature == Nature::Action
            && self.run.restarts.has_had_restart(&self.connection, self.identity())
    }

    /// A restart that this run has had no part in is drift, unless the setting ignores it.
    pub(super) fn show_due_restart(&mut self) {
        let Some(due) = self.due_restart.take() else { return };
        self.record.reboot_required = true;
        if self.response() != Response::Ignore && self.failure.is_none() {
            (self.record.drifted, self.record.awaits_restart) = (Some(true), true);
            self.add_to_message(&due.describe());
        }
    }

    fn response(&self) -> Response {
        match self.run.runner.settings.reboot {
            Reboot::Defer => Response::Wait,
            _ if self.connection.is_remote => Response::RestartTarget,
            Reboot::Ignore => Response::Ignore,
            // A team's own target may lead to a container, whatever it says of itself.
            Reboot::Restart if self.resource.target.is_on_runner() => Response::RestartRunner,
            Reboot::Restart | Reboot::Fail => Response::Wait,
        }
    }

    /// `history` is added to what is said of a restart that is not made now.
    fn respond(&mut self, request: &Request, history: &str) -> Step {
        let asker = &request.record.resource;
        let why_it_waits = match (self.response(), self.run.runner.settings.reboot) {
            (Response::RestartTarget, _) => return self.restart_target(request),
            (Response::Ignore, _) => {
                self.host.info(&format!(
                    "Resource [{asker}] requires a reboot; PipelineRunnerSettings.Reboot is 'Ignore', \
                     continuing without restarting."
                ));
                return Ok(());
            }
            (Response::RestartRunner, _) => {
                self.permit_restart(request.asker.as_ref())?;
                self.run.tell(Event::RestartWanted).map_err(Halt::Aborted)?;
                ". This computer restarts after the run, and the next run goes on from here."
            }
            (Response::Wait, Reboot::Defer) => {
                ", and PipelineRunnerSettings.Reboot is 'Defer'. Restart the computer, and run again."
            }
            (Response::Wait, _) => {
                ", and the local host cannot safely restart itself mid-run. Set PipelineRunnerSettings.Reboot: \
                 Ignore to continue without restarting, or target this resource at a remote computer \
                 (target.action and target.computerName) to have the runner restart it and wait automatically."
            }
        };
        let message =
            format!("Resource [{asker}] requires a reboot to complete{why_it_waits} {history}");
        Err(self.wait_for_restart(message.trim_end()))
    }

    fn restart_target(&mut self, request: &Request) -> Step {
        self.permit_restart(request.asker.as_ref())?;
        self.host.info(&format!(
            "Reboot required on remote target [{}] after resource [{}]; restarting and waiting...",
            self.connection.computer_name.as_deref().unwrap_or_default(),
            request.record.resource
        ));
        let timeout = self.run.runner.settings.reboot_timeout;
        let restarted = self.run.connections.restart(self.host, &self.connection, timeout);
        self.connection = restarted.map_err(|error| self.set_failed(Outcome::Error, &error))?;
        self.record.restarted = true;
        self.run.restarts.note_restart(request, &self.connection);
        self.enter_node()
    }

    /// The layers of the resource that has asked answer for it, if it is still there.
    fn permit_restart(&mut self, asker: Option<&Text>) -> Step {
        let Some(governance) = &self.run.file.governance else { return Ok(()) };
        let asker = asker.and_then(|it| self.prepared.resource(it));
        let permitted = governance.permit_reboot(asker.unwrap_or(self.resource));
        permitted.map_err(|refusal| self.set_failed(Outcome::Error, &refusal))
    }

    /// A machine that does not say which boot it is in cannot be seen to restart either.
    fn not_recorded(&mut self, mut cause: Diagnostic) -> Halt {
        if self.response() == Response::RestartTarget {
            let name = self.connection.computer_name.as_deref().unwrap_or_default();
            cause.message = format!("The target [{name}] could not be restarted: {cause}");
            if let Err(refused) = self.permit_restart(None) {
                return refused;
            }
        } else {
            cause.message =
                format!("It requires a reboot, which could not be put on record: {cause}");
            self.run.state.stop_processing();
        }
        self.set_failed(Outcome::Error, &cause)
    }

    fn wait_for_restart(&mut self, message: &str) -> Halt {
        self.run.restarts.has_stopped_file = true;
        self.run.state.stop_processing();
        let halt = self.mark_failed(Outcome::Error, message);
        self.record.awaits_restart = true;
        halt
    }

    fn give_up(&mut self, request: &Request) -> Halt {
        let message = format!(
            "It has asked for a restart in three boots in a row, so restarting does not help. Correct it, or \
             what notifies it. To start the count again, delete '{}' on {}.",
            request.path,
            request.keeper.state_keeper()
        );
        let what = format!("No further restart is made for resource [{}]", self.identity());
        self.fail("RestartLoop", &what, "type", &Diagnostic::error("RestartLoop", message))
    }

    /// Tells one request of the resource from another. Every account can read it, so no secret goes in.
    fn wish(&self) -> Text {
        let shown = self.host.secrets().of_resource().without_computed(&self.properties);
        // Each of three releases in a row may rightly need a restart.
        let release = self.run.account.fingerprint();
        let shown = serde_json::json!([pipeline_report::reduce(self.host, &shown.into()), release]);
        format!("{:.16x}", Sha256::digest(shown.to_string())).into()
    }
}
