"""Run a server that ends with its parent and, if asked, can reach nothing but its own loopback.

launch.py PORT isolated|open COMMAND...
launch.py --try    fails where the system allows no network namespace
"""

import asyncio
import ctypes
import fcntl
import os
import signal
import socket
import struct
import sys
from contextlib import suppress
from pathlib import Path

_PR_SET_PDEATHSIG = 1
_SIOCSIFFLAGS = 0x8914
_IFF_UP = 1


def end_with_parent() -> None:
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)


def enter_network_namespace() -> None:
    user, group = os.getuid(), os.getgid()
    os.unshare(os.CLONE_NEWUSER | os.CLONE_NEWNET)
    Path("/proc/self/setgroups").write_text("deny")
    Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
    Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    with socket.socket() as control:
        fcntl.ioctl(control, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))


async def relay(outside: socket.socket, port: int) -> None:
    """Pass connections from a socket that was opened outside the namespace to the port inside it."""

    async def copy(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError):
            while data := await reader.read(1 << 16):
                writer.write(data)
                await writer.drain()
        writer.close()

    async def connect(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError):
            inner_reader, inner_writer = await asyncio.open_connection("127.0.0.1", port)
            await asyncio.gather(copy(reader, inner_writer), copy(inner_reader, writer))
        writer.close()

    await (await asyncio.start_server(connect, sock=outside)).serve_forever()


def main() -> None:
    if sys.argv[1] == "--try":
        enter_network_namespace()
        return
    port, network, *command = sys.argv[1:]
    if network == "isolated":
        outside = socket.create_server(("127.0.0.1", int(port)))
        enter_network_namespace()
        if os.fork() == 0:
            end_with_parent()
            asyncio.run(relay(outside, int(port)))
    if sys.platform == "linux":
        end_with_parent()
    os.execv(command[0], command)


if __name__ == "__main__":
    main()
