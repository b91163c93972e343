import { FAMILIES } from "./cases.ts";
import { dice } from "./mutations.ts";

/** Runs the cases from `first` up to `end`, and tells its parent of each before it starts. */
async function work({ family, root, first, end, size }) {
  const tell = (message) => new Promise((sent) => process.send(message, sent));
  for (let index = first; index < end; index++) {
    const { about, run } = FAMILIES[family]({ root, index, size, random: dice(index) });
    await tell({ index, about });
    try {
      await run();
    } catch (error) {
      await tell({ index, about, fault: String(error.stack).slice(0, 600) });
    }
  }
  process.disconnect();
}

work(JSON.parse(process.argv[2]));
