// Sending ratings, marks and other small changes: every form with a data-change attribute.
//
// Changes go one at a time, in order. Those not yet answered wait in sessionStorage, so that after
// a reload or Back the next page sends them. Sending one twice does no harm.
// Other modules listen for "film-changed", and for "stale" when the last change has been answered.

import { showState, showStoredStars } from "./controls.js";
import { all, announce, on, one, parse } from "./dom.js";
import * as messages from "./messages.js";
import { drawnFor, request } from "./requests.js";

const STORAGE_KEY = "unsent-changes";
// Arrow keys pass through every value on the way to the one that is meant.
const ARROW_PAUSE_MS = 700;
const RETRY_PAUSE_MS = 1000;

const otherTabs = new BroadcastChannel("changes");
const outbox = [];
let sending; // resolves to whether every change was saved
let arrowChoice; // stars that the arrow keys are on, and that are not sent yet
let usingArrows = false;
// Ratings made with the arrow keys in one visit to a film's stars share one receipt.
let visit = 0;
let lastReceipt;
let lastClickMadeChange = false;

export const isSaving = () => Boolean(outbox.length || arrowChoice);

// Resolve to whether every change so far was saved.
export function whenSaved() {
  sendArrowChoice();
  return sending ?? Promise.resolve(true);
}

const filmOf = (form) => form.closest("[data-film]")?.dataset.film;

function storeOutbox() {
  const unsent = outbox.map(({ address, body, page, member }) => ({ address, body, page, member }));
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify(unsent));
}

function enqueue(form, button, arrowVisit) {
  const fields = new URLSearchParams(new FormData(form, button));
  fields.delete("csrfmiddlewaretoken");
  if (form.dataset.include) for (const { name, value } of all(form.dataset.include)) fields.append(name, value);
  const control = button && !form.matches(".rate") ? button : form;
  control.ariaBusy = "true";
  messages.clearError();
  outbox.push({
    address: form.getAttribute("action"),
    body: String(fields),
    page: location.href,
    member: drawnFor(),
    film: filmOf(form),
    form,
    control,
    arrowVisit,
  });
  storeOutbox();
  sending ??= sendOutbox();
}

async function sendOutbox() {
  let allSaved = true;
  while (outbox.length) {
    const change = outbox[0];
    const answer = await post(change).catch(() => postAgain(change));
    outbox.shift();
    storeOutbox();
    if (answer?.headers.has("HX-Redirect")) return goLogIn(answer.headers.get("HX-Redirect"));
    if (change.control && !outbox.some(({ control }) => control === change.control)) change.control.ariaBusy = null;
    if (answer?.ok) accept(change, parse(answer.html));
    else refuse(change, answer);
    allSaved &&= Boolean(answer?.ok);
  }
  sending = undefined;
  announce("stale");
  return allSaved;
}

async function post({ address, body, page, film, arrowVisit }) {
  const fields = new URLSearchParams(body);
  const amends = arrowVisit && lastReceipt?.arrowVisit === arrowVisit && lastReceipt.film === film;
  if (amends && lastReceipt.undo) fields.set("amends", lastReceipt.undo);
  const options = { method: "POST", body: fields, headers: { "HX-Current-URL": page }, keepalive: true };
  const response = await request(address, options);
  const html = await response.text();
  // Only a receipt shows that the change was made. A proxy's own page can come with a 200 too.
  return { ok: response.ok && html.includes("data-state="), status: response.status, headers: response.headers, html };
}

// Return null if there is again no answer. Leaving the page also breaks a request off, and the
// pause keeps that from counting as a failure.
async function postAgain(change) {
  await new Promise((resolve) => setTimeout(resolve, RETRY_PAUSE_MS));
  return post(change).catch(() => null);
}

// The server holds the refused change until the log-in. Later ones stay in sessionStorage.
function goLogIn(address) {
  outbox.length = 0;
  location.assign(address);
  return false;
}

