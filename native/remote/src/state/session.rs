//! A node's state at the far end of a session, whose process holds the lock.

use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, UNIX_EPOCH};

use pipeline_model::{Failure, Host, Map, Result, Text, Value, map};
use pipeline_state::{FileKind, Locking, NodeFolder, NodeState, StoredFile, unusable};

use super::NodeStore;
use crate::channel::Channel;

pub(crate) struct SessionStore {
    pub channel: Rc<Channel>,
    /// The runner's, for a child of its own: `sudo` would drop the variable that names it.
    pub folder: Option<PathBuf>,
}

impl NodeStore for SessionStore {
    fn session_id(&self) -> Option<&Text> {
        Some(self.channel.id())
    }

    fn is_alive(&self, host: &dyn Host) -> bool {
        self.channel.is_open(host) && self.ask(host, "Answer", Map::new()).is_ok()
    }

    fn read(&self, host: &dyn Host, node: &NodeFolder) -> Result<NodeState> {
        let answer = self.ask(host, "Read", map! { "Node" => node.to_string() })?;
        let member =
            |of: &Value, name| of.as_map().and_then(|it| it.get(name)).cloned().unwrap_or_default();
        let text = |of: &Value, name| member(of, name).scalar_text().unwrap_or_default();
        let file = |it: &Value| StoredFile {
            path: text(it, "Path"),
            text: text(it, "Text").to_string(),
            is_trusted: member(it, "IsTrusted") == Value::Bool(true),
        };
        Ok(NodeState {
            now: UNIX_EPOCH
                + Duration::from_millis(text(&answer, "Now").parse().unwrap_or_default()),
            files: member(&answer, "Files").items().iter().map(file).collect(),
        })
    }

    fn lock(&self, host: &dyn Host, node: &NodeFolder, how: Locking) -> Result<bool> {
        let answer = self.ask(host, &format!("{how:?}"), map! { "Node" => node.to_string() })?;
        Ok(answer == Value::Bool(true))
    }

    /// Where this fails, the end of the session frees the lock.
    fn unlock(&self, host: &dyn Host) {
        if !host.cancellation().is_cancelled() && self.channel.is_open(host) {
            _ = self.ask(host, "Unlock", Map::new());
        }
    }

    fn write(
        &self,
        host: &dyn Host,
        node: &NodeFolder,
        kind: FileKind,
        files: &[(String, String)],
    ) -> Result<Vec<Text>> {
        let (names, texts): (Vec<_>, Vec<_>) =
            files.iter().map(|(name, text)| (Value::from(&**name), Value::from(&**text))).unzip();
        let parameters = map! { "Node" => node.to_string(), "Names" => names, "Texts" => texts };
        let paths = self.ask(host, &format!("Write{kind:?}"), parameters)?;
        Ok(paths.items().iter().filter_map(Value::scalar_text).collect())
    }

    fn remove(&self, host: &dyn Host, paths: &[Text]) -> Result<()> {
        self.ask(host, "Remove", map! { "Names" => paths.iter().cloned().collect::<Value>() })
            .map(drop)
    }
}

impl SessionStore {
    fn ask(&self, host: &dyn Host, action: &str, mut parameters: Map) -> Result<Value> {
        parameters.insert("Action", action);
        parameters.insert("Store", Value::Null);
        parameters.insert("Directory", self.folder.as_ref().map(|it| it.display().to_string()));
        let answer =
            self.channel.run(host, "Remote/Use-NodeState", parameters, None).map_err(|error| {
                let is_of_session = error.is_cancellation() || error.is(Failure::ConnectionLost);
                if is_of_session { error } else { unusable(&error.message) }
            });
        host.copy_as_data(&answer?)
    }
}
