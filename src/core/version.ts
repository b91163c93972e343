declare const SPINE_BUILD: { version: string; id: string } | undefined;

// The bundler fills this in. It is absent when the source is run directly, as in tests.
const stamp = typeof SPINE_BUILD === "undefined" ? { version: "0.0.0", id: "source" } : SPINE_BUILD;

export const VERSION: string = stamp.version;
/** Changes whenever the code does. */
export const BUILD: string = stamp.id;
