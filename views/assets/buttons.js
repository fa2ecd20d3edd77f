// A button that sends its event to the server, and says beside itself why one was refused.
import { element } from "./dom.js";

export function sendOnClick(button, send) {
  const status = element("small", "pl-wrong", { role: "alert" });
  button.after(status);
  button.onclick = async () => {
    [button.disabled, status.textContent] = [true, ""];
    await send(JSON.parse(button.dataset.event)).catch((error) => (status.textContent = error.message));
    button.disabled = false;
  };
}
