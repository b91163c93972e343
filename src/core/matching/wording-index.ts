import type { Rarity } from "./compare.ts";
import type { Term, Wording } from "./wording.ts";

/** These bounds keep each search to a fixed cost, however many wordings share a word. */
const TERMS_SEARCHED = 10;
const NEWEST_PER_TERM = 24;
/** Stands in for the tasks not seen yet, so that a small workspace does not make every word look common. */
const UNSEEN_TASKS = 40;

interface Slot<Value> {
  value: Value;
  /** The search that `votes` belongs to. */
  search: number;
  votes: number;
}

/** Finds the few wordings worth comparing with a new one, by the rare terms that they share. */
export class WordingIndex<Value> {
  private readonly postings = new Map<Term, Slot<Value>[]>();
  /** How many tasks it holds. */
  tasks = 0;
  private searches = 0;
  private scale = 1 / Math.log(UNSEEN_TASKS);

  /** Rarity counts tasks and not mentions, so that a thread carried for weeks keeps its rare words. */
  readonly rarity: Rarity = ({ tasks }) => (tasks <= 1 ? 1 : Math.max(0.1, 1 - Math.log(tasks) * this.scale));

  /** `counted` holds the terms that the wording's task has used before, and gains the new ones. */
  add(wording: Wording, value: Value, counted: Set<Term> = new Set()): void {
    if (counted.size === 0) this.scale = 1 / Math.log(++this.tasks + UNSEEN_TASKS);
    const slot = { value, search: 0, votes: 0 };
    for (const term of wording.uses.keys()) {
      if (!counted.has(term)) term.tasks++;
      counted.add(term);
      const slots = this.postings.get(term);
      if (slots) slots.push(slot);
      else this.postings.set(term, [slot]);
    }
  }

  /** At most `limit` values that `accepts` lets through, the most promising first. */
  near(wording: Wording, limit: number, accepts: (value: Value) => boolean): Value[] {
    const search = ++this.searches;
    const terms = [...wording.uses.values()]
      .filter(({ term }) => term.tasks > 0)
      .map(({ term, weight, prominence }) => ({ term, worth: weight * prominence * this.rarity(term) }))
      .sort((a, b) => b.worth - a.worth);
    const found: Slot<Value>[] = [];
    for (const { term, worth } of terms.slice(0, TERMS_SEARCHED)) {
      const slots = this.postings.get(term) ?? [];
      for (let at = slots.length - 1; at >= 0 && at >= slots.length - NEWEST_PER_TERM; at--) {
        const slot = slots[at] as Slot<Value>;
        if (slot.search !== search) {
          slot.search = search;
          slot.votes = 0;
          found.push(slot);
        }
        slot.votes += worth;
      }
    }
    const best: Slot<Value>[] = [];
    for (const slot of found) {
      if (slot.votes <= (best[limit - 1]?.votes ?? 0) || !accepts(slot.value)) continue;
      const place = best.findIndex(({ votes }) => votes < slot.votes);
      best.splice(place < 0 ? best.length : place, 0, slot);
      if (best.length > limit) best.pop();
    }
    return best.map(({ value }) => value);
  }
}
