//! Binding the relay's port, and serving its connections within limits of time and number.

use std::{
    io::{self, ErrorKind},
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use axum::{Router, extract::ConnectInfo};
use hyper::{
    Request,
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    net::{TcpListener, TcpSocket, TcpStream},
    sync::Semaphore,
};
use tokio_util::sync::CancellationToken;

use crate::ask::Assistant;
use crate::relay::{ListenAddress, Relay};

/// The time allowed for a request's headers, and for the next request on an idle connection.
const HEADER_TIMEOUT: Duration = Duration::from_secs(20);
/// A connection is dropped once its peer has accepted no data for this long.
#[cfg(target_os = "linux")]
const WRITE_TIMEOUT: Duration = Duration::from_secs(90);
const MAX_HEADER_BYTES: usize = 64 * 1024;
/// The limit on connections that have not been upgraded to WebSockets.
pub const MAX_HTTP_CONNECTIONS: usize = 8192;
const BACKLOG: u32 = 4096;
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);
/// When the relay stops, a response that is under way gets this long to finish.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(1);
const BUSY_RESPONSE: &[u8] =
    b"HTTP/1.1 503 Service Unavailable\r\nconnection: close\r\nretry-after: 1\r\n\r\n\
                      The relay is at its limit of 8192 HTTP connections.\n";

/// The bound sockets of one relay.
pub struct Listeners {
    sockets: Vec<TcpListener>,
    /// The address at which this machine reaches them.
    pub address: SocketAddr,
}

impl Listeners {
    /// Binds `port`, or any free port if that is 0. Loopback means both IPv4 and IPv6.
    pub fn bind(listen_on: ListenAddress, port: u16) -> io::Result<Self> {
        let ip = match listen_on {
            ListenAddress::Ip(ip) => ip,
            ListenAddress::Loopback => Ipv4Addr::LOCALHOST.into(),
        };
        // Linux refuses an address that overlaps another program's; other systems share the port.
        if !cfg!(target_os = "linux") && port != 0 {
            refuse_overlap(ip, port)?;
        }
        let first = listen(SocketAddr::new(ip, port))?;
        let mut address = first.local_addr()?;
        let mut sockets = vec![first];
        if listen_on == ListenAddress::Loopback {
            match listen(SocketAddr::new(Ipv6Addr::LOCALHOST.into(), address.port())) {
                Ok(second) => sockets.push(second),
                // Another program has this port on IPv6, where `localhost` may lead. Try another.
                Err(error) if error.kind() == ErrorKind::AddrInUse && port == 0 => {
                    return Self::bind(listen_on, 0);
                }
                Err(error) if error.kind() == ErrorKind::AddrInUse => return Err(error),
                Err(error) => tracing::debug!("IPv6 loopback is not available: {error}"),
            }
        }
        match address.ip() {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
            IpAddr::V6(Ipv6Addr::UNSPECIFIED) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
            _ => {}
        }
        Ok(Self { sockets, address })
    }

    /// Serves until the relay closes.
    pub fn serve(self, relay: &Arc<Relay>, assistant: Arc<Assistant>) {
        let router = super::router(relay, assistant);
        let slots = Arc::new(Semaphore::new(MAX_HTTP_CONNECTIONS));
        let services = relay.services();
        for listener in self.sockets {
            let accepting = accept(listener, router.clone(), Arc::clone(&slots), Arc::clone(relay));
            services.tasks.spawn(services.closing.clone().run_until_cancelled_owned(accepting));
        }
    }
}

/// Fails if another program has `port` on the wildcard address while `ip` is a specific one, or on
/// loopback while `ip` is the wildcard.
fn refuse_overlap(ip: IpAddr, port: u16) -> io::Result<()> {
    let overlapping: [IpAddr; 2] = if ip.is_unspecified() {
        [Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()]
    } else {
        [Ipv4Addr::UNSPECIFIED.into(), Ipv6Addr::UNSPECIFIED.into()]
    };
    // These probes are bound but never listen, so they expose nothing.
    let mut errors = overlapping.into_iter().filter_map(|ip| bind(SocketAddr::new(ip, port)).err());
    errors.find(|error| error.kind() == ErrorKind::AddrInUse).map_or(Ok(()), Err)
}

fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    bind(address)?.listen(BACKLOG)
}

fn bind(address: SocketAddr) -> io::Result<TcpSocket> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Unix this lets the next relay bind the port at once. On Windows it would let any program
    // share the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    Ok(socket)
}

async fn accept(listener: TcpListener, router: Router, slots: Arc<Semaphore>, relay: Arc<Relay>) {
    let mut has_warned = false;
    loop {
        let (stream, peer) = match listener.accept().await {
            Ok(accepted) => accepted,
            Err(error) if error.kind() == ErrorKind::ConnectionAborted => continue,
            // The process is out of file descriptors. Open connections carry on, and new ones
            // queue.
            Err(error) => {
                if !has_warned {
                    has_warned = true;
                    tracing::warn!("cannot accept connections for now: {error}");
                }
                tokio::time::sleep(ACCEPT_PAUSE).await;
                continue;
            }
        };
        let Ok(slot) = Arc::clone(&slots).try_acquire_owned() else {
            socket2::SockRef::from(&stream).send(BUSY_RESPONSE).ok();
            continue;
        };
        let connection =
            serve(stream, peer, router.clone(), relay.services().closing.child_token());
        relay.services().tasks.spawn(async move {
            Box::pin(connection).await;
            drop(slot);
        });
        // When a crowd arrives, this lets each handshake free its buffers before the next ones
        // begin.
        tokio::task::yield_now().await;
    }
}

async fn serve(stream: TcpStream, peer: SocketAddr, router: Router, closing: CancellationToken) {
    stream.set_nodelay(true).ok();
    #[cfg(target_os = "linux")]
    socket2::SockRef::from(&stream).set_tcp_user_timeout(Some(WRITE_TIMEOUT)).ok();
    let routes = TowerToHyperService::new(router);
    let service = service_fn(move |mut request: Request<_>| {
        request.extensions_mut().insert(ConnectInfo(peer));
        routes.call(request)
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEADER_TIMEOUT)
        .max_buf_size(MAX_HEADER_BYTES)
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades();
    let mut connection = std::pin::pin!(connection);
    if closing.run_until_cancelled(connection.as_mut()).await.is_none() {
        connection.as_mut().graceful_shutdown();
        tokio::time::timeout(SHUTDOWN_GRACE, connection).await.ok();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_port_that_is_held_on_an_overlapping_address_is_taken() {
        let loopback = Ipv4Addr::LOCALHOST.into();
        let wildcard = Ipv4Addr::UNSPECIFIED.into();
        for (theirs, ours) in [(wildcard, loopback), (loopback, wildcard)] {
            let other = TcpSocket::new_v4().unwrap();
            other.bind(SocketAddr::new(theirs, 0)).unwrap();
            let port = other.local_addr().unwrap().port();
            assert_eq!(refuse_overlap(ours, port).unwrap_err().kind(), ErrorKind::AddrInUse);
            drop(other);
            refuse_overlap(ours, port).unwrap();
        }
    }
}
