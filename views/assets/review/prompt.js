// A box that asks for one line of text, and searches its choices as the reviewer types.
import { element, swatch } from "../dom.js";

const MOST_CHOICES = 200;

// The best matches come first: the same text, then its start, then all of its words anywhere.
function matchingChoices(choices, typed) {
  const query = typed.toLowerCase();
  const rank = (text) => (text === query ? 0 : text.startsWith(query) ? 1 : 2);
  return choices
    .filter(({ label }) => query.split(/\s+/).every((word) => label.toLowerCase().includes(word)))
    .sort((a, b) => rank(a.label.toLowerCase()) - rank(b.label.toLowerCase()));
}

// A choice is `{ label, value, colour, key }`. `other(text)` gives the choices that the typed text itself makes.
export function openPrompt(host, { title, choices = [], other = () => [], onPick, onClose }) {
  const input = element("input", "", { "aria-label": title, role: "combobox", "aria-expanded": true, "aria-controls": "pl-choices", autocomplete: "off", maxlength: 1000 });
  const list = element("div", "pl-choices", { id: "pl-choices", role: "listbox", "aria-label": title });
  const hint = element("small", "", {}, "Enter to choose, Esc to cancel");
  const dialog = element("dialog", "pl-prompt", { "aria-label": title }, element("b", "", {}, title), input, list, hint);
  let [shown, active] = [[], 0];
  // The key that opened the box may still be held.
  let isHeld = true;

  // The dialog goes at once, and not on its later `close` event, so that the very next key reaches the editor.
  const close = (choice) => {
    dialog.close();
    dialog.remove();
    if (choice) onPick(choice.value);
    onClose();
  };
  const highlight = (index) => {
    active = (index + shown.length) % (shown.length || 1);
    [...list.children].forEach((node, at) => node.setAttribute("aria-selected", at === active));
    list.children[active]?.scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-activedescendant", list.children[active]?.id ?? "");
  };
  input.oninput = () => {
    const typed = input.value.trim();
    shown = matchingChoices(choices, typed).slice(0, MOST_CHOICES);
    if (typed && !shown.some((choice) => choice.label === typed)) shown.push(...other(typed));
    const option = (choice, index) => element("div", "", { id: `pl-choice-${index}`, role: "option" }, choice.colour ? swatch(choice.colour) : "", choice.label, choice.key ? element("kbd", "", {}, choice.key) : "");
    list.replaceChildren(...shown.map((choice, index) => Object.assign(option(choice, index), { onclick: (event) => event.detail < 2 && close(choice) })));
    highlight(0);
  };
  dialog.onkeydown = (event) => {
    const actions = { ArrowDown: () => highlight(active + 1), ArrowUp: () => highlight(active - 1), Enter: () => close(shown[active]), Escape: () => close() };
    event.stopPropagation();
    isHeld &&= event.repeat;
    if (isHeld) return event.preventDefault();
    if (!actions[event.key] || event.isComposing) return;
    event.preventDefault();
    actions[event.key]();
  };
  dialog.onclick = (event) => event.target === dialog && event.detail < 2 && close();
  host.append(dialog);
  dialog.showModal();
  input.oninput();
}
