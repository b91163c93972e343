/** One stretch of work by one agent. */
export interface Session {
  id: string;
  seq: number;
  owner: string;
  agent: string;
  status: "active" | "closed" | "reaped";
  createdAt: string;
  updatedAt: string;
  endedAt?: string;
}

/** A session's notice that it is editing a path. It is no lock. */
export interface FileClaim {
  path: string;
  taskId?: string;
  claimedAt: string;
}
