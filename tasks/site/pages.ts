// Writes the site's static pages from content/.

import { writeClassroomPages } from "./classroom-pages.ts";
import { writeCoursePages } from "./course-pages.ts";
import { writeFrontPage } from "./front-page.ts";
import { readLessons } from "./lessons.ts";
import { writeRulePages } from "./rule-pages.ts";
import { readRules } from "./rules.ts";

export async function writePages(site: string): Promise<void> {
  const rules = readRules();
  const lessons = await readLessons();
  writeFrontPage(site, lessons);
  writeRulePages(site, rules, lessons);
  writeCoursePages(site, lessons, rules);
  writeClassroomPages(site);
}
