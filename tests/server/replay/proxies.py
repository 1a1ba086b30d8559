"""What a browser gets through nginx.

Usage: proxies.py OWN_PORT STOCK_PORT
On loopback, docker/nginx.conf is on the first port, and a proxy with Debian's
proxy_params on the second. Both lead to a server whose room main is playing.
"""

import sys
from contextlib import closing
from http.client import HTTPConnection

HANDSHAKE = {
    "Connection": "keep-alive, Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
}


def expect(status: int, port: int, path: str, origin: str = "") -> None:
    headers = {"Host": f"game.test:{port}", "Connection": "keep-alive"}
    if origin:
        headers |= HANDSHAKE | {"Origin": origin}
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as link:
        link.request("GET", path, headers=headers)
        found = link.getresponse().status
    assert found == status, f"{port}{path} from {origin!r}: {found}"


def main(own: int, stock: int) -> None:
    for port in own, stock:
        expect(101, port, "/ws", f"http://game.test:{port}")
        expect(403, port, "/ws", f"http://other.test:{port}")
        expect(200, port, "/maps/pillars-320x240.png")

    # Ours asks for the path that it caches. The other passes it on as it is.
    for room in "x/../main", "x%2F..%2Fmain", "/main":
        expect(200, own, f"/live/{room}/index.json")
        expect(404, stock, f"/live/{room}/index.json")
    expect(404, own, "/live/../metrics")
    expect(404, own, "/live/main%2Findex.json%3F/index.json")


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
