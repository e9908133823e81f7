// Makes a part of the page match a newer copy in place, so that focus and scrolling stay.
// A form in which something was typed is left as it is, but for its parts marked data-follows.

const id = (node) => node.getAttribute?.("id");
const alike = (old, fresh) => old.nodeName === fresh.nodeName && id(old) === id(fresh);

export function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.matches("form[data-dirty]")) {
    for (const part of old.querySelectorAll("[data-follows][id]")) {
      const twin = fresh.querySelector(`#${CSS.escape(part.id)}`);
      if (twin) morph(part, twin);
    }
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  let next = old.firstChild;
  for (const child of [...fresh.childNodes]) {
    let twin = next;
    // Only an element is looked for further on, and never past one that is still wanted.
    while (twin && !alike(twin, child)) {
      const wanted = id(twin) && !id(child) && fresh.querySelector(`#${CSS.escape(id(twin))}`);
      twin = child.nodeType === Node.ELEMENT_NODE && !wanted ? twin.nextSibling : null;
    }
    if (!twin) {
      old.insertBefore(child, next);
      continue;
    }
    while (next !== twin) next = dropped(next);
    next = twin.nextSibling;
    morph(twin, child);
  }
  while (next) next = dropped(next);
}

function dropped(node) {
  const after = node.nextSibling;
  node.remove();
  return after;
}

export async function fetched(address, options) {
  const response = await fetch(address, options);
  return [response, new DOMParser().parseFromString(await response.text(), "text/html")];
}
