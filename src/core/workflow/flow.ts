/** What the workflow remembers of a task, besides its step. */
export interface Flow {
  startedAt: string;
}
