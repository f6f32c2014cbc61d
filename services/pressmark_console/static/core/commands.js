// A view's keyboard commands. They work wherever the focus is, except where text is being typed.

/** Whether Tab has put the focus where it is. Only then is Enter meant for the focused control. */
let hasTabbed = false;

addEventListener("keydown", ({ key }) => (hasTabbed ||= key === "Tab"), true);
addEventListener("keyup", ({ key }) => (hasTabbed &&= key !== "Enter" && key !== "Escape"), true);
addEventListener("pointerdown", () => (hasTabbed = false), true);

function isForControl({ target, key, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey || document.querySelector("dialog[open]")) return true;
  if (target.closest("input:is([type=text], [type=number]), textarea")) return true;
  if (key.startsWith("Arrow")) return target.matches("select") || (hasTabbed && target.matches(".scrolls"));
  return key === "Enter" && hasTabbed && target.matches("a, .button, .aside, summary, select");
}

/**
 * `commands` go by the key's name, with letters in lower case. Digits go by their place on the keyboard.
 * Only the keys in `repeating` act again while they are held down.
 */
export function onKeys(signal, commands, repeating = []) {
  const onkeydown = (event) => {
    const typed = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const key = typed in commands ? typed : event.code.match(/^(?:Digit|Numpad)(\d)$/)?.[1];
    if (!commands[key] || isForControl(event)) return;
    event.preventDefault();
    event.stopPropagation();
    hasTabbed = false;
    if (!event.repeat || repeating.includes(key)) commands[key]();
  };
  document.addEventListener("keydown", onkeydown, { capture: true, signal });
}
