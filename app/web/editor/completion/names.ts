// The modules and classes that a run knows, and what each holds. It knows nothing of the editor.

export const NAMES_FILE = "editor/names.json";

/** By dotted path. Each member comes with the arguments that it refuses. */
export type NameTable = Record<string, { members: Record<string, string>; base?: string }>;

/** Other ways to a module, which the table lists once. */
const SYNONYMS: [RegExp, string][] = [
  [/^tensorflow\.compat\.v2$/, "tensorflow"],
  [/^(tensorflow\.keras|tf_keras)$/, "keras"],
  [/^tensorflow\.(initializers|losses|metrics|optimizers)$/, "keras.$1"],
  [/^keras\.layers\.experimental\.preprocessing$/, "keras.layers"],
];

/** What a call gives, where that is not an instance of a class that has a row. */
const RESULTS: [RegExp, string][] = [
  [/^keras\.(models\.(load|clone)_model|applications\.[A-Z]\w+)$/, "keras.Model"],
  [/^keras\.layers\.[A-Z]\w+$/, "keras.Layer"],
  [/^keras\.metrics\.[A-Z][a-z]\w+$/, "keras.metrics.Metric"],
  [/^keras\.optimizers\.(legacy\.)?[A-Z]\w+$/, "keras.optimizers.Optimizer"],
  [/^numpy\.(array|asarray|arange|linspace|zeros|ones)$/, "numpy.ndarray"],
  [/^numpy\.random\.default_rng$/, "numpy.random.Generator"],
  [/^pandas\.read_(csv|table)$/, "pandas.DataFrame"],
  [/^tensorflow\.(constant|convert_to_tensor|cast|zeros|ones)$/, "tensorflow.Tensor"],
  [
    /^tensorflow\.data\.(\w+Dataset|Dataset\.(?!as_numpy|cardinality|get_|options|reduce|save)\w+)$/,
    "tensorflow.data.Dataset",
  ],
  [/^tensorflow\.distribute\.([\w.]+Strategy|get_strategy)$/, "tensorflow.distribute.Strategy"],
];

export interface Member {
  name: string;
  /** The arguments that it accepts only at their default. */
  refused: string;
}

export class Names {
  readonly #rows: Map<string, NameTable[string]>;

  constructor(table: NameTable) {
    this.#rows = new Map(Object.entries(table));
  }

  /** The path of an attribute, or of a library if `owner` is empty. */
  attribute(owner: string, name: string): string {
    const path = owner ? `${owner}.${name}` : name;
    const [pattern, meaning] = SYNONYMS.find(([pattern]) => pattern.test(path)) ?? [];
    return pattern && meaning ? path.replace(pattern, meaning) : path;
  }

  module(dotted: string): string {
    return dotted.split(".").reduce((owner, name) => this.attribute(owner, name), "");
  }

  /** The class of what a call gives. */
  result(callee: string): string | undefined {
    return this.#rows.has(callee) ? callee : RESULTS.find(([pattern]) => pattern.test(callee))?.[1];
  }

  isModule(path: string): boolean {
    return this.#rows.has(path) && !/\.[A-Z]\w*$/.test(path);
  }

  /** Its own and those that it inherits, or the libraries if `path` is empty. */
  members(path: string): Member[] {
    const libraries = [...this.#rows.keys()].filter((name) => !name.includes("."));
    const implied = path === "" ? libraries : path === "tensorflow" ? ["keras"] : [];
    const members = new Map(implied.map((name) => [name, ""]));
    for (let row = this.#rows.get(path); row; row = this.#rows.get(row.base ?? "")) {
      for (const [name, refused] of Object.entries(row.members)) {
        const ofConstructor = this.#rows.get(`${path}.${name}`)?.members.__init__;
        if (!members.has(name) && !name.startsWith("_"))
          members.set(name, ofConstructor ?? refused);
      }
    }
    return [...members].map(([name, refused]) => ({ name, refused }));
  }
}
