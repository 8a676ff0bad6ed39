// Makes an element's children match new ones by changing only what differs. Nodes that stay keep
// their focus, typing and scroll position, which replacing the HTML would lose.

// An old node is paired with a new one by the first of these keys that they share.
const KEYS = [
  (node) => node.id && `${node.nodeName}#${node.id}`,
  (node) => !node.id && `${node.nodeName} ${node.name ?? ""} ${node.textContent}`,
  (node) => !node.id && `${node.nodeName} ${node.name ?? ""} ${node.classList?.value}`,
  (node) => !node.id && `${node.nodeName} ${node.name ?? ""}`,
];

const scrolled = new Set();
document.addEventListener("scroll", ({ target }) => target instanceof Element && scrolled.add(target), true);

export function patch(element, source) {
  for (const box of scrolled) if (!box.isConnected) scrolled.delete(box);
  const positions = [...scrolled].map((box) => [box, box.scrollLeft, box.scrollTop]);
  const selection = getSelection();
  const range = selection.isCollapsed ? null : selection.getRangeAt(0);
  const typed = [...element.querySelectorAll("input, textarea")].filter((field) => isEdited(field));
  const selected = (node) => range?.intersectsNode(node);
  patchChildren(element, source, { selected, inUse: (node) => selected(node) || typed.some((f) => node.contains(f)) });
  // A node that had to move has forgotten where it was scrolled to.
  for (const [box, left, top] of positions) {
    if (box.scrollLeft !== left || box.scrollTop !== top) box.scrollTo(left, top);
  }
}

const isEdited = (field) => !["checkbox", "radio"].includes(field.type) && field.value !== field.defaultValue;
const isBlank = (node) => node.nodeType === Node.TEXT_NODE && !node.data.trim();

function patchChildren(parent, source, user) {
  const wanted = [...source.childNodes];
  const pairs = pair([...parent.childNodes], wanted);
  const staying = new Set(pairs.values());
  for (const old of [...parent.childNodes]) if (!staying.has(old) && !user.inUse(old)) old.remove();

  let cursor = parent.firstChild;
  for (const fresh of wanted) {
    const node = pairs.get(fresh) ?? fresh;
    while (cursor && cursor !== node && (isBlank(cursor) || !staying.has(cursor))) cursor = cursor.nextSibling;
    // Moving a node drops its focus and selection, so the others move around it.
    const ahead = node !== fresh && cursor?.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING;
    if (node === cursor || (ahead && (node.contains(document.activeElement) || user.selected(node)))) {
      cursor = node.nextSibling;
    } else {
      parent.insertBefore(node, cursor);
    }
    if (node !== fresh) patchNode(node, fresh, user);
  }
}

function pair(olds, news) {
  const pairs = new Map();
  const free = new Set(olds);
  for (const key of KEYS) {
    const waiting = new Map();
    for (const old of free) {
      const name = key(old);
      if (name) (waiting.get(name) ?? waiting.set(name, []).get(name)).push(old);
    }
    for (const fresh of news) {
      const old = !pairs.has(fresh) && waiting.get(key(fresh))?.shift();
      if (!old) continue;
      pairs.set(fresh, old);
      free.delete(old);
    }
  }
  return pairs;
}

function patchNode(node, fresh, user) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.data !== fresh.data && !user.selected(node)) node.data = fresh.data;
    return;
  }
  const kept = "[data-keep], .live";
  if ((node.matches(kept) && fresh.matches(kept)) || node.isEqualNode(fresh)) return;
  const ours = (name) => !(name === "open" && node.matches("details, dialog"));
  for (const name of node.getAttributeNames()) if (ours(name) && !fresh.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (ours(name) && node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  patchChildren(node, fresh, user);
}
