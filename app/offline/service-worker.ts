// Serves the site from a cache of one whole release. A new release's worker takes over as soon as
// it has every file: pages that open from then on get it, and those already open keep theirs.

import { dropUnused, pin, pinned } from "./pins.ts";
import { precache } from "./precache.ts";
import {
  cachePrefix,
  DEVELOPMENT_HEADER,
  OUTDATED,
  ownCaches,
  REMOVED,
  type Release,
} from "./release.ts";
import { type Client, type FetchEvent, SITE, scope } from "./scope.ts";

/** The build fills this in, so the script changes whenever a file of the site does. */
declare const RELEASE: Release;

const CURRENT = cachePrefix(SITE) + RELEASE.version;

async function install(): Promise<void> {
  // After a rollback, an open page may be using it.
  const existed = await caches.has(CURRENT);
  try {
    await precache(CURRENT, RELEASE);
  } catch (error) {
    if (!existed) await caches.delete(CURRENT);
    throw error;
  }
  await scope.skipWaiting();
}

async function isDevelopment(): Promise<boolean> {
  const front = await caches.match(new URL("index.html", SITE), { cacheName: CURRENT });
  return front?.headers.has(DEVELOPMENT_HEADER) ?? false;
}

async function stored(event: FetchEvent): Promise<Response | undefined> {
  const url = new URL(event.request.url);
  const file = url.origin + url.pathname.replace(/\/$/, "/index.html");
  if (event.request.mode !== "navigate") {
    return caches.match(file, { cacheName: (await pinned(event.clientId)) ?? CURRENT });
  }
  const options = { cacheName: CURRENT };
  if (await caches.match(`${file}/index.html`, options)) {
    return Response.redirect(`${file}/${url.search}`);
  }
  // With storage full, the page still opens.
  await pin(event.resultingClientId, CURRENT).catch(() => {});
  return caches.match(file, options);
}

async function respond(event: FetchEvent): Promise<Response> {
  const copy = await stored(event).catch(() => undefined);
  if (!copy) return fetch(event.request);
  return (await isDevelopment()) ? fetch(event.request).catch(() => copy) : copy;
}

async function greet(page: Client, version: unknown): Promise<void> {
  // The first visit's page came from the network, and so has no pin yet.
  if (version === RELEASE.version) await pin(page.id, CURRENT);
  else if (!(await isDevelopment())) page.postMessage(OUTDATED);
  await dropUnused(CURRENT);
  // Puts back what the visitor or the browser has cleared.
  await precache(CURRENT, RELEASE);
}

async function leave(): Promise<void> {
  await scope.registration.unregister();
  for (const name of await ownCaches(SITE)) await caches.delete(name);
}

scope.addEventListener("install", (event) => event.waitUntil(install()));

scope.addEventListener("activate", (event) => event.waitUntil(scope.clients.claim()));

scope.addEventListener("fetch", (event) => {
  const { method, url } = event.request;
  if (method === "GET" && url.startsWith(SITE.href)) event.respondWith(respond(event));
});

/** One at a time, since opening a cache would bring back one that another chore has deleted. */
let chores = Promise.resolve();

// Each page sends its version when it opens, and again when another worker takes over.
scope.addEventListener("message", (event) => {
  const { data, source } = event;
  const chore = () => (data === REMOVED ? leave() : greet(source, data));
  chores = chores.then(chore, chore);
  event.waitUntil(chores);
});
