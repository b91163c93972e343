export const SYNC = [] as const;
