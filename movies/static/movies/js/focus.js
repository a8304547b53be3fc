// Keeping the keyboard's place while lists are redrawn, and bringing Undo within its reach.

import { whenSaved } from "./changes.js";
import { all, on, one } from "./dom.js";

// Where a card stands: the id of its list, and its index in that list.
export const slotOf = (card) => ({ list: card.parentElement.id, index: [...card.parentElement.children].indexOf(card) });
export const cardAt = (slot) => document.getElementById(slot.list)?.children[slot.index];

// Describe a control so that it, or the nearest thing to it, can be found after a redraw.
export function placeOf(element) {
  const film = element.closest("[data-film]")?.dataset.film;
  const attribute = element.matches("a") ? "href" : "value";
  const value = CSS.escape(element.getAttribute(attribute) ?? "");
  const card = element.closest(".card");
  return {
    element,
    scope: film ? `[data-film="${film}"]` : "[data-live]",
    selector: `${element.localName}[${attribute}="${value}"]:not([type=hidden])`,
    slot: card && slotOf(card),
  };
}

export function focusOn({ element, scope, selector, slot }) {
  // A film that has moved to another row is out of sight. Its old place is the nearer thing.
  const inSameList = (each) => !slot || each.closest(".cards")?.id === slot.list;
  const successor = slot && (cardAt(slot) ?? document.getElementById(slot.list)?.lastElementChild);
  const candidates = [
    element,
    ...all(`${scope} ${selector}`).filter(inSameList),
    ...all(`${scope} :is(h3 a, [name=stars])`).filter(inSameList),
    successor && one("h3 a", successor),
    one("main"),
  ];
  candidates.find((each) => each?.checkVisibility({ visibilityProperty: true })).focus({ preventScroll: true });
}

const undoButton = () => one("#toast .undo button");
let undoIsNext = false;
let placeBeforeUndo;

on("film-changed", ({ detail: { form, isUndo } }) => {
  if (isUndo && placeBeforeUndo && document.activeElement === document.body) focusOn(placeBeforeUndo);
  placeBeforeUndo = undefined;
  undoIsNext = Boolean(form && !isUndo && one(":focus-visible"));
});

on("pointerdown", () => (undoIsNext = false));

// After a change by keyboard, Tab goes to the receipt's Undo, and from the receipt on with the list.
on("keydown", async (event) => {
  const { key, shiftKey, target } = event;
  const leavesReceipt = key === "Escape" || (key === "Tab" && target.matches(shiftKey ? ".undo *" : ".dismiss"));
  if (placeBeforeUndo && target.closest("#toast") && leavesReceipt) {
    focusOn(placeBeforeUndo);
    placeBeforeUndo = undefined;
    if (shiftKey) event.preventDefault();
  } else if (key === "Tab" && !shiftKey && undoIsNext && undoButton() && !target.matches("[name=stars]:checked, dialog *")) {
    event.preventDefault();
    undoIsNext = false;
    placeBeforeUndo = placeOf(target);
    undoButton().focus();
  } else if (key === "z" && (event.ctrlKey || event.metaKey) && !target.matches("textarea, input:not([type=radio])")) {
    if (await whenSaved()) undoButton()?.click();
  }
});

on("click", ({ target }) => {
  if (placeBeforeUndo && target.closest(".dismiss")) focusOn(placeBeforeUndo);
});
