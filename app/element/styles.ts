// The widget's style sheet in light and dark, and which of the two a page asks for.

import { download } from "../client/engine.ts";

export type Theme = "light" | "dark";
export type Styles = Record<Theme, CSSStyleSheet>;

const PIXELS_PER_REM = 16;
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/**
 * The rules are the playground's. In someone else's page they cannot rely on the root, whose font
 * size is that page's, nor on the system's theme alone. A sheet that a script adopts needs nothing
 * of a Content-Security-Policy.
 */
function sheetOf(css: string, theme: Theme): CSSStyleSheet {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(
    css
      .replaceAll(":root", ".lab")
      .replace(/(\d*\.?\d+)rem\b/g, (_, rems) => `${rems * PIXELS_PER_REM}px`)
      .replace(/\(prefers-color-scheme: ?dark\)/g, theme === "dark" ? " all" : " not all"),
  );
  return sheet;
}

async function fetchStyles(): Promise<Styles> {
  const css = await (await download("element.css")).text();
  return { light: sheetOf(css, "light"), dark: sheetOf(css, "dark") };
}

let loading: Promise<Styles> | undefined;

/** Once for the page. A failure is not kept. */
export function loadStyles(): Promise<Styles> {
  loading ??= fetchStyles();
  loading.catch(() => (loading = undefined));
  return loading;
}

/** The editor's own sheets stay, and come first. */
export function adopt(root: ShadowRoot, styles: Styles, theme: Theme): void {
  const others = root.adoptedStyleSheets.filter((it) => it !== styles.light && it !== styles.dark);
  root.adoptedStyleSheets = [...others, styles[theme]];
}

/** Where MkDocs Material, Furo, PyData, Docusaurus and Bootstrap note the reader's choice. */
const SWITCHES = ["data-md-color-scheme", "data-theme", "data-bs-theme"];
const THEMES: Record<string, Theme> = {
  light: "light",
  default: "light",
  dark: "dark",
  slate: "dark",
};

function themed(): HTMLElement[] {
  return [document.body, document.documentElement].filter(Boolean);
}

export function pageTheme(): Theme {
  const values = themed().flatMap((element) => [
    ...SWITCHES.map((name) => element.getAttribute(name)),
    element.classList.contains("dark") ? "dark" : null,
  ]);
  const chosen = values.map((value) => THEMES[value ?? ""]).find(Boolean);
  return chosen ?? (systemIsDark.matches ? "dark" : "light");
}

export function watchPageTheme(onChange: () => void, signal: AbortSignal): void {
  const observer = new MutationObserver(onChange);
  for (const element of themed())
    observer.observe(element, { attributeFilter: [...SWITCHES, "class"] });
  signal.addEventListener("abort", () => observer.disconnect());
  systemIsDark.addEventListener("change", onChange, { signal });
}
