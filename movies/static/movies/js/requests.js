// What every request from a page says: whose page it is, and the current CSRF token.

import { on, one, parse } from "./dom.js";

const PATIENCE_MS = 30_000;

// The id of the member for whom the page was drawn, or nothing for a visitor.
export const drawnFor = () => document.body.dataset.drawnFor;

// Logging in, in any tab, changes the token. So the cookie is surer than the page's own copy.
const csrfCookie = () => document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
const cookieWhenDrawn = csrfCookie();

function csrfToken() {
  if (!csrfCookie()) document.cookie = `csrftoken=${document.body.dataset.csrfToken}; path=/; samesite=lax`;
  return csrfCookie();
}

export function request(address, { headers, ...options }) {
  return fetch(address, {
    headers: { "HX-Request": "true", "Drawn-For": drawnFor(), "X-CSRFToken": csrfToken(), ...headers },
    signal: AbortSignal.timeout(PATIENCE_MS),
    ...options,
  });
}

on("htmx:configRequest", ({ detail }) => {
  Object.assign(detail.headers, { "Drawn-For": drawnFor(), "X-CSRFToken": csrfToken() });
  detail.formData.delete("csrfmiddlewaretoken");
});

// A member's plain form, on a page from before the latest log-in, first gets a new token.
let renewal;
on("submit", async (event) => {
  const { target: form, submitter } = event;
  const field = one("[name=csrfmiddlewaretoken]", form);
  if (!field || !drawnFor() || "change" in form.dataset || event.defaultPrevented) return;
  if (csrfToken() === cookieWhenDrawn || field.dataset.renewed) return;
  event.preventDefault();
  renewal ??= fetch(location.href).then(async (page) => parse(await page.text()).body.dataset.csrfToken);
  field.value = await renewal.catch(() => field.value);
  field.dataset.renewed = "yes";
  setTimeout(() => form.requestSubmit(submitter));
});