function accept({ form, control, film, arrowVisit }, answer) {
  const state = JSON.parse(one("[data-state]", answer).dataset.state);
  const isFilm = (change) => change?.film === String(state.film);
  lastReceipt = { film, arrowVisit, undo: one("[name=undo]", answer)?.value };
  showState(state, outbox.some(isFilm) || isFilm(arrowChoice));
  const isUndo = form?.matches(".undo");
  messages.showReceipt(one(".notice", answer), isUndo ? null : control);
  announce("film-changed", { state, form, isUndo, answer });
  otherTabs.postMessage({ state, member: drawnFor() });
}

function refuse({ film }, answer) {
  showStoredStars(film);
  const notice = answer
    ? messages.failureNotice(answer.status, answer.html, answer.headers.has("HX-Retarget"))
    : messages.errorNotice(messages.NO_ANSWER);
  messages.showError(notice);
}

otherTabs.onmessage = ({ data: { state, member } }) => {
  if (member === drawnFor()) {
    showState(state);
    announce("film-changed", { state });
  }
  if (!document.hidden) announce("stale");
};

// Stars

function sendArrowChoice() {
  if (!arrowChoice) return;
  const { form, timer, arrowVisit } = arrowChoice;
  clearTimeout(timer);
  arrowChoice = undefined;
  enqueue(form, null, arrowVisit);
}

on("keydown", ({ key }) => {
  if (!usingArrows) visit += 1;
  usingArrows = key?.startsWith("Arrow");
});
on("pointerdown", () => (usingArrows = false));
on("focusout", ({ relatedTarget }) => arrowChoice?.form.contains(relatedTarget) || sendArrowChoice());
addEventListener("pagehide", sendArrowChoice);

on("change", ({ target: { form } }) => {
  if (!form?.matches(".rate")) return;
  clearTimeout(arrowChoice?.timer);
  arrowChoice = undefined;
  if (!usingArrows) return enqueue(form);
  arrowChoice = { form, film: filmOf(form), arrowVisit: visit, timer: setTimeout(sendArrowChoice, ARROW_PAUSE_MS) };
});

// Buttons

on("submit", (event) => {
  const { target: form, submitter } = event;
  if (!("change" in form.dataset)) return;
  event.preventDefault();
  sendArrowChoice();
  // Enter on the stars presses the Save button of a page without scripts. They are sent already.
  if (submitter?.matches(".save, [aria-busy]")) return;
  lastClickMadeChange = true;
  enqueue(form, submitter);
});

// The second click of a double click would take the change back, or land on the next film.
on("click", (event) => {
  if (event.detail > 1 && lastClickMadeChange) {
    event.preventDefault();
    event.stopPropagation();
  } else lastClickMadeChange = false;
}, { capture: true });

// Leaving the page waits for the outbox, so that the next page shows every change.

on("click", async (event) => {
  const link = event.target.closest("a[href]");
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
  if (!link || !isSaving() || event.defaultPrevented || opensElsewhere) return;
  event.preventDefault();
  if (await whenSaved()) location.assign(link.href);
});

on("submit", async (event) => {
  if (!isSaving() || event.defaultPrevented) return;
  event.preventDefault();
  if (await whenSaved()) setTimeout(() => event.target.requestSubmit(event.submitter));
});

// Closing the tab would lose all but the change that is already under way.
addEventListener("beforeunload", (event) => outbox.length > 1 && event.preventDefault());

// A page that the browser kept for Back knows nothing of what happened since.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  outbox.length = 0;
  location.reload();
});

// Send what the last page left unsent. A member's changes wait until that member is logged in.
export function sendLeftovers() {
  const leftovers = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "[]");
  outbox.push(...leftovers.filter(({ member }) => !member || member === drawnFor()));
  if (outbox.length) sending ??= sendOutbox();
  // On a slow line, stars can be clicked before this script has arrived.
  for (const input of all(".rate :checked:not([checked])")) enqueue(input.form);
}
