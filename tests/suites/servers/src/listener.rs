use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

/// Serves each connection to a free port of 127.0.0.1 on a thread of its own, until dropped.
pub(crate) struct Listener {
    pub(crate) port: u16,
    state: Arc<State>,
}

#[derive(Default)]
struct State {
    stopped: AtomicBool,
    connections: Mutex<Vec<TcpStream>>,
}

impl Listener {
    pub(crate) fn start(serve: impl Fn(&TcpStream) + Clone + Send + 'static) -> Self {
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let listener = Self { port: socket.local_addr().unwrap().port(), state: Arc::default() };
        let state = listener.state.clone();
        thread::spawn(move || {
            let running = |_: &TcpStream| !state.stopped.load(Ordering::SeqCst);
            for stream in socket.incoming().flatten().take_while(running) {
                state.connections.lock().unwrap().push(stream.try_clone().unwrap());
                let serve = serve.clone();
                thread::spawn(move || {
                    serve(&stream);
                    _ = stream.shutdown(Shutdown::Both);
                });
            }
        });
        listener
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.state.stopped.store(true, Ordering::SeqCst);
        // Wakes the accepting thread, so that it sees the flag.
        _ = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port));
        for connection in self.state.connections.lock().unwrap().iter() {
            _ = connection.shutdown(Shutdown::Both);
        }
    }
}
