// The corner of the page, which holds the latest receipt and the latest error.

import { on, one, parse } from "./dom.js";

const RECEIPT_MS = 15_000;
export const NO_ANSWER = "The site did not answer. Check your connection and try again.";
const EXPIRED = "This page has expired. Reload it and try again.";
const FAULT = "Something went wrong on our side. Try again in a moment.";

const toast = one("#toast");
let expiry;

function expireReceipt() {
  clearTimeout(expiry);
  expiry = setTimeout(() => {
    // Someone who uses a keyboard may need longer to reach Undo.
    const needed = toast.matches(":hover, :focus-within") || one(":focus-visible");
    if (needed || one(".outdated", toast)) expireReceipt();
    else one(".success", toast)?.remove();
  }, RECEIPT_MS);
}

// Move the corner to the top of the screen if it would cover what was just pressed.
function keepClearOf(control) {
  if (!control?.isConnected) return;
  toast.classList.remove("high");
  const [corner, pressed] = [toast, control].map((each) => each.getBoundingClientRect());
  const covers = pressed.bottom > corner.top && pressed.top < corner.bottom && pressed.right > corner.left;
  toast.classList.toggle("high", covers);
}

export function showReceipt(notice, control) {
  one(".success", toast)?.remove();
  toast.append(notice);
  keepClearOf(control);
  expireReceipt();
}

export function showError(notice) {
  clearError();
  toast.prepend(notice);
}

export function clearError() {
  one(".error", toast)?.remove();
}

export function errorNotice(words) {
  const notice = one(".notice", one("#trouble").content).cloneNode(true);
  notice.prepend(words);
  return notice;
}

// Return the notice for a failed request: the server's own words, if it sent any for the corner.
export function failureNotice(status, html, isForCorner) {
  return isForCorner ? one(".notice", parse(html)) : errorNotice(status === 403 ? EXPIRED : FAULT);
}

// The change itself was saved, so its receipt stays.
export function sayListIsOutdated() {
  const receipt = one(".receipt", toast);
  if (receipt && !one(".outdated", receipt)) receipt.append(one("#outdated").content.cloneNode(true));
}

const isPoll = (element) => element.matches('[hx-trigger*="every"]');

on("htmx:beforeRequest", ({ target }) => isPoll(target) || clearError());

on("htmx:responseError", ({ detail: { xhr } }) => {
  showError(failureNotice(xhr.status, xhr.responseText, xhr.getResponseHeader("HX-Retarget")));
});

for (const type of ["htmx:sendError", "htmx:timeout"]) {
  on(type, ({ target }) => isPoll(target) || showError(errorNotice(NO_ANSWER)));
}

on("click", ({ target }) => target.closest("#toast .dismiss")?.closest(".notice").remove());
