"""A stand-in for a server with OpenAI's chat completions."""

import json
import threading

KEY = "sk-test-77ab01"


class ChatServer:
    """It starts a segment on the pages in `starts`. `script` holds what happens to the next requests.

    A step is a status, a status with its body, "hang up", or a function from the answer to the content.
    """

    def __init__(self, starts):
        self.starts, self.script, self.bodies, self.billed = starts, [], [], []
        self.usage, self.requests = {"prompt_tokens": 100, "completion_tokens": 10}, []
        self._lock = threading.Lock()

    def __call__(self, request):
        with self._lock:
            self.bodies.append(body := json.loads(request.body))
            self.requests.append(request)
            if request.headers.get("Authorization") != f"Bearer {KEY}":
                return request.reply(401, {"error": {"message": request.headers.get("Authorization")}})
            step = self.script.pop(0) if self.script else None
            if isinstance(step, int):
                return request.reply(step, {"error": {"message": f"No, {KEY}"}}, {"Retry-After": 0})
            if isinstance(step, tuple):
                return request.reply(*step)
            pages = list(body["response_format"]["json_schema"]["schema"]["properties"])
            self.billed.append(pages[0])
            if step == "hang up":
                return None
            answer = {page: {"starts_document": int(page[5:]) in self.starts, "type": "a"} for page in pages}
            message = {"content": step(answer) if step else json.dumps(answer)}
            return request.reply(
                200, {"choices": [{"message": message, "finish_reason": "stop"}], "usage": self.usage}
            )
