// Reads the element's attributes, and refuses a value that means nothing.

import type { Settings } from "./types.ts";

const CHOICES = {
  theme: ["light", "dark"],
  findings: ["shown", "covered", "hidden"],
} as const;

/** An empty value counts as none, as templates leave them. */
export function attribute(host: Element, name: string): string | undefined {
  return host.getAttribute(name)?.trim() || undefined;
}

export function choice<Name extends keyof typeof CHOICES>(host: Element, name: Name) {
  const choices: readonly (typeof CHOICES)[Name][number][] = CHOICES[name];
  return choices.find((it) => it === attribute(host, name));
}

export function checkChoices(host: Element): void {
  for (const name of ["theme", "findings"] as const) {
    const value = attribute(host, name);
    if (value && !choice(host, name)) {
      throw new Error(`unknown ${name} \`${value}\`: expected one of ${CHOICES[name].join(", ")}`);
    }
  }
}

/** The engine knows which values are valid. */
export function settingsOf(host: Element): Settings {
  const entries = ["target", "tf", "tpu"].map((name) => [name, attribute(host, name)]);
  return Object.fromEntries(entries.filter(([, value]) => value));
}
