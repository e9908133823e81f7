"""Opens the listening socket, finds this machine's addresses, and sets up Uvicorn."""

import errno
import os
import re
import socket
from ipaddress import IPv4Address

import ifaddr
import uvicorn

from gearwright.core.errors import BadInput
from gearwright.web.app import create_app
from gearwright.web.site import Site

USUAL_PORT = 8347
_PORTS_TRIED = 20
# Adapters of containers, virtual machines and tunnels, which a phone in the room cannot reach.
# Unix gives a short name, and Windows the maker's description.
_UNREACHABLE = re.compile(
    r"^(docker|br-|bridge\d{3}|veth|feth|virbr|vbox|vmnet|u?tun|tap|wg|zt|ppp|ipsec|ham\d)"
    r"|virtual|vmware|hyper-v|vpn|tunnel|wintun|wireguard|zerotier|tailscale|hamachi|nordlynx",
    re.IGNORECASE,
)
_LOOPBACK_AND_ALL = ("127.0.0.1", "0.0.0.0")


def lan_addresses() -> list[str]:
    """This machine's addresses, likeliest first, from its interfaces. No host is contacted."""
    found = []
    for adapter in ifaddr.get_adapters():
        for one in adapter.ips:
            address = IPv4Address(one.ip) if isinstance(one.ip, str) else None
            if address and not (address.is_loopback or address.is_link_local):
                # A network of one address is a tunnel, whatever it is called.
                unlikely = bool(_UNREACHABLE.search(adapter.nice_name)) or one.network_prefix == 32
                found.append((unlikely, not address.is_private, str(address)))
    return [address for *_, address in sorted(found, key=lambda one: one[:2])]


def _require_free(port: int) -> None:
    """macOS and Windows let one server take a port on loopback, and another on every address.

    Each refuses the very same address twice, so both are tried. Neither is listened on.
    """
    for host in _LOOPBACK_AND_ALL:
        with socket.socket() as probe:
            if os.name == "posix":
                # As `create_server` does, so that a restart gets its port back at once.
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind((host, port))


def listening(host: str, port: int | None) -> socket.socket:
    """A socket on that port or, with none, on the first free one from the usual port on."""
    for tried in range(USUAL_PORT, USUAL_PORT + _PORTS_TRIED) if port is None else [port]:
        try:
            if tried:
                _require_free(tried)
            listener = socket.create_server((host, tried), backlog=512)
        except OSError as error:
            reason = os.strerror(error.errno or errno.EADDRINUSE)
            continue
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener
    raise BadInput(f"Cannot listen on port {tried}: {reason}. Choose another with --port.", "port")


def server_for(site: Site) -> uvicorn.Server:
    # An access log would hold the tokens of the links.
    config = uvicorn.Config(
        create_app(site),
        access_log=False,
        log_level="warning",
        proxy_headers=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)
