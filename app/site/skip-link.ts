// Lets the skip link move the focus and leave the address alone: its fragment may hold a search or
// a whole exercise.

import { part } from "./part.ts";

part(document, ".skip").addEventListener("click", (event) => {
  event.preventDefault();
  part(document, "main").focus();
});
