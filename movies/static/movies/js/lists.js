// Drawing the page's lists again after a change, while what the reader is using stays still.
//
// On a "stale" event the page is fetched again, and each element with a data-live attribute takes
// the contents of its namesake in the new page.

import { isSaving } from "./changes.js";
import { all, announce, on, one, parse } from "./dom.js";
import { cardAt, focusOn, placeOf, slotOf } from "./focus.js";
import { failureNotice, sayListIsOutdated, showError } from "./messages.js";
import { drawnFor, request } from "./requests.js";

let stale = false;
let fetching = false;
let lastChange = {}; // what "film-changed" last reported
const changedFilms = new Set();
let pointedAt; // the card that the mouse has moved to since its last click
let pressEnded = Promise.resolve();

on("film-changed", ({ detail }) => {
  const card = detail.form?.closest(".card");
  const rated = detail.state.stars && detail.form?.matches(".rate") ? card : null;
  lastChange = { card, rated, isUndo: detail.isUndo, badges: detail.state.badges };
  changedFilms.add(String(detail.state.film));
});

on("pointermove", ({ target, pointerType, movementX, movementY }) => {
  if (pointerType === "mouse" && (movementX || movementY)) pointedAt = target.closest?.(".card");
});

// A click is lost if its element is replaced between the press and the release.
on("pointerdown", ({ target, button }) => {
  pointedAt = undefined;
  if (button || !target.closest("[data-live]")) return;
  pressEnded = new Promise((resolve) => {
    for (const type of ["pointerup", "pointercancel"]) on(type, () => setTimeout(resolve, 50), { once: true });
  });
});

on("stale", () => {
  stale = true;
  redraw();
});
on("visibilitychange", () => document.hidden || announce("stale"));
on("htmx:afterRequest", () => setTimeout(redraw));

const mustWait = () => isSaving() || one(".filters.htmx-request");

async function redraw() {
  if (!stale || fetching || mustWait() || !one("[data-live]")) return;
  [stale, fetching] = [false, true];
  const address = location.href;
  const page = await fetchAgain(address).catch(sayListIsOutdated);
  await pressEnded;
  fetching = false;
  // A page that was asked for before the latest change or filter is thrown away.
  stale ||= Boolean(mustWait()) || address !== location.href;
  if (stale) redraw();
  else if (page) swapIn(page);
}

async function fetchAgain(address) {
  // The rows that the reader has reached keep their subjects, though there may be a new favourite.
  const reached = all("[data-row]").filter((row) => row.getBoundingClientRect().top < innerHeight);
  const response = await request(address, { headers: { "Rows-Shown": reached.map((row) => row.dataset.row).join() } });
  const html = await response.text();
  if (response.ok) return parse(html);
  if (!response.headers.has("HX-Retarget")) throw new Error(response.statusText);
  showError(failureNotice(response.status, html, true));
}

const isOnScreen = (element) => {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
};

// Return the cards that keep their places, so that the next click or key reaches the same film.
function cardsInUse() {
  if (lastChange.isUndo) return [];
  const approached = [pointedAt, one(".card:has(:focus-visible)")].filter((card) => !changedFilms.has(card?.dataset.film));
  return [...new Set([lastChange.rated, ...approached])].filter((card) => card?.isConnected);
}

// Return the card whose place on the screen must not move. With the page's top in view, none.
function anchorCard() {
  const { card } = lastChange;
  if (card?.isConnected && isOnScreen(card)) return card;
  return one("#results")?.getBoundingClientRect().top < 0 ? all(".card").find(isOnScreen) : null;
}

