export const WORKFLOW = [] as const;
