// Every page's part in offline use: it starts the service worker, and says when an update is ready.

import { OUTDATED, REMOVED, WORKER_FILE } from "./release.ts";

const SITE = new URL("..", import.meta.url);
/** The build writes the page's version into this script's address. */
const VERSION = new URL(import.meta.url).searchParams.get("version");
const LONGEST_WAIT_MS = 30_000;

/** The playground fetches the full engine after its first finding, which nothing may slow. */
function pageHasSettled(): Promise<unknown> {
  return new Promise((resolve) => {
    setTimeout(resolve, LONGEST_WAIT_MS);
    if (document.querySelector("link[rel=preload][href$='.wasm']")) {
      new PerformanceObserver((entries) => {
        if (entries.getEntriesByName(new URL("run/engine.wasm", SITE).href).length > 0) resolve(0);
      }).observe({ type: "resource", buffered: true });
    } else if (document.readyState === "complete") resolve(0);
    else addEventListener("load", resolve);
  });
}

/** It has no Reload button: only the visitor knows whether a run or a gradebook can be let go. */
function announceUpdate(): void {
  if (document.querySelector(".update-notice")) return;
  const [notice, dismiss] = [document.createElement("aside"), document.createElement("button")];
  const message = document.createElement("p");
  notice.className = "update-notice";
  notice.setAttribute("aria-label", "Update");
  message.setAttribute("role", "status");
  dismiss.textContent = "Dismiss";
  dismiss.onclick = () => notice.toggleAttribute("hidden", true);
  notice.append(message, dismiss);
  document.body.append(notice);
  // A screen reader speaks a status when it changes, and not when it appears.
  setTimeout(() => message.append("A new version is ready. It opens when you reload."), 100);
}

/** Otherwise a site that was taken down would hide whatever replaces it, for good. */
async function leaveIfRemoved(registration: ServiceWorkerRegistration): Promise<void> {
  const { status } = await fetch(new URL(WORKER_FILE, SITE), { method: "HEAD", cache: "no-store" });
  if (status === 404 || status === 410) registration.active?.postMessage(REMOVED);
}

async function keepOffline(workers: ServiceWorkerContainer): Promise<void> {
  const greet = () => workers.controller?.postMessage(VERSION);
  let isRestored = false;
  workers.onmessage = ({ data }) => {
    // A page that Back has restored may have lost its release meanwhile.
    if (data === OUTDATED && isRestored) location.reload();
    else if (data === OUTDATED) announceUpdate();
  };
  workers.oncontrollerchange = () => {
    isRestored = false;
    greet();
  };
  addEventListener("pageshow", ({ persisted }) => {
    isRestored = persisted;
    if (persisted) greet();
  });
  greet();

  await pageHasSettled();
  await workers.register(new URL(WORKER_FILE, SITE), { updateViaCache: "none" });
  const registration = await workers.ready;
  const update = async () => {
    // Offline, both fail, and the release in the cache stays.
    await registration.update().catch(() => leaveIfRemoved(registration).catch(() => {}));
  };
  document.addEventListener("visibilitychange", () => document.hidden || update());
  addEventListener("online", update);
  await update();
}

try {
  await keepOffline(navigator.serviceWorker);
} catch {
  // Plain HTTP, a private window or blocked storage: the site works, but only online.
}