function swapIn(page) {
  const anchor = anchorCard();
  const anchorWas = anchor && { slot: slotOf(anchor), top: anchor.getBoundingClientRect().top };
  const inUse = cardsInUse().map(describe).sort((a, b) => a.slot.index - b.slot.index);
  const focusWas = document.activeElement.closest("[data-live]") && placeOf(document.activeElement);
  const sideways = all(".shelf[id]").map((shelf) => [shelf.id, shelf.scrollLeft]);
  const scrolled = scrollY;

  keepHeight(one("#results[data-live]"));
  const loggedInSince = page.body.dataset.drawnFor !== drawnFor();
  document.body.dataset.drawnFor = page.body.dataset.drawnFor;
  const regions = all(loggedInSince ? "[data-live], #masthead" : "[data-live]");
  for (const region of regions) {
    const fresh = page.getElementById(region.id);
    if (fresh && !fresh.isEqualNode(region)) region.replaceChildren(...fresh.childNodes);
  }
  inUse.forEach(holdInPlace);
  regions.forEach((region) => htmx.process(region));
  showBadges(lastChange.badges ?? {});

  for (const [id, left] of sideways) document.getElementById(id)?.scrollTo({ left });
  const anchorNow = anchorWas && cardAt(anchorWas.slot);
  if (anchorNow) scrollBy(0, anchorNow.getBoundingClientRect().top - anchorWas.top);
  else scrollTo(scrollX, scrolled);
  if (focusWas) focusOn(focusWas);
  one("#toast .outdated")?.remove();
  lastChange = { rated: lastChange.rated && document.getElementById(lastChange.rated.id) };
  changedFilms.clear();
}

// A list that gets shorter must not pull the end of the page up through the screen.
function keepHeight(results) {
  if (!results) return;
  const { top, height } = results.getBoundingClientRect();
  results.style.minHeight = `${Math.max(0, Math.min(height, innerHeight - top))}px`;
}

function describe(card) {
  const section = card.closest("#results > *");
  const sectionIndex = [...section.parentElement.children].indexOf(section);
  return { card, slot: slotOf(card), listLength: card.parentElement.children.length, section, sectionIndex };
}

function holdInPlace({ card, slot, listLength, section, sectionIndex }) {
  if (card.isConnected) return;
  const held = document.getElementById(card.id) ?? card;
  if (held === card && card.id === lastChange.rated?.id) card.classList.add("rated");
  one(".moved", held)?.remove();
  const list = document.getElementById(slot.list);
  if (!list) {
    // It was the last film of its list, which stays for its sake.
    card.parentElement.replaceChildren(held);
    one("#results").insertBefore(section, one("#results").children[sectionIndex] ?? null);
    return;
  }
  const room = Math.max(listLength, list.children.length);
  held.remove();
  list.insertBefore(held, list.children[slot.index] ?? null);
  const last = list.lastElementChild;
  if (list.children.length <= room || last === held) return;
  if (list.matches(".shelf")) last.remove();
  else if (list.id === "top-picks") one("#more-picks")?.prepend(last);
}

function showBadges(wordsByFilm) {
  for (const [film, words] of Object.entries(wordsByFilm)) {
    const badge = Object.assign(document.createElement("p"), { className: "moved", textContent: words });
    one(`#film-${film}`)?.append(badge);
  }
}

// A favourite brings up films like it. They join below the screen's edge, so that nothing moves.
on("film-changed", ({ detail: { answer } }) => {
  const tiles = one(".tiles");
  if (!answer || !tiles) return;
  const firstUnseen = [...tiles.children].find((tile) => tile.getBoundingClientRect().top > innerHeight);
  for (const tile of all("#following > li", answer)) {
    if (!one(`[data-film="${tile.dataset.film}"]`, tiles)) tiles.insertBefore(tile, firstUnseen ?? null);
  }
});

// Addresses hold only the filters that are set.
on("htmx:configRequest", ({ detail }) => {
  if (!detail.elt.matches(".filters")) return;
  for (const [name, value] of [...detail.formData]) {
    if (value === "" || (name === "fame" && value === "any")) detail.formData.delete(name);
  }
});

// A basket's address names the viewer's own method, so that a copy of it gives the same list.
function completeAddress() {
  const address = one("[data-address]")?.dataset.address;
  if (address) history.replaceState(history.state, "", address);
}
completeAddress();
on("htmx:afterSettle", completeAddress);
