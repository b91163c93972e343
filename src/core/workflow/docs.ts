const DEFAULT_DOCS = [".md", ".markdown", ".mdx", ".rst", ".adoc"];
const PROJECT_NOTE = /(^|\/)(readme|changelog|changes|news|notice|authors|contributing)(\.txt)?$/;
const IN_DOCS_FOLDER =
  /(^|\/)(docs?|documentation)\/(.*\/)?(?!requirements|cmakelists)[^/]*\.(txt|png|jpe?g|gif|svg|webp|pdf)$/;

/** Whether a path, with forward slashes, is documentation. `configured` holds endings, files and folders. */
export function isDocumentation(path: string, configured?: readonly string[]): boolean {
  const lower = path.toLowerCase();
  const isListed = (configured ?? DEFAULT_DOCS).some((written) => {
    const entry = written.toLowerCase().replace(/^\*|^\.\/|\/$/g, "");
    return /^\.[^/]+$/.test(entry) && lower.endsWith(entry) ? true : `${lower}/`.startsWith(`${entry}/`);
  });
  return isListed || (!configured && (PROJECT_NOTE.test(lower) || IN_DOCS_FOLDER.test(lower)));
}
