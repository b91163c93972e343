import { oneLine } from "./text.ts";

/** Users' text on one line, with nothing in it that markdown or HTML would act on. */
export function markdownText(text: string): string {
  return oneLine(text.replace(/\p{Cc}/gu, " ")).replace(/[\\`*_[\]<>|&~$#!]|(?<=www)\.|:(?=\/\/)|@/gi, "\\$&");
}
