"""The address that `serve` listens on, and the names by which people reach it."""

import ipaddress
import os
import socket
from dataclasses import dataclass
from typing import Self

import psutil

# No one on the internet can point a name under these at a home network.
HOME_DOMAINS = [".local", ".lan", ".home", ".home.arpa", ".internal"]


@dataclass(frozen=True)
class Listener:
    name: str
    ip: ipaddress.IPv4Address | ipaddress.IPv6Address
    port: int

    @classmethod
    def check(cls, host: str, port: int) -> Self:
        """Return a listener, or raise OSError if the address is not ours or the port is in use."""
        host = host.strip("[]")
        addresses = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(addresses, key=lambda each: each[0] != socket.AF_INET)
        # The web server would share a used port with another instance, and say nothing.
        socket.create_server(address, family=family).close()
        return cls(host, ipaddress.ip_address(address[0]), port)

    def names(self) -> list[str]:
        """Return what to type in a browser, best first."""
        if not self.ip.is_unspecified:
            return list(dict.fromkeys(_bracket(each) for each in (self.name, str(self.ip))))
        families = {socket.AF_INET, socket.AF_INET6 if self.ip.version == 6 else socket.AF_INET}
        own = [
            ipaddress.ip_address(address.address)
            for addresses in psutil.net_if_addrs().values()
            for address in addresses
            if address.family in families
        ]
        own.sort(key=lambda ip: (ip.is_loopback, ip.version))
        return [_bracket(str(ip)) for ip in own if not ip.is_link_local]

    def url(self, name: str) -> str:
        return f"http://{name}:{self.port}"

    def tell_children(self) -> None:
        """Have the web processes answer to this machine's names."""
        names = self.names()
        if not self.ip.is_loopback:
            names += [_bracket(str(self.ip)), socket.gethostname(), *HOME_DOMAINS]
        chosen = os.environ.get("RECSITE_ALLOWED_HOSTS", "")
        os.environ["RECSITE_ALLOWED_HOSTS"] = ",".join(filter(None, [chosen, *names]))

    def is_answering(self) -> bool:
        loopback = "::1" if self.ip.version == 6 else "127.0.0.1"
        address = loopback if self.ip.is_unspecified else str(self.ip)
        try:
            with socket.create_connection((address, self.port), timeout=5) as connection:
                connection.sendall(b"GET /healthz HTTP/1.0\r\nHost: localhost\r\n\r\n")
                return bool(connection.recv(1))
        except OSError:
            return False


def _bracket(name: str) -> str:
    return f"[{name}]" if ":" in name else name
