"""delay.py <port> <real port> <seconds> <address>...

Passes connections on to the real port of the same address, and adds those seconds to each round trip.
"""

import asyncio
import sys
import time


async def carry(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, seconds: float) -> None:
    """Each piece is late by the same time, however many are on their way."""
    on_the_way: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()

    async def take() -> None:
        piece = b"?"
        while piece:
            try:
                piece = await reader.read(1 << 18)
            except ConnectionError:
                piece = b""
            on_the_way.put_nowait((time.monotonic() + seconds, piece))

    taking = asyncio.create_task(take())
    while True:
        due, piece = await on_the_way.get()
        await asyncio.sleep(due - time.monotonic())
        if not piece:
            break
        writer.write(piece)
    await taking
    writer.close()


async def main(port: int, real_port: int, seconds: float, addresses: list[str]) -> None:
    async def connect(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        # TCP's own handshake.
        await asyncio.sleep(seconds)
        far_reader, far_writer = await asyncio.open_connection(writer.get_extra_info("sockname")[0], real_port)
        await asyncio.gather(carry(reader, far_writer, seconds / 2), carry(far_reader, writer, seconds / 2))

    server = await asyncio.start_server(connect, addresses, port)
    print("listening", flush=True)
    await server.serve_forever()


asyncio.run(main(int(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3]), sys.argv[4:]))
