import type { Phase } from "./join.ts";
import type { Milestone } from "./milestones.ts";
import { isBacklog, wordsOf } from "./numbers.ts";
import { digest, type PlanningSource } from "./source.ts";

export interface Identity {
  key: string;
  aliases: string[];
}

/**
 * A phase's key holds its milestone, number and name, so no other phase can come to have it.
 * Each alias gives up one of the three. None is a number or a name alone, since both get reused.
 */
export function identitiesOf(
  source: PlanningSource,
  phases: Phase[],
  milestones: Map<string, Milestone>,
): Map<Phase, Identity> {
  // A roadmap often names its milestone only when it ships. What it came after is known all along.
  const eras = new Map<string | undefined, string>();
  let latestEra = "after-";
  for (const [version, { isShipped }] of milestones) {
    eras.set(version, latestEra);
    if (isShipped) latestEra = `after-${version}`;
  }
  const current = [...milestones].find(([, { isShipped }]) => !isShipped)?.[0];
  const uses = new Map<string, number>();
  const identities = new Map<Phase, Identity>();
  for (const phase of phases) {
    const { number, milestone, folder } = phase;
    const said = phase.copies[0]?.said;
    const words = wordsOf(said?.name ?? folder?.slug ?? "");
    const name = digest(words.join(" "));
    const era = eras.get(milestone) ?? latestEra;
    const purposes = [said?.goal, said?.description].filter(
      (text = "") => text.length >= 12 && !/^\[|^tbd/i.test(text),
    );
    const slug = folder?.slug && digest(wordsOf(folder.slug).join(" "));
    const isUnstarted = said?.claim === "open" && !folder?.summaries.size;
    const opening = words.filter((word, at) => at < 2 || /\d/.test(word));
    const names = [
      `${era}:${number}:${name}`,
      milestone && `${milestone}:${name}`,
      `${era}:${name}`,
      ...purposes.map((text = "") => `${name}:${digest(text)}`),
      slug && `${era}:${slug}`,
      ...purposes.map((text = "") => `${era}:${digest(text)}`),
      isBacklog(number) && current && `after-${current}:${name}`,
      `${number}:${name}`,
      // A phase that is not planned yet has no goal or folder, but a new title often keeps how the old one began.
      isUnstarted && words.length > 1 && `${era}:${number}:opens:${digest(opening.join(" "))}`,
    ];
    const aliases = [...new Set(names)].flatMap((alias) => (alias ? source.name("phase", alias) : []));
    for (const alias of aliases) uses.set(alias, (uses.get(alias) ?? 0) + 1);
    identities.set(phase, {
      key: source.name("phase", isBacklog(number) ? "backlog" : (milestone ?? era), number, name),
      aliases,
    });
  }
  for (const identity of identities.values())
    identity.aliases = identity.aliases.filter((alias) => uses.get(alias) === 1);
  return identities;
}
