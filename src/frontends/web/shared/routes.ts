export const VIEWS = { "/": "Overview", "/drift": "Drift", "/tasks": "Tasks", "/sessions": "Sessions" } as const;

/** Where an operation is called. */
export function pathOf(operation: string): string {
  return `/api/${operation.replace(" ", "/")}`;
}
