// A service worker's global scope. TypeScript's own types for it cannot be used beside the DOM's.

interface LastingEvent extends Event {
  waitUntil(work: Promise<unknown>): void;
}

export interface FetchEvent extends LastingEvent {
  request: Request;
  clientId: string;
  resultingClientId: string;
  respondWith(response: Promise<Response>): void;
}

export interface Client {
  id: string;
  postMessage(message: unknown): void;
}

interface Events {
  install: LastingEvent;
  activate: LastingEvent;
  fetch: FetchEvent;
  message: LastingEvent & { data: unknown; source: Client };
}

export const scope = self as unknown as {
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void>; matchAll(): Promise<Client[]> };
  skipWaiting(): Promise<void>;
  addEventListener<Type extends keyof Events>(type: Type, on: (event: Events[Type]) => void): void;
};

export const SITE = new URL(scope.registration.scope);
