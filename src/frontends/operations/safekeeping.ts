export const SAFEKEEPING = [] as const;
