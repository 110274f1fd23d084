//! `$Facts`, as `Private/Get-Fact.ps1` gives them where there is PowerShell.

use std::env::consts::ARCH;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, UdpSocket};
use std::thread::available_parallelism;

use dns_lookup::{AddrInfoHints, getaddrinfo};
use nix::ifaddrs::{InterfaceAddress, getifaddrs};
use nix::net::if_::InterfaceFlags;
use nix::sys::socket::SockaddrIn6;
use nix::sys::utsname::{UtsName, uname};
use pipeline_model::{Diagnostic, Result};
use serde_json::{Value, json};

use super::read;

/// Reserved for documentation, so only a default route leads to them.
const FAR_IPV4: Ipv4Addr = Ipv4Addr::new(203, 0, 113, 254);
const FAR_IPV6: Ipv6Addr = Ipv6Addr::new(0x2001, 0xdb8, 0, 0, 0, 0, 0, 0xfe);

pub(crate) fn facts() -> Result<Value> {
    let unknown =
        |error| Diagnostic::error("FactsUnknown", format!("The system refused: {error}."));
    let system = uname().map_err(unknown)?;
    let addresses: Vec<_> = getifaddrs().map_err(unknown)?.filter_map(|it| usable(&it)).collect();
    let release = read("/etc/os-release").or_else(|_| read("/usr/lib/os-release"));
    let release = release.unwrap_or_default();
    Ok(json!({
        "Architecture": architecture(),
        "Cores": available_parallelism().map_or(1, usize::from),
        "Distribution": field(&release, "ID=").unwrap_or("linux"),
        "FullName": full_name(&system),
        "HostName": system.nodename().to_string_lossy().split('.').next(),
        "IPv4": default_first(&addresses, FAR_IPV4.into(), Ipv4Addr::UNSPECIFIED.into()),
        "IPv6": default_first(&addresses, FAR_IPV6.into(), Ipv6Addr::UNSPECIFIED.into()),
        "MemoryMB": memory_in_megabytes()?,
        "System": "Linux",
        "Version": field(&release, "VERSION_ID=").unwrap_or_default(),
    }))
}

/// As .NET spells it.
fn architecture() -> &'static str {
    match ARCH {
        "x86_64" => "X64",
        "aarch64" => "Arm64",
        "x86" => "X86",
        "arm" => "Arm",
        other => other,
    }
}

/// What follows `start` on the last line that has it, without quotes.
fn field<'a>(text: &'a str, start: &str) -> Option<&'a str> {
    let value = text.lines().rev().find_map(|line| line.strip_prefix(start))?;
    Some(value.trim().trim_matches(['"', '\'']))
}

fn memory_in_megabytes() -> Result<Option<u64>> {
    let memory = read("/proc/meminfo")?;
    let kilobytes = field(&memory, "MemTotal:").and_then(|it| it.strip_suffix(" kB")?.parse().ok());
    Ok(kilobytes.map(|count: u64| count >> 10))
}

/// As `hostname -f` gives it.
fn full_name(system: &UtsName) -> String {
    let (name, domain) =
        (system.nodename().to_string_lossy(), system.domainname().to_string_lossy());
    let hints = AddrInfoHints { flags: libc::AI_CANONNAME, ..AddrInfoHints::default() };
    let found = getaddrinfo(Some(&name), None, Some(hints)).ok();
    match found.and_then(|mut entries| entries.next()?.ok()?.canonname) {
        Some(canonical) => canonical,
        None if name.contains('.') || matches!(&*domain, "" | "(none)") => name.into_owned(),
        None => format!("{name}.{domain}"),
    }
}

fn usable(interface: &InterfaceAddress) -> Option<IpAddr> {
    let is_up = interface.flags.contains(InterfaceFlags::IFF_UP | InterfaceFlags::IFF_RUNNING);
    let address = interface
        .address
        .filter(|_| is_up && !interface.flags.contains(InterfaceFlags::IFF_LOOPBACK))?;
    let v6 =
        address.as_sockaddr_in6().map(SockaddrIn6::ip).filter(|it| !it.is_unicast_link_local());
    address.as_sockaddr_in().map(|it| it.ip().into()).or(v6.map(IpAddr::from))
}

/// Those of the family of `far`, with the one first from which the machine would reach it.
fn default_first(addresses: &[IpAddr], far: IpAddr, any: IpAddr) -> Vec<IpAddr> {
    // Connecting a datagram socket chooses a route, and sends nothing.
    let route = UdpSocket::bind((any, 0)).and_then(|it| it.connect((far, 9)).and(it.local_addr()));
    let source = route.ok().map(|local| local.ip());
    let mut family: Vec<_> =
        addresses.iter().copied().filter(|it| it.is_ipv4() == far.is_ipv4()).collect();
    family.sort_by_key(|it| Some(*it) != source);
    family
}
