import { closeSync, openSync, readSync } from "node:fs";
import { EXPORT_FORMAT } from "../../core/export-records.ts";

export function startOf(path: string): string {
  const [file, start] = [openSync(path, "r"), Buffer.alloc(200)];
  try {
    return start.toString("utf8", 0, readSync(file, start));
  } finally {
    closeSync(file);
  }
}

export function isExport(path: string): boolean {
  return startOf(path).split("\n")[0]?.includes(`"${EXPORT_FORMAT}"`) ?? false;
}
