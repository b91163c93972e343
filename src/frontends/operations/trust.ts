export const TRUST = [] as const;
