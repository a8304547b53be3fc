// Conveniences on top of pages that work without them.

import { sendLeftovers } from "./changes.js";
import { all, on, one } from "./dom.js";
import "./lists.js";

// A form that waited for a log-in is older than any change that its page left unsent.
const waitingForm = one("form[data-send-at-once]");
if (waitingForm) waitingForm.requestSubmit(one("button", waitingForm));
else sendLeftovers();

on("htmx:afterSwap", ({ target }) => target.id === "sum" && target.showModal());

on("click", ({ target }) => {
  if (target.id === "sum") target.close();
  if (!target.closest(".menu")) one(".menu[open]")?.removeAttribute("open");
});

on("keydown", (event) => {
  const { key, target } = event;
  if (key === "/" && !target.matches("input:not([type=radio], [type=checkbox]), textarea, select")) {
    event.preventDefault();
    one(".masthead [name=q]")?.focus();
  }
  if (key === "Escape") {
    if (target.closest(".menu")) one(".menu summary").focus();
    one(".menu[open]")?.removeAttribute("open");
    if (target.closest("#suggestions")) one(".masthead [name=q]").focus();
    one("#suggestions")?.replaceChildren();
  }
  const typeahead = target.closest(".typeahead");
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (typeahead && step) {
    event.preventDefault();
    const stops = all("[name=q], a.match, .match button", typeahead);
    stops.at((stops.indexOf(target) + step) % stops.length).focus();
  }
});

// A poster that does not load gives way to the generated cover under it.
document.addEventListener("error", ({ target }) => target.matches?.(".cover img") && target.remove(), true);
