/** What English words count for when two wordings are compared. Other languages rest on rarity alone. */

const wordsOf = (text: string): string[] => text.trim().split(/\s+/);

const ENDINGS = /(?:ations?|ions?|ments?|ings?|ied|ies|ed|ly|al|(?<![su])s)$/;

/** Strips common endings, so that "renewal", "renewing" and "renewed" meet. */
function stem(word: string): string {
  if (word.length <= 3) return word;
  const bare = word.replace(ENDINGS, "");
  return (bare.length < 3 ? word : bare)
    .replace(/(?<=...)[ey]$/, "")
    .replace(/(?<=...)at$/, "")
    .replace(/(?<=..)([a-z])\1$/, "$1");
}

/** Grammar, and the stock phrases that any open or finished task may carry. */
const FILLER = new Set(
  wordsOf(`
    a about above across after again against ago all already also an and another any anyone anything anyway are aren
    as at be because been before being below between both but by can cannot could couldn did didn do does doesn doing
    don during each either else etc even ever every few for from had hadn has hasn have haven having he her here him
    his how i if in into is isn it its itself just like ll may maybe me might more most much must my neither never no
    nor not nothing now of off on once only onto or other our out over own per please re really s same she should since
    so some something still such t than that the their them then there these they this those though through till to too
    under unless until up upon us ve very via vs want wants was wasn we were weren what when whenever where whether
    which while who whose why will with within without won would yet you your
    asap await awaiting awaits blocked carried carry carryover complete completed cont continued currently deferred
    done due earlier finally finished later need needed needing needs next note ongoing open optional outstanding
    overdue parked pending possibly priority remain remaining remains required resolved session sessions soon
    thread threads today todo tomorrow tonight unchanged unresolved urgent wait waiting waits wip worth yesterday
    de del el en la las los para por que un una y le les des du et der die das und zu mit
  `),
);

/** Each line is one action, however it is put. */
const ACTIONS = `
  add put insert
  ask chase ping nudge
  build built create make made implement generate
  buy bought purchase
  call ring rang phone
  check verify verification confirm validate unverified unconfirmed
  decide decision choose chose chosen pick undecided
  delete remove drop
  deploy undeployed
  disable deactivate
  draft write wrote written
  enable activate unlock
  finish finalize finalise
  fix repair resolve unfixed
  get got obtain
  investigate diagnose debug
  pay paid unpaid
  publish unpublished
  review read
  run ran rerun execute
  send sent post unsent
  set setup configure
  start begin began
  test untested retest
  update refresh revise
  approve
  cancel
  commit uncommitted
  document
  install
  merge unmerged
  push unpushed
  schedule
  upload
`;

const ACTION_OF = new Map<string, string>();
for (const line of ACTIONS.trim().split("\n")) {
  const words = wordsOf(line).map(stem);
  for (const word of words) ACTION_OF.set(word, words[0] ?? word);
}
const ACTION_ROOTS = new Set(ACTION_OF.values());

/** Words too general to say which task is meant. */
const GENERAL = new Set(
  wordsOf(`
    actual ahead available back bug change claude come consider current day different end exist file final first follow
    full future give go going good half high hour issue item keep know last left let likely live long look low manual
    many minute miss month move new old one part place possible problem proper ready real right say second see show side
    state status stay step take task tell thing three time try turn two use used user using way week went work year
  `).map(stem),
);

/** Nouns that many unrelated tasks are about. */
const COMMON = new Set(
  wordsOf(`
    account app client code content copy customer data detail doc folder line list number page plan project report
    result script section site system team version
  `).map(stem),
);

export interface WordSense {
  root: string;
  /** 0 for filler, 1 for a word that names something. */
  weight: number;
  isAction: boolean;
}

export function senseOf(lowerCaseWord: string): WordSense {
  if (FILLER.has(lowerCaseWord)) return { root: lowerCaseWord, weight: 0, isAction: false };
  const stemmed = stem(lowerCaseWord);
  const root = ACTION_OF.get(stemmed) ?? stemmed;
  const isAction = ACTION_ROOTS.has(root);
  return { root, weight: isAction ? 0.5 : GENERAL.has(root) ? 0.35 : COMMON.has(root) ? 0.65 : 1, isAction };
}

/** After one of these, a number says which one and never how many. */
export const NUMBERED_NOUNS = new Set(
  wordsOf(`
    batch bug chapter episode invoice issue item job level lesson migration milestone module option page part phase plan
    pr room round section sprint stage step task ticket tier unit version wave week
  `),
);

/** After one of these, a date is a deadline or an age, which changes while the task stays the same. */
export const MOVING_DATE_WORDS = new Set(wordsOf("by before until till since due from deadline carried last"));

/** What follows one of these is a condition or a reason, which often names some other task. */
export const CONDITION_WORDS = new Set(wordsOf("once after before until unless when if blocks unblocks because so"));

export const UNIT = /^(?:left|more|remaining|remain|open|new|of|x|k|min|sec|hr|people|percent|[a-z]{2,}[^su]s)$/;
export const MONTH =
  /^(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)$/;
export const WEEKDAY = /^(?:mon|tues?|wed|thu(?:rs)?|fri|(?:mon|tues|wednes|thurs|fri|satur|sun)day)$/;
