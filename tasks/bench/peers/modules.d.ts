// The peers are installed only for the benchmark, so their types are not at hand.

declare module "@astral-sh/*";
declare module "@jax-js/*";
declare module "@tensorflow/*";
