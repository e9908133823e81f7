"""Opens the listening socket, finds this machine's addresses, and sets up Uvicorn."""

import errno
import os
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
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vbox", "virtualbox", "vmware", "vmnet", "hyper-v")
_TUNNELS = ("tun", "utun", "tap", "wg", "tailscale", "zt")


def lan_addresses() -> list[str]:
    """This machine's addresses, likeliest first, from its interfaces. No host is contacted."""
    found = []
    for adapter in ifaddr.get_adapters():
        unlikely = adapter.nice_name.lower().startswith(_VIRTUAL + _TUNNELS)
        for address in (IPv4Address(one.ip) for one in adapter.ips if isinstance(one.ip, str)):
            if not (address.is_loopback or address.is_link_local):
                found.append((unlikely, not address.is_private, str(address)))
    return [address for *_, address in sorted(found, key=lambda one: one[:2])]


def listening(host: str, port: int | None) -> socket.socket:
    """A socket on that port or, with none, on the first free one from the usual port on."""
    for tried in range(USUAL_PORT, USUAL_PORT + _PORTS_TRIED) if port is None else [port]:
        try:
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
