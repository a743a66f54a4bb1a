// Writes the site's static pages from content/.

import { writeFrontPage } from "./front-page.ts";
import type { Lesson } from "./lessons.ts";
import { writeRulePages } from "./rule-pages.ts";
import { readRules } from "./rules.ts";

export async function writePages(site: string): Promise<void> {
  const rules = readRules();
  const lessons: Lesson[] = [];
  writeFrontPage(site, lessons);
  writeRulePages(site, rules, lessons);
}
