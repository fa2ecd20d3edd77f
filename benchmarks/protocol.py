"""A visitor that speaks Streamlit's protocol without a browser, to time the server's share of a wait."""

import time

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect


def visitor(url: str) -> connect:
    return connect(f"{url.replace('http', 'ws')}/_stcore/stream", subprotocols=["streamlit"], max_size=None)


async def click(socket: ClientConnection, link: str) -> tuple[float, int]:
    """The seconds until a page has been sent whole, and its bytes."""
    request, started, size = BackMsg(), time.perf_counter(), 0
    request.rerun_script.page_name, _, request.rerun_script.query_string = link.partition("?")
    await socket.send(request.SerializeToString())
    while True:
        size += len(content := await socket.recv())
        message = ForwardMsg.FromString(content)
        assert message.delta.new_element.WhichOneof("type") != "exception", message
        if message.WhichOneof("type") == "script_finished":
            return time.perf_counter() - started, size
