// Finds rules by a few words, or by a pasted error.

/** A `[[log]]` table of a rule's page, as docs/logs.md describes it. */
export interface Signature {
  says: string[];
  with?: string[];
  unless?: string[];
}

export interface Searchable {
  name: string;
  summary: string;
  signatures: Signature[];
}

export interface Hit<Rule> {
  rule: Rule;
  /** The phrase of TensorFlow's that matched, if that is why the rule was found. */
  said?: string;
}

/** Hyphens count as spaces, so that a rule's name can be typed either way. */
function fold(text: string): string {
  return text
    .toLowerCase()
    .replace(/["'`‘’“”]/g, "")
    .replace(/[\s-]+/g, " ")
    .trim();
}

function quotedPhrase(error: string, signature: Signature): string | undefined {
  const isQuoted = (phrase: string) => error.includes(fold(phrase));
  const fits = (signature.with?.some(isQuoted) ?? true) && !signature.unless?.some(isQuoted);
  return fits ? signature.says.find(isQuoted) : undefined;
}

/** Best first: by a quoted error, by name, by summary, then by words of an error. */
export function search<Rule extends Searchable>(rules: Rule[], query: string): Hit<Rule>[] {
  const text = fold(query);
  const hasEveryWord = (place: string) => text.split(" ").every((it) => fold(place).includes(it));
  const ranked = rules.flatMap((rule) => {
    const quoted = rule.signatures.map((it) => quotedPhrase(text, it)).find(Boolean);
    if (quoted) return { rank: 0, rule, said: quoted };
    if (hasEveryWord(rule.name)) return { rank: 1, rule };
    if (hasEveryWord(`${rule.name} ${rule.summary}`)) return { rank: 2, rule };
    const said = rule.signatures.flatMap(({ says }) => says).find(hasEveryWord);
    return said ? { rank: 3, rule, said } : [];
  });
  return ranked.sort((a, b) => a.rank - b.rank);
}
