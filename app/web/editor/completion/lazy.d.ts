// The Python grammar imports this package and uses none of it, which would still make the bundler
// put it in the first download. Under another name it is another module, which loads when needed.
declare module "@codemirror/autocomplete?lazy" {
  export * from "@codemirror/autocomplete";
}
