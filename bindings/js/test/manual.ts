// The code in the documentation, as it is written there.
import { readFileSync } from "node:fs";
import { inSource } from "./common.js";

export const MANUAL = inSource("../../docs/javascript.md");

export interface Block {
  language: string;
  code: string;
  heading: string;
  line: number;
  /** The name in a line such as "`main.ts`:" above the block. */
  file?: string;
}

const FENCE = /(?:^`(?<file>[^`\n]+)`:\n\n)?^```(?<language>\w+)\n(?<code>.*?)^```/gms;

export function readBlocks(path: string): Block[] {
  const text = readFileSync(path, "utf8");
  return [...text.matchAll(FENCE)].map(({ groups, index }) => {
    const { file, language, code } = groups!;
    const above = text.slice(0, index);
    const heading = [...above.matchAll(/^#+ (.*)/gm)].at(-1)![1];
    return { language, code, file, heading, line: above.split("\n").length };
  });
}

export const blocksUnder = (heading: string) => readBlocks(MANUAL).filter((block) => block.heading === heading);
